"""What is needed from one person, across all arenas."""

from collections.abc import Callable, Iterable, Iterator
from dataclasses import dataclass
from datetime import datetime

from django.db.models import Exists, F, Max, OuterRef, Q, QuerySet
from django.urls import reverse

from arena.base import plain_sql
from arena.base.hooks import Hook
from arena.base.text import shorten
from arena.base.times import end_of
from arena.people.models import User
from arena.process.access import blinded_in, visible_arenas
from arena.process.access.scopes import cases_for, live_actions, presided_by, shut_out_of
from arena.process.models import Arena, Conflict, Hold, Seat, Stage, Turn
from arena.process.queries.requests import open_requests
from arena.reading.counts import CachedCounts
from arena.spec import AUDIENCE, RoleRef

LIVE = [Arena.Status.GATHERING, Arena.Status.RUNNING, Arena.Status.PAUSED]
STAGES_OWED = """SELECT DISTINCT seat_id, stage_id FROM process_turn
    WHERE seat_id IN (SELECT id FROM process_seat WHERE holder_id = %s) AND state = %s"""


@dataclass(frozen=True)
class Duty:
    what: str
    question: str
    address: str
    due_at: datetime | None = None
    overdue: bool = False
    # For one with a deadline: what it is known by, whatever becomes of its words or its time.
    key: str = ""
    # For a turn: the id of the arena whose question it has.
    arena: int = 0


def waiting_on(person: User) -> list[Duty]:
    """Most urgent first."""
    duties = [duty for source in (*DUTIES, *REPLY_DUTIES) for duty in source(person)]
    return sorted(duties, key=lambda duty: duty.due_at.timestamp() if duty.due_at else float("inf"))


def waiting_count(person: User) -> int:
    """When turns are taken or comments made, only what follows from them is counted again."""
    owed = plain_sql.tuples(STAGES_OWED, person.pk, Turn.State.OPEN)
    counts = CachedCounts(person)
    seats = counts.of(_seats_that_owe, frozenset(seat for seat, _ in owed)) if owed else set()
    turns = len({stage for seat, stage in owed if seat in seats})
    moment = counts.latest_of_all if counts.of(_follows_every_turn) else None
    replies = counts.of(_count_replies, moment or counts.latest_but_for_turns)
    return turns + replies + counts.of(_count_the_rest, moment)


def _follows_every_turn(person: User) -> bool:
    """Whoever presides may have to move on, and a group's member may be asked something."""
    presiding = person.seats.filter(role_ref=RoleRef.PRESIDING_OFFICER, arena__status__in=LIVE)
    return presiding.exists() or person.handles.exists()


def _seats_that_owe(person: User) -> set[int]:
    return set(owed_by(person).order_by().values_list("seat", flat=True).distinct())


def _count_replies(person: User) -> int:
    return sum(1 for source in REPLY_DUTIES for _ in source(person))


def _count_the_rest(person: User) -> int:
    return sum(1 for source in DUTIES if source is not _turns for _ in source(person))


def owed_by(person: User) -> QuerySet[Turn]:
    return Turn.objects.filter(
        state=Turn.State.OPEN,
        seat__holder=person,
        seat__state=Seat.State.ACCEPTED,
        stage__arena__status=Arena.Status.RUNNING,
    ).exclude(stage__arena__in=shut_out_of(person))


def next_item(person: User, stage: Stage) -> int | None:
    return (
        owed_by(person).filter(stage=stage).order_by("item").values_list("item", flat=True).first()
    )


def _turns(person: User) -> Iterator[Duty]:
    last = owed_by(person).order_by().values("stage").annotate(last=Max("pk")).values("last")
    for turn in Turn.objects.filter(pk__in=last).select_related("stage__arena"):
        arena = turn.stage.arena
        phase = arena.procedure.phase(turn.stage.phase)
        what = f"Your turn: {phase.label}"
        if turn.skip_asked:
            what += " (you are asked to give it up)"
        due_at = turn.last_moment(phase) if turn.overdue else turn.due_at
        address = arena.address_for(phase.key)
        key = f"stage-{turn.stage_id}"
        yield Duty(what, arena.question, address, due_at, turn.overdue, key, arena.pk)


def _seats(person: User) -> Iterator[Duty]:
    invited = (Q(holder=person) | Q(offered_to=person)) & Q(state=Seat.State.INVITED)
    for_their_group = Q(group__in=person.handles.all(), state=Seat.State.OPEN)
    behind = Q(
        holder=person, state=Seat.State.ACCEPTED, accepted_version__lt=F("arena__pending_version")
    )
    seats = Seat.objects.filter(invited | for_their_group | (behind & ~Q(role=AUDIENCE)))
    seats = seats.exclude(arena__in=shut_out_of(person))
    for seat in seats.filter(arena__status__in=LIVE).select_related("arena", "group"):
        arena, role = seat.arena, seat.arena.procedure.role(seat.role).label
        if seat.is_accepted:
            yield Duty(
                "Read and accept an amendment", arena.question, reverse("rules", args=[arena.pk])
            )
        else:
            what = f"Accept or decline: {role}" if seat.meant_for else f"For {seat.group}: {role}"
            yield Duty(what, arena.question, arena.get_absolute_url())


def _chairing(person: User) -> Iterator[Duty]:
    presiding = person.seats.filter(role_ref=RoleRef.PRESIDING_OFFICER, state=Seat.State.ACCEPTED)
    if not presiding.exists():  # Every page counts duties, and most people have none of these.
        return
    owed = Turn.objects.filter(stage__arena=OuterRef("pk"), state=Turn.State.OPEN)
    seats = (
        Seat.objects.filter(arena=OuterRef("pk"))
        .exclude(role=AUDIENCE)
        .exclude(state=Seat.State.ENDED)
    )
    settleable = [Hold.Kind.DISPUTE, Hold.Kind.RECUSAL]
    disputes = Hold.objects.filter(arena=OuterRef("pk"), released_at=None, kind__in=settleable)
    disputes = disputes.exclude(arena__in=blinded_in(person))
    arenas = presided_by(person).annotate(
        owed=Exists(owed),
        overdue=Exists(owed.filter(overdue=True).exclude(seat__holder=person)),
        vacant=Exists(seats.filter(state=Seat.State.OPEN)),
        invited=Exists(seats.filter(state=Seat.State.INVITED)),
    )
    disputed = Q(Exists(disputes), status=Arena.Status.DECIDED)
    for arena in arenas.filter(Q(status__in=LIVE) | disputed):
        needs = {
            "Resolve a hold on the outcome": arena.status == Arena.Status.DECIDED,
            "Resume when you are ready": arena.status == Arena.Status.PAUSED,
            "A turn is overdue: wait, add time, skip or swap": arena.overdue,
            "A seat is still open": arena.vacant,
            "Everyone has accepted: open it": arena.status == Arena.Status.GATHERING
            and not arena.invited,
            "Every seat has answered: move on when the audience has": (
                arena.status == Arena.Status.RUNNING and not (arena.owed or _runs_its_time(arena))
            ),
        }
        if what := next((what for what, needed in needs.items() if needed), None):
            yield Duty(what, arena.question, arena.get_absolute_url())


def _runs_its_time(arena: Arena) -> bool:
    """A phase that anyone may join is meant to last until its deadline."""
    open_to_all = [role.joins_in for role in arena.procedure.roles if role.joins_in]
    return bool(open_to_all) and arena.stages.filter(phase__in=open_to_all, closed_at=None).exists()


def _cases(person: User) -> Iterator[Duty]:
    cases = Conflict.objects.filter(state__in=Conflict.OPEN, arena__archived_at=None)
    if not cases.exists():
        return
    for arena in Arena.objects.filter(pk__in=cases_for(person).values("arena")):
        yield Duty("A conflict needs you", arena.question, reverse("conflicts", args=[arena.pk]))


def _actions(person: User) -> Iterator[Duty]:
    if not person.actions.filter(done_at=None).exists():
        return
    actions = live_actions().filter(owner=person, arena__in=visible_arenas(person))
    for action in actions.exclude(arena__in=blinded_in(person)).select_related("arena"):
        due_at = end_of(action.due_on)
        address, key = f"{action.arena.get_absolute_url()}#aftermath", f"action-{action.key}"
        yield Duty(f"Action: {action.title}", action.arena.question, address, due_at, key=key)


def _requests(person: User) -> Iterator[Duty]:
    if not person.handles.exists():
        return
    for request in open_requests(person).filter(Q(claimed_by=None) | Q(claimed_by=person)):
        yield Duty(f"A request to {request.group}", shorten(request.text, 140), reverse("requests"))


# Upper packages add their own.
DUTIES = Hook[Callable[[User], Iterable[Duty]]](
    [_turns, _seats, _chairing, _cases, _actions, _requests]
)
# Those that a comment can bring or end.
REPLY_DUTIES = Hook[Callable[[User], Iterable[Duty]]]()
