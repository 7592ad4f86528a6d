"""Hanson's logarithmic market scoring rule, for one yes-or-no question.

The cost function is b·ln Σ exp(q/b), and a trade costs the change in it. Shares and costs are
whole numbers of one unit, and a winning share pays that unit. Decimals make it the same everywhere.
"""

from dataclasses import dataclass, replace
from decimal import MAX_EMAX, MIN_EMIN, Context, Decimal, localcontext
from fractions import Fraction
from math import ceil
from typing import Self

PRECISE = Context(prec=60, Emax=MAX_EMAX, Emin=MIN_EMIN)
# Far above any error in the arithmetic, so that a doubtful rounding goes against the trader.
DOUBT = Decimal("1e-30")
# Past this, exp(−x) is below the precision.
NEGLIGIBLE = 200


@dataclass(frozen=True)
class Maker:
    """`depth` is b. `yes` and `no` are the shares that traders hold."""

    depth: int
    opening: Fraction
    yes: int = 0
    no: int = 0

    @property
    def greatest_loss(self) -> int:
        with localcontext(PRECISE):
            return ceil(-self.depth * _ln(min(self.opening, 1 - self.opening)))

    @property
    def price(self) -> Fraction:
        """Of a yes share, which is the market's probability."""
        with localcontext(PRECISE):
            yes, no = self._exponents()
            odds = _small_exp(-abs(yes - no))
            return Fraction(round((1 if yes >= no else odds) / (1 + odds), 30))

    def after(self, side: str, shares: int) -> Self:
        """Shares below zero are sold back."""
        if side == "yes":
            return replace(self, yes=self.yes + shares)
        return replace(self, no=self.no + shares)

    def cost(self, side: str, shares: int) -> int:
        """Rounded up, so a sale's proceeds, which are below zero, are rounded down."""
        with localcontext(PRECISE):
            change = self.after(side, shares).cost_function() - self.cost_function()
            return min(ceil(change + DOUBT), max(shares, 0))

    def lead_needed(self, price: Fraction) -> int:
        """How many more yes shares than no shares must be sold to bring it to this price."""
        with localcontext(PRECISE):
            yes, no = self._exponents()
            return round(self.depth * (_ln(price / (1 - price)) - (yes - no)))

    def _exponents(self) -> tuple[Decimal, Decimal]:
        return (
            Decimal(self.yes) / self.depth + _ln(self.opening),
            Decimal(self.no) / self.depth + _ln(1 - self.opening),
        )

    def cost_function(self) -> Decimal:
        """The larger exponent is taken out first, so that nothing can overflow."""
        low, high = sorted(self._exponents())
        return self.depth * (high + (1 + _small_exp(low - high)).ln())


def _small_exp(exponent: Decimal) -> Decimal:
    return exponent.exp() if exponent > -NEGLIGIBLE else Decimal(0)


def _ln(value: Fraction) -> Decimal:
    return (Decimal(value.numerator) / value.denominator).ln()
