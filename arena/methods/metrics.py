"""Scores predictions against answers, and again on resamples of the rows.

Each metric takes a weight for each row, so that a resample is a count of how often each was drawn.
"""

from collections.abc import Callable, Sequence
from dataclasses import dataclass
from math import sqrt
from typing import Any

RESAMPLES = 1000
# Scores that agree to this many digits are equal. Beyond it lies only the order of addition.
DIGITS = 10

Array = Any
Weighted = Callable[[Array], float]


@dataclass(frozen=True)
class Metric:
    label: str
    # What an answer and a prediction are: a "label", a "number", "binary" or a "probability".
    answers: str
    predictions: str
    prepare: Callable[[Array, Array], Weighted]
    lower_is_better: bool = False


@dataclass(frozen=True)
class Score:
    value: float
    resampled: list[float]


def score(metric: Metric, answers: Sequence[Any], predictions: Sequence[Any], seed: int) -> Score:
    """One seed draws the same rows for everyone, so that two entrants' resamples are paired."""
    import numpy as np  # Slow to import, and seldom needed.

    if metric.answers == "label":
        codes = {label: n for n, label in enumerate(dict.fromkeys(["0", "1", *answers]))}
        answers = [codes[label] for label in answers]
        predictions = [codes.get(label, len(codes)) for label in predictions]
    weighted, rows = metric.prepare(np.array(answers), np.array(predictions)), len(answers)
    random = np.random.default_rng(seed)
    draws = (
        np.bincount(random.integers(rows, size=rows), minlength=rows) for _ in range(RESAMPLES)
    )
    resampled = [_settled(weighted(drawn.astype(float))) for drawn in draws]
    return Score(_settled(weighted(np.ones(rows))), resampled)


def interval(resampled: Sequence[float]) -> tuple[float, float]:
    """The middle 95%."""
    ordered, tail = sorted(resampled), len(resampled) // 40
    return ordered[tail], ordered[-1 - tail]


def may_be_equal(one: Score, other: Score) -> bool:
    """Whether the interval of their difference, on the same resamples, takes in zero."""
    low, high = interval([a - b for a, b in zip(one.resampled, other.resampled, strict=True)])
    return low <= 0 <= high


def _settled(value: float) -> float:
    return round(float(f"{value:.{DIGITS}g}"), 4 * DIGITS) + 0.0


def _mean(of: Array) -> Weighted:
    values = of.astype(float)
    return lambda weights: float((weights * values).sum()) / len(values)


def _root_mean_square(answers: Array, predictions: Array) -> Weighted:
    squares = _mean((answers - predictions) ** 2)
    return lambda weights: sqrt(squares(weights))


def _correlation(answers: Array, predictions: Array) -> Weighted:
    """Pearson's. What does not vary correlates with nothing, and scores 0."""
    x, y = answers - answers.mean(), predictions - predictions.mean()
    means = [_mean(values) for values in (x, y, x * x, y * y, x * y)]

    def weighted(weights: Array) -> float:
        mx, my, xx, yy, xy = (mean(weights) for mean in means)
        if xx - mx * mx <= 1e-12 * xx or yy - my * my <= 1e-12 * yy:
            return 0
        return round((xy - mx * my) / sqrt((xx - mx * mx) * (yy - my * my)), DIGITS + 2)

    return weighted


def _f1(answers: Array, predictions: Array) -> Weighted:
    """Of the class 1 where the answers are 0 and 1, and otherwise the mean over their classes."""
    import numpy as np

    hits, size = answers == predictions, max(answers.max(), predictions.max(), 1) + 1
    classes = np.unique(answers) if answers.max() > 1 else np.array([1])

    def weighted(weights: Array) -> float:
        right = np.bincount(answers, weights * hits, size)[classes]
        named = np.bincount(answers, weights, size) + np.bincount(predictions, weights, size)
        met = named[classes] > 0
        return float((2 * right[met] / named[classes][met]).mean()) if met.any() else 0

    return weighted


def _auroc(answers: Array, predictions: Array) -> Weighted:
    """The chance that a 1 is ranked above a 0, a tie counting half. With one class it is 0.5."""
    import numpy as np

    order = np.argsort(predictions, kind="stable")
    starts = np.unique(predictions[order], return_index=True)[1]
    positive = answers[order]

    def weighted(weights: Array) -> float:
        ranked = weights[order]
        ones = np.add.reduceat(ranked * positive, starts)
        zeros = np.add.reduceat(ranked, starts) - ones
        pairs = ones.sum() * zeros.sum()
        return float((ones * (zeros.cumsum() - zeros / 2)).sum() / pairs) if pairs else 0.5

    return weighted


METRICS = {
    "accuracy": Metric("Accuracy", "label", "label", lambda a, p: _mean(a == p)),
    "f1": Metric("F1", "label", "label", _f1),
    "rmse": Metric("RMSE", "number", "number", _root_mean_square, lower_is_better=True),
    "correlation": Metric("Correlation", "number", "number", _correlation),
    "auroc": Metric("AUROC", "binary", "number", _auroc),
    "brier": Metric(
        "Brier score",
        "binary",
        "probability",
        lambda a, p: _mean((a - p) ** 2),
        lower_is_better=True,
    ),
}
