"""The Brier score, with Murphy's parts: brier = reliability − resolution + uncertainty."""

from collections import defaultdict
from collections.abc import Callable, Iterable
from dataclasses import dataclass
from fractions import Fraction

Forecast = tuple[Fraction, bool]


@dataclass(frozen=True)
class Group:
    """The mean forecast of some forecasts, and how often the thing happened."""

    forecast: Fraction
    observed: Fraction
    size: int


@dataclass(frozen=True)
class Parts:
    brier: Fraction
    reliability: Fraction
    resolution: Fraction
    uncertainty: Fraction


def score(forecast: Fraction, happened: bool) -> Fraction:
    return (forecast - happened) ** 2


def grouped(
    forecasts: Iterable[Forecast], by: Callable[[Fraction], Fraction | int] = Fraction
) -> list[Group]:
    """Equal forecasts go together, unless `by` makes wider bands."""
    bands = defaultdict(list)
    for forecast, happened in forecasts:
        bands[by(forecast)].append((forecast, happened))
    return [
        Group(
            sum((forecast for forecast, _ in band), Fraction()) / len(band),
            Fraction(sum(happened for _, happened in band), len(band)),
            len(band),
        )
        for _, band in sorted(bands.items())
    ]


def parts(forecasts: Iterable[Forecast]) -> Parts:
    groups = grouped(forecasts)

    def mean(of: Callable[[Group], Fraction]) -> Fraction:
        return sum((g.size * of(g) for g in groups), Fraction()) / sum(g.size for g in groups)

    base = mean(lambda group: group.observed)
    reliability = mean(lambda group: (group.forecast - group.observed) ** 2)
    resolution, uncertainty = mean(lambda group: (group.observed - base) ** 2), base * (1 - base)
    return Parts(reliability - resolution + uncertainty, reliability, resolution, uncertainty)
