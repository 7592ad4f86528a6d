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


class Command(CruxCommand):
    help = "Play a mechanism to its outcome with scripted participants, in a scratch database."

    def add_arguments(self, parser: ArgumentParser) -> None:
        parser.add_argument("mechanism", metavar="SLUG-or-FILE")
        parser.add_argument("--format", metavar="KEY", help="where it has several: not the first")

    def handle(self, *args: Any, mechanism: str, **options: Any) -> None:
        from arena.process.access import Access
        from arena.process.queries import installed
        from arena.reading.reports import as_markdown
        from arena.records.database import findings
        from arena.setup.actions.mechanisms import install
        from arena.tools.rehearsal import Rehearsal

        if os.environ.get("CRUX_SCRATCH_DIR") != str(settings.DATA_FOLDER.path):
            raise Refusal(
                "not-scratch", "Run this as `crux rehearse`, which makes its own database."
            )
        source = _source(mechanism)
        server.open_installation(demo=False)
        chosen = installed.mechanism(mechanism) if source is None else install(source)
        rehearsal = Rehearsal(chosen, format=options["format"])
        rehearsal.play()
        confidential = any(rule.only for rule in rehearsal.procedure.outcome_rules)
        reader = rehearsal.chair if confidential else rehearsal.spectator
        self.stdout.write(as_markdown(Access(reader, rehearsal.arena)))
        if found := findings(rehearsal.arena):
            self.tell("\n".join(found))
            sys.exit(FINDING)
        self.tell(f"The record of {rehearsal.arena.sequence} events verifies.")


def _source(name: str) -> str | None:
    """The text of a mechanism file, or None for the slug of a built-in one."""
    from arena.catalogue.built_in import built_in
    from arena.spec.files import read_source

    if name in built_in():
        return None
    if Path(name).exists() or name.endswith(".toml"):
        return read_source(Path(name))
    known = listing(built_in(), "or")
    raise Refusal("no-mechanism", f"{name} is neither a file nor one of: {known}.")
