"""How things stand in a room at this moment. Anyone who is in it may know all of this."""

from dataclasses import dataclass
from datetime import datetime, timedelta

from django.db.models import Count

from arena.arguments.models import Upvote
from arena.arguments.queries.reading import argument_of
from arena.base import clock, plain_sql
from arena.base.text import listing
from arena.engine import AUDIENCE, Access, Arena, Comment, Seat, Turn, speakers
from arena.rooms.models import Room

# If the chair never presses Reveal, or phones would wait for it for ever.
REVEALED_AFTER = timedelta(minutes=10)


@dataclass(frozen=True)
class RoomClock:
    # 0 before it starts, and once it is over.
    stage: int
    title: str
    guidance: str = ""
    # Who has the floor.
    speaking: str = ""
    colour: str = "grey"
    ends_at: datetime | None = None
    paused_at: datetime | None = None
    next: str = ""


@dataclass(frozen=True)
class RoomQuestion:
    label: str
    words: str
    votes: int


@dataclass(frozen=True)
class Turnout:
    present: int
    guests: int
    # Of the open phase, if it is a poll.
    answered: int | None
    # The speakers whose answer to it is still awaited.
    awaited: str = ""


def room_of(access: Access) -> Room:
    [room] = plain_sql.rows(Room, "arena_id = %s", access.arena.pk)
    if (decided := access.arena.decided_at) and clock.now() >= decided + REVEALED_AFTER:
        room.is_revealed = True
    return room


def clock_of(access: Access) -> RoomClock:
    arena, stage, phase = access.arena, access.state.stage, access.state.phase
    if stage is None or phase is None:
        is_waiting = arena.status == Arena.Status.GATHERING
        return RoomClock(0, "About to start" if is_waiting else arena.get_status_display())
    seats = (seat for role in phase.floor for seat in access.state.working_seats(role))
    return RoomClock(
        stage=stage.number,
        title=phase.label,
        guidance=phase.guidance,
        speaking=listing(str(seat.holder) for seat in seats if seat.holder),
        colour=access.procedure.role(phase.floor[0]).colour if len(phase.floor) == 1 else "grey",
        ends_at=stage.due_at,
        paused_at=arena.paused_at,
        next=next((one.label for one in access.state.upcoming), ""),
    )


def is_poll(access: Access) -> bool:
    return access.state.phase is not None and AUDIENCE in access.state.phase.who


def questions_in(access: Access, room: Room) -> list[RoomQuestion]:
    """The most wanted first. A vote counts while its giver is in the room."""
    said = argument_of(access).statements.values()
    asked = [one for one in said if one.move == Comment.Kind.QUESTION and not one.is_gone]
    if not (asked := [one for one in asked if one.label not in room.hidden_questions]):
        return []
    present = access.arena.seats.filter(state=Seat.State.ACCEPTED).values("holder")
    given = Upvote.objects.filter(question__arena=access.arena, person__in=present)
    votes = dict(given.values_list("question__key").annotate(Count("pk")))
    found = [RoomQuestion(one.label, one.words, votes.get(one.key, 0)) for one in asked]
    return sorted(found, key=lambda one: -one.votes)


def turnout(access: Access) -> Turnout:
    audience = access.arena.seats.filter(
        role=AUDIENCE, state=Seat.State.ACCEPTED, duty=Seat.Duty.REGULAR
    )
    counts = audience.aggregate(present=Count("pk"), guests=Count("holder__guest_of"))
    stage, answered = access.state.stage, None
    if stage and is_poll(access):
        given = stage.turns.filter(state=Turn.State.SUBMITTED, seat__role=AUDIENCE)
        answered = given.count()
    return Turnout(**counts, answered=answered, awaited=_awaited(access))


def _awaited(access: Access) -> str:
    stage, phase = access.state.stage, access.state.phase
    if stage is None or phase is None or phase.is_ongoing or set(phase.who) == {AUDIENCE}:
        return ""
    owed = stage.turns.filter(state=Turn.State.OPEN).exclude(seat__role=AUDIENCE)
    return listing(owed.exclude(seat__holder=None).values_list("seat__holder__name", flat=True))


def without_phones(access: Access) -> list[str]:
    """The speakers who were named on the spot, and have not scanned their codes."""
    held = (one.seat.holder for one in speakers(access.state).values())
    return [str(one) for one in held if one and one.guest_of and not one.last_login]
