"""Writes a file so that, whatever happens, it is either all there or as it was."""

import os
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from pathlib import Path
from tempfile import mkstemp
from typing import BinaryIO

UNFINISHED = ".unfinished"


@contextmanager
def writing(path: Path) -> Iterator[BinaryIO]:
    """The file is private to its owner, and takes its name only once it is on the disk."""
    descriptor, name = mkstemp(dir=path.parent, prefix=".crux-", suffix=UNFINISHED)
    try:
        with os.fdopen(descriptor, "w+b") as file:
            yield file
            file.flush()
            os.fsync(descriptor)
        move(Path(name), path)
    finally:
        Path(name).unlink(missing_ok=True)


def move(source: Path, path: Path) -> None:
    source.replace(path)
    sync_folder(path.parent)


def sync_folder(folder: Path) -> None:
    with suppress(OSError):  # Not every system can sync a folder.
        descriptor = os.open(folder, os.O_RDONLY)
        try:
            os.fsync(descriptor)
        finally:
            os.close(descriptor)
