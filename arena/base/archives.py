"""Reads a zip archive that a user has sent, in memory and within limits."""

import io
import zipfile
import zlib
from pathlib import PurePosixPath

from arena.base import text
from arena.base.refusals import Refusal

MOST_FILES = 500
MOST_BYTES = 20_000_000
ARCHIVE = b"PK"
CLUTTER = ("__MACOSX", ".git", "__pycache__", ".DS_Store")


def files_in(content: bytes, name: str) -> dict[str, bytes]:
    """By path: the files of a zip archive, without a folder that holds them all. Or one file."""
    if len(content) > MOST_BYTES:
        raise _too_much()
    if not content.startswith((ARCHIVE + b"\x03\x04", ARCHIVE + b"\x05\x06")):
        return {str(_safe(PurePosixPath(name).name)): content}
    try:
        found = _unpacked(zipfile.ZipFile(io.BytesIO(content)))
    except (zipfile.BadZipFile, zlib.error, RuntimeError, EOFError, OSError, ValueError):
        raise Refusal("invalid", "This archive is damaged, or has a password.") from None
    if not found:
        raise Refusal("invalid", "This archive holds no files.")
    if clash := {parent for path in found for parent in path.parents} & found.keys():
        raise Refusal("invalid", f"“{text.shorten(str(min(clash)))}” is both a file and a folder.")
    wrapped = len({path.parts[0] for path in found}) == 1 and all(p.parts[1:] for p in found)
    return {"/".join(path.parts[wrapped:]): found[path] for path in sorted(found)}


def _unpacked(archive: zipfile.ZipFile) -> dict[PurePosixPath, bytes]:
    """A link comes out as a plain file, and no size that the archive states is trusted."""
    found, room = dict[PurePosixPath, bytes](), MOST_BYTES
    for member in archive.infolist():
        name = member.filename.replace("\\", "/")
        if name.endswith("/") or set(name.split("/")) & set(CLUTTER):
            continue
        if member.compress_type not in (zipfile.ZIP_STORED, zipfile.ZIP_DEFLATED):
            raise Refusal("invalid", "Make the archive with zip’s usual compression, deflate.")
        if (path := _safe(name)) in found:
            raise Refusal("invalid", f"“{text.shorten(name)}” is in the archive twice.")
        with archive.open(member) as file:
            found[path] = file.read(room + 1)
        if (room := room - len(found[path])) < 0 or len(found) > MOST_FILES:
            raise _too_much()
    return found


def _safe(name: str) -> PurePosixPath:
    path = PurePosixPath(name)
    odd = name != text.plain(name) or len(name.encode()) > 250 or not path.parts
    if odd or path.is_absolute() or ".." in path.parts:
        raise Refusal("invalid", f"“{text.shorten(text.one_line(name))}” cannot name a file in it.")
    return path


def _too_much() -> Refusal:
    most = f"{MOST_FILES} files and {MOST_BYTES // 10**6} MB"
    return Refusal("too-big", f"It may hold up to {most}, unpacked.")
