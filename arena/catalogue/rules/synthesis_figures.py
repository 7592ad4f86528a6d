"""An evidence ledger, and the forest plot that is drawn from it."""

from dataclasses import dataclass
from math import exp, log

from arena.base.strict import Strict
from arena.base.text import count
from arena.spec.rules import Figures

WIDTH, MARGIN = 240, 14


class Span(Strict):
    """An estimate between two bounds, as it is shown: a ratio, and not its logarithm."""

    best: float
    low: float
    high: float

    @classmethod
    def of(cls, best: float, low: float, high: float, *, logs: bool = False) -> "Span":
        """Rounded, so that a record recomputes the same on any machine."""
        shown = (exp(max(min(v, 200), -200)) if logs else v for v in (best, low, high))
        best, low, high = (float(f"{value:.6g}") for value in shown)
        return cls(best=best, low=low, high=high)

    def __str__(self) -> str:
        return f"{brief(self.best)} ({brief(self.low)} to {brief(self.high)})"


def brief(value: float) -> str:
    return f"{value:,.0f}" if 1000 <= abs(value) < 1e9 else f"{value:.3g}"


class Study(Strict):
    text: str
    data: str
    source: str
    group: str
    appraisal: str
    # Why it is not counted, if it is not.
    left_out: str
    span: Span | None = None
    weight: float | None = None
    # The result without it, or without its group.
    without: Span | None = None


@dataclass(frozen=True)
class ForestRow:
    study: Study | None
    left: float
    middle: float
    right: float
    radius: float


@dataclass(frozen=True)
class Forest:
    rows: list[ForestRow]
    whole: ForestRow | None
    null: float
    ticks: list[tuple[float, str]]


class SynthesisFigures(Figures):
    method: str
    measure: str
    is_ratio: bool
    studies: tuple[Study, ...]
    result: Span | None = None
    # For likelihood ratios, the result is a percentage.
    is_probability: bool = False
    notes: tuple[str, ...] = ()

    @property
    def counted(self) -> list[Study]:
        return [study for study in self.studies if not study.left_out]

    @property
    def decision(self) -> str | None:
        if self.result is None:
            return None
        what = (
            "Probability, in percent:" if self.is_probability else f"Pooled {self.measure.lower()}"
        )
        return f"{what} {self.result}, from {count(len(self.counted), 'study', 'studies')}"

    @property
    def working(self) -> list[str]:
        def line(study: Study) -> str:
            without = f" Without it: {study.without}." if study.without else ""
            return f"{study.text}: {study.left_out or f'{study.span}.'}{without}"

        return [
            f"{self.decision or 'No study could be counted'}.",
            *self.notes,
            *map(line, self.studies),
        ]

    @property
    def forest(self) -> Forest:
        pooled = None if self.is_probability else self.result
        spans = [span for span in (*(study.span for study in self.counted), pooled) if span]
        null, scale = (1.0, log) if self.is_ratio else (0.0, float)
        low, high = min(null, *(s.low for s in spans)), max(null, *(s.high for s in spans))

        def place(value: float) -> float:
            share = (scale(value) - scale(low)) / (scale(high) - scale(low)) if high > low else 0.5
            return round(MARGIN + (WIDTH - 2 * MARGIN) * share, 1)

        def plotted(study: Study | None, span: Span) -> ForestRow:
            radius = round(2 + 0.7 * ((study and study.weight) or 10) ** 0.5, 1)
            return ForestRow(study, place(span.low), place(span.best), place(span.high), radius)

        ends = (end for end in (low, high) if abs(place(end) - place(null)) > 2.5 * MARGIN)
        return Forest(
            rows=[plotted(study, study.span) for study in self.counted if study.span],
            whole=plotted(None, pooled) if pooled else None,
            null=place(null),
            ticks=[(place(tick), f"{float(f'{tick:.2g}'):g}") for tick in (null, *ends)],
        )
