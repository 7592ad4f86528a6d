"""A score for each dimension of the arena's rubric, on that dimension's own scale."""

from collections.abc import Iterable, Mapping
from dataclasses import dataclass
from fractions import Fraction
from hashlib import sha256
from random import Random
from typing import Any, ClassVar, Self

from django.template.loader import render_to_string
from django.utils.safestring import SafeString

from arena.base import text
from arena.base.strict import Strict
from arena.evidence.prose import Layouts
from arena.methods.averages import WeightedMean, rounded, trimmed, weighted_mean
from arena.spec.fields.base import (
    FIELD_TYPES,
    UNABLE,
    Dimension,
    Field,
    FieldContext,
    FieldError,
    FormData,
)
from arena.spec.fields.numbers import NumberInput, number_within, or_unable

MOST_EVIDENCE = 1000

# By dimension: its "score", and the "evidence" for it where the rubric asks for some.
Value = Mapping[str, Mapping[str, str]]


class RubricScore(Strict):
    dimension: Dimension
    score: str | None
    evidence: str = ""

    @property
    def merit(self) -> Fraction | None:
        return None if self.score is None else self.dimension.merit(Fraction(self.score))

    @property
    def percent(self) -> int:
        return int((self.merit or 0) * 100)


class Scores(Strict):
    """A filled-in rubric, with its composite and the arithmetic behind it."""

    lines: tuple[RubricScore, ...]

    @classmethod
    def of(cls, value: Value, rubric: Iterable[Dimension]) -> Self:
        def line(dimension: Dimension) -> RubricScore:
            given = value[dimension.label]
            score = None if given["score"] == UNABLE else given["score"]
            return RubricScore(dimension=dimension, score=score, evidence=given.get("evidence", ""))

        return cls(lines=tuple(map(line, rubric)))

    @property
    def sums(self) -> WeightedMean:
        return weighted_mean((line.merit, line.dimension.weight) for line in self.lines)

    @property
    def total(self) -> Fraction | None:
        """Of 100."""
        return None if (share := self.sums.mean) is None else share * 100

    @property
    def composite(self) -> str | None:
        return None if (mean := self.sums.mean) is None else rounded(mean, 2)

    @property
    def working(self) -> str:
        sums = self.sums
        if sums.mean is None:
            return "No dimension could be scored, so there is no composite."
        divided = f"Divided by the {sums.weight} points of weight that were scored"
        if all(line.dimension.is_unit for line in self.lines):
            return f"Scores × weights add to {rounded(sums.total, 2)}. {divided}: {self.composite}."
        return (
            "Each score is put on a scale from 0, its worst, to 1, its best. Those × weights add "
            f"to {trimmed(sums.total, 3)}. {divided}: {trimmed(sums.mean * 100, 1)} of 100."
        )


@dataclass(frozen=True)
class LineInput:
    dimension: Dimension
    name: str
    typed: NumberInput
    evidence: str


@FIELD_TYPES.add
class Rubric(Field):
    type: str = "rubric"
    unable: str = "Insufficient evidence"

    is_score = True
    stands_alone: ClassVar[bool] = True

    def widget(self, form: FormData, name: str, context: FieldContext) -> list[LineInput]:
        lines = ((dimension, f"{name}-{n}") for n, dimension in enumerate(context.rubric))
        return [
            LineInput(dimension, line, NumberInput.read(form, line), form.get(f"{line}-why", ""))
            for dimension, line in lines
        ]

    def read(self, form: FormData, name: str, context: FieldContext) -> Value:
        return {
            line.dimension.label: {"score": line.typed.answer, "evidence": line.evidence}
            for line in self.widget(form, name, context)
        }

    def clean(self, value: Any, context: FieldContext) -> Value | None:
        if not isinstance(value, dict | None):
            raise FieldError("This must give a score for each dimension.")
        lines = {k: v if isinstance(v, dict) else {"score": v} for k, v in (value or {}).items()}
        given = {k: line for k, line in lines.items() if line.get("score") not in (None, "")}
        if not given:
            return None
        labels = [dimension.label for dimension in context.rubric]
        if unknown := [label for label in given if label not in labels]:
            raise FieldError(f"The rubric has no dimension called {text.listing(unknown, 'or')}.")
        cleaned, faults = {}, []
        if unscored := [label for label in labels if label not in given]:
            faults.append(f"Score {text.listing(unscored)}, or choose “{self.unable}”.")
        for dimension in context.rubric:
            try:
                if dimension.label in given:
                    cleaned[dimension.label] = _line(dimension, given[dimension.label])
            except FieldError as error:
                faults.append(f"{dimension.label}: {error}")
        if faults:
            raise FieldError(" ".join(faults))
        return cleaned

    def json_schema(self, context: FieldContext) -> dict[str, Any]:
        def line(dimension: Dimension) -> dict[str, Any]:
            number = {"type": "number", "minimum": dimension.low, "maximum": dimension.high}
            score = {**or_unable(number, self.unable), "description": dimension.scale}
            if not dimension.evidence:
                return score
            evidence = {"type": "string", "description": dimension.evidence}
            properties = {"score": score, "evidence": evidence}
            return {"type": "object", "properties": properties, "required": list(properties)}

        lines = {dimension.label: line(dimension) for dimension in context.rubric}
        return {"type": "object", "properties": lines, "required": list(lines)}

    def missing(self) -> str:
        return f"Score each dimension, or choose “{self.unable}” for it."

    def writing(self, value: Any) -> str:
        lines = value.values() if isinstance(value, dict) else []
        notes = (str(line.get("evidence", "")) for line in lines if isinstance(line, dict))
        return "\n".join(note[:MOST_EVIDENCE] for note in notes)

    def show(self, value: Value, context: FieldContext) -> SafeString:
        """It is slow to draw, so it is stored beside the answer's prose."""
        stored = (context.layouts or Layouts()).by_digest
        made_of = repr([[vars(line), sorted(value[line.label].items())] for line in context.rubric])
        if (key := sha256(made_of.encode()).hexdigest()) not in stored:
            scores = Scores.of(value, context.rubric)
            stored[key] = [render_to_string("fields/rubric.html", {"value": scores})]
        return SafeString(stored[key][0])

    def describe(self, value: Value, context: FieldContext) -> str:
        def said(line: RubricScore) -> str:
            why = f" ({line.evidence})" if line.evidence else ""
            return f"{line.dimension.label} {line.score or self.unable.lower()}{why}"

        scores = Scores.of(value, context.rubric)
        return f"{'; '.join(map(said, scores.lines))}. {scores.working}"

    def sample(self, random: Random, words: str, context: FieldContext) -> Value:
        def line(dimension: Dimension) -> dict[str, str]:
            span = dimension.high - dimension.low
            score = dimension.low + span * Fraction(random.randint(1, 9), 10)
            return {"score": trimmed(score), "evidence": words if dimension.evidence else ""}

        return {dimension.label: line(dimension) for dimension in context.rubric}


def _line(dimension: Dimension, given: Mapping[str, Any]) -> dict[str, str]:
    if given["score"] == UNABLE:
        return {"score": UNABLE}
    number = number_within(given["score"], dimension.low, dimension.high, places=2)
    line = {"score": rounded(number, 2) if dimension.is_unit else trimmed(number)}
    if not dimension.evidence:
        return line
    evidence = text.one_line(str(given.get("evidence") or ""))
    if not evidence:
        raise FieldError(f"This score needs its evidence ({dimension.evidence}).")
    if problem := text.too_long(evidence, MOST_EVIDENCE):
        raise FieldError(problem)
    return {**line, "evidence": evidence}
