"""What passes between a site and its runner."""

from typing import Annotated, Literal

import pydantic

from arena.base.strict import Strict

REPEATS = 3
MOST_PRINTED = 500
Ending = Literal["finished", "crashed", "timed out", "out of memory", "too much output"]


class TestInput(Strict):
    args: tuple[str, ...]
    input: str


class RunnerJob(Strict):
    key: str
    command: list[str]
    seconds: int
    megabytes: int
    name: str = pydantic.Field(description="Of the entry’s file.")
    sha256: str
    tests: list[TestInput]


class TestAttempt(Strict):
    ended: Ending
    sha256: str = pydantic.Field(pattern="^[0-9a-f]{64}$", description="Of its output, trimmed.")
    printed: str = pydantic.Field(max_length=MOST_PRINTED)
    milliseconds: int = pydantic.Field(ge=0, le=10**9)


class Results(Strict):
    tests: list[Annotated[list[TestAttempt], pydantic.Field(min_length=1, max_length=REPEATS)]] = []
    problem: str = pydantic.Field(default="", max_length=300, description="The runner’s own.")
