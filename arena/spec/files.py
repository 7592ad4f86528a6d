"""Reads mechanism files, and says where a faulty one is wrong."""

import tomllib
from pathlib import Path
from typing import Any

from pydantic import ValidationError
from pydantic_core import ErrorDetails

from arena.base import text
from arena.base.files import read_bytes
from arena.base.refusals import Refusal
from arena.spec.checks import faults
from arena.spec.schema import Procedure

FORMAT_VERSION = 1
MOST_BYTES = 200_000
REASONS = {"missing": "this is needed", "extra_forbidden": "there is no such key"}


def read_source(path: Path) -> str:
    return text.with_newlines(text.decode(read_bytes(path, MOST_BYTES)))


def read_file(path: Path) -> Procedure:
    return parse(read_source(path))


def parse(source: str) -> Procedure:
    try:
        data = tomllib.loads(source)
    except tomllib.TOMLDecodeError as error:
        raise Refusal("not-toml", f"This is not valid TOML: {error}.") from error
    except ValueError as error:
        raise Refusal("not-toml", "This has a number with too many digits.") from error
    except RecursionError as error:
        raise Refusal("not-toml", "This is nested too deeply to be a mechanism.") from error
    _check_format(data.pop("format_version", 1))
    return validate(data)


def _check_format(version: Any) -> None:
    if type(version) is not int or version < 1:
        raise Refusal("faulty-mechanism", "format_version: give a whole number, such as 1")
    if version > FORMAT_VERSION:
        raise Refusal(
            "newer-mechanism",
            f"This is for a newer release of Crux. This one reads formats up to {FORMAT_VERSION}.",
        )


def validate(data: dict[str, Any]) -> Procedure:
    try:
        procedure = Procedure.model_validate(data)
        formats = [procedure.in_format(one.key) for one in procedure.formats] or [procedure]
    except ValidationError as error:
        # A list whose entries are faulty is also reported as too short, which would mislead.
        errors = error.errors()
        real = [detail for detail in errors if detail["type"] != "too_short"]
        found = [_fault(data, detail) for detail in real or errors]
    else:
        found = list(dict.fromkeys(fault for one in formats for fault in faults(one)))
    if found:
        raise Refusal("faulty-mechanism", "\n".join(found))
    return procedure


def _fault(data: Any, detail: ErrorDetails) -> str:
    """Name the place by keys, as the file's author would, and not by positions."""
    place = []
    for step in detail["loc"]:
        if isinstance(step, int) and isinstance(data, dict) and step < len(data):
            step = list(data)[step]
        try:
            data = data[step]
        except (LookupError, TypeError):
            data = None
        if isinstance(step, int):
            step = data.get("key", step + 1) if isinstance(data, dict) else step + 1
        place.append(str(step))
    reason = REASONS.get(detail["type"]) or detail["msg"].removeprefix("Value error, ")
    return f"{'.'.join(place) or 'file'}: {reason[0].lower()}{reason[1:]}"
