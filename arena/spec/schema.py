"""The shape of a mechanism file. `docs/mechanisms.md` describes each key."""

from functools import cached_property
from typing import Annotated, Any, Self, TypeVar

import pydantic
from pydantic import model_validator

from arena.base.settings import Setting, grouped, in_force, settings_of
from arena.base.strict import Key, Label, Strict
from arena.base.text import listing
from arena.spec.effects import Draw, Format, Items, Letters, LinkRequirement
from arena.spec.fields import Field
from arena.spec.fields.base import Dimension
from arena.spec.phases import Phase, labelled
from arena.spec.replies import Replies
from arena.spec.roles import AUDIENCE, AUDIENCE_ROLE, Colour, Role
from arena.spec.rules import AnyRule, Rule

MOST_DIMENSIONS = 20

R = TypeVar("R", bound=Rule)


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
    # It is held aloud, before an audience that joins on the spot. Whoever presides opens it.
    in_room: bool = pydantic.Field(default=False, exclude_if=lambda given: not given)
    open_to_suspended: bool = False
    pays: Payees = Payees()
    # The result, an assessment, by which it scores the hypothesis that it tests.
    hypothesis: Key | None = None
    questions: bool = False
    signals: bool = False
    blindings: tuple[Blinding, ...] = ()
    formats: tuple[Format, ...] = ()
    links: tuple[LinkRequirement, ...] = ()
    # Whether anyone who took part may hold the outcome, until whoever presides has answered them.
    disputable: bool = False
    items: Items | None = None
    draw: Draw | None = None
    letters: Letters | None = None
    replies: Replies | None = None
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
        data = labelled(data, by="slug")
        if isinstance(data.get("roles"), dict):
            data["roles"] = [
                labelled({"key": key, **role}) if isinstance(role, dict) else role
                for key, role in data["roles"].items()
            ]
        return data

    def role(self, key: str) -> Role:
        return self._roles_by_key[key]

    def phase(self, key: str) -> Phase:
        return self._phases_by_key[key]

    @cached_property
    def _roles_by_key(self) -> dict[str, Role]:
        return {role.key: role for role in reversed((AUDIENCE_ROLE, *self.roles))}

    @cached_property
    def _phases_by_key(self) -> dict[str, Phase]:
        return {phase.key: phase for phase in reversed(self.phases)}

    def position(self, key: str) -> int:
        return [phase.key for phase in self.phases].index(key)

    def colour(self, phase: Phase) -> Colour:
        return self.role(phase.who[0]).colour if len(phase.who) == 1 else "grey"

    def alias(self, role: str, pseudonym: int) -> str:
        """For what whoever presides can put a name to. The number would unmask secret answers."""
        label = self.role(role).label
        secret = any(p.is_secret and role in p.who for p in self.phases)
        return f"A {label.lower()}" if secret and role != AUDIENCE else f"{label} {pseudonym}"

    def rule(self, key: str) -> Rule:
        return self.results[key]

    def rule_of(self, kind: type[R]) -> R | None:
        """How a package finds whether an arena is its concern, whatever the mechanism is called."""
        return next((rule for rule in self.results.values() if isinstance(rule, kind)), None)

    @property
    def outcome_rules(self) -> list[Rule]:
        return [self.rule(key) for key in self.outcome]

    @cached_property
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

    @cached_property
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

    @cached_property
    def most_rounds(self) -> int:
        return next((phase.repeat.max for phase in self.phases if phase.repeat), 1)

    @cached_property
    def spends(self) -> bool:
        """Whether an answer can put tokens at stake."""
        return any(field.spends for field in self.places.values())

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

    @cached_property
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
        for phase in self.phases if "current_items" in rule.wants else []:
            keys = (phase.drops and phase.drops.field, phase.rewords, phase.adds)
            places.update(f"{phase.key}.{key}" for key in keys if key)
        return {*rule.inputs(), *places}

    def is_detour(self, phase: Phase) -> bool:
        """Whether it runs only after an impasse, and then ends the arena."""
        return phase.key in self._detours

    @cached_property
    def _detours(self) -> set[str | None]:
        return {phase.on_impasse for phase in self.phases}

    def read_by(self, phase: Phase) -> list[str]:
        """The results that count this phase's answers."""
        start = f"{phase.key}."
        rules = self.results.items()
        return [key for key, rule in rules if any(p.startswith(start) for p in rule.inputs())]

    def is_counted(self, phase: Phase) -> bool:
        """Whether it takes the votes or scores of those who judge. A poll of everyone does not."""
        deciding = (self.rule(key).decides for key in self.read_by(phase))
        return AUDIENCE not in phase.who and any(deciding)

    def repeats(self, phase: Phase) -> bool:
        return phase.key in self._repeated

    @cached_property
    def _repeated(self) -> set[str]:
        return {phase.key for phase in self.loop}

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
