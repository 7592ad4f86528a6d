"""The forms of a decision: its criteria, one option's scores, what is taken on, and a date."""

from collections.abc import Callable, Mapping
from dataclasses import dataclass
from datetime import date, timedelta
from random import Random
from typing import Any

import pydantic

from arena.base import clock, text
from arena.base.strict import Strict
from arena.engine import Field, FieldContext, FieldError, FormData, Phase, Place, Procedure, spec

MOST_CRITERIA = 8
MOST_WEIGHT = 100
MOST_NAME = 60
MOST_MEANING = 300
SCORES = range(1, 6)
MOST_YEARS = 10
NONE = "none"
PARTS = ("name", "weight", "meaning")


class AgreedCriterion(Strict):
    name: str = pydantic.Field(min_length=1, max_length=MOST_NAME)
    weight: int = pydantic.Field(ge=1, le=MOST_WEIGHT)
    meaning: str = pydantic.Field(default="", max_length=MOST_MEANING)


@dataclass(frozen=True)
class OptionsInHand:
    """What a form knows of the options, for one viewer. A brief is read only when it is shown."""

    words: Mapping[int, str]
    # The criteria that stand if none is submitted.
    suggested: tuple[AgreedCriterion, ...]
    brief_of: Callable[[int], Any]


@spec.FIELD_TYPES.add
class Criteria(spec.ShownAsList):
    """Only the ratios of the weights matter."""

    type: str = "criteria"
    suggested: tuple[AgreedCriterion, ...] = pydantic.Field(min_length=1, max_length=MOST_CRITERIA)

    if_missing = "Give at least one criterion."

    @pydantic.field_validator("suggested")
    @classmethod
    def _distinct(cls, criteria: tuple[AgreedCriterion, ...]) -> tuple[AgreedCriterion, ...]:
        if len({one.name.casefold() for one in criteria}) < len(criteria):
            raise ValueError("a criterion is given twice")
        return criteria

    def read(self, form: FormData, name: str, context: FieldContext) -> list[dict[str, str]]:
        rows = range(MOST_CRITERIA)
        return [{part: form.get(f"{name}-{n}-{part}", "") for part in PARTS} for n in rows]

    def widget(self, form: FormData, name: str, context: FieldContext) -> dict[str, Any]:
        rows: list[Any] = self.read(form, name, context)
        if f"{name}-0-name" not in form:
            rows[: len(self.suggested)] = [one.model_dump() for one in self.suggested]
        used = max((n for n, row in enumerate(rows, 1) if any(row.values())), default=0)
        numbered = list(enumerate(rows))
        return {"rows": numbered[: used + 1], "spare": numbered[used + 1 :]}

    def clean(self, value: Any, context: FieldContext) -> list[dict[str, Any]] | None:
        rows = [] if value is None else value
        if not isinstance(rows, list) or not all(
            isinstance(row, dict) and row.keys() <= set(PARTS) for row in rows
        ):
            raise FieldError("Give a list of criteria, each with a name and a weight.")
        kept = [one for n, row in enumerate(rows, 1) if (one := _criterion(n, row))]
        if len(kept) > MOST_CRITERIA:
            raise FieldError(f"Give at most {MOST_CRITERIA} criteria. There are {len(kept)}.")
        names = [one.name.casefold() for one in kept]
        if twice := next((one for one in kept if names.count(one.name.casefold()) > 1), None):
            raise FieldError(f"“{twice.name}” is given twice.")
        return [one.model_dump() for one in kept] or None

    def json_schema(self, context: FieldContext) -> dict[str, Any]:
        return {
            "type": "array",
            "items": AgreedCriterion.model_json_schema(),
            "maxItems": MOST_CRITERIA,
            "examples": [[one.model_dump() for one in self.suggested]],
        }

    def show(self, value: list[dict[str, Any]], context: FieldContext) -> list[str]:
        whole = sum(one["weight"] for one in value)
        return [
            f"{one['name']}: weight {one['weight']} of {whole}. {one['meaning']}".strip()
            for one in value
        ]

    def sample(self, random: Random, words: str, context: FieldContext) -> list[dict[str, Any]]:
        return [
            {"name": one.name, "weight": random.randint(10, 50), "meaning": words}
            for one in self.suggested
        ]


def _criterion(number: int, row: Mapping[str, Any]) -> AgreedCriterion | None:
    """A row without a name is no criterion, so clearing its name takes it out."""
    name, meaning = (text.one_line(str(row.get(part) or "")) for part in ("name", "meaning"))
    if not name:
        return None
    if problem := text.too_long(name, MOST_NAME) or text.too_long(meaning, MOST_MEANING):
        raise FieldError(f"Criterion {number}: {problem}")
    try:
        weight = int(spec.number_within(row.get("weight", ""), 1, MOST_WEIGHT, 0))
    except FieldError as error:
        raise FieldError(f"The weight of “{name}”: {error}") from None
    return AgreedCriterion(name=name, weight=weight, meaning=meaning)


@spec.FIELD_TYPES.add
class CriterionScores(spec.ShownAsList):
    """One option's score on each agreed criterion, by its name."""

    type: str = "criterion_scores"
    criteria: Place
    # Earlier scores. The form starts from its author's own.
    revises: Place | None = None

    is_score = True
    is_timely = True
    packs = True
    if_missing = "Score it on each criterion."

    def reads(self) -> dict[str, str]:
        return {self.criteria: "criteria"} | ({self.revises: self.type} if self.revises else {})

    def faults_in(self, procedure: Procedure, phase: Phase) -> list[str]:
        is_of_each = phase.is_packed and not self.once
        return [] if is_of_each else [f"{self.key} is asked of each item, over all items"]

    def read(self, form: FormData, name: str, context: FieldContext) -> dict[str, str]:
        agreed = enumerate(self._agreed(context))
        return {one.name: form.get(f"{name}-{n}", "") for n, one in agreed}

    def widget(self, form: FormData, name: str, context: FieldContext) -> dict[str, Any]:
        typed, agreed = self.read(form, name, context), self._agreed(context)
        earlier = spec.said_at(self.revises, context) if self.revises else []
        own: Mapping[str, Any] = next(
            (by_item.get(str(context.item), {}) for said, by_item in earlier if said.own), {}
        )
        return {
            "brief": context.now.brief_of(context.item),
            "whole": sum(one.weight for one in agreed),
            "scores": list(map(str, SCORES)),
            "lines": [
                (f"{name}-{n}", one, typed[one.name] or str(own.get(one.name, "")))
                for n, one in enumerate(agreed)
            ],
        }

    def clean(self, value: Any, context: FieldContext) -> dict[str, int | str] | None:
        if value is None:
            return None
        names = [one.name for one in self._agreed(context)]
        if not isinstance(value, dict) or value.keys() - set(names):
            raise FieldError(f"Score it on each of these, and no other: {text.listing(names)}.")
        if lacking := [f"“{name}”" for name in names if value.get(name) in (None, "")]:
            raise FieldError(f"Score it on {text.listing(lacking)}, or say that you cannot.")
        return {name: _score(name, value[name]) for name in names}

    def json_schema(self, context: FieldContext) -> dict[str, Any]:
        each = {
            one.name: {"enum": [*SCORES, spec.UNABLE], "description": one.meaning}
            for one in self._agreed(context)
        }
        return {"type": "object", "properties": each, "required": list(each)}

    def show(self, value: dict[str, int | str], context: FieldContext) -> list[str]:
        said = {name: "cannot say" if one == spec.UNABLE else one for name, one in value.items()}
        return [f"{name}: {said[name]}" for name in sorted(said)]

    def sample(self, random: Random, words: str, context: FieldContext) -> dict[str, int]:
        return {one.name: random.choice(SCORES) for one in self._agreed(context)}

    def _agreed(self, context: FieldContext) -> list[AgreedCriterion]:
        drafts = [value for _, value in spec.said_at(self.criteria, context)]
        return (
            [AgreedCriterion(**one) for one in drafts[-1]]
            if drafts
            else list(context.now.suggested)
        )


def _score(name: str, given: Any) -> int | str:
    if given == spec.UNABLE:
        return spec.UNABLE
    try:
        return int(spec.number_within(given, SCORES[0], SCORES[-1], 0))
    except FieldError as error:
        raise FieldError(f"“{name}”: {error}") from None


@spec.FIELD_TYPES.add
class OptionsTaken(spec.ShownAsList):
    """Answered with the numbers of any of the items, or with "none". Their words are kept too."""

    type: str = "options_taken"

    is_score = True
    is_timely = True
    if_missing = "Tick what is taken on, or “None of them”."

    def faults_in(self, procedure: Procedure, phase: Phase) -> list[str]:
        is_of_all = procedure.items and phase.over == "arena"
        return [] if is_of_all else [f"{self.key} needs `items`, and a phase over the arena"]

    def read(self, form: FormData, name: str, context: FieldContext) -> list[int | str]:
        return [key for key in self._boxes(context) if form.get(f"{name}-{key}")]

    def widget(
        self, form: FormData, name: str, context: FieldContext
    ) -> list[tuple[str, str, bool]]:
        named = ((f"{name}-{key}", words) for key, words in self._boxes(context).items())
        return [(box, words, bool(form.get(box))) for box, words in named]

    def clean(self, value: Any, context: FieldContext) -> dict[str, Any] | None:
        if value in (None, []):
            return None
        offered = self._boxes(context)
        if not isinstance(value, list) or any(
            type(key) not in (int, str) or key not in offered for key in value
        ):
            raise FieldError(f"Give a list of any of {text.listing(map(str, offered), 'or')}.")
        if NONE in value and set(value) != {NONE}:
            raise FieldError("“None of them” cannot go with an option.")
        items = [number for number in context.now.words if number in value]
        return {"items": items, "options": [offered[number] for number in items]}

    def json_schema(self, context: FieldContext) -> dict[str, Any]:
        boxes = self._boxes(context)
        told = "; ".join(f"{key}: {words}" for key, words in boxes.items())
        return {"type": "array", "items": {"enum": list(boxes)}, "$comment": told}

    def show(self, value: dict[str, Any], context: FieldContext) -> list[str]:
        return value["options"] or ["None of them"]

    def sample(self, random: Random, words: str, context: FieldContext) -> list[int]:
        return [random.choice(list(context.now.words))]

    def _boxes(self, context: FieldContext) -> dict[int | str, str]:
        return {**context.now.words, NONE: "None of them"}


@spec.FIELD_TYPES.add
class FutureDate(Field):
    type: str = "future_date"

    is_score = True
    takes = {"type": "string", "format": "date"}

    def clean(self, value: Any, context: FieldContext) -> str | None:
        return None if value in (None, "") else day_to_come(value).isoformat()

    def describe(self, value: str, context: FieldContext) -> str:
        return day_in_words(date.fromisoformat(value))

    def sample(self, random: Random, words: str, context: FieldContext) -> str:
        return str(clock.now().date() + timedelta(days=random.randint(90, 180)))


def day_to_come(value: object) -> date:
    try:
        day = date.fromisoformat(str(value).strip())
    except ValueError:
        raise FieldError("Give a date, as year-month-day.") from None
    today = clock.now().date()
    if not today < day <= today + timedelta(days=366 * MOST_YEARS):
        raise FieldError(f"Give a day after today, and within {MOST_YEARS} years.")
    return day


def day_in_words(day: date) -> str:
    return f"{day.day} {day:%B %Y}"
