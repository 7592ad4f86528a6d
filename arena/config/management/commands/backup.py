from argparse import ArgumentParser
from pathlib import Path
from typing import Any

from arena.base.backups.taking import back_up
from arena.base.commands import CruxCommand, tidily_stoppable
from arena.base.text import count


class Command(CruxCommand):
    help = "Write the database, uploads and secret key to one file. The site can go on serving."

    def add_arguments(self, parser: ArgumentParser) -> None:
        parser.add_argument("file", type=Path, metavar="FILE", help="such as crux.zip")

    def handle(self, *args: Any, file: Path, **options: Any) -> None:
        with tidily_stoppable():
            taken = back_up(file)
        held = f"{count(taken.rows, 'row')}, {count(taken.uploads, 'upload')} and the secret key"
        self.stdout.write(f"Backed up {held} to {file}.")
