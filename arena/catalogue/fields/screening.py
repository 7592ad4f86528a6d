"""Choosing which confidential comments on an item are passed on to everyone."""

from random import Random
from typing import Any

from arena.base.text import count
from arena.spec.fields.base import (
    FIELD_TYPES,
    Field,
    FieldContext,
    FieldError,
    FormData,
    Place,
    said_at,
)


@FIELD_TYPES.add
class Screened(Field):
    """Answered with the voices whose comments pass. It copies no words, so erasure reaches them."""

    type: str = "screened"
    source: Place

    def reads(self) -> dict[str, str]:
        return {self.source: "prose"}

    def comments(self, context: FieldContext) -> dict[str, str]:
        on_it = (
            (s, by_item.get(str(context.item))) for s, by_item in said_at(self.source, context)
        )
        return {said.voice: comment for said, comment in on_it if comment}

    def widget(
        self, form: FormData, name: str, context: FieldContext
    ) -> list[tuple[str, str, bool]]:
        boxes = ((f"{name}-{voice}", words) for voice, words in self.comments(context).items())
        return [(box, words, bool(form.get(box))) for box, words in boxes]

    def read(self, form: FormData, name: str, context: FieldContext) -> list[str]:
        return [voice for voice in self.comments(context) if form.get(f"{name}-{voice}")]

    def clean(self, value: Any, context: FieldContext) -> list[str] | None:
        offered = list(self.comments(context)) if value else []
        if not isinstance(value, list | None) or any(v not in offered for v in value or []):
            raise FieldError("You can pass on only the comments that are listed for you.")
        return [voice for voice in offered if voice in (value or [])] or None

    def json_schema(self, context: FieldContext) -> dict[str, Any]:
        return {
            "type": "array",
            "items": {"type": "string", "description": "A panellist's number."},
        }

    def describe(self, value: list[str], context: FieldContext) -> str:
        return count(len(value), "comment")

    def sample(self, random: Random, words: str, context: FieldContext) -> list[str]:
        return []
