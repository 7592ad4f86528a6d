from argparse import ArgumentParser
from pathlib import Path
from typing import Any

from django.conf import settings

from arena.base import times
from arena.base.backups.restoring import restore
from arena.base.commands import CruxCommand, tidily_stoppable
from arena.base.text import count


class Command(CruxCommand):
    help = "Restore a backup, onto SQLite or PostgreSQL. Stop the site first."

    def add_arguments(self, parser: ArgumentParser) -> None:
        parser.add_argument("file", type=Path, metavar="FILE", help="made by `crux backup`")
        parser.add_argument(
            "--overwrite", action="store_true", help="replace the data that is here"
        )

    def handle(self, *args: Any, file: Path, overwrite: bool, **options: Any) -> None:
        with tidily_stoppable():
            taken = restore(file, overwrite=overwrite)
        folder = settings.DATA_FOLDER
        held = f"{count(taken.rows, 'row')}, {count(taken.uploads, 'upload')} and the secret key"
        self.stdout.write(f"Restored {held}, as of {times.in_words(taken.taken_at)}.")
        if settings.GIVEN_SECRET_KEY not in ("", folder.secret_key()):
            self.tell(
                "CRUX_SECRET_KEY is not the key of this backup. Unset it, or set it to the one in "
                f"{folder.key_file}: otherwise sign-ins and personal addresses will stop working."
            )
        if taken.demo:
            self.tell("This is the demo's data, which `crux serve` refuses.")
