"""The backup file: a ZIP, whose last 64 bytes are the SHA-256 of all the others."""

import hashlib
import json
import os
import zlib
from collections.abc import Iterator
from contextlib import contextmanager
from datetime import datetime
from pathlib import Path
from typing import IO, Literal
from zipfile import ZIP_DEFLATED, BadZipFile, ZipFile

import pydantic

from arena.base import whole_files
from arena.base.refusals import Refusal

FORMAT_VERSION = 1
MANIFEST, KEY, UPLOADS = "manifest.json", "secret.key", "uploads/"
# The ZIP's comment is this and then the digest.
MARK = b"Crux backup, SHA-256 "
DIGEST_BYTES = 64
CHUNK_BYTES = 1 << 20


class BackupTable(pydantic.BaseModel):
    columns: list[str]
    rows: int
    # The highest id ever given out, which may be that of a deleted row.
    last_id: int | None


class BackupManifest(pydantic.BaseModel):
    format: Literal["crux-backup"] = "crux-backup"
    format_version: int = FORMAT_VERSION
    release: str
    taken_at: datetime
    demo: bool
    migrations: list[tuple[str, str]]
    tables: dict[str, BackupTable]
    uploads: int

    @property
    def rows(self) -> int:
        return sum(table.rows for table in self.tables.values())


def rows_of(table: str) -> str:
    return f"tables/{table}.jsonl"


@contextmanager
def writing(path: Path) -> Iterator[ZipFile]:
    with whole_files.writing(path) as file:
        with ZipFile(file, "w", ZIP_DEFLATED) as archive:
            archive.comment = MARK + bytes(DIGEST_BYTES)
            yield archive
        file.write(_digest(file))


def is_backup(path: Path) -> bool:
    """Whether it ends as one does. It may still be damaged."""
    with path.open("rb") as file:
        file.seek(max(path.stat().st_size - len(MARK) - DIGEST_BYTES, 0))
        return file.read(len(MARK)) == MARK


@contextmanager
def reading(path: Path) -> Iterator[tuple[ZipFile, BackupManifest]]:
    """Nothing is given out until every byte has been checked."""
    try:
        if path.exists() and not path.is_file():
            raise Refusal("unreadable-file", f"{path} is not a file.")
        if not is_backup(path):
            raise Refusal("damaged", f"{path} is not a Crux backup, or its end is lost or damaged.")
        file = path.open("rb")
    except OSError as error:
        raise Refusal("unreadable-file", f"Cannot read {path}: {error.strerror}.") from error
    with file:
        if _digest(file) != file.read():
            raise Refusal("damaged", f"{path} is damaged: it does not match its checksum.")
        try:
            with ZipFile(file) as archive:
                yield archive, _manifest(archive, path)
        except (BadZipFile, zlib.error) as error:
            raise Refusal("damaged", f"{path} is damaged: {error}.") from error


def _manifest(archive: ZipFile, path: Path) -> BackupManifest:
    try:
        stated = json.loads(archive.read(MANIFEST))
        if (version := stated["format_version"]) > FORMAT_VERSION:
            raise Refusal(
                "newer-backup",
                f"{path} is from a newer release of Crux: its format is {version}, and this "
                f"release reads up to {FORMAT_VERSION}. Upgrade Crux, and then restore it.",
            )
        manifest = BackupManifest.model_validate(stated)
    except (KeyError, TypeError, ValueError) as error:
        raise Refusal("damaged", f"{path} is damaged: its manifest cannot be read.") from error
    if lost := {KEY, *map(rows_of, manifest.tables)} - set(archive.namelist()):
        raise Refusal("damaged", f"{path} is damaged: it lacks {min(lost)}.")
    if len(upload_names(archive)) != manifest.uploads:
        raise Refusal("damaged", f"{path} is damaged: its uploads are not those that it lists.")
    return manifest


def upload_names(archive: ZipFile) -> set[str]:
    return {name.removeprefix(UPLOADS) for name in archive.namelist() if name.startswith(UPLOADS)}


def _digest(file: IO[bytes]) -> bytes:
    """Of all that comes before the digest, which is where it leaves the file."""
    left, hashed = file.seek(-DIGEST_BYTES, os.SEEK_END), hashlib.sha256()
    file.seek(0)
    while chunk := file.read(min(left, CHUNK_BYTES)):
        hashed.update(chunk)
        left -= len(chunk)
    return hashed.hexdigest().encode()
