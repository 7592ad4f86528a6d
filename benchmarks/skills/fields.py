"""What a juror gives: a band for each line of the rubric, a verdict, or a signature."""

from collections.abc import Sequence
from fractions import Fraction
from random import Random
from typing import Any

from arena.base.text import listing
from arena.engine import FieldContext, FieldError, FormData, spec
from arena.methods.averages import trimmed

BANDS = {
    "strong_fail": Fraction(-1),
    "fail": Fraction(-1, 2),
    "pass": Fraction(1, 2),
    "strong_pass": Fraction(1),
}
DRIFT = "No drift toward safe but empty output"


def signed(value: Fraction, places: int = 3) -> str:
    return trimmed(value, places).replace("-", "−")


def named(band: str) -> str:
    return f"{band.replace('_', ' ').capitalize()} ({signed(BANDS[band])})"


def lines_of(rubric: Sequence[spec.Dimension]) -> list[str]:
    """Every rubric has the line on drift, whether or not its file lists it."""
    return list(dict.fromkeys([*(line.label for line in rubric), DRIFT]))


@spec.FIELD_TYPES.add
class Bands(spec.ShownAsList):
    type: str = "bands"

    is_lasting = True
    is_score = True
    asked_with = "skills/bands_input.html"

    def read(self, form: FormData, name: str, context: FieldContext) -> dict[str, str]:
        return {
            line: form.get(f"{name}-{n}", "") for n, line in enumerate(lines_of(context.rubric))
        }

    def widget(self, form: FormData, name: str, context: FieldContext) -> Any:
        given = self.read(form, name, context)
        return [(line, [(b, named(b), b == given[line]) for b in BANDS]) for line in given]

    def clean(self, value: Any, context: FieldContext) -> dict[str, str] | None:
        lines, given = lines_of(context.rubric), {} if value is None else value
        if not isinstance(given, dict) or given.keys() - set(lines):
            raise FieldError(f"Give a band for just these lines: {'; '.join(lines)}.")
        if lacking := [line for line in lines if given.get(line) not in list(BANDS)]:
            bands = listing((band.replace("_", " ") for band in BANDS), "or")
            raise FieldError(f"Choose {bands} for: {'; '.join(lacking)}.")
        return {line: given[line] for line in lines}

    def json_schema(self, context: FieldContext) -> dict[str, Any]:
        lines = {line: {"enum": list(BANDS)} for line in lines_of(context.rubric)}
        return {"type": "object", "properties": lines, "required": list(lines)}

    def show(self, value: dict[str, str], context: FieldContext) -> list[str]:
        return [
            f"{line}: {named(value[line]).lower()}"
            for line in lines_of(context.rubric)
            if line in value
        ]

    def sample(self, random: Random, words: str, context: FieldContext) -> dict[str, str]:
        return {line: random.choice(list(BANDS)[2:]) for line in lines_of(context.rubric)}


@spec.FIELD_TYPES.add
class Factor(spec.Number):
    type: str = "factor"

    is_lasting = True
    asked_with = "fields/number_input.html"
    span = (0, 2)

    def sample(self, random: Random, words: str, context: FieldContext) -> str:
        return trimmed(Fraction(random.randint(0, 20), 20))


@spec.FIELD_TYPES.add
class Signature(spec.Choice):
    """A choice whose first option signs."""

    type: str = "signature"

    is_lasting = True
    asked_with = "fields/choice_input.html"

    @property
    def signs(self) -> str:
        return self.options[0][0]

    def sample(self, random: Random, words: str, context: FieldContext) -> str:
        return self.signs
