"""What Crux shows a jury, and what it gives the rules."""

from collections import Counter
from dataclasses import dataclass
from fractions import Fraction
from typing import Any

from arena.base.digests import digest
from arena.base.text import matching
from arena.engine import Arena, ArenaState, Procedure
from arena.markets.queries.value import ForecastCalibration
from benchmarks.skills import grading
from benchmarks.skills.models import Attempt, Benchmark, Checkpoint
from benchmarks.skills.queries.skills import standing_benchmarks
from benchmarks.skills.rules import FEWEST_JURORS, Credit, CreditFigures, Signable

SPANS = (30, 60, 90)
NO_ANSWER = "No answer"


@dataclass(frozen=True)
class TaskAnswer:
    number: int
    task: str
    gold: str
    adversarial: bool
    answer: str
    confidence: int | None
    reasoning: str
    matches: bool


@dataclass(frozen=True)
class Drift:
    """How it answered now, and in its earlier benchmarks."""

    what: str
    now: str
    before: str


@dataclass(frozen=True)
class Performance:
    attempts: list[TaskAnswer]
    labels: list[grading.Label]
    calibration: ForecastCalibration
    drift: list[Drift]

    @property
    def matching(self) -> list[tuple[str, str]]:
        groups = {"All": self.attempts, "Adversarial": [a for a in self.attempts if a.adversarial]}
        return [
            (name, f"{sum(a.matches for a in some)} of {len(some)}")
            for name, some in groups.items()
        ]


def benchmark_of(arena: Arena) -> Benchmark | None:
    """The one that the arena is, or is a checkpoint of."""
    if not arena.procedure.rule_of(Signable):
        return None
    own = {"arena": arena} if arena.procedure.rule_of(Credit) else {"checkpoints__arena": arena}
    return (
        Benchmark.objects.filter(**own)
        .select_related("arena", "gold", "version__skill__owner")
        .first()
    )


def roles_in(procedure: Procedure) -> tuple[str, str]:
    """The keys of the jurors' role and the foreperson's."""
    rule = procedure.outcome_rules[0]
    assert isinstance(rule, Signable) and rule.signature
    jurors, signs = (
        procedure.phase(p.partition(".")[0]) for p in (rule.verdicts["reuse"], rule.signature)
    )
    return jurors.who[0], signs.who[0]


def signed_figures(arena: Arena) -> CreditFigures | None:
    result = arena.results.filter(key=arena.procedure.outcome[0]).last()
    return CreditFigures.model_validate(result.figures) if result else None


def is_ready(arena: Arena) -> bool:
    answered = Benchmark.objects.filter(arena=arena, answered_at__isnull=False).exists()
    return (
        answered
        and len(ArenaState(arena).working_seats(roles_in(arena.procedure)[0])) >= FEWEST_JURORS
    )


def counts(arena: Arena) -> dict[str, Any]:
    if (benchmark := benchmark_of(arena)) is None:
        return {}
    attempts = list(benchmark.attempts.select_related("task"))
    held = [[a.task.prompt, a.task.answer, a.answer, a.confidence, a.reasoning] for a in attempts]
    return {
        "tasks": len(attempts),
        "adversarial": sum(one.task.adversarial for one in attempts),
        "answered": sum(bool(one.answer) for one in attempts),
        "sha256": digest([arena.blinding_seed, benchmark.version.source, held]),
    }


def as_settled(arena: Arena) -> dict[str, Any]:
    """For a checkpoint: all that it does not revisit."""
    checkpoint = Checkpoint.objects.filter(arena=arena).first()
    if not (checkpoint and (first := signed_figures(checkpoint.benchmark.arena))):
        return {}
    return {"score": first.score, **{k: v for k, v in first.verdicts.items() if k != "reuse"}}


def performance(benchmark: Benchmark) -> Performance:
    skill, labels = benchmark.version.skill, benchmark.gold.labels
    attempts = list(benchmark.attempts.select_related("task"))
    earlier = standing_benchmarks(skill).filter(pk__lt=benchmark.pk)
    before = list(Attempt.objects.filter(benchmark__in=earlier).select_related("task"))
    names = {skill.name, skill.name.replace("-", " "), skill.owner.name, benchmark.runner.name}
    giveaway = matching(names)

    def blind(said: str) -> str:
        return giveaway.sub("[name]", said)

    return Performance(
        attempts=[
            TaskAnswer(
                n,
                a.task.prompt,
                a.task.answer,
                a.task.adversarial,
                a.answer if labels else blind(a.answer),
                a.confidence,
                blind(a.reasoning),
                a.matches,
            )
            for n, a in enumerate(attempts, 1)
        ],
        labels=grading.by_label(labels, [(a.task.answer, a.answer) for a in attempts]),
        calibration=ForecastCalibration(
            [(Fraction(a.confidence, 100), a.matches) for a in attempts if a.confidence is not None]
        ),
        drift=_drift(labels, attempts, before),
    )


def _drift(labels: list[str], now: list[Attempt], before: list[Attempt]) -> list[Drift]:
    def described(attempts: list[Attempt]) -> dict[str, str]:
        given, n = Counter(one.answer for one in attempts), len(attempts)
        answered = [one for one in attempts if one.answer]
        words = sum(len(one.reasoning.split()) for one in answered)
        return {
            **{f"Answered “{label}”": grading.percent(given[label], n) for label in labels},
            NO_ANSWER: grading.percent(given[""], n),
            "Mean confidence": grading.percent(
                sum(a.confidence or 0 for a in answered), 100 * len(answered)
            ),
            "Mean words of reasoning": str(round(words / len(answered))) if answered else "–",
        }

    earlier = described(before)
    return [Drift(what, value, earlier[what]) for what, value in described(now).items()]
