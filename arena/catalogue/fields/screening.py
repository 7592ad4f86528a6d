"""Choosing which confidential comments on an item are passed on to everyone."""

from random import Random
from typing import Any

from arena.base.text import count
from arena.spec.fields.base import FIELD_TYPES, FieldContext, Place, said_at
from arena.spec.fields.shapes import Checkboxes


@FIELD_TYPES.add
class Screened(Checkboxes):
    """Answered with the voices whose comments pass. It copies no words, so erasure reaches them."""

    type: str = "screened"
    source: Place

    draws_on = {"source": "prose"}

    def boxes(self, context: FieldContext) -> dict[str, str]:
        on_it = (
            (s, by_item.get(str(context.item))) for s, by_item in said_at(self.source, context)
        )
        return {said.voice: comment for said, comment in on_it if comment}

    def not_offered(self) -> str:
        return "You can pass on only the comments that are listed for you."

    def json_schema(self, context: FieldContext) -> dict[str, Any]:
        number = {"type": "string", "description": "A panellist's number."}
        return {"type": "array", "items": number}

    def describe(self, value: list[str], context: FieldContext) -> str:
        return count(len(value), "comment")

    def sample(self, random: Random, words: str, context: FieldContext) -> list[str]:
        return []
