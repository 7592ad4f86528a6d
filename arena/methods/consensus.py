"""Whether a panel's ratings, from 1 to 9, amount to a consensus."""

from collections import Counter
from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from fractions import Fraction
from typing import Literal

from arena.methods.averages import median

Verdict = Literal["in", "out", "no_consensus"]
POINTS = range(1, 10)
LOW, HIGH = range(1, 4), range(7, 10)
AND_OTHERS = " and others"


@dataclass(frozen=True)
class Rand:
    """The RAND/UCLA test: the 30th to 70th percentile range, against what its midpoint allows."""

    median: Fraction
    spread: Fraction
    allowed: Fraction

    @property
    def disagree(self) -> bool:
        return self.spread > self.allowed

    @property
    def verdict(self) -> Verdict:
        """A median between two bands, 3.5 or 6.5, falls in the higher."""
        if self.disagree or Fraction(7, 2) <= self.median < Fraction(13, 2):
            return "no_consensus"
        return "in" if self.median > 5 else "out"


def share(ratings: Sequence[int], band: range) -> Fraction:
    return Fraction(sum(rating in band for rating in ratings), len(ratings) or 1)


def by_shares(ratings: Sequence[int], agree: int = 70, oppose: int = 15) -> Verdict:
    """At least `agree` percent at one end, and under `oppose` percent at the other."""
    high, low = share(ratings, HIGH) * 100, share(ratings, LOW) * 100
    if high >= agree and low < oppose:
        return "in"
    return "out" if low >= agree and high < oppose else "no_consensus"


def percentile(ordered: Sequence[int | Fraction], part: Fraction) -> Fraction:
    """Interpolated between neighbours, as a spreadsheet's PERCENTILE is."""
    below, rest = divmod(part * (len(ordered) - 1), 1)
    above = min(below + 1, len(ordered) - 1)
    return ordered[below] + rest * (ordered[above] - ordered[below])


def rand(ratings: Sequence[int]) -> Rand | None:
    ordered = sorted(ratings)
    if (middle := median(ordered)) is None:
        return None
    low, high = percentile(ordered, Fraction(3, 10)), percentile(ordered, Fraction(7, 10))
    return Rand(middle, high - low, Fraction("2.35") + Fraction("1.5") * abs((low + high) / 2 - 5))


def merged_groups(sizes: dict[str, int], fewest: int) -> dict[str, str]:
    """What each group is reported as, so that none has under `fewest` people.

    Small groups are reported together. If even that is too few, they join the smallest other
    group, since their answers could otherwise be had by subtraction.
    """
    small = [name for name, size in sizes.items() if size < fewest or not name]
    large = sorted(sizes.keys() - set(small), key=lambda name: (sizes[name], name))
    together = "Others"
    if large and 0 < sum(sizes[name] for name in small) < fewest:
        small.append(large.pop(0))
        if small[-1] != together:
            together = f"{small[-1].removesuffix(AND_OTHERS)}{AND_OTHERS}"
    if not large:
        return dict.fromkeys(sizes, "")
    return {name: together if name in small else name for name in sizes}


def reported_groups(rounds: Sequence[Mapping[str, int]], fewest: int) -> list[dict[str, str]]:
    """As `merged_groups`, for each round in turn, given how many of each group answered it.

    A group stays with those that it was first reported with. If it hid among the clinicians in one
    round and among the patients in the next, it would be what the two have in common.
    """
    kept_with: dict[str, str] = {}
    reported = []
    for sizes in rounds:
        together = Counter[str]()
        for group, size in sizes.items():
            together[kept_with.get(group, group)] += size
        merged = merged_groups(together, fewest)
        names = {group: merged[kept_with.get(group, group)] for group in sizes}
        new = {group: name for group, name in names.items() if name and group not in kept_with}
        joined = {old: name for old, name in merged.items() if name in new.values()}
        kept_with = {group: joined.get(old, old) for group, old in kept_with.items()} | new
        reported.append(names)
    return reported
