"""Why an AI-judged result can be trusted, or cannot, from the runs that the viewer may see."""

from contextlib import suppress
from dataclasses import dataclass
from datetime import datetime

from django.db.models import Q

from arena.agents.models import Call
from arena.base.refusals import NotFound
from arena.engine import Access
from arena.methods.averages import trimmed
from benchmarks.judges import scoring
from benchmarks.judges.models import Calibration, Incident, Mark, Run
from benchmarks.judges.queries import runs
from benchmarks.judges.queries.preflight import CHECKS
from benchmarks.judges.states import Post


@dataclass(frozen=True)
class JudgeAccount:
    post: str
    model: str
    family: str
    is_fallback: bool
    marks: int
    # Any other id that its provider said it ran.
    reported: list[str]
    # Of its last calibration before its first mark here.
    calibrated_at: datetime | None
    error: str
    is_calibrated: bool


@dataclass(frozen=True)
class DisputeAccount:
    entry: str
    address: str
    was_audited: bool
    was_ruled_on: bool
    working: str


@dataclass(frozen=True)
class IncidentAccount:
    kind: str
    summary: str
    at: datetime
    is_closed: bool


@dataclass(frozen=True)
class TrustAccount:
    entries: int
    judged_again: int
    judges: list[JudgeAccount]
    passes: int
    blind_passes: int
    # The checks that failed before a pass which was then marked.
    failed_checks: list[str]
    disputes: list[DisputeAccount]
    incidents: list[IncidentAccount]

    @property
    def cautions(self) -> list[str]:
        first = [one for one in self.judges if one.post != Post.AUDIT.label]
        found = {
            "A judge had no passing calibration.": not all(j.is_calibrated for j in self.judges),
            "A provider reported another model id.": any(one.reported for one in self.judges),
            "A fallback stood in for a judge.": any(one.is_fallback for one in self.judges),
            "Judges shared a model family.": len({one.family for one in first}) < len(first),
            "Judges ran the same model.": len({one.model for one in first}) < len(first),
            "A check failed before a pass.": bool(self.failed_checks),
            "An incident is still open.": not all(one.is_closed for one in self.incidents),
        }
        return [words for words, holds in found.items() if holds]


def account(access: Access) -> TrustAccount:
    pages = []
    for run in Run.objects.filter(arena=access.arena, published=True):
        with suppress(NotFound):
            pages.append(runs.shown(access, run.item, run.number))
    if not (current := [page for page in pages if not page.run.replaced]):
        raise NotFound
    rows = Mark.objects.filter(run__in=[page.run for page in current])
    marks = list(rows.select_related("judge__agent", "preflight", "run"))
    passes = {mark.preflight for mark in marks}
    return TrustAccount(
        entries=len(current),
        judged_again=len(pages) - len(current),
        judges=[
            _judge([mark for mark in marks if mark.judge == judge])
            for judge in dict.fromkeys(mark.judge for mark in marks)
        ],
        passes=len(passes),
        blind_passes=sum("blind" not in one.faults for one in passes),
        failed_checks=sorted({CHECKS[key].label for one in passes for key in one.faults}),
        disputes=[_dispute(page) for page in current if page.run.disputed_at],
        incidents=_incidents([page.run for page in pages], marks),
    )


def _judge(marks: list[Mark]) -> JudgeAccount:
    judge, agent = marks[0].judge, marks[0].judge.agent
    before = Calibration.objects.filter(agent=agent, post=judge.post, at__lte=marks[0].at)
    last = before.order_by("at", "pk").last()
    error = last.error if last else None
    calls = Call.objects.filter(agent=agent, about__in=[mark.run.key for mark in marks])
    return JudgeAccount(
        post=Post(judge.post).label,
        model=agent.model,
        family=agent.family,
        is_fallback=judge.is_fallback,
        marks=len(marks),
        reported=sorted(set(calls.values_list("reported_model", flat=True)) - {"", agent.model}),
        calibrated_at=last.at if last else None,
        error="" if error is None else trimmed(error),
        is_calibrated=error is not None and error <= scoring.PASSING_ERROR,
    )


def _dispute(page: runs.RunPage) -> DisputeAccount:
    was_audited = any(card.post == Post.AUDIT for card in page.cards)
    address = page.run.get_absolute_url()
    return DisputeAccount(
        page.line.name, address, was_audited, bool(page.rulings), page.line.working
    )


def _incidents(seen: list[Run], marks: list[Mark]) -> list[IncidentAccount]:
    """About these runs, this challenge as a whole, or its judges while they marked it."""
    about = Q(run__in=seen) | Q(arena=seen[0].arena_id, run=None)
    if marks:
        start, end = min(run.queued_at for run in seen), max(mark.at for mark in marks)
        meanwhile = Q(at__lte=end) & (Q(closed_at=None) | Q(closed_at__gte=start))
        about |= Q(arena=None, judge__in={mark.judge for mark in marks}) & meanwhile
    return [
        IncidentAccount(one.get_kind_display(), one.summary, one.at, one.closed_at is not None)
        for one in Incident.objects.filter(about).order_by("at", "pk")
    ]
