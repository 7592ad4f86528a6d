from argparse import ArgumentParser
from pathlib import Path
from typing import Any

from django.contrib.auth.models import AnonymousUser

from arena.base.commands import CruxCommand, member_at, require_installation
from arena.base.refusals import Refusal
from arena.base.text import listing
from arena.people.access import Viewer


class Command(CruxCommand):
    help = "Write each arena's record as <id>.json, holding what its audience may see."

    def add_arguments(self, parser: ArgumentParser) -> None:
        parser.add_argument("arenas", nargs="*", metavar="ARENA", help="all, if none is named")
        parser.add_argument("--out", required=True, type=Path, metavar="DIR")
        parser.add_argument("--as", dest="email", help="hold what this account may see")

    def handle(self, *args: Any, arenas: list[str], out: Path, email: str | None, **_: Any) -> None:
        from arena.process.models import Arena
        from arena.records.exporting import export_of

        require_installation()
        viewer: Viewer = member_at(email.strip()) if email else AnonymousUser()
        known = {str(pk): pk for pk in Arena.objects.order_by("pk").values_list("pk", flat=True)}
        wanted = [name.removeprefix("process_instance:") for name in arenas] or list(known)
        if unknown := [name for name in wanted if name not in known]:
            raise Refusal("no-arena", f"There is no arena {listing(unknown, 'or')}.")
        try:
            out.mkdir(parents=True, exist_ok=True)
            for name in wanted:
                path = out / f"{name}.json"
                path.write_text(export_of(known[name], viewer).as_text(), encoding="utf-8")
                self.stdout.write(str(path))
        except OSError as error:
            raise Refusal("unwritable", f"Cannot write to {out}: {error.strerror}.") from error
