"""The exported record. `docs/record.md` describes it."""

from typing import Any, Literal

from pydantic import ValidationError

from arena.base import text
from arena.base.refusals import Refusal
from arena.base.strict import Strict

MOST_BYTES = 500_000_000


class Part(Strict):
    value: Any
    salt: str


class Row(Strict):
    """A sealed row: whole, with some of its parts withheld, or as a bare digest."""

    digest: str
    digests: dict[str, str] = {}
    parts: dict[str, Part] = {}
    erased: list[str] = []

    def get(self, name: str) -> Any:
        return self.parts[name].value if name in self.parts else None


class Link(Row):
    """An event. `body` stands for its part digests where even those are withheld."""

    sequence: int
    previous: str
    body: str = ""


class Record(Strict):
    format: Literal["crux-record"]
    format_version: Literal[1]
    arena: int
    question: str
    decision: str | None
    # A convenience that is not sealed, since people can change their names.
    people: dict[str, str]
    events: list[Link]
    versions: list[Row]
    contributions: list[Row]
    comments: list[Row]
    snapshots: list[Row]
    results: list[Row]

    def as_text(self) -> str:
        return self.model_dump_json(indent=1, exclude_defaults=True) + "\n"


def parse(content: bytes) -> Record:
    try:
        return Record.model_validate_json(text.decode(content))
    except ValidationError as error:
        first = error.errors()[0]
        place = ".".join(map(str, first["loc"])) or "the file"
        reason = first["msg"]
        if place == "format_version":
            reason = "it is from a later release of Crux"
        raise Refusal(
            "not-a-record", f"This is not a record that can be read: {place}: {reason}."
        ) from None
