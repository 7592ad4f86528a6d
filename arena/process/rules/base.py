"""What every decision rule provides.

A released version of a rule never changes, since old records are recomputed with it. A better
rule is registered beside it, under the next version.
"""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field
from fractions import Fraction
from typing import Annotated, Any, ClassVar

from pydantic import BeforeValidator, SerializeAsAny, StringConstraints

from arena.base.strict import Label, Strict
from arena.base.text import listing
from arena.process.fields.base import Dimension, Field

# "phase.field": where a rule finds its input.
Place = Annotated[str, StringConstraints(pattern=r"^[a-z][a-z0-9_]*\.[a-z][a-z0-9_]*$")]


@dataclass(frozen=True)
class Answer:
    """A contribution that counts. `voice` tells one person's answers apart, without naming them."""

    phase: str
    round: int
    item: int | None
    voice: str
    values: Mapping[str, Any]


@dataclass(frozen=True)
class Tally:
    answers: Sequence[Answer]
    items: Mapping[int, str]
    rubric: tuple[Dimension, ...]
    fields: Mapping[str, Field]
    round: int = 1
    sanction: bool = False
    spread_limit: int | None = None
    # By item: how many of the audience were for it, and how many against.
    signals: Mapping[int, Sequence[int]] = field(default_factory=dict)
    signal_weight: int = 0
    # How many could vote, after recusals, for a rule that has a quorum.
    roll: int = 0

    def audience_share(self, item: int) -> Fraction | None:
        """The share in favour, if the rubric weights it and anyone signalled."""
        favour, against = self.signals.get(item, (0, 0))
        counts = self.signal_weight and favour + against
        return Fraction(favour, favour + against) if counts else None

    def given(self, place: str) -> list[tuple[Answer, Any]]:
        """Each answer that filled in this field, with its value, in the last round that any did."""
        phase, key = place.split(".")
        found = [a for a in self.answers if a.phase == phase and key in a.values]
        last = max((answer.round for answer in found), default=0)
        return [(answer, answer.values[key]) for answer in found if answer.round == last]


class Figures(Strict):
    """A result, as it is stored and as its template gets it."""

    @property
    def decision(self) -> str | None:
        """The result in a line, or None if nothing could be decided."""
        raise NotImplementedError

    @property
    def working(self) -> list[str]:
        """The arithmetic, in sentences."""
        raise NotImplementedError

    @property
    def dissents(self) -> list[tuple[str, str]]:
        """The voice and the words of each dissent."""
        return []

    @property
    def shortfall(self) -> int:
        """How many more valid scorecards it would take to decide."""
        return 0

    @property
    def disputed(self) -> list[int]:
        """The items on which the judges are further apart than the policy allows."""
        return []

    @property
    def favourable(self) -> bool | None:
        """Whether it went the way of whoever brought it, or None if it went no way."""
        return None

    @property
    def carried(self) -> list[int]:
        """The items that were voted in."""
        return []

    @property
    def affirms(self) -> bool | None:
        """Whether it says yes to the question, or None if it says neither."""
        return self.favourable

    @property
    def lowest_score(self) -> Fraction | None:
        """The composite of 100, of the weakest item if there are several."""
        return None

    @property
    def hides_inputs(self) -> bool:
        """Whether so few answered that even their unnamed answers must not be published."""
        return False


class Rule(Strict):
    rule: str
    version: int = 1
    label: Label

    figures: ClassVar[type[Figures]]
    # What the phases that it reads may be over.
    over: ClassVar[tuple[str, ...]] = ("arena",)
    # Whether it reads one person's answer, and so needs a phase that takes only one.
    single_answer: ClassVar[bool] = False

    @property
    def template(self) -> str:
        return f"rules/{self.rule}.html"

    @property
    def explanation(self) -> str:
        """The rule in words, with its tie rule, for those who are asked to accept it."""
        raise NotImplementedError

    @property
    def judged_in(self) -> tuple[str, ...]:
        """The phases in which a panel scores, where the rule is over a panel's scorecards."""
        return ()

    @property
    def roll_in(self) -> str | None:
        """The phase whose seats are the roll, where the rule has a quorum."""
        return None

    @property
    def fewest_judges(self) -> int:
        return 0

    def inputs(self) -> dict[str, str]:
        """The field type that it needs at each place."""
        raise NotImplementedError

    def faults(self, fields: Mapping[str, Field]) -> list[str]:
        """What is wrong with it, beyond its inputs being of the wrong type."""
        return []

    def compute(self, tally: Tally) -> Figures:
        raise NotImplementedError


RULES: dict[tuple[str, int], type[Rule]] = {}


def register(rule: type[Rule]) -> None:
    RULES[rule.model_fields["rule"].default, rule.model_fields["version"].default] = rule


def _named(data: Any) -> Rule:
    if isinstance(data, Rule):
        return data
    names = sorted({name for name, _ in RULES})
    if not isinstance(data, dict) or data.get("rule") not in names:
        raise ValueError(f"a result's rule is one of {listing(names, 'or')}")
    versions = [version for name, version in RULES if name == data["rule"]]
    version = data.get("version", max(versions))
    if version not in versions:
        raise ValueError(f"the rule {data['rule']} has no version {version}")
    return RULES[data["rule"], version].model_validate(data)


AnyRule = Annotated[SerializeAsAny[Rule], BeforeValidator(_named)]
