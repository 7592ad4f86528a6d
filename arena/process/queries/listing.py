"""Lists of arenas and mechanisms."""

from collections.abc import Iterable
from dataclasses import dataclass
from datetime import datetime

from django.db.models import Exists, OuterRef, QuerySet, Subquery

from arena.base.refusals import NotFound
from arena.people.access import Viewer
from arena.people.models import User
from arena.process.access import visible_arenas
from arena.process.models import Arena, Mechanism, Outcome, Seat, Stage


@dataclass(frozen=True)
class Listed:
    address: str
    question: str
    mechanism: str
    status: str
    status_label: str
    audience: str
    proposed_at: datetime
    phase: str
    due_at: datetime | None
    decision: str
    open_seats: bool
    notice: str


def arenas(viewer: Viewer) -> QuerySet[Arena]:
    stage = Stage.objects.filter(arena=OuterRef("pk"), closed_at=None)
    outcome = Outcome.objects.filter(arena=OuterRef("pk")).order_by("-pk")
    return (
        visible_arenas(viewer)
        .annotate(
            open_phase=Subquery(stage.values("phase")[:1]),
            decision=Subquery(outcome.values("decision")[:1]),
            open_seats=Exists(Seat.objects.filter(arena=OuterRef("pk"), state=Seat.State.OPEN)),
        )
        .order_by("-proposed_at", "-pk")
    )


def with_seat(found: QuerySet[Arena], person: User) -> QuerySet[Arena]:
    return found.filter(pk__in=person.seats.exclude(state=Seat.State.ENDED).values("arena"))


def lines(found: Iterable[Arena]) -> list[Listed]:
    """`found` comes from `arenas`."""
    return [_line(arena, **{name: getattr(arena, name) for name in ANNOTATIONS}) for arena in found]


ANNOTATIONS = ("open_phase", "decision", "open_seats")


def _line(arena: Arena, open_phase: str | None, decision: str | None, open_seats: bool) -> Listed:
    live = not arena.is_over
    return Listed(
        address=arena.get_absolute_url(),
        question=arena.question,
        mechanism=arena.procedure.label,
        status=arena.status,
        status_label=arena.get_status_display(),
        audience=arena.get_audience_display(),
        proposed_at=arena.proposed_at,
        phase=arena.procedure.phase(open_phase).label if open_phase and live else "",
        due_at=arena.due_at,
        decision=decision or "",
        open_seats=open_seats and live,
        notice=arena.notice.partition(".")[0],
    )


def mechanisms() -> list[Mechanism]:
    """The latest version of each, in the order in which they were first installed."""
    latest = {m.slug: m for m in Mechanism.objects.order_by("version", "pk")}
    return list(latest.values())


def mechanism(slug: str) -> Mechanism:
    found = Mechanism.objects.filter(slug=slug).order_by("version").last()
    if found is None:
        raise NotFound
    return found
