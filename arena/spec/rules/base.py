"""What every decision rule provides.

A released version of a rule never changes, since old records are recomputed with it. A better
rule is registered beside it, under the next version.
"""

from collections import Counter
from collections.abc import Collection, Iterable, Mapping, Sequence
from dataclasses import dataclass, field
from fractions import Fraction
from functools import cached_property
from typing import TYPE_CHECKING, Annotated, Any, ClassVar, Self

from pydantic import BeforeValidator, SerializeAsAny

from arena.base.hooks import NamedHook
from arena.base.strict import Key, Label, Strict
from arena.base.text import listing, sentence
from arena.spec.fields.base import Dimension, Field, FieldContext
from arena.spec.fields.choice import Choice
from arena.spec.rules.positions import OwnPosition, Placing

if TYPE_CHECKING:
    from arena.spec.schema import Procedure


@dataclass(frozen=True)
class Answer:
    """A contribution that counts. `voice` tells one person's answers apart, without naming them."""

    phase: str
    round: int
    item: int | None
    voice: str
    values: Mapping[str, Any]


@dataclass(frozen=True)
class CurrentItem:
    """An item as it now stands, with its lineage."""

    number: int
    # Each wording, with the round from which it was asked.
    wordings: tuple[tuple[int, str], ...]
    details: Mapping[str, Any] = field(default_factory=dict)
    parent: int | None = None
    # The phase that took it off the list.
    dropped_in: str = ""

    @property
    def text(self) -> str:
        return self.wordings[-1][1]

    def worded_in(self, round: int) -> str:
        return [text for n, (since, text) in enumerate(self.wordings) if since <= round or not n][
            -1
        ]


class RuleInputs(Strict):
    """What a rule needs beyond the answers. It is sealed with the result."""

    # By round: how many were asked, and the group that each voice is reported in.
    asked: dict[int, int] = {}
    groups: dict[int, dict[str, str]] = {}
    # By round: how many of those who answered the one before did not answer it.
    lost: dict[int, int] = {}
    # The rounds in which a group that could be reported gave too few answers for it.
    thin: tuple[int, ...] = ()
    # By round, for a rule over groups: those that are reported as one, and are really several.
    merged: dict[int, tuple[str, ...]] = {}
    # Each item's ticket in a lottery.
    lots: dict[int, str] = {}
    # The items that were withdrawn after the outcome, in order.
    withdrawn: tuple[int, ...] = ()
    # Those of them whose money first completes an award that is partial.
    topping_up: tuple[int, ...] = ()
    # Each entry that has not been rejected: its name, and the voice that offered it.
    entries: dict[int, tuple[str, str]] = {}
    # What the rule's own package measured, such as scores from files.
    measured: dict[str, Any] = {}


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
    # The tokens that the terms put at stake.
    stake: int = 0
    current_items: Mapping[int, CurrentItem] = field(default_factory=dict)
    rule_inputs: RuleInputs = field(default_factory=RuleInputs)

    def audience_share(self, item: int) -> Fraction | None:
        """The share in favour, if the rubric weights it and anyone signalled."""
        favour, against = self.signals.get(item, (0, 0))
        counts = self.signal_weight and favour + against
        return Fraction(favour, favour + against) if counts else None

    def options(self, place: str | None) -> dict[str, str]:
        """The label of each option of the choice that is there, by its key."""
        choice = self.fields.get(place or "")
        return choice.labels if isinstance(choice, Choice) else {}

    def describe(self, place: str, value: Any) -> str:
        return self.fields[place].describe(value, FieldContext())

    def given(self, place: str) -> list[tuple[Answer, Any]]:
        """Each answer that filled in this field, with its value, in the last round that any did."""
        found = self.every(place)
        last = max((answer.round for answer, _ in found), default=0)
        return [(answer, value) for answer, value in found if answer.round == last]

    def every(self, place: str) -> list[tuple[Answer, Any]]:
        """The same, in any round."""
        phase, key = place.split(".")
        return [(a, a.values[key]) for a in self.answers if a.phase == phase and key in a.values]

    def values(self, place: str | None, item: int | None = None) -> list[Any]:
        """Only the values of those: all of them, or the ones about an item."""
        given = self.given(place) if place else []
        return [value for answer, value in given if item in (None, answer.item)]

    def counts(self, place: str | None, keys: Iterable[str]) -> tuple[tuple[str, int], ...]:
        """The label of each option of the choice that is there, and how often it is in `keys`."""
        votes = Counter(keys)
        return tuple((label, votes[key]) for key, label in self.options(place).items())


class Figures(Strict):
    """A result, as it is stored and as its template gets it."""

    # The key of its rows, if each is `about` an `item`.
    item_rows: ClassVar[str] = ""

    @property
    def decision(self) -> str | None:
        """The result in a line, or None if nothing could be decided."""
        raise NotImplementedError

    @property
    def working(self) -> list[str]:
        """The arithmetic, in sentences."""
        raise NotImplementedError

    @property
    def reasoning(self) -> str:
        """The reason for the decision, in a sentence or two of plain words."""
        said = [one for one in self.working[:3] if one.rstrip(".") != self.decision]
        return " ".join(map(sentence, said[:2]))

    @property
    def next_step(self) -> str:
        """What is to follow, if it says more than the terms' plan."""
        return ""

    @property
    def placings(self) -> list[Placing]:
        """Where it ranks what people gave."""
        return []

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
    def shares(self) -> Mapping[str, Fraction]:
        """Where its rule names the payees: the share of a payout that each voice gets."""
        return {}

    @property
    def carried(self) -> list[int]:
        """The items that were voted in."""
        return []

    @property
    def affirms(self) -> bool | None:
        """Whether it says yes to the question, or None if it says neither."""
        return self.favourable

    @property
    def settles(self) -> bool | None:
        """Whether it shows the question true or false, where it does more than lean one way."""
        return None

    @property
    def lowest_score(self) -> Fraction | None:
        """The composite of 100, of the weakest item if there are several."""
        return None

    @property
    def hides_inputs(self) -> bool:
        """Whether so few answered that even their unnamed answers must not be published."""
        return False

    @property
    def still_open(self) -> Sequence[int | str]:
        """The items or candidates that a phase which `asks` this result is about."""
        return []

    @property
    def settled(self) -> Sequence[int]:
        """The items that need not be asked about again."""
        return []

    def about(self, item: int) -> Any:
        """What the rule's `item_template` shows beside one item. It has a `working`."""
        return self._by_item.get(item) if self.item_rows else None

    @cached_property
    def _by_item(self) -> dict[int, Any]:
        return {row.item: row for row in getattr(self, self.item_rows)}

    def notice(self, item: int) -> str:
        """What a letter tells the item's owner. It says nothing of any other item."""
        return str(getattr(self.about(item), "working", ""))

    def standing(self, item: int) -> str:
        """What a letter adds on where the item came, again without any other item's score."""
        return ""

    def at_share(self, percent: int) -> Self:
        """With any tokens that it shows as they are due, if only so much of the prize stands."""
        return self

    def without(self, items: Collection[int | None]) -> Self | None:
        """For someone who is recused from these, or None if the rest would betray them."""
        return None


class Rule(Strict):
    rule: str
    version: int = 1
    label: Label
    # If given, only these roles ever see its figures.
    only: tuple[Key, ...] = ()

    figures: ClassVar[type[Figures]]
    # Its `explanation`, unless that depends on its keys.
    in_words: ClassVar[str]
    # The field type that it needs, by each of its keys that names a place, or several.
    reads: ClassVar[dict[str, str]] = {}
    # What the phases that it reads may be over.
    over: ClassVar[tuple[str, ...]] = ("arena",)
    # Whether it reads one person's answer, and so needs a phase that takes only one.
    single_answer: ClassVar[bool] = False
    # Whether it reads every answer of a phase that takes several from each seat.
    reads_repeats: ClassVar[bool] = False
    # Whether its figures say who shares a payout, in place of the mechanism's `pays`.
    names_payees: ClassVar[bool] = False
    # Whether its package has work to do, for which a phase waits. See `hooks.AWAITED_WORK`.
    is_awaited: ClassVar[bool] = False
    # Which of the `RuleInputs` it needs, and "current_items" if it follows their changes.
    wants: ClassVar[tuple[str, ...]] = ()
    # Whether a later result holds all that an earlier one did, and so takes its place on a page.
    cumulative: ClassVar[bool] = False
    # Whether it must tell that two answers are one person's. If no rule must, a secret answer
    # gets a pseudonym of its own, so that who missed a round says nothing of the other rounds.
    follows_voices: ClassVar[bool] = True
    # Whether what it reads are the answers of those who judge. If not, it only informs.
    decides: ClassVar[bool] = True
    # Whether its package draws it on an arena's page, which then has no card for it.
    is_drawn_apart: ClassVar[bool] = False
    # Whether it gives the probability of a hypothesis.
    assesses: ClassVar[bool] = False
    # What its table is called, if it gives one.
    table_label: ClassVar[str] = ""
    # The template of its figures, if it is not named after the rule, and that of one item's.
    shown_with: ClassVar[str] = ""
    item_template: ClassVar[str] = "rules/item.html"
    fewest_entries: ClassVar[int] = 0

    @property
    def is_by_group(self) -> bool:
        return False

    @property
    def template(self) -> str:
        return self.shown_with or f"rules/{self.rule}.html"

    @property
    def explanation(self) -> str:
        """The rule in words, with its tie rule, for those who are asked to accept it."""
        return self.in_words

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
        inputs: dict[str, str] = {}
        for key, kind in self.reads.items():
            named = getattr(self, key) or ()
            inputs |= dict.fromkeys([named] if isinstance(named, str) else named, kind)
        return inputs

    def faults(self, fields: Mapping[str, Field]) -> list[str]:
        """What is wrong with it, beyond its inputs being of the wrong type."""
        return []

    def faults_in(self, procedure: "Procedure") -> list[str]:
        """What is wrong with it, given the rest of its mechanism."""
        return []

    def misfits(self, rubric: Sequence[Dimension]) -> dict[str, str]:
        """By setting, why it does not suit this rubric."""
        return {}

    def unready(self) -> list[str]:
        """What the proposer has yet to set."""
        return []

    def rehearsed(self) -> dict[str, Any]:
        """Settings for a rehearsal, where there can be no default."""
        return {}

    def objections(self, tally: Tally) -> dict[str, str]:
        """Why an answer cannot be taken, by "item.field". The tally holds that answer alone."""
        return {}

    def uncounted(self, tally: Tally) -> list[Answer]:
        """The answers whose values it never reads, which a record can therefore leave out."""
        return []

    def without_answer(self, figures: Any, erased: Answer) -> Figures:
        """Its figures, less the scores and votes of this answer that they show one by one."""
        kept: Figures = figures
        return kept

    def position_of(self, own: Tally, figures: Any) -> OwnPosition | None:
        """How one person's answers compare with the figures. The tally holds theirs alone."""
        return None

    def long_table(self, tally: Tally, figures: Any) -> list[list[object]]:
        """A header, then the rows that a spreadsheet needs."""
        return []

    def compute(self, tally: Tally) -> Figures:
        raise NotImplementedError


RULES = NamedHook[type[Rule]](
    lambda rule: (rule.model_fields["rule"].default, rule.model_fields["version"].default)
)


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


SMALLEST_GROUP = 5
