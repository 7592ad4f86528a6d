"""What every decision rule provides.

A released version of a rule never changes, since old records are recomputed with it. A better
rule is registered beside it, under the next version.
"""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass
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


class Rule(Strict):
    rule: str
    version: int = 1
    label: Label

    figures: ClassVar[type[Figures]]
    # Whether it reads answers that were given about each item, or about the arena as a whole.
    per_item: ClassVar[bool] = False
    # Whether it reads one person's answer, and so needs a phase that takes only one.
    single_answer: ClassVar[bool] = False

    @property
    def template(self) -> str:
        return f"rules/{self.rule}.html"

    def inputs(self) -> dict[str, str]:
        """The field type that it needs at each place."""
        raise NotImplementedError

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
