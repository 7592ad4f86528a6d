"""Entrants ranked by their last predictions, on the hidden split."""

from collections import Counter
from collections.abc import Mapping
from fractions import Fraction
from typing import Any, ClassVar, Literal

from arena.base.settings import setting
from arena.base.strict import Strict
from arena.base.text import count
from arena.engine import Figures, Place, Rule, Tally, spec
from arena.methods import metrics
from arena.methods.metrics import METRICS, RESAMPLES, Score
from arena.methods.prizes import ranks, shared

Name = Literal["accuracy", "f1", "rmse", "correlation", "auroc", "brier"]
LABELS = {key: metric.label for key, metric in METRICS.items()}
METHOD = (
    f"Intervals are the middle 95% of {RESAMPLES:,} resamples of the rows. Equal scores share a "
    "rank. “Too close to call” means that the interval of the gap to the leader takes in zero."
)


class HeldOutRow(Strict):
    voice: str
    rank: int
    score: float
    low: float
    high: float
    too_close: bool
    uploads: int

    @property
    def shown(self) -> str:
        return f"{self.score:.5g}"

    @property
    def span(self) -> str:
        return f"{self.low:.4g} to {self.high:.4g}"


def summarised(metric: str, scores: Mapping[str, Score]) -> dict[str, dict[str, Any]]:
    """By voice: all that is kept of the resamples."""
    best = min if METRICS[metric].lower_is_better else max
    leader = best(scores.values(), key=lambda score: score.value, default=None)

    def summary(score: Score) -> dict[str, Any]:
        assert leader is not None
        low, high = metrics.interval(score.resampled)
        close = score.value != leader.value and metrics.may_be_equal(score, leader)
        return {"score": score.value, "low": low, "high": high, "too_close": close}

    return {voice: summary(score) for voice, score in sorted(scores.items())}


def ranking(
    metric: str, summaries: Mapping[str, Mapping[str, Any]], uploads: Mapping[str, int]
) -> tuple[HeldOutRow, ...]:
    sign = -1 if METRICS[metric].lower_is_better else 1
    ranked = ranks({voice: sign * summaries[voice]["score"] for voice in uploads})
    return tuple(
        HeldOutRow(voice=voice, rank=ranked[voice], uploads=uploads[voice], **summaries[voice])
        for voice in sorted(ranked, key=lambda voice: (ranked[voice], voice))
    )


class HeldOutFigures(Figures):
    metric: str
    ranked: tuple[HeldOutRow, ...]

    method: ClassVar[str] = METHOD

    @property
    def decision(self) -> str | None:
        if not (first := [one for one in self.ranked if one.rank == 1]):
            return None
        who = f"{count(len(first), 'entrant')} tie" if first[1:] else "One entrant wins"
        return f"{who}, with {self.metric} {first[0].shown}"

    @property
    def placings(self) -> list[spec.Placing]:
        return [spec.Placing(r.rank, voice=r.voice, wins=r.rank == 1) for r in self.ranked]

    @property
    def working(self) -> list[str]:
        lines = (f"Rank {r.rank}: {self.metric} {r.shown} ({r.span})." for r in self.ranked)
        return [*lines, METHOD] if self.ranked else ["Nobody uploaded predictions."]

    @property
    def favourable(self) -> bool | None:
        return True if self.ranked else None

    @property
    def shares(self) -> dict[str, Fraction]:
        return shared({one.voice: one.rank for one in self.ranked}, [Fraction(1)])


class MetricRule(Rule):
    """A rule by which predictions are scored against hidden answers."""

    metric: Name = setting("accuracy", "Metric", "", LABELS)


@spec.RULES.add
class HeldOut(MetricRule):
    rule: str = "held_out"
    predictions: Place

    figures = HeldOutFigures
    reads = {"predictions": "predictions"}
    wants = ("lots",)
    reads_repeats = True
    names_payees = True

    @property
    def explanation(self) -> str:
        return (
            f"Each entrant’s last upload is scored on the hidden split, by {LABELS[self.metric]}. "
            f"{METHOD} The first take any prize, and split it if they tie."
        )

    def compute(self, tally: Tally) -> HeldOutFigures:
        scored, given = tally.rule_inputs.measured, tally.given(self.predictions)
        uploads = Counter(answer.voice for answer, _ in given if answer.voice in scored)
        return HeldOutFigures(
            metric=LABELS[self.metric], ranked=ranking(self.metric, scored, uploads)
        )
