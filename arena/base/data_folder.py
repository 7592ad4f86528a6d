"""The folder that holds an installation's database, uploads and secret key."""

import os
import secrets
from dataclasses import dataclass
from pathlib import Path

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

    def secret_key(self) -> str | None:
        try:
            return self.key_file.read_text().strip()
        except OSError:
            return None

    def prepare(self, *, demo: bool) -> None:
        """Create what is missing. Anyone can be anyone in the demo, so the two kinds never mix."""
        try:
            self._check_kind(demo)
            self.path.mkdir(mode=0o700, parents=True, exist_ok=True)
            if demo:
                self.demo_mark.write_text("Example data of `crux demo`. Safe to delete.\n")
            if not self.secret_key():
                with open(self.key_file, "w", opener=_private) as file:
                    file.write(secrets.token_urlsafe(50) + "\n")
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


def _private(path: str, flags: int) -> int:
    return os.open(path, flags, 0o600)
