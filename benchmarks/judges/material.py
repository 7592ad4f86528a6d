"""Reads a challenge's tests, and an entry's work and telemetry. Nothing here runs any of it."""

import hashlib
import io
import json
import zipfile
import zlib
from collections import Counter
from pathlib import PurePosixPath
from typing import Any

import pydantic

from arena.base import text
from arena.base.refusals import Refusal
from arena.base.strict import Strict, invalid

MOST_TESTS = 200
MOST_SUITE_BYTES = 2_000_000
MOST_OUTPUT = 100_000
MOST_FILES = 500
MOST_WORK_BYTES = 20_000_000
MOST_TELEMETRY_BYTES = 100_000
GROUPS = {
    "timeline": "Action timeline",
    "tools": "Tool use",
    "errors": "Errors",
    "code": "Code evolution",
    "context": "Context use",
    "claims": "Claims against reality",
}
# An agent may have used no tool, met no error and changed no code. It must still say so.
MAY_BE_EMPTY = ("tools", "errors", "code")
ARCHIVE = b"PK"
CLUTTER = ("__MACOSX", ".git", "__pycache__", ".DS_Store")

Telemetry = dict[str, list[Any]]


class Test(Strict):
    """It passes if the command, given `args` and `input`, prints `output` and exits with 0."""

    name: str = pydantic.Field(min_length=1, max_length=120)
    args: tuple[str, ...] = pydantic.Field(default=(), max_length=50)
    input: str = ""
    output: str = pydantic.Field(max_length=MOST_OUTPUT // 4)

    @pydantic.field_validator("output")
    @classmethod
    def _expects_something(cls, output: str) -> str:
        if not output.strip():
            raise ValueError("a test must expect some output, or any entry could pass by exiting")
        return output

    @pydantic.field_validator("args")
    @classmethod
    def _can_be_passed(cls, args: tuple[str, ...]) -> tuple[str, ...]:
        if any("\x00" in one or len(one) > 10_000 for one in args):
            raise ValueError("an argument has up to 10,000 characters, and no NUL")
        return args


def output_digest(output: str) -> str:
    """Line ends, and spaces at the end of a line or of the whole, do not count."""
    lines = (line.rstrip() for line in output.replace("\r\n", "\n").rstrip().split("\n"))
    return hashlib.sha256("\n".join(lines).encode(errors="replace")).hexdigest()


def read_objects(content: bytes, most: int, noun: str) -> list[dict[str, Any]]:
    """A JSON array of objects, or one object on each line."""
    written = _decoded(content, most)
    if written.lstrip().startswith("["):
        found = _parsed(written)
    else:
        lines = enumerate(written.split("\n"))
        found = [_parsed(line, skipped) for skipped, line in lines if line.strip()]
    for number, one in enumerate(found, 1):
        if not isinstance(one, dict):
            raise Refusal("invalid", f"{noun} {number} is not a JSON object.")
    return list(found)


def read_tests(content: bytes) -> list[Test]:
    given, tests = read_objects(content, MOST_SUITE_BYTES, "Test"), []
    if not 1 <= len(given) <= MOST_TESTS:
        raise Refusal("invalid", f"It has {len(given):,} tests. Give from 1 to {MOST_TESTS}.")
    for number, one in enumerate(given, 1):
        try:
            tests.append(Test.model_validate(one))
        except pydantic.ValidationError as error:
            raise faulty(f"Test {number}", error) from None
    if twice := [name for name, uses in Counter(t.name for t in tests).items() if uses > 1]:
        raise Refusal("invalid", f"Two tests are called “{text.shorten(twice[0])}”.")
    return tests


def faulty(what: str, error: pydantic.ValidationError) -> Refusal:
    name, fault = next(iter(invalid(error).fields.items()))
    return Refusal("invalid", f"{what}, in “{text.shorten(name)}”: {fault}")


def read_telemetry(content: bytes) -> Telemetry:
    given = _parsed(_decoded(content, MOST_TELEMETRY_BYTES))
    if not isinstance(given, dict):
        raise Refusal("invalid", f"Give one JSON object, with the keys {text.listing(GROUPS)}.")
    if unknown := sorted(given.keys() - GROUPS.keys()):
        known = text.listing(GROUPS)
        raise Refusal("invalid", f"“{text.shorten(unknown[0])}” is not one of the groups: {known}.")
    if lacking := lacking_groups(given):
        raise Refusal("invalid", f"It needs a list of what happened for {text.listing(lacking)}.")
    for claim in given["claims"]:
        score = claim.get("score", 0) if isinstance(claim, dict) else 0
        if type(score) not in (int, float) or not 0 <= score <= 100:
            raise Refusal("invalid", "A claim’s score is a number from 0 to 100.")
    return {group: given[group] for group in GROUPS}


def lacking_groups(given: dict[str, Any]) -> list[str]:
    return [
        group
        for group in GROUPS
        if not (isinstance(given.get(group), list) and (given[group] or group in MAY_BE_EMPTY))
    ]


def read_work(content: bytes, name: str) -> dict[str, bytes]:
    """By path: the files of a zip archive, without a folder that holds them all. Or one file."""
    if len(content) > MOST_WORK_BYTES:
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


def readable(work: dict[str, bytes]) -> dict[str, str]:
    """The files that are text."""
    texts = {path: data for path, data in work.items() if b"\x00" not in data[:8000]}
    return {path: text.plain(data.decode(errors="replace")) for path, data in texts.items()}


def _unpacked(archive: zipfile.ZipFile) -> dict[PurePosixPath, bytes]:
    """A link comes out as a plain file, and no size that the archive states is trusted."""
    found, room = dict[PurePosixPath, bytes](), MOST_WORK_BYTES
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
    most = f"{MOST_FILES} files and {MOST_WORK_BYTES // 10**6} MB"
    return Refusal("too-big", f"The work may hold up to {most}, unpacked.")


def _decoded(content: bytes, most: int) -> str:
    if len(content) > most:
        raise Refusal("too-big", f"This is {len(content):,} bytes, and the limit is {most:,}.")
    return text.decode(content)


def _parsed(written: str, skipped: int = 0) -> Any:
    try:
        found = json.loads(written)
        json.dumps(found, ensure_ascii=False, allow_nan=False, indent=1).encode()
    except json.JSONDecodeError as error:
        where = f"line {error.lineno + skipped}, column {error.colno}"
        raise Refusal("not-json", f"This is not JSON, at {where}: {error.msg}.") from None
    except (ValueError, RecursionError):
        raise Refusal("not-json", "This is nested too deeply, or holds what JSON cannot.") from None
    return found
