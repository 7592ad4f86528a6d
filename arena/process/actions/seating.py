"""How a seat changes hands. The caller holds the arena's lock, and has asked the policy."""

import secrets
from dataclasses import dataclass
from datetime import timedelta

from django.db.models import Max

from arena.base import clock
from arena.people import actions as people
from arena.people.models import Link, User
from arena.process import facts
from arena.process.access import Access
from arena.process.actions.record import record
from arena.process.actions.turns import deal_turns, extend
from arena.process.models import Arena, Seat, Turn
from arena.process.procedure import AUDIENCE, Role


@dataclass(frozen=True)
class Occupant:
    """A member, or whoever follows a link. With neither, the seat is open to any member."""

    person: User | None = None
    by_link: bool = False


def new_seat(arena: Arena, role: Role, place: int | None = None) -> Seat:
    place = place or (arena.seats.aggregate(last=Max("place"))["last"] or 0) + 1
    return arena.seats.create(role=role.key, role_ref=role.ref, place=place)


def fill(actor: User, arena: Arena, seat: Seat, occupant: Occupant) -> people.IssuedLink | None:
    """Offer an open seat. An actor who names themself has accepted it."""
    person, issued = occupant.person, None
    if person is None and not occupant.by_link:
        record(arena, facts.SeatOpened(seat.role, None), by=actor)
        return None
    if person is None:
        issued = people.issue_link(Link.Purpose.SEAT, by=actor)
        seat.link = issued.link
    else:
        Access.require(Access(actor, arena).why_not_seat(person, seat))
    if person == actor:
        take(actor, arena, seat)
        return None
    seat.holder, seat.state = person, Seat.State.INVITED
    seat.save()
    record(arena, facts.SeatOffered(seat.role, seat.holder_id), by=actor)
    return issued


def take(person: User, arena: Arena, seat: Seat) -> None:
    seat.holder, seat.state = person, Seat.State.ACCEPTED
    seat.pseudonym = _unused_pseudonym(arena)
    seat.save()
    record(arena, facts.SeatTaken(seat.role, person.pk), by=person)
    refresh_turns(arena, seat)


def walk_in(person: User, arena: Arena) -> Seat:
    """Seat a member of the audience as they first answer. The answer is all that is recorded."""
    seat = arena.seats.filter(role=AUDIENCE, holder=person).exclude(state=Seat.State.ENDED).first()
    if seat is None:
        seat = new_seat(arena, arena.procedure.role(AUDIENCE))
        seat.holder, seat.walked_in = person, True
    seat.state = Seat.State.ACCEPTED
    seat.pseudonym = seat.pseudonym or _unused_pseudonym(arena)
    seat.save()
    return seat


def vacate(arena: Arena, seat: Seat) -> Seat | None:
    """End a tenure or an offer. What was still owed passes to an open seat in the same place."""
    if seat.link_id:
        people.revoke(pk=seat.link_id)
    seat.state = Seat.State.ENDED
    seat.save(update_fields=["state"])
    owed = seat.turns.filter(state=Turn.State.OPEN)
    if seat.role == AUDIENCE:
        owed.delete()
        return None
    successor = new_seat(arena, arena.procedure.role(seat.role), seat.place)
    owed.update(seat=successor, skip_asked=False)
    return successor


def refresh_turns(arena: Arena, seat: Seat) -> None:
    """Someone who comes into an open turn gets the whole of its time."""
    stage = arena.stages.filter(closed_at=None).first()
    if stage is None:
        return
    deal_turns(arena, stage)
    if seat.turns.filter(state=Turn.State.OPEN).exists():
        length = timedelta(minutes=arena.procedure.phase(stage.phase).minutes)
        until = (arena.paused_at or clock.now()) + length
        extend(arena, stage, until, reason="A seat changed hands.", by=None)


def _unused_pseudonym(arena: Arena) -> int:
    """Drawn at random, so that it says nothing of who joined first."""
    used = set(arena.seats.values_list("pseudonym", flat=True))
    while (number := 10 + secrets.randbelow(max(90, 10 * len(used)))) in used:
        pass
    return number
