"""Reads a file that a user has named on the command line."""

from pathlib import Path

from arena.base.refusals import Refusal


def read_bytes(path: Path, most: int) -> bytes:
    try:
        with path.open("rb") as file:
            content = file.read(most + 1)
    except OSError as error:
        raise Refusal("unreadable-file", f"Cannot read {path}: {error.strerror}.") from error
    if len(content) > most:
        raise Refusal("too-big", f"{path} is larger than the limit of {most:,} bytes.")
    return content
