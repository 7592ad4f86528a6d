"""Krippendorff's alpha: 1 is perfect agreement between judges, and 0 is what chance would give."""

from collections import Counter
from collections.abc import Callable, Hashable, Iterable, Mapping, Sequence
from fractions import Fraction
from typing import TypeVar

Value = TypeVar("Value", bound=Hashable)
# The sum of distances over every ordered pair of the counted values.
Disagreement = Callable[[Mapping[Value, int]], Fraction]


def nominal_alpha(units: Iterable[Sequence[Value]]) -> Fraction | None:
    """Each unit holds the values that its judges gave. Missing ones are simply absent."""

    def disagreement(counts: Mapping[Value, int]) -> Fraction:
        return Fraction(sum(counts.values()) ** 2 - sum(n * n for n in counts.values()))

    return _alpha(units, disagreement)


def interval_alpha(units: Iterable[Sequence[Fraction]]) -> Fraction | None:
    def disagreement(counts: Mapping[Fraction, int]) -> Fraction:
        total = sum((value * n for value, n in counts.items()), Fraction())
        squares = sum((value * value * n for value, n in counts.items()), Fraction())
        return 2 * (sum(counts.values()) * squares - total * total)

    return _alpha(units, disagreement)


def ordinal_alpha(units: Iterable[Sequence[Fraction]]) -> Fraction | None:
    """The ordinal distance between two values is the interval one between their mid-ranks."""
    pairable = [unit for unit in units if len(unit) > 1]
    ranks, below = {}, 0
    for value, n in sorted(Counter(value for unit in pairable for value in unit).items()):
        ranks[value] = below + Fraction(n, 2)
        below += n
    return interval_alpha([ranks[value] for value in unit] for unit in pairable)


def _alpha(units: Iterable[Sequence[Value]], disagreement: Disagreement[Value]) -> Fraction | None:
    """None where it is undefined: nothing was judged twice, or every value is the same."""
    observed, everything = Fraction(), Counter[Value]()
    for unit in units:
        if len(unit) > 1:
            observed += disagreement(Counter(unit)) / (len(unit) - 1)
            everything.update(unit)
    expected = disagreement(everything)
    return 1 - (everything.total() - 1) * observed / expected if expected else None
