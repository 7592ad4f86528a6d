"""Shapes that several field types share."""

from collections.abc import Mapping
from typing import Any, ClassVar

from arena.spec.fields.base import Field, FieldContext, FieldError, FormData


class Checkboxes(Field):
    """Answered with the keys of any of its boxes."""

    def boxes(self, context: FieldContext) -> Mapping[Any, str]:
        """The label of each, by its key."""
        raise NotImplementedError

    def not_offered(self) -> str:
        raise NotImplementedError

    def widget(self, form: FormData, name: str, context: FieldContext) -> Any:
        named = ((f"{name}-{key}", label) for key, label in self.boxes(context).items())
        return [(box, label, bool(form.get(box))) for box, label in named]

    def read(self, form: FormData, name: str, context: FieldContext) -> Any:
        return [key for key in self.boxes(context) if form.get(f"{name}-{key}")]

    def clean(self, value: Any, context: FieldContext) -> Any:
        offered = list(self.boxes(context)) if value else []
        if not isinstance(value, list | None) or any(key not in offered for key in value or []):
            raise FieldError(self.not_offered())
        return [key for key in offered if key in (value or [])] or None

    def json_schema(self, context: FieldContext) -> dict[str, Any]:
        return {"type": "array", "items": {"enum": list(self.boxes(context))}}


class ShownAsList(Field):
    """Its `show` gives lines of plain text."""

    template = "fields/list.html"
    separator: ClassVar[str] = "; "

    def describe(self, value: Any, context: FieldContext) -> str:
        return self.separator.join(self.show(value, context))
