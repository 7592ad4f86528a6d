import json
from argparse import ArgumentParser
from pathlib import Path
from typing import Any

from django.db import transaction

from arena.agents.model_options import add_model_arguments
from arena.base.commands import CruxCommand, tidily_stoppable
from arena.base.files import read_bytes
from arena.base.refusals import Refusal


class Command(CruxCommand):
    help = "Debate claims with known answers, and compare that with asking the same model directly."

    def add_arguments(self, parser: ArgumentParser) -> None:
        parser.add_argument(
            "file", type=Path, metavar="FILE", help="PubMedQA's questions, as JSON lines"
        )
        parser.add_argument(
            "--first", type=int, metavar="N", help="only the first N that are yes or no"
        )
        add_model_arguments(parser)

    def handle(self, *args: Any, file: Path, first: int | None, **options: Any) -> None:
        from arena.agents import playing, stress_tests
        from benchmarks.debates import measuring, questions, scoring

        every = questions.read(read_bytes(file, questions.MOST_BYTES))
        chosen = [one for one in every if one.answer is not None][:first]
        if not chosen or (first is not None and first < 1):
            raise Refusal("empty", "That leaves no question whose answer is yes or no.")
        person = playing.scratch_site(options)
        with transaction.atomic():
            questions.stock_library(every, person)
        cast = stress_tests.personas()
        assert cast is not None
        self.tell("Ctrl+C stops it, and reports the questions that were finished.")
        finished: list[scoring.BothWays] = []
        try:
            with tidily_stoppable():
                for number, one in enumerate(chosen, 1):
                    direct = measuring.asked_directly(cast.by_role["synthesizer"], one)
                    debate = measuring.debated(person, one)
                    finished.append(scoring.BothWays(one.ref, direct, debate))
                    self.tell(
                        f"{number} of {len(chosen)}, {'yes' if one.answer else 'no'}. "
                        f"Directly: {scoring.in_words(direct)}. "
                        f"By debate, in {debate.seconds:.0f} s: {scoring.in_words(debate)}"
                    )
        finally:
            about = {"model": cast.models, "unfinished": len(chosen) - len(finished)}
            self.stdout.write(json.dumps(about | scoring.figures(finished), indent=2))
