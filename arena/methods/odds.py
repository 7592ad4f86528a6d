"""Updating a probability by likelihood ratios."""

from collections.abc import Sequence
from dataclasses import dataclass
from math import exp, fsum, log


@dataclass(frozen=True)
class Ratio:
    """With the least and the most that it could reasonably be."""

    best: float
    low: float
    high: float


def as_one(dependent: Sequence[Ratio]) -> Ratio:
    """Studies that share data count once: their geometric mean, within the widest of the ranges."""
    best = exp(fsum(log(ratio.best) for ratio in dependent) / len(dependent))
    return Ratio(best, min(r.low for r in dependent), max(r.high for r in dependent))


def updated(prior: float, ratios: Sequence[float]) -> float:
    """No evidence moves a certainty."""
    if prior in (0, 1):
        return prior
    log_odds = log(prior / (1 - prior)) + fsum(map(log, ratios))
    return 1 / (1 + exp(min(-log_odds, 700)))
