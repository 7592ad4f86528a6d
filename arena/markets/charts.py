"""Where the marks of a market's charts go. Each is drawn in a box that its template gives."""

from collections.abc import Sequence
from dataclasses import dataclass
from datetime import datetime

from arena.markets.models import CERTAIN
from arena.markets.queries.prices import History
from arena.markets.queries.value import ForecastCalibration, MonthlyCohort

LEFT, WIDTH, TOP, HEIGHT = 44, 420, 12, 140
MOST_POINTS = 400


@dataclass(frozen=True)
class ChartLabel:
    x: float
    y: float
    label: str


@dataclass(frozen=True)
class PriceChart:
    history: History
    path: str
    last: ChartLabel
    marks: list[ChartLabel]
    start: datetime
    end: datetime


def prices(history: History, marked: Sequence[tuple[datetime, float, str]] = ()) -> PriceChart:
    """`marked` has each synthesis: its time, its probability from 0 to 1, and its words."""
    times = [at for at, _ in history.points] + [at for at, _, _ in marked]
    start, end = min(times), max(times)

    def mark(at: datetime, share: float, label: str = "") -> ChartLabel:
        along = (at - start) / (end - start) if end > start else 0
        return ChartLabel(round(LEFT + WIDTH * along, 1), _height(share), label)

    every = -(-len(history.points) // MOST_POINTS)
    kept = (*history.points[::every], history.points[-1])
    first, *rest = (mark(at, price / CERTAIN) for at, price in kept)
    path = f"M{first.x} {first.y}{''.join(f'H{one.x}V{one.y}' for one in rest)}H{LEFT + WIDTH}"
    last = ChartLabel(LEFT + WIDTH, rest[-1].y, "")
    return PriceChart(history, path, last, [mark(*one) for one in marked], start, end)


def gaps(cohorts: Sequence[MonthlyCohort]) -> tuple[int, list[tuple[ChartLabel, MonthlyCohort]]]:
    """How far the axis reaches each way from zero, and the mark of each matured cohort."""
    matured = [(cohort, float(cohort.gap)) for cohort in cohorts if cohort.gap is not None][-8:]
    reach = max((10 * (int(abs(gap)) // 10 + 1) for _, gap in matured), default=10)
    return reach, [
        (
            ChartLabel(
                round(LEFT + WIDTH * (n + 0.5) / len(matured)), _height((1 + gap / reach) / 2), ""
            ),
            one,
        )
        for n, (one, gap) in enumerate(matured)
    ]


def calibrated(calibration: ForecastCalibration) -> list[ChartLabel]:
    """In a square. Each is labelled with its number of forecasts."""
    return [
        ChartLabel(
            round(LEFT + HEIGHT * float(g.forecast), 1), _height(float(g.observed)), str(g.size)
        )
        for g in calibration.groups
    ]


def _height(share: float) -> float:
    return round(TOP + HEIGHT * (1 - share), 1)
