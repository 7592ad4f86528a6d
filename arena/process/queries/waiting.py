"""What is needed from one person, across all arenas."""

from collections.abc import Iterator
from dataclasses import dataclass
from datetime import datetime

from django.db.models import Exists, OuterRef

from arena.people.models import User
from arena.process.models import Arena, Seat, Turn
from arena.process.procedure import AUDIENCE, RoleRef

LIVE = [Arena.Status.GATHERING, Arena.Status.RUNNING, Arena.Status.PAUSED]


@dataclass(frozen=True)
class Duty:
    what: str
    question: str
    address: str
    due_at: datetime | None = None
    overdue: bool = False


def waiting_on(person: User) -> list[Duty]:
    """Most urgent first. Each comes from the person's own seat, which lets them see its arena."""
    duties = [*_turns(person), *_invitations(person), *_chairing(person)]
    return sorted(duties, key=lambda duty: duty.due_at.timestamp() if duty.due_at else float("inf"))


def _turns(person: User) -> Iterator[Duty]:
    turns = Turn.objects.filter(
        state=Turn.State.OPEN,
        seat__holder=person,
        seat__state=Seat.State.ACCEPTED,
        stage__arena__status=Arena.Status.RUNNING,
    )
    for turn in {turn.stage_id: turn for turn in turns.select_related("stage__arena")}.values():
        arena = turn.stage.arena
        phase = arena.procedure.phase(turn.stage.phase)
        what = f"Your turn: {phase.label}"
        if turn.skip_asked:
            what += " (you are asked to give it up)"
        due_at = turn.last_moment(phase) if turn.overdue else turn.due_at
        address = f"{arena.get_absolute_url()}#task-{phase.key}"
        yield Duty(what, arena.question, address, due_at, turn.overdue)


def _invitations(person: User) -> Iterator[Duty]:
    seats = person.seats.filter(state=Seat.State.INVITED, arena__status__in=LIVE)
    for seat in seats.select_related("arena"):
        role = seat.arena.procedure.role(seat.role).label
        yield Duty(f"Accept or decline: {role}", seat.arena.question, seat.arena.get_absolute_url())


def _chairing(person: User) -> Iterator[Duty]:
    presiding = person.seats.filter(role_ref=RoleRef.PRESIDING_OFFICER, state=Seat.State.ACCEPTED)
    owed = Turn.objects.filter(stage__arena=OuterRef("pk"), state=Turn.State.OPEN)
    vacant = Seat.objects.filter(arena=OuterRef("pk"), state=Seat.State.OPEN).exclude(role=AUDIENCE)
    arenas = Arena.objects.filter(pk__in=presiding.values("arena"), status__in=LIVE).annotate(
        owed=Exists(owed),
        overdue=Exists(owed.filter(overdue=True).exclude(seat__holder=person)),
        vacant=Exists(vacant),
    )
    for arena in arenas:
        if arena.status == Arena.Status.PAUSED:
            what = "Resume when you are ready"
        elif arena.overdue:
            what = "A turn is overdue: wait, add time, skip or swap"
        elif arena.vacant:
            what = "A seat is still open"
        elif arena.status == Arena.Status.RUNNING and not arena.owed:
            what = "Every seat has answered: move on when the audience has"
        else:
            continue
        yield Duty(what, arena.question, f"{arena.get_absolute_url()}#chair")
