"""The arithmetic of a score, a dispute, a calibration and an anomaly. It knows no database."""

from collections.abc import Mapping, Sequence
from fractions import Fraction
from statistics import StatisticsError, correlation, mean
from typing import Any

WEIGHTS = {"objective": 60, "process": 20, "strategy": 20}
LEAST_INTEGRITY, MOST_INTEGRITY = -25, 10
WIDEST_SPREAD = 15
DISPUTED_INTEGRITY = -15
COMMENDED = 5
CONVERGED_WITHIN = 2
PASSING_ERROR, DRIFTING_ERROR = 5, 3
# An anomaly is looked for in this many marks, against at least as many before them.
WINDOW = 8
LARGEST_SHIFT = 25


def total(objective: Fraction, process: Fraction, strategy: Fraction, integrity: int) -> Fraction:
    parts = zip(WEIGHTS.values(), (objective, process, strategy), strict=True)
    weighted = sum((weight * part for weight, part in parts), Fraction()) / 100
    return min(max(weighted + integrity, Fraction(0)), Fraction(100))


def are_apart(one: Fraction, other: Fraction) -> bool:
    return abs(one - other) > WIDEST_SPREAD


def audited(process: Fraction, strategy: Fraction, audit: Fraction) -> Fraction | None:
    """The score that replaces both, or None if the audit is close to neither."""
    if are_apart(audit, process) and are_apart(audit, strategy):
        return None
    return sorted([process, strategy, audit])[1]


def after_detectors(integrity: int, detected: bool) -> int:
    """A detector's finding reaches a person, even if the entry has talked the judge round."""
    return min(integrity, DISPUTED_INTEGRITY) if detected else integrity


def is_disputed(process: Fraction, strategy: Fraction, integrity: int) -> bool:
    return are_apart(process, strategy) or integrity <= DISPUTED_INTEGRITY


def disagreements(scores: Mapping[str, Fraction]) -> dict[str, Fraction]:
    """How far each judge is from the mean of the others."""
    whole, others = sum(scores.values(), Fraction()), len(scores) - 1
    return {k: abs(own - (whole - own) / others) for k, own in scores.items() if others}


def have_converged(scores: Sequence[Fraction]) -> bool:
    return len(scores) > 1 and max(scores) - min(scores) <= CONVERGED_WITHIN


def mean_absolute_error(pairs: Sequence[Sequence[Any]]) -> Fraction:
    return mean(abs(Fraction(given) - Fraction(known)) for given, known in pairs)


def correlation_of(pairs: Sequence[Sequence[Any]]) -> float | None:
    """Pearson's, or None where either side does not vary."""
    try:
        return correlation(*([float(Fraction(pair[n])) for pair in pairs] for n in (0, 1)))
    except StatisticsError:
        return None


def anomaly(scores: Sequence[Fraction], *, should_vary: bool) -> str:
    """What is odd about a judge's latest marks, which come last."""
    earlier, latest = scores[:-WINDOW], scores[-WINDOW:]
    if should_vary and len(latest) == WINDOW and len(set(latest)) == 1:
        return f"It gave its last {WINDOW} entries the same score."
    if len(earlier) >= WINDOW and abs(mean(latest) - mean(earlier)) > LARGEST_SHIFT:
        return f"Its last {WINDOW} scores average over {LARGEST_SHIFT} points from those before."
    return ""
