"""Marking the points that persuade, and counting the marks."""

from collections import Counter
from random import Random
from typing import Any

from arena.arguments.fields.choices import OfferedStatement, on_offer
from arena.base.text import listing
from arena.engine import (
    Field,
    FieldContext,
    FieldError,
    Figures,
    FormData,
    Place,
    Rule,
    Tally,
    spec,
)

# With fewer, the totals would show what someone marked.
SMALLEST_COUNT = 3


@spec.FIELD_TYPES.add
class MarkedPoints(Field):
    """The labels of some points and replies."""

    type: str = "marked_points"

    is_timely = True
    is_score = True

    def widget(
        self, form: FormData, name: str, context: FieldContext
    ) -> list[tuple[str, OfferedStatement, bool]]:
        named = ((f"{name}-{one.label}", one) for one in on_offer(context).statements)
        return [(box, one, bool(form.get(box))) for box, one in named]

    def read(self, form: FormData, name: str, context: FieldContext) -> list[str]:
        return [one.label for _, one, is_on in self.widget(form, name, context) if is_on]

    def clean(self, value: Any, context: FieldContext) -> list[str] | None:
        labels = [one.label for one in on_offer(context).statements]
        if not isinstance(value, list | None) or any(one not in labels for one in value or []):
            raise FieldError(f"Give a list of some of these: {listing(labels) or 'none'}.")
        return [label for label in labels if label in (value or [])] or None

    def json_schema(self, context: FieldContext) -> dict[str, Any]:
        labels = [one.label for one in on_offer(context).statements]
        return (
            {"type": "array", "items": {"enum": labels}}
            if labels
            else {"type": "array", "maxItems": 0}
        )

    def show(self, value: list[str], context: FieldContext) -> str:
        return listing(value)

    def sample(self, random: Random, words: str, context: FieldContext) -> list[str]:
        return [one.label for one in on_offer(context).statements if random.random() < 0.6]


class PersuasionFigures(Figures):
    answered: int
    # The most marked is first.
    marks: tuple[tuple[str, int], ...]

    @property
    def decision(self) -> None:
        return None

    @property
    def hides_inputs(self) -> bool:
        return self.answered < SMALLEST_COUNT

    @property
    def working(self) -> list[str]:
        if self.hides_inputs:
            return [f"With fewer than {SMALLEST_COUNT} answers, the totals would expose them."]
        each = listing(f"{label} persuaded {many}" for label, many in self.marks)
        return [f"Of the {self.answered} who answered, {each or 'nothing persuaded anyone'}."]


@spec.RULES.add
class Persuasion(Rule):
    rule: str = "persuasion"
    marks: Place

    figures = PersuasionFigures
    reads = {"marks": "marked_points"}
    decides = False
    follows_voices = False
    shown_with = "rules/working.html"
    in_words = f"Each point’s marks are counted, without names, given {SMALLEST_COUNT} answers."

    def compute(self, tally: Tally) -> PersuasionFigures:
        answered = sum(answer.phase == self.marks.partition(".")[0] for answer in tally.answers)
        counts = Counter(label for marked in tally.values(self.marks) for label in marked)
        marks = sorted(counts.items(), key=lambda one: (-one[1], one[0]))
        return PersuasionFigures(
            answered=answered, marks=tuple(marks) if answered >= SMALLEST_COUNT else ()
        )
