"""Reads JSON and JSON Lines that a user has written, and says where a fault is."""

import json
from typing import Any

from arena.base import text
from arena.base.refusals import Refusal


def read(content: bytes, most: int) -> Any:
    return _parsed(_decoded(content, most))


def objects(content: bytes, most: int, noun: str) -> list[dict[str, Any]]:
    return list(placed_objects(content, most, noun).values())


def placed_objects(content: bytes, most: int, noun: str) -> dict[str, dict[str, Any]]:
    """One object on each line, or an array of them. By where each is, as in "Line 3"."""
    written = _decoded(content, most)
    if written.lstrip().startswith("["):
        found = {f"{noun} {n}": one for n, one in enumerate(_parsed(written), 1)}
    else:
        lines = enumerate(written.split("\n"))
        found = {f"Line {n + 1}": _parsed(line, n) for n, line in lines if line.strip()}
    for place, one in found.items():
        if not isinstance(one, dict):
            raise Refusal("invalid", f"{place} is not a JSON object.")
    return found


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
        where = "This" if "\n" in written.strip() else f"Line {skipped + 1}"
        fault = "is nested too deeply, or holds what JSON cannot, such as NaN"
        raise Refusal("not-json", f"{where} {fault}.") from None
    return found
