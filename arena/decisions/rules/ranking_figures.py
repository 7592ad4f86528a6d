"""A ranking of options, as it is stored and shown. A criterion is known by its place."""

from fractions import Fraction

from arena.base.strict import Strict
from arena.base.text import count, listing, shorten
from arena.decisions.fields import SCORES
from arena.engine import Figures
from arena.methods.averages import rounded, trimmed


class Reordering(Strict):
    """Past this share of the weight, as a percentage, one option overtakes another."""

    share: str
    points: str
    rising: bool
    gains: int
    loses: int


class WeighedCriterion(Strict):
    text: str
    weight: int
    # As a percentage. None if some option has no score on it, so that it counts for none.
    share: str | None
    # What first unseats the leader, as the share falls and as it rises.
    below: Reordering | None = None
    above: Reordering | None = None
    # The nearest change in the order, at any place.
    nearest: Reordering | None = None

    @property
    def holds_from(self) -> str:
        return self.below.share if self.below else "0"

    @property
    def holds_for(self) -> str:
        return trimmed(
            Fraction(self.above.share if self.above else 100) - Fraction(self.holds_from)
        )


class RankedOption(Strict):
    item: int
    option: str
    rank: int | None
    total: str | None
    first_total: str | None
    # On each criterion, the mean of its scores as an exact fraction, and their range.
    means: tuple[str | None, ...]
    ranges: tuple[tuple[int, int] | None, ...]
    arithmetic: str

    @property
    def shown_means(self) -> list[str]:
        return [trimmed(Fraction(mean)) if mean else "–" for mean in self.means]

    @property
    def bar(self) -> str:
        """As a percentage of the highest total that there can be."""
        return rounded(100 * Fraction(self.total or 0) / SCORES[-1], 0)


class GivenScore(Strict):
    voice: str
    first: int
    # None if they have since said that they cannot score it.
    now: int | None


class ScoreGap(Strict):
    """Where the first scores were far apart. `at_stake` is the gap times the criterion's share."""

    item: int
    criterion: int
    gap: int
    at_stake: str
    scores: tuple[GivenScore, ...]


class LearningForCost(Strict):
    item: int
    experiment: int | None = None
    title: str = ""
    # How far it is expected to move belief, in points of 100.
    points: str | None = None
    cost: str | None = None
    currency: str = ""
    weeks: int | None = None
    # The cost of a point, and its rank among those in the same currency.
    per_point: str | None = None
    rank: int | None = None

    @property
    def shown_cost(self) -> str:
        return f"{self.currency} {_grouped(self.cost)}".strip() if self.cost else ""

    @property
    def working(self) -> str:
        if self.experiment is None:
            return "Unknown: no experiment that everyone here may see is planned for it."
        if self.points is None:
            lacks = "" if self.cost else ", nor what it would cost"
            return f"Unknown: nobody has said how far its result would move them{lacks}."
        moves = f"It should move belief by {self.points} points of 100"
        if self.cost is None:
            return f"{moves}. Its cost is unknown."
        if self.per_point is None:
            return f"{moves}, so nothing is learnt for {self.shown_cost}."
        each = f"{self.currency} {_grouped(self.per_point)}".strip()
        return f"{self.shown_cost} ÷ {self.points} points = {each} a point."


def _grouped(amount: str) -> str:
    whole, point, rest = amount.partition(".")
    return f"{int(whole):,}{point}{rest}"


class OptionFeedback(Strict):
    """What stands beside one option."""

    row: RankedOption
    lines: tuple[tuple[str, str, tuple[int, int] | None], ...]

    @property
    def working(self) -> str:
        return self.row.arithmetic


class OptionRanking(Figures):
    criteria: tuple[WeighedCriterion, ...]
    # Best first.
    rows: tuple[RankedOption, ...]
    gaps: tuple[ScoreGap, ...]
    learning: tuple[LearningForCost, ...]
    scorers: int
    # How many changed a score after the discussion. None until any has scored again.
    changed: int | None
    # The answers to the last draft of the criteria: how many accepted it, and how many did not.
    accepted: int
    objected: int

    @property
    def leaders(self) -> list[RankedOption]:
        return [row for row in self.rows if row.rank == 1]

    @property
    def decision(self) -> str | None:
        if not (leaders := self.leaders):
            return None
        named = listing(self.called(row.item) for row in leaders)
        return f"Ranked {'joint ' * bool(leaders[1:])}first: {named} ({leaders[0].total})"

    @property
    def working(self) -> list[str]:
        weights = listing(f"{one.text} {one.weight}" for one in self.criteria)
        return [
            f"The weights are {weights}.",
            *self.basis,
            *(f"{row.option}: {row.arithmetic}" for row in self.rows),
            *(f"{one.text}: {' '.join(said)}" for one, said in self.sensitivity),
            *(f"{row.option}: {one.working}" for row, one in self.learning_rows),
        ]

    @property
    def basis(self) -> list[str]:
        """Whose scores these are, on what, and what was left out."""
        said = [f"{count(self.scorers, 'person', 'people')} scored, from 1 to {SCORES[-1]}."]
        if self.changed is not None:
            said.append(f"After the discussion, {self.changed or 'none'} changed a score.")
        if self.accepted or self.objected:
            objected = f", and {self.objected} objected" * bool(self.objected)
            said.append(f"{count(self.accepted, 'member')} accepted the criteria{objected}.")
        else:
            said.append("No member answered whether they accept the criteria.")
        if self.leaders and (unused := [f"“{c.text}”" for c in self.criteria if not c.share]):
            said.append(f"Left out, since some option has no score on it: {listing(unused)}.")
        if self.leaders[1:]:
            said.append("A tie is shared, and the decision settles it.")
        return said

    @property
    def sensitivity(self) -> list[tuple[WeighedCriterion, list[str]]]:
        return [(one, self._moves(one)) for one in self.criteria if one.share]

    @property
    def closest_call(self) -> str:
        moves = [(one, way) for one in self.criteria for way in (one.below, one.above) if way]
        if not moves:
            return "No change to any one weight would change first place."
        one, way = min(moves, key=lambda move: Fraction(move[1].points))
        return (
            f"First place goes to {self.called(way.gains)} if the weight of “{one.text}” "
            f"{'rises' if way.rising else 'falls'} from {one.share}% to past {way.share}%."
        )

    @property
    def gap_rows(self) -> list[tuple[RankedOption, WeighedCriterion, ScoreGap]]:
        return [(self.row(gap.item), self.criteria[gap.criterion], gap) for gap in self.gaps]

    @property
    def learning_rows(self) -> list[tuple[RankedOption, LearningForCost]]:
        return [(self.row(one.item), one) for one in self.learning]

    @property
    def has_several_currencies(self) -> bool:
        return len({one.currency for one in self.learning if one.rank}) > 1

    def row(self, item: int) -> RankedOption:
        return next(row for row in self.rows if row.item == item)

    def called(self, item: int) -> str:
        return f"“{shorten(self.row(item).option)}”"

    def about(self, item: int) -> OptionFeedback | None:
        for row in (row for row in self.rows if row.item == item):
            names = (one.text for one in self.criteria)
            lines = zip(names, row.shown_means, row.ranges, strict=True)
            return OptionFeedback(row=row, lines=tuple(lines))
        return None

    def _moves(self, one: WeighedCriterion) -> list[str]:
        def past(way: Reordering) -> str:
            side, verb = ("Above", "up") if way.rising else ("Below", "down")
            return f"{side} {way.share}% ({verb} {way.points} points), {self.called(way.gains)}"

        said = [f"{past(way)} comes first." for way in (one.below, one.above) if way]
        said = said or ["No weight changes first place."]
        if (way := one.nearest) and way not in (one.below, one.above):
            said.append(f"{past(way)} passes {self.called(way.loses)}.")
        return said
