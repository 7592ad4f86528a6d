"""Fields that are answered with a number. Decimals are stored as text, so they stay exact."""

import re
from dataclasses import dataclass
from fractions import Fraction
from random import Random
from typing import Any, ClassVar, Self

from pydantic import model_validator

from arena.base.settings import setting
from arena.base.tables import THOUSANDS
from arena.base.text import count
from arena.methods.averages import trimmed
from arena.spec.fields.base import FIELD_TYPES, UNABLE, Field, FieldContext, FieldError, FormData

NUMBER = re.compile(r"-?(?:[0-9]{1,9}(?:[.,][0-9]{0,18})?|[.,][0-9]{1,18})")
MOST_BUTTONS = 11
LARGEST = 999_999_999


def number_within(value: Any, low: int, high: int, places: int) -> Fraction:
    written = str(value).strip()
    wanted = f"Give a {'number' if places else 'whole number'} from {low} to {high}"
    if not NUMBER.fullmatch(written):
        raise FieldError(f"{wanted}.")
    number = Fraction(written.replace(",", "."))
    if not low <= number <= high:
        raise FieldError(f"{wanted}. You gave {written}.")
    if (number * 10**places).denominator != 1:
        limit = f", with at most {count(places, 'decimal')}" if places else ""
        raise FieldError(f"{wanted}{limit}. You gave {written}.")
    return number


def or_unable(schema: dict[str, Any], unable: str) -> dict[str, Any]:
    return {"anyOf": [schema, {"const": UNABLE, "description": unable}]} if unable else schema


@dataclass(frozen=True)
class NumberInput:
    value: str
    unable: bool

    @classmethod
    def read(cls, form: FormData, name: str) -> Self:
        unable = bool(form.get(f"{name}-unable")) or form.get(name) == UNABLE
        return cls(form.get(name, "").strip(), unable)

    @property
    def answer(self) -> str:
        return UNABLE if self.unable else self.value


class Number(Field):
    """`unable` is the label of the way out, such as "Unable to rate", where there is one."""

    unable: str = ""

    is_score = True
    # Unless its type says otherwise, it is a number of hundredths within this span.
    span: ClassVar[tuple[int, int]]
    unit: ClassVar[str] = ""

    def read(self, form: FormData, name: str, context: FieldContext) -> str:
        return NumberInput.read(form, name).answer

    def widget(self, form: FormData, name: str, context: FieldContext) -> NumberInput:
        return NumberInput.read(form, name)

    def clean(self, value: Any, context: FieldContext) -> Any:
        if value in (None, ""):
            return None
        return UNABLE if self.unable and value == UNABLE else self.number(value)

    def number(self, value: Any) -> Any:
        return trimmed(number_within(str(value).removesuffix(self.unit), *self.span, places=2))

    def json_schema(self, context: FieldContext) -> dict[str, Any]:
        least, most = self.span
        return or_unable({"type": "number", "minimum": least, "maximum": most}, self.unable)

    def describe(self, value: Any, context: FieldContext) -> str:
        return self.unable if value == UNABLE else f"{value}{self.unit}"

    def missing(self) -> str:
        return f"Give a number, or choose “{self.unable}”." if self.unable else "Give a number."


@FIELD_TYPES.add
class Scale(Number):
    type: str = "scale"
    min: int
    max: int
    low: str = setting("", "The scale’s lowest point means", max_length=120)
    high: str = setting("", "Its highest point means", max_length=120)

    @model_validator(mode="after")
    def _rises(self) -> Self:
        if self.min >= self.max:
            raise ValueError("a scale's min must be below its max")
        return self

    @property
    def buttons(self) -> list[str]:
        points = range(self.min, self.max + 1)
        return [str(point) for point in points] if len(points) <= MOST_BUTTONS else []

    def number(self, value: Any) -> int:
        return int(number_within(value, self.min, self.max, places=0))

    def json_schema(self, context: FieldContext) -> dict[str, Any]:
        return or_unable({"type": "integer", "minimum": self.min, "maximum": self.max}, self.unable)

    def describe(self, value: int | str, context: FieldContext) -> str:
        return self.unable if value == UNABLE else f"{value} of {self.max}"

    def sample(self, random: Random, words: str, context: FieldContext) -> int:
        return random.randint(self.min, self.max)


@FIELD_TYPES.add
class Probability(Number):
    """A percentage."""

    type: str = "probability"

    span, unit = (0, 100), "%"

    def warning(self, value: str) -> str | None:
        if value != UNABLE and 0 < Fraction(value) < 1:
            meant = trimmed(Fraction(value) * 100)
            return f"{self.label}: you gave {value}%. If you meant {meant}%, type {meant}."
        return None

    def sample(self, random: Random, words: str, context: FieldContext) -> str:
        return str(random.randint(5, 95))


@FIELD_TYPES.add
class Measure(Number):
    """Any number, such as a measurement or an effect size."""

    type: str = "number"

    def number(self, value: Any) -> str:
        if THOUSANDS.fullmatch(written := str(value).strip().replace("−", "-")):
            raise FieldError(f"“{written}” could be thousands or a decimal. Drop the comma.")
        return trimmed(number_within(written, -LARGEST, LARGEST, places=9), 9)

    def json_schema(self, context: FieldContext) -> dict[str, Any]:
        return or_unable({"type": "number"}, self.unable)

    def sample(self, random: Random, words: str, context: FieldContext) -> str:
        return str(random.randint(40, 95))
