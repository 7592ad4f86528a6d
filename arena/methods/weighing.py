"""Options ranked by a weighted mean over criteria, and how far a weight must move to change that.

A *share* is a criterion's weight as a part of all the weights. When one share moves, the other
criteria keep their proportions among themselves. Each total is then linear in that share, so the
share at which two options tie is exact.
"""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from fractions import Fraction
from itertools import permutations

# By option, its score on each criterion.
ScoreTable = Mapping[int, Sequence[Fraction]]


@dataclass(frozen=True)
class Crossing:
    """At this share two options tie. Past it, `gains` is ahead of `loses`."""

    share: Fraction
    rising: bool
    gains: int
    loses: int


def totals(table: ScoreTable, weights: Sequence[int | Fraction]) -> dict[int, Fraction]:
    def total(scores: Sequence[Fraction]) -> Fraction:
        weighted = (score * weight for score, weight in zip(scores, weights, strict=True))
        return sum(weighted, Fraction()) / sum(weights)

    return {option: total(scores) for option, scores in table.items()}


def ranks(values: Mapping[int, Fraction]) -> dict[int, int]:
    """The highest is first. Equals share a rank."""
    return {key: 1 + sum(other > own for other in values.values()) for key, own in values.items()}


def crossings(table: ScoreTable, weights: Sequence[int], criterion: int) -> list[Crossing]:
    """Each way in which moving this criterion's share reorders two options, nearest first."""
    others = [0 if n == criterion else weight for n, weight in enumerate(weights)]
    if not any(others):
        return []
    now, rest = Fraction(weights[criterion], sum(weights)), totals(table, others)
    found = []
    for ahead, behind in permutations(table, 2):
        # The lead of one over the other, at a share of 0 and at a share of 1.
        without = rest[ahead] - rest[behind]
        alone = table[ahead][criterion] - table[behind][criterion]
        if without * alone < 0 <= now * alone + (1 - now) * without:
            found.append(Crossing(without / (without - alone), alone < 0, behind, ahead))

    def distance(crossing: Crossing) -> tuple[Fraction, Fraction]:
        """Of several that draw level at once, the one that then pulls furthest ahead."""
        at_the_end = table[crossing.gains][criterion] if crossing.rising else rest[crossing.gains]
        return abs(crossing.share - now), -at_the_end

    return sorted(found, key=distance)
