"""Each rater's belief in the claim: if a crux fails, today, and if it holds."""

from dataclasses import dataclass
from fractions import Fraction

from arena.arguments.rules.ranking import RankedCrux, RaterFigures

LEFT, SPAN, FIRST, EACH = 130, 370, 44, 56


@dataclass(frozen=True)
class BeliefRow:
    rater: RaterFigures
    y: int
    fails: int
    today: int
    holds: int

    @property
    def anchors(self) -> tuple[str, str]:
        """The labels of its two ends lean apart, so that they never overlap."""
        return ("end", "start") if self.fails <= self.holds else ("start", "end")


@dataclass(frozen=True)
class BeliefChart:
    rows: list[BeliefRow]
    axis: int
    left: int = LEFT
    right: int = LEFT + SPAN

    @property
    def height(self) -> int:
        return self.axis + 24


def chart_of(crux: RankedCrux) -> BeliefChart:
    def x(percent: str) -> int:
        return round(LEFT + SPAN * Fraction(percent) / 100)

    rows = [
        BeliefRow(one, FIRST + n * EACH, x(one.if_false), x(one.belief), x(one.if_true))
        for n, one in enumerate(crux.raters)
    ]
    return BeliefChart(rows, axis=FIRST + len(rows) * EACH - 22)
