import sys
from argparse import ArgumentParser
from pathlib import Path
from typing import Any

from arena.base import text
from arena.base.commands import FINDING, CruxCommand
from arena.base.files import read_bytes
from arena.base.refusals import Refusal
from arena.catalogue.fields.linting import ENGINES, SENTINEL, lint

MOST_BYTES = 1_000_000


class Command(CruxCommand):
    help = "Check a council's ballot, and print a line for each finding."

    def add_arguments(self, parser: ArgumentParser) -> None:
        def several(flag: str, metavar: str, help: str) -> None:
            parser.add_argument(flag, action="append", default=[], metavar=metavar, help=help)

        parser.add_argument("file", type=Path, metavar="FILE")
        several("--require", "PATH", "an input that it must list as read")
        several("--engine", "NAME", f"one more name to refuse, beside {text.listing(ENGINES)}")
        parser.add_argument("--sentinel", default=SENTINEL, metavar="TEXT", help="its last line")

    def handle(
        self, *args: Any, file: Path, require: list[str], engine: list[str], **options: Any
    ) -> None:
        if not all(given.strip() for given in (*require, *engine, options["sentinel"])):
            raise Refusal("invalid", "--require, --engine and --sentinel cannot be empty.")
        findings = lint(
            text.plain(text.decode(read_bytes(file, MOST_BYTES))),
            required=require,
            engines=[*ENGINES, *map(text.one_line, engine)],
            sentinel=options["sentinel"],
        )
        for finding in findings:
            self.stdout.write(text.one_line(str(finding)))
        if findings:
            sys.exit(FINDING)
