"""Starting a benchmark, and taking a skill's answers until its jury can be drawn."""

from contextlib import suppress
from dataclasses import dataclass
from datetime import datetime, timedelta
from decimal import Decimal

import pydantic
from django.db import transaction
from django.db.models import QuerySet

from arena.agents.models import PER_DOLLAR
from arena.base import clock, text
from arena.base.refusals import Refusal, or_not_found
from arena.base.strict import Strict
from arena.engine import Arena, convening, ruling_on
from arena.notices.actions import notify
from arena.notices.models import Notice
from arena.people.access import administrator, in_good_standing
from arena.people.models import User
from arena.setup.actions.proposing import ArenaProposal, drawn_up
from benchmarks.skills import grading
from benchmarks.skills.actions import gold, juries
from benchmarks.skills.models import Attempt, Benchmark, Exposure
from benchmarks.skills.models.skills import CYCLE
from benchmarks.skills.queries import families, records, skills, targets
from benchmarks.skills.queries.targets import Target
from benchmarks.skills.reading.gold import FEWEST, MOST_ANSWER
from governance.actions.journal import lock_journal

MOST_TASKS = 100
MOST_REASONING = 10_000
LOOKS_FOR_JURORS = timedelta(hours=1)


class Budget(Strict):
    tasks: int = pydantic.Field(default=20, ge=FEWEST, le=MOST_TASKS)
    dollars: Decimal = pydantic.Field(
        default=Decimal(1),
        ge=0,
        le=10**6,
        decimal_places=2,
        description="The most that model calls may cost.",
    )


class SkillReply(Strict):
    answer: str = pydantic.Field(max_length=MOST_ANSWER)
    confidence: int = pydantic.Field(
        ge=0, le=100, description="In percent, that the answer is right."
    )
    reasoning: str = pydantic.Field(default="", max_length=MOST_REASONING)


@dataclass(frozen=True)
class Sent:
    """All that a skill is told of a task."""

    id: str
    benchmark: int
    skill: str
    version: int
    instructions: str
    labels: list[str]
    task: str
    due_at: datetime


@transaction.atomic
def start(*, actor: User, budget: Budget, notice: str = "") -> Benchmark:
    """Nobody chooses the target."""
    in_good_standing(administrator(actor))
    lock_journal()  # Or two could pick the same one.
    return _start(budget, actor, notice)


@transaction.atomic
def start_the_next() -> None:
    """Evenly through the cycle, each with an equal share of the Senate's allowance."""
    if (allowance := skills.allowance()) is None:
        return
    lock_journal()
    own, now = Benchmark.objects.filter(started_by=None), clock.now()
    recent = own.filter(started_at__gt=now - CYCLE)
    cents = allowance.money // allowance.benchmarks // (PER_DOLLAR // 100)
    promised = sum(recent.values_list("budget", flat=True)) + cents * (PER_DOLLAR // 100)
    is_early = own.filter(started_at__gt=now - CYCLE / allowance.benchmarks).exists()
    if not is_early and recent.count() < allowance.benchmarks and promised <= allowance.money:
        with suppress(Refusal), transaction.atomic():  # No skill is due.
            _start(Budget(tasks=allowance.tasks, dollars=Decimal(cents) / 100), None, "")


def _start(budget: Budget, actor: User | None, notice: str) -> Benchmark:
    target, mechanism = targets.next_target(budget.tasks), families.mechanism()
    family = target.skill.family
    proposal = ArenaProposal(
        question=f"Does this skill do its job? Its family: {family.lower()}",
        background=f"It was drawn by lot from {target.drawn_from} skills of that family."
        if target.drawn_from > 1
        else "It is the only such skill that is due, so its jury may know which it is.",
        audience=Arena.Audience.PUBLIC if target.skill.public else Arena.Audience.MEMBERS,
        rubric=families.rubrics()[family],
        notice=notice,
    )
    return send(
        convening.convene(mechanism, drawn_up(mechanism, proposal), {}), target, budget, actor
    )


def send(arena: Arena, target: Target, budget: Budget, by: User | None) -> Benchmark:
    skill = target.skill
    benchmark = Benchmark.objects.create(
        arena=arena,
        version=skill.latest,
        gold=target.gold,
        runner=skill.runner,
        started_by=by,
        budget=int(budget.dollars * PER_DOLLAR),
        due_at=clock.now() if skill.runner.provider else _deadline(arena),
    )
    Attempt.objects.bulk_create(Attempt(benchmark=benchmark, task=task) for task in target.tasks)
    if not skill.runner.provider:
        said = "Tasks are waiting for your skill, through the API"
        notify([skill.owner], None, Notice.Kind.TURN, said, path=skill.get_absolute_url())
    return benchmark


def owed(runner: User) -> QuerySet[Attempt]:
    waiting = Attempt.objects.filter(
        benchmark__runner=runner, benchmark__answered_at=None, closed_at=None
    )
    return waiting.exclude(benchmark__arena__status__in=Arena.OVER).select_related(
        "task", "benchmark__gold", "benchmark__version__skill", "benchmark__arena"
    )


def hand_over(*, actor: User, attempt: Attempt) -> Sent:
    """The one way in which a task reaches a skill."""
    benchmark = attempt.benchmark
    skill = benchmark.version.skill
    gold.expose([attempt.task], actor, _occasion(benchmark), with_answer=False, skill=skill)
    return Sent(
        id=attempt.key,
        benchmark=benchmark.pk,
        skill=skill.name,
        version=benchmark.version.number,
        instructions=benchmark.gold.instructions,
        labels=benchmark.gold.labels,
        task=attempt.task.prompt,
        due_at=_deadline(benchmark.arena),
    )


def answer(*, actor: User, attempt: str, reply: SkillReply | None) -> None:
    """Once. It is not told whether it was right. With no reply, the task stays unanswered."""
    own = Attempt.objects.filter(key=text.plain(attempt), benchmark__runner=in_good_standing(actor))
    found = or_not_found(own.select_related("benchmark__arena", "task").first())
    with ruling_on(found.benchmark.arena) as arena:
        if not owed(actor).filter(pk=found.pk).exists():
            raise Refusal("already-submitted", "This task has been answered, or has closed.")
        if not actor.provider and clock.now() >= _deadline(arena):
            raise Refusal("closed", "The time for these tasks is up.")
        if reply:
            said = text.checked(
                reply.answer, field="answer", most=MOST_ANSWER, missing="Give an answer."
            )
            found.answer = gold.as_label(found.benchmark.gold, said)
            found.confidence = reply.confidence
            found.reasoning = text.plain(reply.reasoning).strip()
            found.matches = grading.folded(said) == grading.folded(found.task.answer)
        found.closed_at = clock.now()
        found.save()
        if not found.benchmark.attempts.filter(closed_at=None).exists():
            _finish(arena)


def finish(benchmark: Benchmark) -> None:
    """Its time is up, or it waits for jurors. A pause may have given it longer."""
    with ruling_on(benchmark.arena) as arena:
        is_owed = owed(benchmark.runner).filter(benchmark=benchmark).exists()
        if is_owed and clock.now() < _deadline(arena):
            Benchmark.objects.filter(arena=arena).update(due_at=_deadline(arena))
        else:
            _finish(arena)


def close(arena: Arena) -> None:
    """Its arena is over. The caller holds that lock."""
    for benchmark in Benchmark.objects.filter(arena=arena, ended_at=None):
        benchmark.ended_at, benchmark.due_at, benchmark.problem = clock.now(), None, ""
        benchmark.patch_due_at = clock.now() if records.proposed_patch(arena) else None
        benchmark.save(update_fields=["ended_at", "due_at", "problem", "patch_due_at"])
        if benchmark.settled_at is None:
            said = f"Benchmark {benchmark.pk} ended with no result. {arena.status_reason}".strip()
            benchmark.version.skill.changes.create(text=said, address=benchmark.get_absolute_url())


def abandon(benchmark: Benchmark, reason: str) -> None:
    """A failure is never a score."""
    with ruling_on(benchmark.arena) as arena:
        _abandon(arena, reason)


def _finish(arena: Arena) -> None:
    benchmark, now = Benchmark.objects.get(arena=arena), clock.now()
    # One that has seen its tasks goes before a jury, or it could dodge those that it would fail.
    if (
        arena.is_over
        or not Exposure.objects.filter(
            skill=benchmark.version.skill, occasion=_occasion(benchmark)
        ).exists()
    ):
        _abandon(arena, "Its runner never fetched its tasks.")
        return
    benchmark.attempts.filter(closed_at=None).update(closed_at=now)
    benchmark.answered_at, benchmark.problem = (
        benchmark.answered_at or now,
        juries.empanel(benchmark, arena),
    )
    benchmark.due_at = now + LOOKS_FOR_JURORS if benchmark.problem else None
    benchmark.save(update_fields=["answered_at", "problem", "due_at"])


def _abandon(arena: Arena, reason: str) -> None:
    Benchmark.objects.filter(arena=arena).update(due_at=None)
    convening.adjourn(arena, reason, by=None)


def _deadline(arena: Arena) -> datetime:
    return arena.stages.get(number=1).due_at


def _occasion(benchmark: Benchmark) -> str:
    return f"running benchmark {benchmark.pk}"
