"""Coming into a room, as one of the audience or as a speaker, and keeping one's part afterwards."""

import re

from arena.base import plain_sql
from arena.base.digests import digest
from arena.base.refusals import NotFound, Refusal, or_not_found
from arena.engine import AUDIENCE, Access, Arena, Seat, acting, record, ruling_on, seating
from arena.people.access import in_good_standing
from arena.people.actions import create_guest
from arena.people.models import User
from arena.reading.history import find_arena
from arena.rooms.access import in_a_room, is_present
from arena.rooms.actions.recording import JoinedRoom, PartClaimed, RoomChanged
from arena.rooms.models import Room, RoomGuest

MOST_PRESENT = 1000
REMOVED = "The chair has removed you from this room."


def room_with(code: str) -> Room:
    """In either case, and however it is spaced."""
    plain = re.sub(r"[^A-Z0-9]", "", code[:40].upper())
    room = or_not_found(next(iter(plain_sql.rows(Room, "code = %s", plain)), None))
    room.arena = or_not_found(find_arena(room.pk))
    return room


def guest_on(room: Room, phone: str) -> User | None:
    known = room.guests.filter(phone=digest(phone)).select_related("account").first()
    return known.account if known else None


def join_as_guest(*, code: str, phone: str) -> User:
    """`phone` is a key that their browser keeps, so that no retry makes a second guest."""
    with ruling_on(room_with(code).arena) as arena:
        room = room_with(code)
        if known := guest_on(room, phone):
            if not is_present(Access(known, arena)):
                raise Refusal("removed", REMOVED)
            return known
        number = _next_number(arena, room)
        guest = create_guest(arena=arena.pk, name=f"Guest {number}", address="")
        room.guests.create(account=guest, phone=digest(phone))
        seating.walk_in(guest, arena)
        record(arena, JoinedRoom(), by=guest)
        return guest


def join_as_member(*, actor: User, code: str) -> Arena:
    """The code lets them read it, as it does a guest."""
    with acting(actor, room_with(code).arena, by_link=True) as access:
        if not is_present(access):
            access.require(access.permissions.why_not_write())
            if actor.is_agent:
                raise Refusal("no-agents", "A room’s audience is people.")
            if access.arena.seats.filter(role=AUDIENCE, holder=actor).exists():
                raise Refusal("removed", REMOVED)
            _next_number(access.arena, room_with(code))
            _let_read(access, actor)
            record(access.arena, JoinedRoom(), by=actor)
        return access.arena


def _next_number(arena: Arena, room: Room) -> int:
    """It refuses a newcomer for whom there is no place."""
    if arena.is_over:
        raise Refusal("over", f"This {arena.procedure.words.arena} is over.")
    if room.is_locked:
        raise Refusal("locked", "The chair has locked this room.")
    audience = arena.seats.filter(role=AUDIENCE)
    if audience.exclude(state=Seat.State.ENDED).count() >= MOST_PRESENT:
        raise Refusal("full", f"A room holds {MOST_PRESENT:,} people, and this one is full.")
    return audience.count() + 1


def _let_read(access: Access, member: User, duty: str = Seat.Duty.REGULAR) -> None:
    """Merely to have walked in opens nothing private."""
    seat = seating.walk_in(member, access.arena)
    seat.walked_in, seat.duty = False, duty
    seat.save(update_fields=["walked_in", "duty"])


def release_seat(*, actor: User, arena: Arena, seat: str) -> User:
    """Sign a named speaker out of any phone, so that another can take their seat."""
    with acting(actor, arena) as access:
        in_a_room(access).require(access.permissions.why_not_keep_time())
        held = access.state.seat(seat)
        if held.role == AUDIENCE or not (held.holder and held.holder.guest_of):
            raise Refusal("invalid", "Only a speaker who was named on the spot needs a code.")
        guest = held.holder
        if guest.last_login:
            guest.set_unusable_password()
            guest.last_login = None
            guest.save(update_fields=["password", "last_login"])
            label = access.procedure.role(held.role).label
            record(access.arena, RoomChanged(f"made a new code for a seat: {label}"), by=actor)
        return guest


def seat_of(guest: User) -> Seat:
    held = guest.seats.filter(state=Seat.State.ACCEPTED).exclude(role=AUDIENCE)
    return or_not_found(held.select_related("arena").first())


def take_over(*, actor: User, guest: User) -> Arena:
    """A member who follows a speaker's link holds that seat under their own account."""
    with acting(actor, seat_of(guest).arena, by_link=True) as access:
        access.require(access.permissions.why_not_act())
        old = access.state.seat(seat_of(guest).key)
        access.require(access.seats.why_not_seat(actor, old))
        new = seating.vacate(access, old, refill=True)
        assert new is not None
        seating.refresh_turns(
            access.arena, seating.place(access.arena, new, actor), with_time=False
        )
        return access.arena


def claim(*, actor: User, guest: User) -> Arena:
    """They can then read the meeting. The answers stay a guest's, and are counted as before."""
    part = or_not_found(RoomGuest.objects.filter(account=guest).first())
    with acting(in_good_standing(actor), part.room.arena, by_link=True) as access:
        part.refresh_from_db()
        if not is_present(Access(guest, access.arena)):
            raise NotFound
        if part.claimed_by_id not in (None, actor.pk):
            raise Refusal("claimed", "Another account has claimed this part.")
        if part.claimed_by_id is None:
            access.require(access.permissions.why_not_write())
            if not access.arena.is_over:  # Or they could answer a poll twice.
                raise Refusal("not-over", "You can claim your part once the meeting is over.")
            part.claimed_by = actor
            part.save(update_fields=["claimed_by"])
            if not access.visibility.sees_arena:
                _let_read(access, actor, Seat.Duty.READER)
            record(access.arena, PartClaimed(guest.pk), by=actor)
        return access.arena
