import os
import sys
from argparse import ArgumentParser
from pathlib import Path
from typing import Any

from django.conf import settings

from arena.base import server
from arena.base.commands import FINDING, CruxCommand
from arena.base.refusals import Refusal
from arena.base.text import listing
from arena.process.access import Access
from arena.process.audit.database import findings
from arena.process.procedure import Procedure, built_in, read_file
from arena.process.rehearsal.cast import Rehearsal
from arena.process.rehearsal.printing import as_text


class Command(CruxCommand):
    help = "Play a mechanism to its outcome with scripted participants, in a scratch database."

    def add_arguments(self, parser: ArgumentParser) -> None:
        parser.add_argument("mechanism", metavar="SLUG-or-FILE")

    def handle(self, *args: Any, mechanism: str, **options: Any) -> None:
        if os.environ.get("CRUX_SCRATCH_DIR") != str(settings.DATA_FOLDER.path):
            raise Refusal(
                "not-scratch", "Run this as `crux rehearse`, which makes its own database."
            )
        procedure = _find(mechanism)
        server.open_installation(demo=False)
        rehearsal = Rehearsal(procedure)
        rehearsal.play()
        self.stdout.write(as_text(Access(rehearsal.spectator, rehearsal.arena)))
        if found := findings(rehearsal.arena):
            self.tell("\n".join(found))
            sys.exit(FINDING)
        self.tell(f"The record of {rehearsal.arena.sequence} events verifies.")


def _find(name: str) -> Procedure:
    if name in built_in():
        return built_in()[name]
    if Path(name).exists() or name.endswith(".toml"):
        return read_file(Path(name))
    raise Refusal(
        "no-mechanism", f"{name} is neither a file nor one of: {listing(built_in(), 'or')}."
    )
