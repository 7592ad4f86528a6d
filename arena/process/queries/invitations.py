"""Seats that are on offer, and the links that lead to them."""

from dataclasses import dataclass

from django.db.models import Q
from django.urls import reverse

from arena.base.digests import digest
from arena.base.refusals import NotFound
from arena.base.signatures import signed_key, unsigned_key
from arena.people.models import Link, User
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


def way_back(person: User) -> str:
    """A guest's personal address, for an email. Their first link's secret is not kept."""
    seat = person.seats.filter(state=Seat.State.ACCEPTED).first() if person.guest_of else None
    return reverse("join", args=[signed_key("seat", seat.key)]) if seat else ""


def guest_behind(secret: str) -> Seat | None:
    """The seat of a guest who has come before. Their link works while they hold it."""
    held = Seat.objects.filter(
        state=Seat.State.ACCEPTED, holder__guest_of__isnull=False, holder__is_active=True
    )
    by_link = Q(link__digest=digest(secret)) | Q(key=unsigned_key("seat", secret))
    return held.filter(by_link).select_related("holder", "arena").first()


@dataclass(frozen=True)
class Place:
    """A seat on the invitation page. Only whoever may fill it is given its link."""

    line: SeatLine
    link: Link | None
    own: bool
    has_profile: bool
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
        has_profile=bool(seat.holder and not seat.holder.guest_of),
        own=access.is_viewer(seat.holder_id),
        fixed=access.procedure.role(seat.role).presides and bool(access.floor.stages),
        guest=seat.role == AUDIENCE,
        spare=not access.floor.is_needed(seat),
        why_not_swap=refusal.message if refusal else "",
    )
