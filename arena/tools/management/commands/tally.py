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
from arena.catalogue.rules.consensus import METHODS
from arena.spec.rules.ballots import share
from arena.tools.tabular import TABULAR

FLAGS = {
    "vote": ["roll", "threshold"],
    "delphi": ["method", "agree", "oppose"],
    "pool": ["measure"],
}
MEASURES = ["risk_ratio", "odds_ratio"]


class Command(CruxCommand):
    help = "Run a rule on a table (CSV, tab-separated or Excel), and print JSON."

    def add_arguments(self, parser: ArgumentParser) -> None:
        parser.add_argument("rule", choices=list(TABULAR))
        parser.add_argument("file", type=Path, metavar="FILE")
        parser.add_argument("--roll", type=int, metavar="N", help="for vote: members, recused too")
        parser.add_argument("--threshold", metavar="2/3", help="for vote: the share that approves")
        parser.add_argument(
            "--method", choices=list(METHODS), help="for delphi: the consensus rule"
        )
        parser.add_argument("--agree", type=int, metavar="70", help="for delphi: percent needed")
        parser.add_argument(
            "--oppose", type=int, metavar="15", help="for delphi: percent that blocks"
        )
        parser.add_argument("--measure", choices=MEASURES, help="for pool: what 2×2 counts become")

    def handle(self, *args: Any, rule: str, file: Path, **options: Any) -> None:
        result = TABULAR[rule](read_bytes(file, tables.MOST_BYTES), **_settings(rule, options))
        if once := result.get("scored_once"):
            self.tell(
                f"Left out, as scored only once: {shorten(listing(once), 200)}. Check the spelling."
            )
        if prior := result.get("prior"):
            self.tell(
                "The likelihood has no finite maximum, as when someone is unbeaten. "
                f"So each log strength has a weak prior: {prior}."
            )
        self.stdout.write(json.dumps(result, indent=2))


def _settings(rule: str, options: dict[str, Any]) -> dict[str, Any]:
    for other, flags in FLAGS.items():
        if other != rule and any(options[flag] is not None for flag in flags):
            named = listing(f"--{flag}" for flag in flags)
            raise Refusal(
                "invalid", f"{named} {'are' if flags[1:] else 'is'} for the rule {other}."
            )
    given = {flag: options[flag] for flag in FLAGS.get(rule, []) if options[flag] is not None}
    if not (51 <= given.get("agree", 70) <= 100 and 1 <= given.get("oppose", 15) <= 50):
        raise Refusal("invalid", "--agree runs from 51 to 100, and --oppose from 1 to 50.")
    if rule != "vote":
        return given
    roll, threshold = options["roll"], options["threshold"]
    if roll is None or roll < 1:
        raise Refusal("invalid", "Give --roll N: how many members there are, the recused included.")
    try:
        return {"roll": roll, "threshold": Fraction(share(threshold or "1/2"))}
    except ValueError as error:
        raise Refusal("invalid", f"--threshold: {error}.") from None
