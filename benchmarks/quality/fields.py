"""What an assessor marks."""

from random import Random
from typing import Any

from arena.base.text import listing
from arena.engine import FieldContext, FormData, spec


@spec.FIELD_TYPES.add
class MarksField(spec.Checkboxes, spec.Choice):
    """Any of the options. Marking none is an answer too."""

    type: str = "marks"

    asked_with = "quality/marks_input.html"

    def boxes(self, context: FieldContext) -> dict[str, str]:
        return self.labels

    def not_offered(self) -> str:
        return f"Give a list, of any of {listing(self.labels)}."

    def widget(self, form: FormData, name: str, context: FieldContext) -> Any:
        return {"options": super().widget(form, name, context)}

    def clean(self, value: Any, context: FieldContext) -> Any:
        return super().clean(value, context) or []

    def describe(self, value: Any, context: FieldContext) -> str:
        return "; ".join(self.labels[key] for key in value) or "None"

    def sample(self, random: Random, words: str, context: FieldContext) -> Any:
        return random.sample(list(self.labels), 2)


@spec.FIELD_TYPES.add
class TurnMarks(MarksField):
    """The same, under the words of the turn that is being marked."""

    type: str = "turn_marks"

    is_timely = True

    def widget(self, form: FormData, name: str, context: FieldContext) -> Any:
        return {**super().widget(form, name, context), "turn": context.now.get(context.item)}


@spec.FIELD_TYPES.add
class SwayField(spec.Choice):
    """From least to most, under the words of the point or comment that is being marked.

    Those come with the turns, from its phase's `turn_marks`.
    """

    type: str = "sway"

    asked_with = "quality/sway_input.html"

    def widget(self, form: FormData, name: str, context: FieldContext) -> Any:
        options = super().widget(form, name, context)
        return {"options": options, "remark": (context.now or {}).get(context.item)}
