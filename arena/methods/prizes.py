"""Ranks with real ties, and the sharing of a prize or a refund."""

from bisect import bisect_right
from collections.abc import Mapping, Sequence
from fractions import Fraction
from typing import TypeVar

K = TypeVar("K")


def points(measured: Fraction, baseline: Fraction, goal: Fraction) -> Fraction:
    """From 0 at the baseline to 100 at the goal, and no further."""
    return 100 * min(max((measured - baseline) / (goal - baseline), Fraction(0)), Fraction(1))


def ranks(scores: Mapping[K, Fraction | float]) -> dict[K, int]:
    """The highest is first. Equals share a rank, and the next is skipped."""
    rising = sorted(scores.values())
    return {key: 1 + len(rising) - bisect_right(rising, score) for key, score in scores.items()}


def shared(ranked: Mapping[K, int], places: Sequence[Fraction]) -> dict[K, Fraction]:
    """Those who tie split the places that they cover. A place that nobody fills is not paid."""
    every = list(ranked.values())
    return {
        key: sum(places[rank - 1 : rank - 1 + every.count(rank)], Fraction()) / every.count(rank)
        for key, rank in ranked.items()
        if rank <= len(places)
    }


def in_proportion(amount: int, weights: Mapping[K, int]) -> dict[K, int]:
    """By largest remainder, so that it adds up exactly. Nobody is listed with nothing."""
    total = sum(weights.values())
    parts = {key: divmod(amount * weight, total) for key, weight in weights.items() if weight}
    over = amount - sum(whole for whole, _ in parts.values())
    lucky = sorted(parts, key=lambda key: -parts[key][1])[:over]
    given = {key: whole + (key in lucky) for key, (whole, _) in parts.items()}
    return {key: share for key, share in given.items() if share}
