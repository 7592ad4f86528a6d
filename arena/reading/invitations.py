"""Seats that are on offer, and the links that lead to them."""

from dataclasses import dataclass
from datetime import datetime

from django.urls import reverse

from arena.base.digests import digest
from arena.base.refusals import NotFound
from arena.base.signatures import signed_key, unsigned_key
from arena.people.models import Link, User
from arena.people.queries import working_link
from arena.process import asking
from arena.process.access import Access
from arena.process.models import Seat
from arena.reading.overview import SeatLine, seat_line
from arena.spec import AUDIENCE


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


@dataclass(frozen=True)
class GuestSeat:
    """A guest's seat, behind a link that has been followed before."""

    seat: Seat
    # Only a reader of their mail could have this link, so it works in any browser.
    is_proof: bool


def claim_behind(secret: str) -> GuestSeat | None:
    held = Seat.objects.filter(
        state=Seat.State.ACCEPTED, holder__guest_of__isnull=False, holder__is_active=True
    ).select_related("holder", "arena", "link")
    if seat := held.filter(key=unsigned_key("seat", secret)).first():
        return GuestSeat(seat, is_proof=True)
    seat = held.filter(link__digest=digest(secret)).first()
    return GuestSeat(seat, seat.link_was_mailed) if seat else None


def reissued_at(secret: str) -> datetime | None:
    """When a link that had been claimed gave way to a new one."""
    claimed = Link.objects.filter(digest=digest(secret), used_at__isnull=False, seat=None)
    return claimed.filter(purpose=Link.Purpose.SEAT).values_list("revoked_at", flat=True).first()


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
    # For a guest, and whoever can give them a new link: when their link was claimed.
    claimed_at: datetime | None


def places(access: Access) -> list[Place]:
    shown = (seat for seat in access.state.seats if seat.is_current and not seat.walked_in)
    return [
        _place(access, seat)
        for seat in shown
        if access.identities.sees_seat(seat) or seat.state == Seat.State.OPEN
    ]


def _place(access: Access, seat: Seat) -> Place:
    refusal = access.seats.why_not_reseat(seat)
    made_it = seat.link is not None and access.member.is_viewer(seat.link.issued_by_id)
    return Place(
        line=seat_line(access, seat),
        link=seat.link if (refusal is None or made_it) and not seat.is_accepted else None,
        has_profile=bool(seat.holder and not seat.holder.guest_of),
        own=access.member.is_viewer(seat.meant_for),
        fixed=access.procedure.role(seat.role).presides and bool(access.state.stages),
        guest=seat.role == AUDIENCE,
        spare=not asking.is_needed(access.state, seat),
        why_not_swap=refusal.message if refusal else "",
        claimed_at=claimed_at(access, seat),
    )


def claimed_at(access: Access, seat: Seat) -> datetime | None:
    told = access.member.clerks or access.member.manages or access.member.is_viewer(seat.holder_id)
    is_guests = seat.is_accepted and seat.holder and seat.holder.guest_of
    return seat.link.used_at if told and is_guests and seat.link else None
