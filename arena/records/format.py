"""The exported record. `docs/compatibility.md` describes it."""

from typing import Any, Literal

from pydantic import ValidationError

from arena.base import text
from arena.base.refusals import Refusal
from arena.base.strict import Strict

MOST_BYTES = 500_000_000


class ExportedPart(Strict):
    value: Any
    salt: str


class ExportedRow(Strict):
    """A sealed row: whole, with some of its parts withheld, or as a bare digest."""

    digest: str
    digests: dict[str, str] = {}
    parts: dict[str, ExportedPart] = {}
    erased: list[str] = []

    def get(self, name: str) -> Any:
        return self.parts[name].value if name in self.parts else None


class ExportedEvent(ExportedRow):
    """An event. `body` stands for its part digests where even those are withheld."""

    sequence: int
    previous: str
    body: str = ""


class ExportedRecord(Strict):
    format: Literal["crux-record"]
    format_version: Literal[1]
    arena: int
    question: str
    decision: str | None
    # A convenience that is not sealed, since people can change their names.
    people: dict[str, str]
    events: list[ExportedEvent]
    versions: list[ExportedRow]
    contributions: list[ExportedRow]
    comments: list[ExportedRow]
    snapshots: list[ExportedRow]
    results: list[ExportedRow]

    def as_text(self) -> str:
        return self.model_dump_json(indent=1, exclude_defaults=True) + "\n"


def parse(content: bytes) -> ExportedRecord:
    try:
        return ExportedRecord.model_validate_json(text.decode(content))
    except ValidationError as error:
        first = error.errors()[0]
        place = ".".join(map(str, first["loc"])) or "the file"
        reason = first["msg"]
        if place == "format_version":
            reason = "it is from a later release of Crux"
        raise Refusal(
            "not-a-record", f"This is not a record that can be read: {place}: {reason}."
        ) from None
