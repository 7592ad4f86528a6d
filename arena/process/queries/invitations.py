"""Seats that are on offer, and the links that lead to them."""

from dataclasses import dataclass

from arena.base.refusals import NotFound
from arena.people.models import Link
from arena.people.queries import working_link
from arena.process.access import Access
from arena.process.models import Seat
from arena.process.procedure import AUDIENCE
from arena.process.queries.board import SeatLine, seat_line


def seat_behind(secret: str) -> Seat:
    """Holding the link is what entitles someone to see the question and the rules."""
    seats = Seat.objects.select_related("arena", "link__issued_by")
    seat = seats.filter(link=working_link(secret)).first()
    if seat is None:
        raise NotFound
    return seat


@dataclass(frozen=True)
class Place:
    """A seat on the invitation page. Only whoever may fill it is given its link."""

    line: SeatLine
    link: Link | None
    own: bool
    fixed: bool
    guest: bool
    spare: bool
    why_not_swap: str


def places(access: Access) -> list[Place]:
    shown = (seat for seat in access.floor.seats if seat.is_current and not seat.walked_in)
    return [
        _place(access, seat)
        for seat in shown
        if access.sees_seat(seat) or seat.state == Seat.State.OPEN
    ]


def _place(access: Access, seat: Seat) -> Place:
    refusal = access.why_not_reseat(seat)
    return Place(
        line=seat_line(access, seat),
        link=seat.link if refusal is None and not seat.is_accepted else None,
        own=access.is_viewer(seat.holder_id),
        fixed=access.procedure.role(seat.role).presides and bool(access.floor.stages),
        guest=seat.role == AUDIENCE,
        spare=not access.floor.is_needed(seat),
        why_not_swap=refusal.message if refusal else "",
    )
