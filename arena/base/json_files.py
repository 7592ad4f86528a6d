"""Reads JSON and JSON Lines that a user has written, and says where a fault is."""

import json
from collections.abc import Callable
from typing import Any

from arena.base import text
from arena.base.faults import Faults
from arena.base.refusals import Refusal, refuse_over

MOST_DEPTH = 40


def read(content: bytes, most: int) -> Any:
    return parse(_decoded(content, most))


def objects(content: bytes, most: int, noun: str) -> list[dict[str, Any]]:
    return list(placed_objects(content, most, noun).values())


def placed_objects(content: bytes, most: int, noun: str) -> dict[str, dict[str, Any]]:
    """One object on each line, or an array of them. By where each is, as in "Line 3"."""
    written, faults = _decoded(content, most), Faults()
    if written.lstrip().startswith("["):
        found = {f"{noun} {n}": one for n, one in enumerate(parse(written), 1)}
    else:
        lines = ((n, line) for n, line in enumerate(written.split("\n")) if line.strip())
        found = dict(
            faults.each(lambda at: (f"Line {at[0] + 1}", parse(at[1], skipped=at[0])), lines)
        )
    for place, one in found.items():
        if not isinstance(one, dict):
            faults.add(Refusal("invalid", f"{place} is not a JSON object."))
    faults.refuse()
    return found


def parse(written: str, tidy: Callable[[Any], Any] = lambda found: found, skipped: int = 0) -> Any:
    """`skipped` is the number of lines of its file that come before it."""
    try:
        found = json.loads(written)
        _check_depth(found)
        found = tidy(found)
        json.dumps(found, ensure_ascii=False, allow_nan=False).encode()
    except json.JSONDecodeError as error:
        where = f"line {error.lineno + skipped}, column {error.colno}"
        raise Refusal("not-json", f"This is not JSON, at {where}: {error.msg}.") from None
    except RecursionError:
        fault = f"is nested too deeply. The limit is {MOST_DEPTH} levels"
    except ValueError:
        fault = "holds what JSON cannot, such as NaN or a number with thousands of digits"
    else:
        return found
    where = "This" if "\n" in written.strip() else f"Line {skipped + 1}"
    raise Refusal("not-json", f"{where} {fault}.")


def _check_depth(value: Any, depth: int = 1) -> None:
    if isinstance(value, dict | list):
        if depth > MOST_DEPTH:
            raise RecursionError
        for inner in value.values() if isinstance(value, dict) else value:
            _check_depth(inner, depth + 1)


def _decoded(content: bytes, most: int) -> str:
    refuse_over(content, most)
    return text.with_newlines(text.decode(content))
