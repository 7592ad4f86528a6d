"""What an assessor marks."""

from random import Random
from typing import Any, ClassVar

from arena.base.text import listing
from arena.engine import FieldContext, FieldError, FormData, spec


@spec.FIELD_TYPES.add
class MarksField(spec.Choice):
    """Any of the options. Marking none is an answer too."""

    type: str = "marks"

    @property
    def is_score(self) -> bool:
        return True

    @property
    def input_template(self) -> str:
        return "quality/marks_input.html"

    def read(self, form: FormData, name: str, context: FieldContext) -> list[str]:
        return [key for key in self.labels if form.get(f"{name}-{key}")]

    def widget(self, form: FormData, name: str, context: FieldContext) -> Any:
        marked = self.read(form, name, context)
        return {"options": [(key, label, key in marked) for key, label in self.options]}

    def clean(self, value: Any, context: FieldContext) -> Any:
        marked = [] if value is None else value
        if not isinstance(marked, list) or any(one not in list(self.labels) for one in marked):
            raise FieldError(f"Give a list, of any of {listing(self.labels)}.")
        return [key for key in self.labels if key in marked]

    def json_schema(self, context: FieldContext) -> dict[str, Any]:
        return {"type": "array", "items": {"enum": list(self.labels)}}

    def describe(self, value: Any, context: FieldContext) -> str:
        return "; ".join(self.labels[key] for key in value) or "None"

    def sample(self, random: Random, words: str, context: FieldContext) -> Any:
        return random.sample(list(self.labels), 2)


@spec.FIELD_TYPES.add
class TurnMarks(MarksField):
    """The same, under the words of the turn that is being marked."""

    type: str = "turn_marks"

    is_timely: ClassVar[bool] = True

    def widget(self, form: FormData, name: str, context: FieldContext) -> Any:
        return {**super().widget(form, name, context), "turn": context.now.get(context.item)}
