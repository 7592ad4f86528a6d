"""Estimates with a range."""

from dataclasses import dataclass
from fractions import Fraction
from random import Random
from typing import Any

from arena.base.tables import THOUSANDS
from arena.methods.averages import trimmed
from arena.spec.fields.base import FIELD_TYPES, UNABLE, Field, FieldContext, FieldError, FormData
from arena.spec.fields.numbers import number_within, or_unable

MOST_ESTIMATE = 999_999_999
PARTS = {"lowest": "Lowest plausible", "best": "Best estimate", "highest": "Highest plausible"}


@dataclass(frozen=True)
class IntervalInput:
    # The name, label and value of each box.
    parts: list[tuple[str, str, str]]
    unit: str
    unable: bool


@FIELD_TYPES.add
class Interval(Field):
    """Its unit is in the item's column that `given` names, unless it has one of its own."""

    type: str = "interval"
    unit: str = ""
    unable: str = ""

    is_score = True

    def unit_in(self, context: FieldContext) -> str:
        unit = str(context.details.get(self.given or "", self.unit))
        return "%" if unit.casefold() in ("percent", "per cent", "percentage") else unit

    def read(self, form: FormData, name: str, context: FieldContext) -> Any:
        given = {part: form.get(f"{name}-{part}", "").strip() for part in PARTS}
        return UNABLE if form.get(f"{name}-unable") else given

    def widget(self, form: FormData, name: str, context: FieldContext) -> IntervalInput:
        boxes = ((f"{name}-{part}", label) for part, label in PARTS.items())
        parts = [(box, label, form.get(box, "")) for box, label in boxes]
        return IntervalInput(parts, self.unit_in(context), bool(form.get(f"{name}-unable")))

    def clean(self, value: Any, context: FieldContext) -> Any:
        if value is None or (self.unable and value == UNABLE):
            return value
        if not isinstance(value, dict) or value.keys() - PARTS.keys():
            raise FieldError("Give the lowest, best and highest estimates.")
        if all(given in (None, "") for given in value.values()):
            return None
        unit = self.unit_in(context)
        numbers = [_estimate(value.get(part), label, unit) for part, label in PARTS.items()]
        written = [trimmed(number, 6) for number in numbers]
        if numbers != sorted(numbers):
            order = "They must run lowest ≤ best ≤ highest."
            raise FieldError(f"{order} You gave {written[0]}, {written[1]} and {written[2]}.")
        return {**dict(zip(PARTS, written, strict=True)), "unit": unit}

    def json_schema(self, context: FieldContext) -> dict[str, Any]:
        parts = {part: {"type": "number"} for part in PARTS}
        return or_unable({"type": "object", "properties": parts, "required": [*PARTS]}, self.unable)

    def missing(self) -> str:
        return "Give the lowest, best and highest" + (
            f", or choose “{self.unable}”." if self.unable else "."
        )

    def warning(self, value: Any) -> str | None:
        if value == UNABLE:
            return None
        doubts = []
        if value["lowest"] == value["highest"]:
            doubts.append("Your lowest and highest are equal, which says that you are certain.")
        if value["unit"] == "%" and 0 < Fraction(value["highest"]) <= 1:
            meant = trimmed(Fraction(value["best"]) * 100)
            doubts.append(f"You gave {value['best']}%. If you meant {meant}%, type {meant}.")
        return " ".join(doubts) or None

    def describe(self, value: Any, context: FieldContext) -> str:
        return self.unable if value == UNABLE else in_words(value)

    def sample(self, random: Random, words: str, context: FieldContext) -> dict[str, int]:
        return dict(zip(PARTS, sorted(random.sample(range(5, 95), 3)), strict=True))


def in_words(estimate: dict[str, str]) -> str:
    best = with_unit(estimate["best"], estimate["unit"])
    return f"{best} ({estimate['lowest']} to {estimate['highest']})"


def with_unit(number: str, unit: str) -> str:
    return f"{number}%" if unit == "%" else f"{number} {unit}".strip()


def _estimate(value: Any, label: str, unit: str) -> Fraction:
    written = str(value).strip().removesuffix(unit).strip()
    if THOUSANDS.fullmatch(written):
        raise FieldError(f"{label}: “{written}” could be thousands or a decimal. Drop the comma.")
    low, high = (0, 100) if unit == "%" else (-MOST_ESTIMATE, MOST_ESTIMATE)
    try:
        return number_within(written, low, high, places=6)
    except FieldError as error:
        raise FieldError(f"{label}: {error}") from None
