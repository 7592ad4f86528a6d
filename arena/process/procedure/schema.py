"""The shape of a mechanism file. `docs/mechanisms.md` describes each key."""

from collections.abc import Mapping
from enum import StrEnum
from functools import cached_property
from typing import Annotated, Any, Literal, Self

import pydantic
from pydantic import model_validator

from arena.base.strict import Key, Label, Strict
from arena.process.fields import AnyField, Field
from arena.process.fields.base import Dimension
from arena.process.procedure.roles import AUDIENCE, AUDIENCE_ROLE, Colour, Range, Role
from arena.process.rules import AnyRule, Rule

SHORTEST_MINUTES = 5
LONGEST_MINUTES = 90 * 24 * 60
LONGEST_LATE_MINUTES = 24 * 60
MOST_ROUNDS = 10
MOST_DIMENSIONS = 20


class Reveal(StrEnum):
    AT_ONCE = "at_once"
    AT_CLOSE = "at_close"
    ON_RELEASE = "on_release"
    AT_OUTCOME = "at_outcome"


class Identity(StrEnum):
    NAMED = "named"
    # A pseudonym, but named to the presiding officer.
    BLIND = "blind"
    PSEUDONYM = "pseudonym"
    AGGREGATE = "aggregate"


class Condition(Strict):
    field: Key
    equals: tuple[Key, ...] = pydantic.Field(min_length=1)

    @pydantic.field_validator("equals", mode="before")
    @classmethod
    def _one_or_several(cls, options: Any) -> Any:
        return [options] if isinstance(options, str) else options

    def holds(self, values: Mapping[str, Any]) -> bool:
        return values.get(self.field) in self.equals


class Repeat(Strict):
    start: Key = pydantic.Field(alias="from")
    max: int = pydantic.Field(ge=1, le=MOST_ROUNDS)
    when: Condition | None = None


class Phase(Strict):
    key: Key
    label: Label
    guidance: str = ""
    who: tuple[Key, ...] = pydantic.Field(min_length=1)
    needs: Literal["each", "any"] = "each"
    over: Literal["arena", "each_item", "each_exhibit", "opposing_exhibits"] = "arena"
    minutes: int = pydantic.Field(ge=SHORTEST_MINUTES, le=LONGEST_MINUTES)
    answers: Literal["once", "replaceable", "repeatable"] = "once"
    # Nobody owes it, so it runs until its deadline or the presiding officer's word.
    optional: bool = False
    quota: int = pydantic.Field(default=1, ge=1, le=50)
    starts_from: Key | None = None
    only: tuple[Key, ...] = ()
    reveal: Reveal = Reveal.AT_ONCE
    identity: Identity = Identity.NAMED
    on_miss: Literal["skip", "late", "forfeit"] = "skip"
    # Short of quorum at its deadline, it runs as long again.
    extends_once: bool = False
    freeze: bool = False
    releases: bool = False
    creates: Literal["exhibit", "amendment", "version"] | None = None
    admits: Condition | None = None
    carries: Key | None = None
    stops: Condition | None = None
    tally: tuple[Key, ...] = ()
    repeat: Repeat | None = None
    skip_in_last_round: bool = False
    fields: tuple[AnyField, ...] = pydantic.Field(min_length=1)

    @model_validator(mode="before")
    @classmethod
    def _conveniences(cls, data: Any) -> Any:
        if not isinstance(data, dict):
            return data
        data = _labelled(data)
        if "minutes" not in data:
            hours = data.pop("hours", None)
            if not isinstance(hours, int | float) or not 0 < hours * 60 <= LONGEST_MINUTES:
                raise ValueError("give `hours` or `minutes`, up to 90 days, or it might never end")
            data["minutes"] = round(hours * 60)
        return data

    @property
    def is_anonymous(self) -> bool:
        return self.identity != Identity.NAMED

    @property
    def is_voluntary(self) -> bool:
        return self.optional or AUDIENCE in self.who

    @property
    def offers_items(self) -> bool:
        """Whether each answer becomes something to be admitted or rejected."""
        return self.creates in ("exhibit", "amendment")

    @property
    def is_secret(self) -> bool:
        """Not even the presiding officer knows whose answer is whose."""
        return self.identity in (Identity.PSEUDONYM, Identity.AGGREGATE)

    @property
    def is_permanent(self) -> bool:
        return self.answers != "replaceable"

    @property
    def late_minutes(self) -> int:
        """How long after its deadline a turn is still accepted."""
        return min(self.minutes, LONGEST_LATE_MINUTES) if self.on_miss == "late" else 0

    @property
    def takes_writing(self) -> bool:
        return any(field.is_writing and field.required for field in self.fields)


class RubricSet(Strict):
    label: Label
    dimensions: tuple[Dimension, ...] = pydantic.Field(min_length=1, max_length=MOST_DIMENSIONS)
    # At 0, the audience's signals are advisory.
    signal_weight: int = pydantic.Field(default=0, ge=0, le=1000)

    @model_validator(mode="after")
    def _distinct(self) -> Self:
        labels = [dimension.label.casefold() for dimension in self.dimensions]
        for dimension in self.dimensions:
            if labels.count(dimension.label.casefold()) > 1:
                raise ValueError(f"“{dimension.label}” is in the rubric twice")
        return self


class Items(Range):
    label: Label = "Items"


class Blinding(Strict):
    """One of the ways in which a proposer may have a mechanism hide people."""

    key: Key
    label: Label
    blind: tuple[Key, ...] = ()
    # Phases that become a secret ballot, and so carry no words.
    secret: tuple[Key, ...] = ()


class Payees(Strict):
    """The roles that share a payout equally, by which way the outcome went."""

    favourable: tuple[Key, ...] = ()
    unfavourable: tuple[Key, ...] = ()


class Words(Strict):
    """What this mechanism's users call things."""

    arena: Label = "arena"
    question: Label = "Question"
    round: Label = "round"


class Procedure(Strict):
    slug: Key
    version: Annotated[int, pydantic.Field(ge=1, le=10_000)]
    label: Label
    use_when: str
    keywords: tuple[str, ...] = ()
    basis: str = ""
    exit_criteria: str = ""
    outcome_plan: str = ""
    words: Words = Words()
    casual: bool = False
    # A standing body calls it, and appoints its seats. Nobody proposes one, or can stop it.
    convened: bool = False
    open_to_suspended: bool = False
    pays: Payees = Payees()
    # The result, an assessment, by which it scores the hypothesis that it tests.
    hypothesis: Key | None = None
    questions: bool = False
    signals: bool = False
    blindings: tuple[Blinding, ...] = ()
    items: Items | None = None
    roles: tuple[Role, ...]
    rubrics: tuple[RubricSet, ...] = ()
    phases: tuple[Phase, ...] = pydantic.Field(min_length=1)
    results: dict[Key, AnyRule]
    outcome: tuple[Key, ...] = pydantic.Field(min_length=1)

    @model_validator(mode="before")
    @classmethod
    def _conveniences(cls, data: Any) -> Any:
        """A file has a table of roles. They are kept as a list, since databases reorder keys."""
        if not isinstance(data, dict):
            return data
        data = _labelled(data, by="slug")
        if isinstance(data.get("roles"), dict):
            data["roles"] = [
                _labelled({"key": key, **role}) if isinstance(role, dict) else role
                for key, role in data["roles"].items()
            ]
        return data

    def role(self, key: str) -> Role:
        return AUDIENCE_ROLE if key == AUDIENCE else next(r for r in self.roles if r.key == key)

    def phase(self, key: str) -> Phase:
        return next(phase for phase in self.phases if phase.key == key)

    def position(self, key: str) -> int:
        return [phase.key for phase in self.phases].index(key)

    def colour(self, phase: Phase) -> Colour:
        return self.role(phase.who[0]).colour if len(phase.who) == 1 else "grey"

    def rule(self, key: str) -> Rule:
        return self.results[key]

    @property
    def outcome_rules(self) -> list[Rule]:
        return [self.rule(key) for key in self.outcome]

    @property
    def presiding_role(self) -> Role:
        return next(role for role in self.roles if role.presides)

    @property
    def signal_weight(self) -> int:
        return self.rubrics[0].signal_weight if self.rubrics and self.signals else 0

    @property
    def has_secrets(self) -> bool:
        """Whether some seats know what others must not."""
        return any(role.blind for role in self.roles) or any(phase.only for phase in self.phases)

    @property
    def has_exhibits(self) -> bool:
        return any(phase.offers_items for phase in self.phases)

    @property
    def rubric(self) -> tuple[Dimension, ...]:
        return self.rubrics[0].dimensions if self.rubrics else ()

    @cached_property
    def places(self) -> dict[str, Field]:
        return {f"{p.key}.{field.key}": field for p in self.phases for field in p.fields}

    @cached_property
    def loop(self) -> tuple[Phase, ...]:
        """The phases that make up a round, where the mechanism has rounds."""
        for end, phase in enumerate(self.phases):
            if phase.repeat:
                return self.phases[self.position(phase.repeat.start) : end + 1]
        return ()

    @property
    def most_rounds(self) -> int:
        return next((phase.repeat.max for phase in self.phases if phase.repeat), 1)

    def read_by(self, phase: Phase) -> list[str]:
        """The results that count this phase's answers."""
        start = f"{phase.key}."
        rules = self.results.items()
        return [key for key, rule in rules if any(p.startswith(start) for p in rule.inputs())]

    def is_counted(self, phase: Phase) -> bool:
        """Whether it takes the votes or scores of those who judge. A poll of everyone does not."""
        return AUDIENCE not in phase.who and bool(self.read_by(phase))

    def repeats(self, phase: Phase) -> bool:
        return any(phase.key == member.key for member in self.loop)

    def runs(self, phase: Phase, round: int) -> bool:
        return not (phase.skip_in_last_round and round >= self.most_rounds)

    def following(self, key: str | None, round: int) -> list[Phase]:
        """The phases still to come after this one, unless another round is called."""
        start = self.position(key) + 1 if key else 0
        return [phase for phase in self.phases[start:] if self.runs(phase, round)]

    def as_json(self) -> dict[str, Any]:
        return self.model_dump(mode="json", by_alias=True)


def _labelled(data: dict[str, Any], by: str = "key") -> dict[str, Any]:
    return {"label": str(data.get(by, "")).replace("_", " ").capitalize() or "Unnamed", **data}
