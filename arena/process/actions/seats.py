"""Taking, leaving, offering and swapping seats. With nothing at stake, joining is acceptance."""

from django.db import transaction

from arena.base import text
from arena.base.refusals import NotFound, Refusal
from arena.people import actions as people
from arena.people.models import Link, User
from arena.process import facts
from arena.process.actions import seating
from arena.process.actions.acting import acting
from arena.process.actions.record import record
from arena.process.actions.seating import Occupant
from arena.process.models import Arena, Seat
from arena.process.procedure import AUDIENCE
from arena.process.queries.invitations import seat_behind

MOST_REASON = 500


def take_seat(*, actor: User, arena: Arena, seat: str) -> None:
    """Claim an open seat, or accept an invitation to one."""
    with acting(actor, arena) as access:
        chosen = access.floor.seat(seat)
        access.require(access.why_not_claim(chosen))
        if not chosen.is_accepted:
            seating.take(actor, access.arena, chosen)


def join_by_link(*, actor: User, secret: str) -> Arena:
    invited = seat_behind(secret)
    with acting(actor, invited.arena, by_link=True) as access:
        people.use_link(secret, Link.Purpose.SEAT)
        seat = access.floor.seat(invited.key)
        if seat.role != AUDIENCE:
            access.require(access.why_not_act())
        access.require(access.why_not_seat(actor, seat))
        seating.take(actor, access.arena, seat)
    return access.arena


@transaction.atomic
def sign_up_and_join(*, details: people.NewAccount, secret: str) -> tuple[User, Arena]:
    """Both or neither, so that a link which fails leaves no account behind."""
    account = people.create_account(details)
    return account, join_by_link(actor=account, secret=secret)


def leave_seat(*, actor: User, arena: Arena, seat: str) -> None:
    """Decline an invitation, or give a seat up."""
    with acting(actor, arena) as access:
        access.require(access.why_not_act())
        own = access.floor.seat(seat)
        if own not in access.own_seats:
            raise Refusal("not-yours", "That is not your seat.")
        if own.is_accepted and access.procedure.role(own.role).presides:
            raise Refusal("presiding", "You preside here, and cannot leave that seat empty.")
        seating.vacate(access.arena, own)
        record(access.arena, facts.SeatLeft(own.role, actor.pk), by=actor)


def swap_seat(
    *, actor: User, arena: Arena, seat: str, occupant: Occupant, reason: str = ""
) -> people.IssuedLink | None:
    """Offer a seat to someone else, or open it. Any link to it stops working."""
    with acting(actor, arena) as access:
        access.require(access.why_not_chair())
        old = access.floor.seat(seat)
        if not access.sees_seat(old):
            raise NotFound
        access.require(access.why_not_reseat(old))
        if access.procedure.role(old.role).presides:
            raise Refusal("presiding", "The proposer presides, and cannot be swapped.")
        if occupant.person and occupant.person == old.holder:
            raise Refusal("seated", f"{occupant.person.name} already has this seat.")
        if old.state != Seat.State.OPEN:
            reason = text.checked(reason, field="reason", most=MOST_REASON)
            record(access.arena, facts.SeatEnded(old.role, old.holder_id, reason), by=actor)
        new = seating.vacate(access.arena, old)
        if new is None:
            return None
        issued = seating.fill(actor, access.arena, new, occupant)
        if not new.is_accepted:
            seating.refresh_turns(access.arena, new)
        return issued


def add_seat(
    *, actor: User, arena: Arena, role: str, occupant: Occupant
) -> people.IssuedLink | None:
    """Invite someone to the audience, or add to a role that has room."""
    with acting(actor, arena) as access:
        access.require(access.why_not_add(role))
        if role == AUDIENCE and occupant == Occupant():
            raise Refusal("invalid", "Choose a member, or a link, to invite to the audience.")
        seat = seating.new_seat(access.arena, access.procedure.role(role))
        issued = seating.fill(actor, access.arena, seat, occupant)
        if not seat.is_accepted:
            seating.refresh_turns(access.arena, seat)
        return issued
