"""Who may do what in a room. What they may read is the engine's policy."""

from arena.base.refusals import NotFound, Refusal
from arena.engine import AUDIENCE, Access, Seat, spec
from arena.people.access import Viewer
from arena.reading.history import open_arena


def in_a_room(access: Access) -> Access:
    if not access.procedure.in_room:
        raise NotFound
    return access


def open_room(viewer: Viewer, arena: int) -> Access:
    return in_a_room(open_arena(viewer, arena))


def own_seats(access: Access) -> list[Seat]:
    held = access.state.seats_held_by(access.person) if access.person else []
    return [seat for seat in held if seat.is_accepted]


def is_present(access: Access) -> bool:
    return bool(own_seats(access))


def is_at_the_front(access: Access) -> bool:
    """Only they are shown the code, which lets anyone in."""
    if any(seat.role != AUDIENCE for seat in own_seats(access)):
        return True
    return not (access.person and access.person.guest_of) and access.member.clerks


def takes_notes(access: Access) -> bool:
    is_scribe = any(seat.role_ref == spec.RoleRef.REPORT_WRITER for seat in own_seats(access))
    return is_scribe or access.member.clerks


def why_not_see_the_screen(access: Access) -> Refusal | None:
    only = "The big screen shows the room’s code, so it is for the chair, speakers and scribe."
    return None if is_at_the_front(access) else Refusal("not-presiding", only)


def why_not_take_part(access: Access) -> Refusal | None:
    if refusal := access.permissions.why_not_act():
        return refusal
    return None if is_present(access) else Refusal("not-seated", "Join by the code on the screen.")
