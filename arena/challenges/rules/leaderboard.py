"""A bounty's entries, ranked by a frozen metric and the judges' reviews, or by reviews alone."""

from collections.abc import Mapping
from dataclasses import dataclass
from fractions import Fraction
from typing import Annotated, Any, ClassVar, Literal

from pydantic import AfterValidator

from arena.base.settings import setting
from arena.base.strict import Strict
from arena.base.text import count, listing
from arena.engine import FieldError, Figures, Place, Rule, Tally, spec
from arena.methods.averages import mean, median, trimmed
from arena.methods.prizes import points, ranks

LEADERS = 3
FEWEST_REVIEWS = 2
BY_METRIC = ("ranked_by", "metric")
BASES = {"metric": "A frozen metric, with reviews", "scorecard": "The scorecard alone"}


def _number(written: Any) -> str:
    try:
        return written and spec.Measure(key="n", label="N").number(written)
    except FieldError as error:
        raise ValueError(str(error).rstrip(".")) from None


Number = Annotated[str, AfterValidator(_number)]


class LeaderboardRow(Strict):
    item: int
    name: str
    rank: int | None
    score: str | None
    measured: str | None
    reviews: str | None
    working: str
    leads: bool
    flagged: bool


class LeaderboardFigures(Figures):
    placed: tuple[LeaderboardRow, ...]
    method: str

    @property
    def decision(self) -> str | None:
        first = [one.name for one in self.placed if one.rank == 1]
        return f"First: {listing(first)}" if first else None

    @property
    def placings(self) -> list[spec.Placing]:
        return [spec.Placing(r.rank, r.name, r.item, wins=r.rank == 1) for r in self.placed]

    @property
    def working(self) -> list[str]:
        return [self.method, *(f"{one.name}: {one.working}" for one in self.placed)]

    @property
    def still_open(self) -> list[int]:
        return [one.item for one in self.placed if one.leads]

    @property
    def disputed(self) -> list[int]:
        return [one.item for one in self.placed if one.flagged]


@dataclass(frozen=True)
class EntryMarks:
    totals: list[Fraction]
    measured: Fraction | None

    @property
    def mean(self) -> Fraction | None:
        return mean(self.totals) if len(self.totals) >= FEWEST_REVIEWS else None


class BountyRule(Rule):
    """What every bounty must state before it opens."""

    target: str = setting("", "Target", "What an entry must do.", kind="text", max_length=2000)
    safety: str = setting(
        "",
        "Safety constraints",
        "An entry that breaks one fails the screen, and stays private.",
        kind="text",
        max_length=2000,
    )
    floor: int = setting(50, "Lowest score that can win, of 100", ge=0, le=100)

    def unready(self) -> list[str]:
        blank = {"target is": self.target, "safety constraints are": self.safety}
        lacks = [f"Its {what} blank." for what, given in blank.items() if not given]
        return lacks + super().unready()

    def rehearsed(self) -> dict[str, Any]:
        words = dict.fromkeys(("target", "safety"), "As scripted.")
        return super().rehearsed() | words | {"floor": 0}


@spec.RULES.add
class Leaderboard(BountyRule):
    rule: str = "leaderboard"
    rubric: Place
    measurement: Place
    ranked_by: Literal["metric", "scorecard"] = setting("metric", "Ranked by", "", BASES)
    metric: str = setting(
        "", "Metric", "What is measured, and how.", kind="text", when=BY_METRIC, max_length=2000
    )
    baseline: Number = setting("", "The metric’s value that scores 0", when=BY_METRIC)
    goal: Number = setting(
        "", "The value that scores 100", "It may be below the other.", when=BY_METRIC
    )
    metric_weight: int = setting(
        60, "The metric’s share of the score, in percent", when=BY_METRIC, ge=1, le=100
    )

    figures: ClassVar[type[Figures]] = LeaderboardFigures
    reads = {"rubric": "rubric", "measurement": "number"}
    over: ClassVar[tuple[str, ...]] = ("each_admitted",)
    wants = ("entries",)
    cumulative = True

    @property
    def judged_in(self) -> tuple[str, ...]:
        return (self.rubric.partition(".")[0],)

    @property
    def explanation(self) -> str:
        return self.method

    @property
    def method(self) -> str:
        reviews = f"the mean of the judges’ scorecards, of which it takes {FEWEST_REVIEWS}"
        if self.ranked_by == "scorecard":
            return f"An entry’s score is {reviews}. Equal scores share a rank."
        return (
            f"{self.metric_weight}% of an entry’s score is its metric, on which "
            f"{self.baseline or 'the baseline'} scores 0 and {self.goal or 'the goal'} scores 100. "
            f"The rest is {reviews}. Equal scores share a rank."
        )

    def unready(self) -> list[str]:
        by_metric = self.ranked_by == "metric"
        lacks = {
            "Its metric is blank. Give one, or rank by the scorecard alone.": by_metric
            and not self.metric,
            "Its metric needs two different values, which score 0 and 100.": by_metric
            and self.metric
            and (self.baseline == self.goal or not (self.baseline and self.goal)),
        }
        return super().unready() + [message for message, lacking in lacks.items() if lacking]

    def rehearsed(self) -> dict[str, Any]:
        return super().rehearsed() | {"metric": "As scripted.", "baseline": "0", "goal": "100"}

    def compute(self, tally: Tally) -> Figures:
        return self.scored(tally)[0]

    def scored(self, tally: Tally) -> tuple[LeaderboardFigures, dict[int, Fraction]]:
        """With exact scores. What lacks a measurement or its reviews has none, and never a zero."""
        marks = self._marks(tally)
        scores = {item: s for item, own in marks.items() if (s := self._score(own)) is not None}
        ranked = ranks(scores)

        def placed(item: int) -> LeaderboardRow:
            own, score, limit = marks[item], scores.get(item), tally.spread_limit
            leads = score is not None and score >= self.floor and ranked[item] <= LEADERS
            apart = limit is not None and own.totals and max(own.totals) - min(own.totals) > limit
            return LeaderboardRow(
                item=item,
                name=tally.rule_inputs.entries[item][0],
                rank=ranked.get(item),
                score=None if score is None else trimmed(score, 2),
                measured=None if own.measured is None else trimmed(own.measured, 9),
                reviews=None if own.mean is None else trimmed(own.mean, 2),
                working=self._working(own, score),
                leads=leads,
                flagged=bool(apart),
            )

        order = sorted(marks, key=lambda item: (ranked.get(item, len(marks) + 1), item))
        return LeaderboardFigures(placed=tuple(map(placed, order)), method=self.method), scores

    def _marks(self, tally: Tally) -> Mapping[int, EntryMarks]:
        def of(item: int) -> EntryMarks:
            cards = tally.values(self.rubric, item)
            means = (spec.Scores.of(card, tally.rubric).sums.mean for card in cards)
            taken = tally.values(self.measurement, item)
            measured = median(Fraction(value) for value in taken if value != spec.UNABLE)
            return EntryMarks(sorted(mean * 100 for mean in means if mean is not None), measured)

        return {item: of(item) for item in tally.rule_inputs.entries}

    def _points(self, measured: Fraction) -> Fraction:
        return points(measured, Fraction(self.baseline), Fraction(self.goal))

    def _score(self, marks: EntryMarks) -> Fraction | None:
        if marks.mean is None or self.ranked_by == "scorecard":
            return marks.mean
        if marks.measured is None:
            return None
        weight = Fraction(self.metric_weight, 100)
        return weight * self._points(marks.measured) + (1 - weight) * marks.mean

    def _working(self, marks: EntryMarks, score: Fraction | None) -> str:
        if marks.mean is None:
            return f"Unscored: it has {count(len(marks.totals), 'review')}, of {FEWEST_REVIEWS}."
        if score is None:
            return "Unscored: it could not be measured."
        mean = trimmed(marks.mean)
        said = f"Reviews of {listing(map(trimmed, marks.totals))} average {mean}."
        if self.ranked_by == "metric" and marks.measured is not None:
            weight, scored = self.metric_weight, trimmed(self._points(marks.measured))
            said += (
                f" Its metric, {trimmed(marks.measured, 9)}, scores {scored}. "
                f"{weight}% × {scored} + {100 - weight}% × {mean} = {trimmed(score)}."
            )
        return said + (f" That is below the floor of {self.floor}." if score < self.floor else "")
