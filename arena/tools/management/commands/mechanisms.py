from argparse import ArgumentParser
from pathlib import Path
from typing import Any

from django.core.management import CommandError

from arena.base.commands import FINDING, CruxCommand
from arena.base.refusals import Refusal
from arena.base.text import count


class Command(CruxCommand):
    help = "List the built-in mechanisms, or check a mechanism file."

    def add_arguments(self, parser: ArgumentParser) -> None:
        parser.add_argument("file", nargs="?", type=Path, metavar="FILE.toml")

    def handle(self, *args: Any, file: Path | None, **options: Any) -> None:
        from arena.catalogue.built_in import built_in
        from arena.spec import read_file

        if file is None:
            self.stdout.write("\n".join(built_in()))
            return
        try:
            procedure = read_file(file)
        except Refusal as refusal:
            if refusal.code != "faulty-mechanism":
                raise
            self.stdout.write(refusal.message)
            raise CommandError(f"{file} is not a valid mechanism.", returncode=FINDING) from None
        roles, phases = count(len(procedure.roles), "role"), count(len(procedure.phases), "phase")
        self.stdout.write(
            f"{procedure.slug}, version {procedure.version}, is valid: {roles}, {phases}."
        )
