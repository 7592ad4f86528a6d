from typing import Any

from django.conf import settings

from arena.base.backups.moving import move
from arena.base.commands import CruxCommand, tidily_stoppable
from arena.base.text import count


class Command(CruxCommand):
    help = (
        "Move the installation in CRUX_DATA_DIR from SQLite to the empty PostgreSQL database at "
        "CRUX_DATABASE_URL. Stop the site first."
    )

    def handle(self, *args: Any, **options: Any) -> None:
        with tidily_stoppable():
            rows = move(self.tell)
        folder = settings.DATA_FOLDER
        self.stdout.write(
            f"Moved {count(rows, 'row')} to PostgreSQL. "
            f"The uploads and the secret key stay in {folder.path}."
        )
        self.tell(
            "Keep CRUX_DATABASE_URL set from now on, and run `crux verify`. "
            f"{folder.database} is as it was. Delete it once you are content, since it would keep "
            "whatever is erased later."
        )
