"""One of a list of options."""

from random import Random
from typing import Any

import pydantic

from arena.base import text
from arena.base.strict import Key, Label
from arena.spec.fields.base import FIELD_TYPES, Field, FieldContext, FieldError, FormData


@FIELD_TYPES.add
class Choice(Field):
    type: str = "choice"
    options: tuple[tuple[Key, Label], ...] = pydantic.Field(min_length=2)

    is_score = True
    if_missing = "Choose one."

    @pydantic.field_validator("options", mode="before")
    @classmethod
    def _in_order(cls, options: Any) -> Any:
        """A file has a table. It is kept as pairs, since databases reorder keys."""
        return list(options.items()) if isinstance(options, dict) else options

    @property
    def labels(self) -> dict[str, str]:
        return dict(self.options)

    def clean(self, value: Any, context: FieldContext) -> str | None:
        if value in (None, ""):
            return None
        offered = self.offered(context)
        if not isinstance(value, str) or value not in offered:
            why = "There can be no further round. " if (self.key, value) in context.closed else ""
            raise FieldError(f"{why}Choose {text.listing(offered, 'or')}.")
        return value

    def offered(self, context: FieldContext) -> dict[str, str]:
        return {key: label for key, label in self.options if (self.key, key) not in context.closed}

    def json_schema(self, context: FieldContext) -> dict[str, Any]:
        return {"type": "string", "enum": list(self.offered(context))}

    def widget(
        self, form: FormData, name: str, context: FieldContext
    ) -> list[tuple[str, str, bool]]:
        return [(key, label, form.get(name) == key) for key, label in self.offered(context).items()]

    def describe(self, value: str, context: FieldContext) -> str:
        return self.labels[value]

    def sample(self, random: Random, words: str, context: FieldContext) -> str:
        """One of the first two, since a later option is often an abstention."""
        return random.choice(list(self.offered(context))[:2])
