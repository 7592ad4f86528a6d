"""Taking, leaving, offering and swapping seats."""

from django.db import transaction

from arena.base.refusals import Invalid, NotFound, Refusal
from arena.base.text import reason_given
from arena.people import actions as people
from arena.people.models import Link, User
from arena.process import asking, facts
from arena.process.access import Access
from arena.process.access.visibility import is_revealed
from arena.process.actions import conflicts, seating
from arena.process.actions.acting import acting
from arena.process.actions.record import record
from arena.process.actions.seating import Acceptance, Occupant
from arena.process.models import Arena, Seat, Turn
from arena.reading.invitations import seat_behind
from arena.spec import AUDIENCE

PLAINLY = Acceptance()


def take_seat(*, actor: User, arena: Arena, seat: str, acceptance: Acceptance = PLAINLY) -> None:
    """Claim an open seat, or accept an invitation to one, and with it the rules."""
    with acting(actor, arena) as access:
        chosen = access.state.seat(seat)
        access.require(access.seats.why_not_claim(chosen))
        if not chosen.is_accepted:
            _take(access, chosen, acceptance)


def join_by_link(*, actor: User, secret: str, acceptance: Acceptance = PLAINLY) -> Arena:
    invited = seat_behind(secret)
    with acting(actor, invited.arena, by_link=True) as access:
        people.use_link(secret, Link.Purpose.SEAT)
        seat = access.state.seat(invited.key)
        seat.holder = actor
        access.require(access.seats.why_not_claim(seat))
        _take(access, seat, acceptance)
    return access.arena


@transaction.atomic
def sign_up_and_join(
    *, details: people.NewAccount, secret: str, acceptance: Acceptance = PLAINLY
) -> tuple[User, Arena]:
    """Both or neither, so that a link which fails leaves no account behind."""
    account = people.register(details)
    return account, join_by_link(actor=account, secret=secret, acceptance=acceptance)


@transaction.atomic
def join_as_guest(*, secret: str, acceptance: Acceptance = PLAINLY) -> tuple[User, Arena]:
    """Where a role asks only for consent, the link is all the account that its holder needs."""
    seat = seat_behind(secret)
    if not (seat.link and seat.arena.procedure.role(seat.role).consent):
        raise Refusal("signed-out", "This seat needs an account.")
    name = seat.link.note or seat.link.email or f"Guest {seat.place}"
    guest = people.create_guest(arena=seat.arena_id, name=name, address=seat.link.email)
    return guest, join_by_link(actor=guest, secret=secret, acceptance=acceptance)


def leave_seat(*, actor: User, arena: Arena, seat: str) -> None:
    """Decline an invitation, or give a seat up."""
    with acting(actor, arena) as access:
        access.require(access.permissions.why_not_act())
        own = access.state.seat(seat)
        if own not in access.member.own_seats:
            raise Refusal("not-yours", "That is not your seat.")
        access.require(access.seats.why_fixed(own))
        opened = access.arena.status != Arena.Status.GATHERING
        if opened and access.procedure.role(own.role).presides:
            raise Refusal("presiding", "You preside here, and cannot leave that seat empty.")
        seating.vacate(access, own)
        record(access.arena, facts.SeatLeft(own.role, actor.pk), by=actor)


def swap_seat(
    *, actor: User, arena: Arena, seat: str, occupant: Occupant, reason: str = ""
) -> people.IssuedLink | None:
    """Offer a seat to someone else, or empty it. A removed judge’s sealed card is struck."""
    with acting(actor, arena) as access:
        old = _replaceable(access, seat, occupant.person)
        if old.state != Seat.State.OPEN:
            fact = facts.SeatEnded(old.role, old.holder_id, reason_given(reason))
            record(access.arena, fact, by=actor)
        if access.seats.must_disclose(old):
            sealed = old.turns.filter(stage__closed_at=None, contributions__isnull=False)
            if sealed.exists():
                reason_given(reason, missing="Their scorecard will not count, so give a reason.")
                Turn.objects.filter(pk__in=sealed).update(state=Turn.State.STRUCK)
        new = seating.vacate(access, old, refill=occupant != Occupant())
        return _offer(actor, access, new, occupant) if new else None


def add_seat(
    *, actor: User, arena: Arena, role: str, occupant: Occupant
) -> people.IssuedLink | None:
    """Invite someone to a role or to the audience. An open seat is used before one is added."""
    with acting(actor, arena) as access:
        duty = Seat.Duty.ALTERNATE if occupant.alternate else Seat.Duty.REGULAR
        if role == AUDIENCE and not (occupant.person or occupant.by_link):
            raise Refusal("invalid", "Choose a member, or a link, to invite to the audience.")
        same = (s for s in access.state.seats if (s.role, s.duty) == (role, duty))
        vacant = next((s for s in same if s.state == Seat.State.OPEN and not s.group_id), None)
        if vacant and (occupant.person or occupant.by_link or occupant.group):
            access.require(access.seats.why_not_reseat(vacant))
            return _offer(actor, access, vacant, occupant)
        access.require(access.seats.why_not_add(role, duty))
        seat = seating.new_seat(access.arena, access.procedure.role(role), duty)
        return _offer(actor, access, seat, occupant)


def reassign(
    *, actor: User, arena: Arena, seat: str, occupant: Occupant, reason: str
) -> people.IssuedLink | None:
    """Hand over only what is unfinished. What the seat has already given still counts."""
    with acting(actor, arena) as access:
        old = _replaceable(access, seat, occupant.person)
        if not (occupant.person or occupant.by_link):
            raise Invalid("occupant", "Choose a member, or a link, to take the work over.")
        _end_tenure(actor, access, old, reason_given(reason, missing="Give a reason."))
        new = seating.vacate(access, old, refill=True)
        return _offer(actor, access, new, occupant) if new else None


def reissue_link(
    *, actor: User, arena: Arena, seat: str, reason: str, discard: bool = False
) -> people.IssuedLink | None:
    """For a guest who has lost their browser, or found their link claimed by someone else.

    With `discard`, what was answered from the seat in the open phase is struck, and asked again.
    """
    with acting(actor, arena) as access:
        access.require(access.permissions.why_not_manage())
        held = access.state.seat(seat)
        access.require(access.seats.why_not_reissue(held))
        reason = reason_given(reason, missing="Say why it needs a new link.")
        record(access.arena, facts.LinkRevoked(held.role, held.holder_id, reason), by=actor)
        record(access.arena, facts.LinkReissued(access.procedure.role(held.role).label), by=actor)
        issued = seating.relink(actor, access.arena, held)
        if discard and (stage := access.state.stage) and not is_revealed(access.arena, stage):
            given = held.turns.filter(stage=stage, contributions__isnull=False)
            Turn.objects.filter(pk__in=given).update(state=Turn.State.STRUCK)
            seating.refresh_turns(access.arena, held, with_time=False)
        return None if held.link_was_mailed else issued


def seat_alternate(*, actor: User, arena: Arena, seat: str, alternate: str, reason: str) -> None:
    with acting(actor, arena) as access:
        old = _replaceable(access, seat, None)
        spares = asking.alternates_for(access.state, old)
        spare = next((one for one in spares if one.key == alternate), None)
        if spare is None:
            raise Invalid("alternate", "Choose an alternate for this role who is free to sit.")
        _end_tenure(actor, access, old, reason_given(reason, missing="Give a reason."))
        seating.promote(access.arena, spare, old, by=actor)


def replace_recused(
    *, actor: User, arena: Arena, case: str, occupant: Occupant, reason: str
) -> people.IssuedLink | None:
    """Whoever handled a recusal can fill the place that it left, with an alternate or anyone."""
    with acting(actor, arena) as access:
        found = conflicts.case_named(access, case)
        access.require(access.conflicts.why_not_replace(found))
        if not (occupant.person or occupant.by_link):
            raise Invalid("occupant", "Choose a member, or a link, to take the work over.")
        lost, state = access.conflicts.seat_lost_to(found), access.state
        assert lost is not None
        reason = reason_given(reason, missing="Give a reason.")
        record(access.arena, facts.Replaced(lost.role, lost.holder_id, reason), by=actor)
        empty = next((s for s in state.seats if s.place == lost.place and s.is_current), None)
        role = access.procedure.role(lost.role)
        empty = empty or seating.new_seat(access.arena, role, lost.duty, lost.place)
        spares = asking.alternates_for(state, empty)
        if spare := next((seat for seat in spares if seat.holder == occupant.person), None):
            seating.promote(access.arena, spare, empty, by=actor)
            return None
        return _offer(actor, access, empty, occupant)


def _replaceable(access: Access, key: str, successor: User | None) -> Seat:
    access.require(None if access.member.manages else access.permissions.why_not_keep_time())
    old = access.state.seat(key)
    if old.state != Seat.State.OPEN and not access.identities.knows_seat(old):
        raise NotFound
    access.require(access.seats.why_not_reseat(old))
    if successor and successor == old.holder:
        raise Refusal("seated", f"{successor} already has this seat.")
    return old


def _end_tenure(actor: User, access: Access, old: Seat, reason: str) -> None:
    """A turn that was missed in the open phase is owed again, by whoever comes next."""
    if old.state != Seat.State.OPEN:
        record(access.arena, facts.SeatEnded(old.role, old.holder_id, reason), by=actor)
    if stage := access.state.stage:
        missed = old.turns.filter(stage=stage, state=Turn.State.MISSED)
        missed.update(state=Turn.State.OPEN)


def _take(access: Access, seat: Seat, acceptance: Acceptance) -> None:
    seating.take(access, seat, acceptance)
    if acceptance.disclosure and access.person and access.seats.must_disclose(seat):
        conflicts.declare(access.person, access, acceptance.disclosure)


def _offer(actor: User, access: Access, seat: Seat, occupant: Occupant) -> people.IssuedLink | None:
    issued = seating.fill(actor, access.arena, seat, occupant)
    if not seat.is_accepted:
        seating.refresh_turns(access.arena, seat)
    return None if seat.link_was_mailed else issued
