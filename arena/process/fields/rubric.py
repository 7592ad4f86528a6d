"""A score from 0 to 1 for each dimension of the arena's rubric."""

from collections.abc import Iterable, Mapping
from fractions import Fraction
from random import Random
from typing import Any, Self

from arena.base.strict import Strict
from arena.base.text import listing
from arena.methods.averages import WeightedMean, rounded, weighted_mean
from arena.process.fields.base import (
    UNABLE,
    Context,
    Dimension,
    Field,
    FieldError,
    FormData,
    register,
)
from arena.process.fields.numbers import NumberInput, number_within


class Line(Strict):
    label: str
    weight: int
    score: str | None

    @property
    def percent(self) -> int:
        return int(Fraction(self.score or 0) * 100)


class Scores(Strict):
    """A filled-in rubric, with its composite and the arithmetic behind it."""

    lines: tuple[Line, ...]

    @classmethod
    def of(cls, value: Mapping[str, str], rubric: Iterable[Dimension]) -> Self:
        def line(dimension: Dimension) -> Line:
            score = value[dimension.label]
            kept = None if score == UNABLE else score
            return Line(label=dimension.label, weight=dimension.weight, score=kept)

        return cls(lines=tuple(map(line, rubric)))

    @property
    def sums(self) -> WeightedMean:
        return weighted_mean(
            (None if line.score is None else Fraction(line.score), line.weight)
            for line in self.lines
        )

    @property
    def composite(self) -> str | None:
        return None if self.sums.mean is None else rounded(self.sums.mean, 2)

    @property
    def working(self) -> str:
        if self.composite is None:
            return "No dimension could be scored, so there is no composite."
        return (
            f"Scores × weights add to {rounded(self.sums.total, 2)}. Divided by the "
            f"{self.sums.weight} points of weight that were scored: {self.composite}."
        )


class Rubric(Field):
    type: str = "rubric"
    unable: str = "Insufficient evidence"

    @property
    def template(self) -> str:
        return "fields/rubric.html"

    @property
    def stands_alone(self) -> bool:
        return True

    def widget(
        self, form: FormData, name: str, context: Context
    ) -> list[tuple[Dimension, str, NumberInput]]:
        names = (f"{name}-{position}" for position in range(len(context.rubric)))
        return [
            (dimension, line, NumberInput.read(form, line))
            for dimension, line in zip(context.rubric, names, strict=True)
        ]

    def read(self, form: FormData, name: str, context: Context) -> dict[str, str]:
        return {line.label: typed.answer for line, _, typed in self.widget(form, name, context)}

    def clean(self, value: Any, context: Context) -> dict[str, str] | None:
        if not isinstance(value, dict | None):
            raise FieldError("This must give a score for each dimension.")
        given = {label: score for label, score in (value or {}).items() if score not in (None, "")}
        if not given:
            return None
        labels = [dimension.label for dimension in context.rubric]
        if unknown := [label for label in given if label not in labels]:
            raise FieldError(f"The rubric has no dimension called {listing(unknown, 'or')}.")
        if unscored := [label for label in labels if label not in given]:
            raise FieldError(f"Score {listing(unscored)}, or choose “{self.unable}”.")
        return {label: self._score(label, given[label]) for label in labels}

    def _score(self, label: str, score: Any) -> str:
        try:
            return UNABLE if score == UNABLE else rounded(number_within(score, 0, 1, places=2), 2)
        except FieldError as error:
            raise FieldError(f"{label}: {error}") from None

    def missing(self) -> str:
        return f"Score each dimension, or choose “{self.unable}” for it."

    def show(self, value: dict[str, str], context: Context) -> Scores:
        return Scores.of(value, context.rubric)

    def describe(self, value: dict[str, str], context: Context) -> str:
        scores = self.show(value, context)
        lines = (f"{line.label} {line.score or self.unable.lower()}" for line in scores.lines)
        return f"{'; '.join(lines)}. {scores.working}"

    def sample(self, random: Random, words: str, context: Context) -> dict[str, str]:
        return {
            dimension.label: rounded(Fraction(random.randint(1, 19), 20), 2)
            for dimension in context.rubric
        }


register(Rubric)
