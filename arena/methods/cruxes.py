"""Which question would do most to settle a disagreement.

Each person says how likely a *crux* is, and how likely the claim is if it holds and if it fails.
`moves` and `closes` are the value of information and the value of discrimination of the
Forecasting Research Institute's adversarial collaboration on AI risk (Rosenberg et al. 2024).
"""

from collections import defaultdict
from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from fractions import Fraction
from functools import cached_property
from itertools import combinations
from statistics import median


@dataclass(frozen=True)
class CruxRating:
    """Each is a probability, from 0 to 1."""

    side: str
    likely: Fraction
    if_true: Fraction
    if_false: Fraction

    @cached_property
    def belief(self) -> Fraction:
        """In the claim, as the three imply it."""
        return self.likely * self.if_true + (1 - self.likely) * self.if_false

    @property
    def moves(self) -> Fraction:
        """How far they expect their own belief to change."""
        up, down = abs(self.if_true - self.belief), abs(self.if_false - self.belief)
        return self.likely * up + (1 - self.likely) * down


@dataclass(frozen=True)
class CruxValue:
    # Medians over the pairs of people from different sides, and None without such a pair: how far
    # apart they are, and how much of that settling it is expected to remove.
    gap: Fraction | None
    closes: Fraction | None
    # The median within each side.
    moves: dict[str, Fraction]


def closes(one: CruxRating, other: CruxRating) -> Fraction:
    """It is negative where they expect to end further apart."""
    likely = (one.likely + other.likely) / 2
    if_true, if_false = abs(one.if_true - other.if_true), abs(one.if_false - other.if_false)
    return abs(one.belief - other.belief) - likely * if_true - (1 - likely) * if_false


def value_of(ratings: Sequence[CruxRating]) -> CruxValue:
    pairs = [(one, other) for one, other in combinations(ratings, 2) if one.side != other.side]
    moves = defaultdict(list)
    for rating in ratings:
        moves[rating.side].append(rating.moves)
    return CruxValue(
        gap=median(abs(one.belief - other.belief) for one, other in pairs) if pairs else None,
        closes=median(closes(*pair) for pair in pairs) if pairs else None,
        moves={side: median(each) for side, each in moves.items()},
    )


def ranked(ratings: Mapping[str, Sequence[CruxRating]]) -> dict[str, CruxValue]:
    """Best first. Ties keep their order, and those that only one side rated come last."""
    values = {crux: value_of(given) for crux, given in ratings.items()}
    return dict(
        sorted(values.items(), key=lambda one: (one[1].closes is None, -(one[1].closes or 0)))
    )
