import json
from argparse import ArgumentParser
from fractions import Fraction
from pathlib import Path
from typing import Any

from arena.base import tables
from arena.base.commands import CruxCommand
from arena.base.files import read_bytes
from arena.base.refusals import Refusal
from arena.base.text import listing, shorten
from arena.process.rules.ballots import share
from arena.process.rules.tabular import TABULAR


class Command(CruxCommand):
    help = "Run a rule on a table (CSV, tab-separated or Excel), and print JSON."

    def add_arguments(self, parser: ArgumentParser) -> None:
        parser.add_argument("rule", choices=list(TABULAR))
        parser.add_argument("file", type=Path, metavar="FILE")
        parser.add_argument("--roll", type=int, metavar="N", help="for vote: members, recused too")
        parser.add_argument("--threshold", metavar="2/3", help="for vote: the share that approves")

    def handle(self, *args: Any, rule: str, file: Path, **options: Any) -> None:
        result = TABULAR[rule](read_bytes(file, tables.MOST_BYTES), **_settings(rule, options))
        if once := result.get("scored_once"):
            self.tell(
                f"Left out, as scored only once: {shorten(listing(once), 200)}. Check the spelling."
            )
        self.stdout.write(json.dumps(result, indent=2))


def _settings(rule: str, options: dict[str, Any]) -> dict[str, Any]:
    roll, threshold = options["roll"], options["threshold"]
    if rule != "vote":
        if (roll, threshold) != (None, None):
            raise Refusal("invalid", "--roll and --threshold are for the rule vote.")
        return {}
    if roll is None or roll < 1:
        raise Refusal("invalid", "Give --roll N: how many members there are, the recused included.")
    try:
        return {"roll": roll, "threshold": Fraction(share(threshold or "1/2"))}
    except ValueError as error:
        raise Refusal("invalid", f"--threshold: {error}.") from None
