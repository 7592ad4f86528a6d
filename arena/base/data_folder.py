"""The folder that holds an installation's database, uploads and secret key."""

import secrets
from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import dataclass
from pathlib import Path

from django.core.files import locks

from arena.base import whole_files
from arena.base.refusals import Refusal


@dataclass(frozen=True)
class DataFolder:
    path: Path

    @property
    def database(self) -> Path:
        return self.path / "crux.sqlite3"

    @property
    def key_file(self) -> Path:
        return self.path / "secret.key"

    @property
    def uploads(self) -> Path:
        return self.path / "uploads"

    @property
    def demo_mark(self) -> Path:
        return self.path / "DEMO"

    @property
    def moved_mark(self) -> Path:
        return self.path / "MOVED"

    def secret_key(self) -> str | None:
        try:
            return self.key_file.read_text().strip()
        except OSError:
            return None

    def prepare(self, *, demo: bool) -> None:
        """Create what is missing. Any number of processes may do so at once."""
        self.create(demo=demo)
        with self.starting(), self._clearly():
            if demo:
                self.mark_as_demo()
            # A key that cannot be read is an error, and is not replaced.
            if not (self.key_file.exists() and self.key_file.read_text().strip()):
                with whole_files.writing(self.key_file) as file:
                    file.write(f"{secrets.token_urlsafe(50)}\n".encode())

    def create(self, *, demo: bool) -> None:
        """Anyone can be anyone in the demo, so the two kinds of data never mix."""
        with self._clearly():
            self._check_kind(demo)
            self.path.mkdir(mode=0o700, parents=True, exist_ok=True)

    def mark_as_demo(self) -> None:
        self.demo_mark.write_text("Example data of `crux demo`. Safe to delete.\n")

    def mark_as_moved(self) -> None:
        with self._clearly(), whole_files.writing(self.moved_mark) as file:
            file.write(b"The database was moved to PostgreSQL. Delete this to use SQLite again.\n")

    def require_not_moved(self) -> None:
        """Serving the file that a move left behind would give the site two histories."""
        if self.moved_mark.exists():
            raise Refusal(
                "moved",
                f"The database in {self.path} was moved to PostgreSQL, so set CRUX_DATABASE_URL. "
                f"To go back to it as it was then, delete {self.moved_mark}.",
            )

    @contextmanager
    def starting(self) -> Iterator[None]:
        """One process at a time."""
        with self._locked("start.lock", locks.LOCK_EX):
            yield

    @contextmanager
    def in_use(self, *, alone: bool = False) -> Iterator[None]:
        """Servers and backups share the folder, and a restore or a move must have it alone."""
        kind = locks.LOCK_EX if alone else locks.LOCK_SH
        with self._locked("use.lock", kind | locks.LOCK_NB) as held:
            if not held and alone:
                message = f"Crux is using {self.path}. Stop every server, worker and backup first."
                raise Refusal("in-use", message)
            if not held:
                message = f"A backup is being restored to {self.path}, or it is being moved."
                raise Refusal("in-use", f"{message} Wait for it.")
            yield

    @contextmanager
    def _locked(self, name: str, kind: int) -> Iterator[bool]:
        """The system releases the lock however its process ends."""
        with self._clearly():
            file = (self.path / name).open("a+b")
        with file:
            with self._clearly():
                held = locks.lock(file, kind)
            yield held

    @contextmanager
    def _clearly(self) -> Iterator[None]:
        try:
            yield
        except OSError as error:
            message = f"Cannot use the data folder {self.path}: {error.strerror}."
            raise Refusal("unusable-folder", message) from error

    def _check_kind(self, demo: bool) -> None:
        if self.demo_mark.exists():
            held = None if demo else "demo"
        else:
            held = "real" if demo and (self.database.exists() or self.key_file.exists()) else None
        if held:
            message = f"{self.path} holds {held} data. Set CRUX_DATA_DIR to another folder."
            raise Refusal(f"{held}-folder", message)
