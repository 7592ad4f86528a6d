"""What an assessor marks."""

from random import Random
from typing import Any, ClassVar

from arena.base.text import listing
from arena.process.fields.base import Context, FieldError, FormData, register
from arena.process.fields.words import Choice


class Marks(Choice):
    """Any of the options. Marking none is an answer too."""

    type: str = "marks"

    @property
    def is_score(self) -> bool:
        return True

    @property
    def input_template(self) -> str:
        return "quality/marks_input.html"

    def read(self, form: FormData, name: str, context: Context) -> list[str]:
        return [key for key in self.labels if form.get(f"{name}-{key}")]

    def widget(self, form: FormData, name: str, context: Context) -> Any:
        marked = self.read(form, name, context)
        return {"options": [(key, label, key in marked) for key, label in self.options]}

    def clean(self, value: Any, context: Context) -> Any:
        marked = [] if value is None else value
        if not isinstance(marked, list) or any(one not in list(self.labels) for one in marked):
            raise FieldError(f"Give a list, of any of {listing(self.labels)}.")
        return [key for key in self.labels if key in marked]

    def json_schema(self, context: Context) -> dict[str, Any]:
        return {"type": "array", "items": {"enum": list(self.labels)}}

    def describe(self, value: Any, context: Context) -> str:
        return "; ".join(self.labels[key] for key in value) or "None"

    def sample(self, random: Random, words: str, context: Context) -> Any:
        return random.sample(list(self.labels), 2)


class TurnMarks(Marks):
    """The same, under the words of the turn that is being marked."""

    type: str = "turn_marks"

    is_timely: ClassVar[bool] = True

    def widget(self, form: FormData, name: str, context: Context) -> Any:
        return {**super().widget(form, name, context), "turn": context.now.get(context.item)}


register(Marks)
register(TurnMarks)
