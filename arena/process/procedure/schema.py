"""The shape of a mechanism file. `docs/mechanisms.md` describes each key."""

from collections.abc import Mapping
from enum import StrEnum
from functools import cached_property
from typing import Annotated, Any, Literal, Self, TypeVar

import pydantic
from pydantic import model_validator

from arena.base.settings import Setting, grouped, in_force, settings_of
from arena.base.strict import Key, Label, Strict
from arena.base.text import listing
from arena.process.fields import AnyField, Field
from arena.process.fields.base import Dimension
from arena.process.procedure.effects import (
    Assign,
    Condition,
    Draw,
    Drop,
    Format,
    Items,
    Letters,
    Linked,
)
from arena.process.procedure.roles import AUDIENCE, AUDIENCE_ROLE, Colour, Role
from arena.process.rules import AnyRule, Rule
from arena.process.rules.ballots import Share

SHORTEST_MINUTES = 5
LONGEST_MINUTES = 90 * 24 * 60
LONGEST_LATE_MINUTES = 24 * 60
MOST_ROUNDS = 10
MOST_DIMENSIONS = 20
MOST_ANSWERS = 10_000

R = TypeVar("R", bound=Rule)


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


class Repeat(Strict):
    start: Key = pydantic.Field(alias="from")
    max: int = pydantic.Field(ge=1, le=MOST_ROUNDS)
    when: Condition | None = None
    # A result, without anything still at issue in which there is no further round.
    while_open: Key | None = None


class Phase(Strict):
    key: Key
    label: Label
    guidance: str = ""
    who: tuple[Key, ...] = pydantic.Field(min_length=1)
    # It runs only if a setting, which `field` names, has one of these values.
    when: Condition | None = None
    needs: Literal["each", "any", "jointly"] = "each"
    over: Literal[
        "arena",
        "each_item",
        "assigned_items",
        "all_items",
        "each_exhibit",
        "opposing_exhibits",
        "each_admitted",
    ] = "arena"
    # Items are answered on pages of their own: in any order, or in order with everyone following.
    pace: Literal["together", "queue", "in_order"] = "together"
    assign: Assign | None = None
    # An earlier phase, whose assignments this one keeps.
    assigned_in: Key | None = None
    # A result that says which items or candidates are still at issue.
    asks: Key | None = None
    # Though it is about the whole arena, nobody is asked if nothing is at issue.
    skip_if_none: bool = False
    # Results that are shown beside each item.
    shows: tuple[Key, ...] = ()
    minutes: int = pydantic.Field(ge=SHORTEST_MINUTES, le=LONGEST_MINUTES)
    # A setting that holds a date. The phase runs to the end of that day, in place of `minutes`.
    until: Key | None = None
    answers: Literal["once", "replaceable", "repeatable"] = "once"
    # Nobody owes it, so it runs until its deadline or the presiding officer's word.
    optional: bool = False
    # A result that is worked out elsewhere. The phase closes when that is done, and not by time.
    waits_for: Key | None = None
    quota: int = pydantic.Field(default=1, ge=1, le=MOST_ANSWERS)
    starts_from: Key | None = None
    only: tuple[Key, ...] = ()
    # Once it has closed, whoever offered an item also reads the answers about it.
    tells_owner: bool = False
    reveal: Reveal = Reveal.AT_ONCE
    identity: Identity = Identity.NAMED
    on_miss: Literal["skip", "late", "forfeit", "pause"] = "skip"
    # Short of quorum at its deadline, it runs as long again.
    extends_once: bool = False
    freeze: bool = False
    releases: bool = False
    creates: Literal["exhibit", "amendment", "entry", "version"] | None = None
    admits: Condition | None = None
    # What becomes of an item on which nobody ruled.
    unruled: Literal["admitted_unless_opposed", "rejected"] = "admitted_unless_opposed"
    carries: Key | None = None
    stops: Condition | None = None
    recuses: Condition | None = None
    drops: Drop | None = None
    # Fields whose lines become an item's wordings, and new items.
    rewords: Key | None = None
    adds: Key | None = None
    # Each member of its roles meets the answers under labels, and in an order, of their own.
    shuffled: bool = False
    # For a joint draft: the attempts that it gets, the share of signatures that will do at the
    # deadline, and the phase that follows if all fail.
    attempts: int = pydantic.Field(default=1, ge=1, le=MOST_ROUNDS)
    enough: Share = "1"
    on_impasse: Key | None = None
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
    def is_joint(self) -> bool:
        return self.needs == "jointly"

    @property
    def is_packed(self) -> bool:
        """Whether one contribution holds a seat's answers about all the items."""
        return self.over == "all_items"

    @property
    def is_itemised(self) -> bool:
        """Whether its answers are read on each item's page, and not in the transcript."""
        return self.is_packed or self.pace != "together"

    @property
    def may_be_drafted(self) -> bool:
        """Whether its form is known before it opens."""
        waits = self.is_joint or self.is_itemised or any(field.reads() for field in self.fields)
        return not (waits or self.is_over_offers or any(f.is_timely for f in self.fields))

    @property
    def is_over_offers(self) -> bool:
        """Whether it is about items that an earlier phase created."""
        return self.over in ("each_exhibit", "opposing_exhibits", "each_admitted")

    @property
    def is_ongoing(self) -> bool:
        """Whether anyone may answer again and again, and never owes an answer."""
        return self.optional and self.answers == "repeatable"

    @property
    def has_own_page(self) -> bool:
        return any(field.has_own_page for field in self.fields)

    @property
    def changes_items(self) -> bool:
        return bool(self.drops or self.rewords or self.adds)

    def fields_for(self, item: int | None, details: Mapping[str, Any]) -> tuple[Field, ...]:
        """What is asked about one item, or under None, about the whole."""
        once = self.is_packed and item is None
        return tuple(f for f in self.fields if f.once == once and (once or f.applies(details)))

    @property
    def is_voluntary(self) -> bool:
        return self.optional or AUDIENCE in self.who

    @property
    def offers_items(self) -> bool:
        """Whether each answer becomes something to be admitted or rejected."""
        return self.creates in ("exhibit", "amendment", "entry")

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
    formats: tuple[Format, ...] = ()
    links: tuple[Linked, ...] = ()
    # Whether anyone who took part may hold the outcome, until whoever presides has answered them.
    disputable: bool = False
    items: Items | None = None
    draw: Draw | None = None
    letters: Letters | None = None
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

    def alias(self, role: str, pseudonym: int) -> str:
        """For what whoever presides can put a name to. The number would unmask secret answers."""
        label, secret = (
            self.role(role).label,
            any(p.is_secret and role in p.who for p in self.phases),
        )
        return f"A {label.lower()}" if secret and role != AUDIENCE else f"{label} {pseudonym}"

    def rule(self, key: str) -> Rule:
        return self.results[key]

    def rule_of(self, kind: type[R]) -> R | None:
        """How a package finds whether an arena is its concern, whatever the mechanism is called."""
        return next((rule for rule in self.results.values() if isinstance(rule, kind)), None)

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
    def has_blind_parties(self) -> bool:
        """Whether the proposer may be one, whom a name or an artifact would give away."""
        return any(role.blind and role.is_party and not role.joins_in for role in self.roles)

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

    @cached_property
    def changes_items(self) -> bool:
        return any(phase.changes_items for phase in self.phases)

    @cached_property
    def is_itemised(self) -> bool:
        return any(phase.is_itemised for phase in self.phases)

    @property
    def readers(self) -> dict[str, str]:
        """By phase, the roles that it is confined to, in words."""
        return {p.key: listing(self.role(key).label for key in p.only) for p in self.phases}

    @property
    def has_lots(self) -> bool:
        return bool(self.draw) or any("lots" in rule.wants for rule in self.results.values())

    def settable_parts(self) -> list[tuple[Strict, tuple[str | int, ...]]]:
        """Each part that may have settings, with the way to it in `as_json`."""
        phases = list(enumerate(self.phases))
        parts: list[tuple[Strict | None, tuple[str | int, ...]]] = [
            *((rule, ("results", key)) for key, rule in self.results.items()),
            *((phase.assign, ("phases", n, "assign")) for n, phase in phases),
            (self.draw, ("draw",)),
            *((f, ("phases", n, "fields", m)) for n, p in phases for m, f in enumerate(p.fields)),
            *((role, ("roles", n)) for n, role in enumerate(self.roles)),
        ]
        return [(part, way) for part, way in parts if part]

    @property
    def settings(self) -> dict[str, Setting]:
        """One name sets the key of that name wherever it is."""
        return grouped(s for part, _ in self.settable_parts() for s in settings_of(part))

    @property
    def settings_in_force(self) -> list[Setting]:
        return in_force(self.settings)

    def joined_in(self, phase: Phase) -> Role | None:
        """The role that anyone may take by answering this."""
        return next((role for role in self.roles if role.joins_in == phase.key), None)

    def in_format(self, key: str | None = None) -> Self:
        """The first, unless another is named. What is left has that format alone."""
        chosen = next((one for one in self.formats if key in (None, "", one.key)), None)
        if chosen is None:
            return self
        data, gone = self.as_json(), chosen.without
        for table in ("roles", "phases"):
            data[table] = [part for part in data[table] if part["key"] not in gone]
        data["results"] = {k: rule for k, rule in data["results"].items() if k not in gone}
        data["outcome"] = [k for k in self.outcome if k not in gone]
        data["formats"] = [{**chosen.model_dump(), "without": []}]
        for role in data["roles"]:
            role["not_with"] = [other for other in role["not_with"] if other not in gone]
        return self.model_validate(data)

    def inputs_of(self, key: str) -> set[str]:
        """Every place that a result is computed from, with those that change its items."""
        rule, places = self.rule(key), set[str]()
        for phase in self.phases if "slate" in rule.wants else []:
            keys = (phase.drops and phase.drops.field, phase.rewords, phase.adds)
            places.update(f"{phase.key}.{key}" for key in keys if key)
        return {*rule.inputs(), *places}

    def is_detour(self, phase: Phase) -> bool:
        """Whether it runs only after an impasse, and then ends the arena."""
        return any(other.on_impasse == phase.key for other in self.phases)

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
        skipped = phase.skip_in_last_round and round >= self.most_rounds
        unwanted = phase.when and self.settings[phase.when.field].value not in phase.when.equals
        return not (skipped or unwanted or self.is_detour(phase))

    def following(self, key: str | None, round: int) -> list[Phase]:
        """The phases still to come after this one, unless another round is called."""
        start = self.position(key) + 1 if key else 0
        return [phase for phase in self.phases[start:] if self.runs(phase, round)]

    def as_json(self) -> dict[str, Any]:
        return self.model_dump(mode="json", by_alias=True)


def _labelled(data: dict[str, Any], by: str = "key") -> dict[str, Any]:
    return {"label": str(data.get(by, "")).replace("_", " ").capitalize() or "Unnamed", **data}
