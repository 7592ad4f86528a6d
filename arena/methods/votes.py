"""A vote of yes, no or abstain, on a roll."""

from dataclasses import dataclass
from fractions import Fraction
from math import ceil, floor
from typing import Literal

HALF = Fraction(1, 2)
Verdict = Literal["approved", "rejected", "no_quorum"]


@dataclass(frozen=True)
class Division:
    """`roll` is after recusals. Abstentions count toward quorum, and not toward the threshold."""

    yes: int
    no: int
    abstain: int
    roll: int
    # More than this share of the roll must take part.
    quorum: Fraction = HALF
    # At least this share of yes plus no must be yes, and in any case more than say no.
    threshold: Fraction = HALF

    @property
    def cast(self) -> int:
        return self.yes + self.no + self.abstain

    @property
    def cast_needed(self) -> int:
        return floor(self.quorum * self.roll) + 1

    @property
    def yes_needed(self) -> int:
        taking_sides = self.yes + self.no
        return max(ceil(self.threshold * taking_sides), taking_sides // 2 + 1)

    @property
    def verdict(self) -> Verdict:
        if self.cast < self.cast_needed:
            return "no_quorum"
        return "approved" if self.yes >= self.yes_needed else "rejected"
