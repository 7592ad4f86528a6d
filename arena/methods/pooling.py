"""Pooling the effects of several studies by inverse variance."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass
from math import fsum, log, sqrt
from statistics import NormalDist

Z = NormalDist().inv_cdf(0.975)
GRID, HALVINGS = 100, 60


@dataclass(frozen=True)
class Effect:
    estimate: float
    variance: float

    @property
    def interval(self) -> tuple[float, float]:
        """The 95% confidence interval."""
        margin = Z * sqrt(self.variance)
        return self.estimate - margin, self.estimate + margin


@dataclass(frozen=True)
class Pooled(Effect):
    tau2: float
    # Each study's share, adding up to 1.
    weights: tuple[float, ...]


def from_counts(
    events: int, total: int, control_events: int, control_total: int, *, odds: bool
) -> Effect | None:
    """The log risk or odds ratio. Where a cell is empty, a half is added to each.

    It is None if nobody in either arm had the event, or everybody did: that compares nothing.
    """
    cells: list[float] = [events, total - events, control_events, control_total - control_events]
    if not (cells[0] + cells[2] and cells[1] + cells[3]):
        return None
    a, b, c, d = cells if all(cells) else [cell + 0.5 for cell in cells]
    if odds:
        return Effect(log(a * d / (b * c)), 1 / a + 1 / b + 1 / c + 1 / d)
    return Effect(log(a * (c + d) / (c * (a + b))), 1 / a - 1 / (a + b) + 1 / c - 1 / (c + d))


def fixed(effects: Sequence[Effect], tau2: float = 0) -> Pooled:
    weights = [1 / (effect.variance + tau2) for effect in effects]
    total = fsum(weights)
    estimate = fsum(w * e.estimate for w, e in zip(weights, effects, strict=True)) / total
    return Pooled(estimate, 1 / total, tau2, tuple(weight / total for weight in weights))


def cochran_q(effects: Sequence[Effect]) -> float:
    centre = fixed(effects).estimate
    return fsum((effect.estimate - centre) ** 2 / effect.variance for effect in effects)


def i_squared(effects: Sequence[Effect]) -> float:
    """The share of the variation that is beyond chance, from Q."""
    q, freedom = cochran_q(effects), len(effects) - 1
    return (q - freedom) / q if freedom and q > freedom else 0


def dersimonian_laird(effects: Sequence[Effect]) -> Pooled:
    common = fixed(effects)
    scale = (1 - fsum(weight**2 for weight in common.weights)) / common.variance
    excess = cochran_q(effects) - (len(effects) - 1)
    return fixed(effects, excess / scale if scale > 0 and excess > 0 else 0)


def reml(effects: Sequence[Effect]) -> Pooled:
    """The restricted likelihood can have several peaks, so a grid finds each before bisection."""
    estimates = [effect.estimate for effect in effects]
    if not (span := max(estimates) - min(estimates)):
        return fixed(effects)

    def slope(tau2: float) -> float:
        fit = fixed(effects, tau2)
        pairs = zip(fit.weights, estimates, strict=True)
        scatter = fsum((w * (y - fit.estimate)) ** 2 for w, y in pairs) / fit.variance
        return scatter - 1 + fsum(weight**2 for weight in fit.weights)

    def likelihood(tau2: float) -> float:
        fit = fixed(effects, tau2)
        spreads = [(e.variance + tau2, e.estimate - fit.estimate) for e in effects]
        return log(fit.variance) - fsum(log(v) + gap**2 / v for v, gap in spreads)

    grid = [0.0, *(2 * span**2 * 0.8**step for step in reversed(range(GRID)))]
    slopes, peaks = list(map(slope, grid)), [0.0]
    for n in range(GRID):
        if slopes[n] > 0 >= slopes[n + 1]:
            low, high = grid[n], grid[n + 1]
            for _ in range(HALVINGS):
                middle = (low + high) / 2
                low, high = (middle, high) if slope(middle) > 0 else (low, middle)
            peaks.append(low)
    return fixed(effects, max(peaks, key=likelihood))


MODELS: dict[str, Callable[[Sequence[Effect]], Pooled]] = {
    "fixed": fixed,
    "dl": dersimonian_laird,
    "reml": reml,
}
