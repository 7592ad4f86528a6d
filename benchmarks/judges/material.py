"""Reads a challenge's tests, and an entry's work and telemetry. Nothing here runs any of it."""

import hashlib
from collections import Counter
from collections.abc import Sequence
from typing import Any, TypeVar

import pydantic

from arena.base import json_files, text
from arena.base.faults import Faults
from arena.base.refusals import Refusal
from arena.base.strict import Strict, invalid

MOST_TESTS = 200
MOST_SUITE_BYTES = 2_000_000
MOST_OUTPUT = 100_000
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

Telemetry = dict[str, list[Any]]

Read = TypeVar("Read", bound=pydantic.BaseModel)


class Test(Strict):
    """It passes if the command, given `args` and `input`, prints `output` and exits with 0."""

    name: str = pydantic.Field(min_length=1, max_length=120)
    args: tuple[str, ...] = pydantic.Field(default=(), max_length=50)
    input: str = ""
    output: str = pydantic.Field(max_length=MOST_OUTPUT // 4)

    @pydantic.field_validator("name", mode="before")
    @classmethod
    def _on_one_line(cls, name: Any) -> Any:
        return text.one_line(name) if isinstance(name, str) else name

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


def read_tests(content: bytes) -> list[Test]:
    given = json_files.objects(content, MOST_SUITE_BYTES, "Test")
    if not 1 <= len(given) <= MOST_TESTS:
        raise Refusal("invalid", f"It has {len(given):,} tests. Give from 1 to {MOST_TESTS}.")
    tests = validated(Test, given, "Test")
    if twice := [name for name, uses in Counter(t.name for t in tests).items() if uses > 1]:
        raise Refusal("invalid", f"Two tests are called “{text.shorten(twice[0])}”.")
    return tests


def validated(model: type[Read], given: Sequence[Any], noun: str) -> list[Read]:
    made, faults = [], Faults()
    for number, one in enumerate(given, 1):
        try:
            made.append(model.model_validate(one))
        except pydantic.ValidationError as error:
            faults.add(faulty(f"{noun} {number}", error))
    faults.refuse()
    return made


def faulty(what: str, error: pydantic.ValidationError) -> Refusal:
    name, fault = next(iter(invalid(error).fields.items()))
    return Refusal("invalid", f"{what}, in “{text.shorten(name)}”: {fault}")


def read_telemetry(content: bytes) -> Telemetry:
    given = json_files.read(content, MOST_TELEMETRY_BYTES)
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


def readable(work: dict[str, bytes]) -> dict[str, str]:
    """The files that are text."""
    texts = {path: data for path, data in work.items() if b"\x00" not in data[:8000]}
    return {path: text.plain(data.decode(errors="replace")) for path, data in texts.items()}
