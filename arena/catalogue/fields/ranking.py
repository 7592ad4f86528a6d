"""An order of preference among options."""

from random import Random
from typing import Any

import pydantic

from arena.base.strict import Label
from arena.spec.fields.base import FIELD_TYPES, Field, FieldContext, FieldError, FormData

MOST_OPTIONS = 20


@FIELD_TYPES.add
class Ranking(Field):
    """Answered with a rank for any of the options, 1 being best. Ranks may be shared."""

    type: str = "ranking"
    options: tuple[Label, ...] = pydantic.Field(min_length=2, max_length=MOST_OPTIONS)

    is_score = True

    @pydantic.field_validator("options")
    @classmethod
    def _distinct(cls, options: tuple[str, ...]) -> tuple[str, ...]:
        if len({option.casefold() for option in options}) < len(options):
            raise ValueError("an option is given twice")
        return options

    @property
    def ranks(self) -> range:
        return range(1, len(self.options) + 1)

    def read(self, form: FormData, name: str, context: FieldContext) -> dict[str, Any]:
        typed = ((option, form.get(f"{name}-{n}", "")) for n, option in enumerate(self.options))
        known = {str(rank): rank for rank in self.ranks}
        return {option: known.get(rank, rank) for option, rank in typed if rank}

    def widget(
        self, form: FormData, name: str, context: FieldContext
    ) -> list[tuple[str, str, Any]]:
        given = self.read(form, name, context)
        return [(f"{name}-{n}", option, given.get(option)) for n, option in enumerate(self.options)]

    def clean(self, value: Any, context: FieldContext) -> dict[str, int] | None:
        if not isinstance(value, dict | None):
            raise FieldError("Give a rank for each option that you want to rank.")
        for option, rank in (value or {}).items():
            if option not in self.options:
                raise FieldError("That is not one of the options.")
            if type(rank) is not int or rank not in self.ranks:
                raise FieldError(f"A rank is a whole number from 1 to {len(self.options)}.")
        return dict(value) if value else None

    def json_schema(self, context: FieldContext) -> dict[str, Any]:
        rank = {"type": "integer", "minimum": 1, "maximum": len(self.options)}
        properties = dict.fromkeys(self.options, rank)
        return {"type": "object", "properties": properties, "additionalProperties": False}

    def describe(self, value: dict[str, int], context: FieldContext) -> str:
        groups = ([o for o in self.options if value.get(o) == rank] for rank in self.ranks)
        return " > ".join(" = ".join(group) for group in groups if group)

    def sample(self, random: Random, words: str, context: FieldContext) -> dict[str, int]:
        return {option: random.choice(self.ranks) for option in self.options}
