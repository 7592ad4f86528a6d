import json
from argparse import ArgumentParser
from pathlib import Path
from typing import Any

from arena.base import tables
from arena.base.commands import CruxCommand
from arena.base.files import read_bytes
from arena.base.text import listing, shorten
from arena.process.rules.tabular import TABULAR


class Command(CruxCommand):
    help = "Run a rule on a table (CSV, tab-separated or Excel), and print JSON."

    def add_arguments(self, parser: ArgumentParser) -> None:
        parser.add_argument("rule", choices=list(TABULAR))
        parser.add_argument("file", type=Path, metavar="FILE")

    def handle(self, *args: Any, rule: str, file: Path, **options: Any) -> None:
        result = TABULAR[rule](read_bytes(file, tables.MOST_BYTES))
        if once := result.get("scored_once"):
            self.tell(
                f"Left out, as scored only once: {shorten(listing(once), 200)}. Check the spelling."
            )
        self.stdout.write(json.dumps(result, indent=2))
