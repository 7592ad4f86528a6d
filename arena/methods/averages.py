"""Averages in which a missing value is left out, and never counted as zero."""

from collections.abc import Iterable
from dataclasses import dataclass
from decimal import Decimal
from fractions import Fraction


@dataclass(frozen=True)
class WeightedMean:
    total: Fraction
    weight: int

    @property
    def mean(self) -> Fraction | None:
        return self.total / self.weight if self.weight else None


def weighted_mean(scores: Iterable[tuple[Fraction | None, int]]) -> WeightedMean:
    """Average (score, weight) pairs. An unscored pair takes its weight out with it."""
    scored = [(score, weight) for score, weight in scores if score is not None]
    return WeightedMean(
        total=sum((score * weight for score, weight in scored), Fraction()),
        weight=sum(weight for _, weight in scored),
    )


def mean(values: Iterable[Fraction]) -> Fraction | None:
    return weighted_mean((value, 1) for value in values).mean


def median(values: Iterable[int | Fraction]) -> Fraction | None:
    ordered = sorted(values)
    if not ordered:
        return None
    return Fraction(ordered[(len(ordered) - 1) // 2] + ordered[len(ordered) // 2]) / 2


def rounded(value: Fraction, places: int) -> str:
    """Round for display as people do by hand: a half goes away from zero."""
    units = int(abs(value) * 10**places + Fraction(1, 2))
    return f"{Decimal(units if value >= 0 else -units).scaleb(-places):f}"


def trimmed(value: Fraction, places: int = 2) -> str:
    """Like `rounded`, without trailing zeros."""
    text = rounded(value, places)
    return text.rstrip("0").rstrip(".") if "." in text else text
