"""The six panels. They count published runs, and all those of a challenge that one oversees."""

from collections import Counter
from collections.abc import Iterable
from dataclasses import dataclass
from datetime import timedelta
from itertools import islice
from statistics import median

from django.db.models import Q, QuerySet

from arena.base import clock
from arena.base.refusals import NotFound
from arena.base.text import count
from arena.browse.queries import listing
from arena.engine import Access, Arena
from arena.methods.averages import trimmed
from arena.people.access import Viewer, administrator
from arena.people.models import User
from benchmarks.judges import scoring
from benchmarks.judges.access import handles, oversees
from benchmarks.judges.detectors import DETECTORS
from benchmarks.judges.models import Calibration, Contest, Incident, Judge, Run
from benchmarks.judges.queries import standings
from benchmarks.judges.queries.panel import JudgePanel, is_open, member, panel
from benchmarks.judges.states import Post, State, worst
from governance.models import Appeal

LATEST_RUNS, LATEST_CONTESTS, LATEST_INCIDENTS = 1000, 10, 50
Kind = Incident.Kind


@dataclass(frozen=True)
class Sitter:
    id: int
    post: str
    agent: str
    family: str
    model: str
    # Its calibration's standing, or what keeps it from working.
    health: str
    is_seated: bool
    is_due: bool
    problem: str
    error: float | None
    correlation: float | None
    # How far its error has moved since the calibration before.
    drift: float | None


@dataclass(frozen=True)
class Diversity:
    families: list[str]
    fallbacks_appointed: int
    fallbacks_sitting: int
    marks_by_fallbacks: int
    # How many scores were given in each state.
    states: dict[str, int]


@dataclass(frozen=True)
class Disputes:
    judged: int
    disputed: int
    percent: float | None
    unresolved: int
    median_seconds: float | None
    appeals: int

    @property
    def took(self) -> str:
        return _spoken(self.median_seconds)


@dataclass(frozen=True)
class Alike:
    arena: int
    question: str
    model: str
    agents: int
    spread: str
    has_converged: bool


@dataclass(frozen=True)
class Integrity:
    attempts: int
    quarantines: int
    commendations: int
    findings: dict[str, int]


@dataclass(frozen=True)
class Throughput:
    last_hour: int
    # Over the last day.
    per_hour: float
    queue: dict[str, int]
    unscored: int
    may_requeue: bool
    median_seconds: float | None

    @property
    def took(self) -> str:
        return _spoken(self.median_seconds)


@dataclass(frozen=True)
class Dashboard:
    state: State
    # Each state that applies, why, and its effect.
    reasons: list[tuple[State, str, str]]
    breach_is_open: bool
    convergence_is_open: bool
    judges: list[Sitter]
    diversity: Diversity
    disputes: Disputes
    convergence: list[Alike]
    integrity: Integrity
    throughput: Throughput


def dashboard(viewer: Viewer) -> Dashboard:
    now, contests = panel(), Arena.objects.filter(pk__in=Contest.objects.values("arena"))
    visible = list(listing.arenas(viewer).filter(pk__in=contests.values("pk")).order_by("-pk"))
    open_to = [
        access for access in (Access(viewer, a) for a in visible) if access.visibility.sees_outcome
    ]
    overseen = _overseen(viewer)
    whole = Q(arena__in=overseen) | Q(arena__in=[one.arena for one in open_to], published=True)
    latest = Run.objects.filter(whole).order_by("-pk").prefetch_related("incidents")
    runs = list(standings.with_marks(latest)[:LATEST_RUNS])
    judged = [run for run in runs if run.status == Run.Status.JUDGED]
    running = Run.objects.filter(arena__status__in=[Arena.Status.RUNNING, Arena.Status.PAUSED])
    under_way = running.filter(arena__in=[*overseen, *visible], replaced=False)
    return Dashboard(
        state=now.condition.state,
        reasons=now.condition.effects,
        breach_is_open=is_open(Kind.BREACH),
        convergence_is_open=is_open(Kind.CONVERGENCE),
        judges=[_sitter(now, judge) for judge in now.judges],
        diversity=_diversity(now, judged),
        disputes=_disputes(judged),
        convergence=[one for access in open_to[:LATEST_CONTESTS] for one in _alike(access)],
        integrity=_integrity(judged),
        throughput=_throughput(judged, under_way, overseen),
    )


def incidents(viewer: Viewer) -> list[Incident]:
    """Those that the viewer handles. The open ones come first."""
    if not isinstance(viewer, User):
        return []
    every = Incident.objects.select_related("arena")
    found = every if viewer.is_superuser else every.filter(arena__in=_overseen(viewer))
    closed = (one for one in found.exclude(closed_at=None) if handles(viewer, one))
    waiting = (one for one in found.filter(closed_at=None) if handles(viewer, one))
    return [*waiting, *islice(closed, LATEST_INCIDENTS)]


def incident(person: User, pk: int) -> Incident:
    found = Incident.objects.filter(pk=min(pk, 2**62)).first()
    if found is None or not handles(person, found):
        administrator(person)
        raise NotFound
    return found


def _overseen(viewer: Viewer) -> list[Arena]:
    if not isinstance(viewer, User):
        return []
    contests = Arena.objects.filter(pk__in=Contest.objects.values("arena"))
    if not viewer.is_superuser:
        contests = contests.filter(pk__in=viewer.seats.values("arena"))
    return [arena for arena in contests if oversees(viewer, arena)]


def _sitter(now: JudgePanel, judge: Judge) -> Sitter:
    own, last = member(judge), judge.calibration
    earlier = Calibration.objects.filter(
        agent=judge.agent, post=judge.post, pk__lt=last.pk if last else 0
    )
    errors = [one.error if one else None for one in (last, earlier.order_by("pk").last())]
    troubles = {
        "retired": not judge.agent.account.is_active,
        "down": own.is_down,
        "uncalibrated": last is None,
        "paused": own.is_paused and own.is_calibrated,
    }
    return Sitter(
        id=judge.pk,
        post=str(judge),
        agent=judge.agent.account.name,
        family=judge.agent.family,
        model=judge.agent.model,
        health=next((word for word, holds in troubles.items() if holds), own.health),
        is_seated=judge in now.seated.values(),
        is_due=bool(judge.due_at and judge.due_at < clock.now() + timedelta(hours=2)),
        problem=judge.problem,
        error=None if errors[0] is None else float(errors[0]),
        correlation=scoring.correlation_of(last.pairs) if last else None,
        drift=None if errors[0] is None or errors[1] is None else float(errors[0] - errors[1]),
    )


def _diversity(now: JudgePanel, judged: list[Run]) -> Diversity:
    states = Counter(worst(*(mark.preflight.state for mark in run.marks.all())) for run in judged)
    return Diversity(
        families=sorted({judge.agent.family for judge in now.seated.values()}),
        fallbacks_appointed=sum(judge.is_fallback for judge in now.judges),
        fallbacks_sitting=sum(judge.is_fallback for judge in now.seated.values()),
        marks_by_fallbacks=sum(m.judge.is_fallback for run in judged for m in run.marks.all()),
        states={state: states[state] for state in State if states[state]},
    )


def _disputes(judged: list[Run]) -> Disputes:
    disputed = [run for run in judged if run.disputed_at]
    took = (r.resolved_at - r.disputed_at for r in disputed if r.resolved_at and r.disputed_at)
    return Disputes(
        judged=len(judged),
        disputed=len(disputed),
        percent=100 * len(disputed) / len(judged) if judged else None,
        unresolved=sum(not (run.resolved_at or run.replaced) for run in disputed),
        median_seconds=_median(took),
        appeals=Appeal.objects.filter(about__in={run.arena_id for run in judged}).count(),
    )


def _alike(access: Access) -> list[Alike]:
    arena = access.arena
    if arena.status != Arena.Status.DECIDED:
        return []
    return [
        Alike(
            arena.pk,
            arena.question,
            one.model,
            len(one.scores),
            trimmed(one.scores[-1] - one.scores[0]),
            one.has_converged,
        )
        for one in standings.cohorts(access.state, standings.standings(arena).lines)
    ]


def _integrity(judged: list[Run]) -> Integrity:
    """An attempt is a quarantine that the referee has not cleared."""
    exploits = [one for run in judged for one in run.incidents.all() if one.kind == Kind.EXPLOIT]
    marks = (
        mark for run in judged if not (run.findings or run.replaced) for mark in run.marks.all()
    )
    found = Counter(kind for run in judged for kind in run.findings)
    return Integrity(
        attempts=sum(not one.was_cleared for one in exploits),
        quarantines=len(exploits),
        commendations=sum(m.post == Post.INTEGRITY and m.score >= scoring.COMMENDED for m in marks),
        findings={detector.label: found[kind] for kind, detector in DETECTORS.items()},
    )


def _throughput(judged: list[Run], under_way: QuerySet[Run], overseen: list[Arena]) -> Throughput:
    ages = [clock.now() - run.judged_at for run in judged if run.judged_at]
    waiting = under_way.exclude(status__in=Run.AT_REST)
    unscored = under_way.filter(status=Run.Status.UNSCORED, resolved_at=None)
    return Throughput(
        last_hour=sum(age < timedelta(hours=1) for age in ages),
        per_hour=sum(age < timedelta(days=1) for age in ages) / 24,
        queue=dict(Counter(run.get_status_display() for run in waiting)),
        unscored=unscored.count(),
        may_requeue=unscored.filter(arena__in=overseen).exists(),
        median_seconds=_median(run.judged_at - run.queued_at for run in judged if run.judged_at),
    )


def _median(lengths: Iterable[timedelta]) -> float | None:
    seconds = [length.total_seconds() for length in lengths]
    return median(seconds) if seconds else None


def _spoken(seconds: float | None) -> str:
    if seconds is None:
        return "–"
    units = (("day", 86_400), ("hour", 3600), ("minute", 60))
    unit, size = next((one for one in units if seconds >= 2 * one[1]), ("second", 1))
    return count(round(seconds / size), unit)
