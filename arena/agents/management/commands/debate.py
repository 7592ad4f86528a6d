import sys
from argparse import ArgumentParser
from pathlib import Path
from typing import TYPE_CHECKING, Any

from django.db.models import Sum

from arena.agents.model_options import add_model_arguments
from arena.base.commands import FINDING, CruxCommand, member_at, tidily_stoppable
from arena.base.refusals import Refusal
from arena.base.text import count
from arena.people.models import User

if TYPE_CHECKING:
    from arena.engine import Arena

NAMES = ("report.md", "record.json")


class Command(CruxCommand):
    help = "Have four AI personas debate a claim, and write the report and the record."

    def add_arguments(self, parser: ArgumentParser) -> None:
        parser.add_argument("claim", metavar="CLAIM")
        parser.add_argument("--out", required=True, type=Path, metavar="DIR")
        parser.add_argument(
            "--sharpen",
            action="store_true",
            help="debate the model's sharper wording of the main claim, which may be an abstract",
        )
        add_model_arguments(parser)
        parser.add_argument(
            "--as",
            dest="email",
            help="play it in your installation, as this account, with its own model",
        )

    def handle(self, *args: Any, claim: str, out: Path, email: str | None, **options: Any) -> None:
        from arena.agents import claims, playing, stress_tests
        from arena.engine import Arena

        if taken := [name for name in NAMES if (out / name).exists()]:
            raise Refusal("exists", f"{out / taken[0]} exists. Choose another folder.")
        if email and any(options[name] for name in ("provider", "model", "prices")):
            message = (
                "With --as, the installation’s own model plays. Leave out the model’s options."
            )
            raise Refusal("invalid", message)
        person = member_at(email) if email else playing.scratch_site(options)
        try:
            out.mkdir(parents=True, exist_ok=True)
        except OSError as error:
            raise Refusal("unwritable", f"Cannot write to {out}: {error.strerror}.") from error
        cast = stress_tests.personas()
        if cast and options["sharpen"]:
            found = claims.find(person, claim, cast.by_role["expert"])
            claim = found.claims[0].sharper or found.claims[0].written
            self.tell(f"{found.problem} The claim: {claim}".lstrip())
        arena = stress_tests.start(actor=person, claim=claim)
        self.tell(
            f"It costs {cast and cast.cost_in_words}. Ctrl+C stops it, and keeps what was said."
        )
        self._follow()
        try:
            with tidily_stoppable():
                problem = playing.play(arena)
        finally:
            self._write(person, Arena.objects.get(pk=arena.pk), out)
        if problem:
            self.tell(problem)
            sys.exit(FINDING)

    def _follow(self) -> None:
        from arena.agents import waking
        from arena.agents.models import ResearchStep
        from arena.engine import Arena, reactions
        from arena.reading.cards import DEEDS

        @reactions.on(waking.Researched)
        def looked(arena: Arena, *_: object) -> None:
            step = ResearchStep.objects.filter(work__stage__arena=arena).latest("pk")
            found = count(len(step.sources), "source")
            self.tell(f"{step.work.agent.name} {step.get_kind_display()} “{step.words}”: {found}")

        @reactions.on(reactions.Contributed)
        def answered(arena: Arena, news: reactions.Contributed, _: object) -> None:
            turn = news.contribution
            phase, role = arena.procedure.phase(turn.stage.phase), arena.procedure.role(turn.role)
            deed = "has spoken" if phase.label == role.label else f"has answered: {phase.label}"
            self.tell(f"{role.label} {deed}")

        @reactions.on(reactions.CommentAdded)
        def replied(arena: Arena, news: reactions.CommentAdded, _: object) -> None:
            if link := news.comment.link:
                self.tell(f"{news.comment.author} {DEEDS.get(link.move, 'asks about')} {link.to}")

        @reactions.on(waking.AgentFailed)
        def failed(arena: Arena, fact: waking.AgentFailed, _: object) -> None:
            self.tell(f"{arena.procedure.role(fact.role).label} could not answer. {fact.reason}")

    def _write(self, person: User, arena: "Arena", out: Path) -> None:
        from arena.agents import queries
        from arena.agents.models import Call
        from arena.engine import Access
        from arena.reading.reports import as_markdown
        from arena.records.exporting import export_of

        texts = (as_markdown(Access(person, arena)), export_of(arena.pk, person).as_text())
        for name, text in zip(NAMES, texts, strict=True):
            (out / name).write_text(text, encoding="utf-8")
            self.stdout.write(str(out / name))
        used = Call.objects.filter(arena=arena).aggregate(
            tokens=Sum("input_tokens", default=0) + Sum("output_tokens", default=0)
        )
        decision = f"{outcome.decision}. " if (outcome := arena.outcomes.last()) else ""
        self.tell(f"{decision}It took {used['tokens']:,} tokens, and {queries.spent_in(arena)}.")
