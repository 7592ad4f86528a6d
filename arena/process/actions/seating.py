"""How a seat changes hands. The caller holds the arena's lock, and has asked the policy."""

from dataclasses import dataclass

from django.conf import settings
from django.db.models import Max, Q

from arena.base import clock, text
from arena.base.refusals import Invalid, Refusal
from arena.people import actions as people
from arena.people.models import Group, Link, User
from arena.people.queries import owners_of
from arena.process import asking, facts, reactions, rows
from arena.process.access import Access
from arena.process.actions import cases
from arena.process.actions.pseudonyms import unused_pseudonym
from arena.process.actions.record import record
from arena.process.actions.turns import deal_turns, extend
from arena.process.models import Arena, Conflict, Seat, Turn
from arena.spec import AUDIENCE, Role


@dataclass(frozen=True)
class Occupant:
    """A member, whoever follows a link, or one of a group. With none, any member may claim it."""

    person: User | None = None
    by_link: bool = False
    group: Group | None = None
    # Where the link is to be sent.
    email: str = ""
    alternate: bool = False
    # From a list: what they are called, and the group that they are in.
    name: str = ""
    stratum: str = ""
    # A conflict that whoever offers the seat knows of. The judge still discloses for themself.
    conflict: str = ""


@dataclass(frozen=True)
class Disclosure:
    """Left empty, it says that there is no conflict. `interests` are ids of their own."""

    details: str = ""
    interests: tuple[int, ...] = ()
    item: int | None = None
    steps_aside: bool = False
    direct_benefit: bool = False


@dataclass(frozen=True)
class Acceptance:
    """`version` is the one that they read. A judge must give a `disclosure`."""

    version: int | None = None
    disclosure: Disclosure | None = None


WITH_NO_CONFLICT = Acceptance(disclosure=Disclosure())


def new_seat(
    arena: Arena, role: Role, duty: str = Seat.Duty.REGULAR, place: int | None = None
) -> Seat:
    fellows = arena.seats.filter(role=role.key, confidential_after__isnull=False)
    return arena.seats.create(
        confidential_after=fellows.values_list("confidential_after", flat=True).first(),
        role=role.key,
        role_ref=role.ref,
        blind=role.blind,
        duty=duty,
        place=place or (arena.seats.aggregate(last=Max("place"))["last"] or 0) + 1,
        pseudonym=unused_pseudonym(arena, role),
    )


def fill(actor: User, arena: Arena, seat: Seat, occupant: Occupant) -> people.IssuedLink | None:
    """Offer an open seat. Naming oneself accepts it, unless there is a disclosure to make."""
    person, issued, access = occupant.person, None, Access(actor, arena)
    if occupant.stratum:
        seat.stratum = _as_first_spelled(access, occupant.stratum)
    if person is None and not occupant.by_link:
        seat.group = occupant.group
        seat.save(update_fields=["group"])
        record(arena, facts.SeatOpened(seat.role, None), by=actor)
        return None
    if person is None:
        issued = people.issue_link(
            Link.Purpose.SEAT, by=actor, email=occupant.email, note=occupant.name[:120]
        )
        _address(seat, issued.link)
    else:
        access.require(access.seats.why_not_seat(person, seat))
    seat.holder = person
    if known := text.checked(occupant.conflict, field="conflict", most=cases.MOST_DETAILS):
        cases.open_case(arena, person, known, by=actor, seat=seat)
    if person == actor and not access.seats.must_disclose(seat):
        take(access, seat, Acceptance())
        return None
    seat.state = Seat.State.INVITED
    seat.save()
    record(arena, facts.SeatOffered(seat.role, seat.holder_id), by=actor)
    if issued and occupant.email:
        reactions.tell(arena, reactions.LinkAddressed(issued), actor)
    return issued


def _address(seat: Seat, link: Link) -> None:
    """A member gets a link as anyone does, so that no list can be used to find out who is one."""
    is_guests = bool(seat.arena.procedure.role(seat.role).consent)
    seat.link, seat.offered_to = link, owners_of([link.email]).get(link.email)
    seat.link_was_mailed = is_guests and bool(link.email) and settings.SENDS_EMAIL


def relink(actor: User, arena: Arena, seat: Seat) -> people.IssuedLink:
    """Offer a guest's seat to them afresh. What they answered stays with the old guest."""
    old, guest = seat.link, seat.holder
    assert old is not None and guest is not None
    Link.objects.filter(pk=old.pk).update(revoked_at=clock.now())
    User.objects.filter(pk=guest.pk).update(is_active=False)
    arena.drafts.filter(author=guest).delete()
    arena.conflicts.filter(person=guest, state__in=Conflict.OPEN).update(person=None, seat=seat)
    issued = people.issue_link(Link.Purpose.SEAT, by=actor, email=old.email, note=old.note)
    _address(seat, issued.link)
    seat.holder, seat.state = None, Seat.State.INVITED
    if any(phase.is_secret and seat.role in phase.who for phase in arena.procedure.phases):
        seat.pseudonym = unused_pseudonym(arena, arena.procedure.role(seat.role))
    seat.save()
    if old.email:
        reactions.tell(arena, reactions.LinkAddressed(issued), actor)
    return issued


def _as_first_spelled(access: Access, group: str) -> str:
    named = text.checked(text.one_line(group), field="group", most=120)
    known = (seat.stratum for seat in access.state.seats)
    return next((stratum for stratum in known if stratum.casefold() == named.casefold()), named)


def take(access: Access, seat: Seat, acceptance: Acceptance) -> None:
    person, arena = access.person, access.arena
    assert person is not None
    require_latest(arena, acceptance.version)
    seat.holder, seat.state, seat.offered_to = person, Seat.State.ACCEPTED, None
    if seat.link_id:  # A member may come by their inbox, and not by the link.
        Link.objects.filter(pk=seat.link_id, used_at=None).update(used_at=clock.now())
    if access.seats.must_disclose(seat) and acceptance.disclosure is None:
        raise Invalid("conflict", "Say whether you have a conflict of interest.")
    accept_terms(person, arena, seat)
    seat.conflicts.filter(person=None).update(person=person)
    if seat.role != AUDIENCE:
        cases.suggest(arena)
    # Leaving a seat and taking it back must not buy time.
    returning = arena.seats.filter(place=seat.place, holder=person).exclude(pk=seat.pk).exists()
    refresh_turns(arena, seat, with_time=not returning)


def accept_terms(person: User, arena: Arena, seat: Seat) -> None:
    seat.accepted_version = arena.latest_version
    seat.save()
    if arena.procedure.hypothesis:
        note_agents(arena)
    record(arena, facts.Accepted(seat.role, person.pk, arena.latest_version), by=person)


def note_agents(arena: Arena) -> None:
    """By those who sit now, and those who spoke before they left. A seat with no turn is aside."""
    procedure = arena.procedure
    asked = {role for phase in procedure.phases if phase.takes_writing for role in phase.who}
    roles = [r.key for r in procedure.roles if r.key in asked and not (r.presides or r.blind)]
    held = arena.seats.filter(Q(state=Seat.State.ACCEPTED) | Q(has_spoken=True), role__in=roles)
    kinds = {bool(seat.holder and seat.holder.is_agent) for seat in held.select_related("holder")}
    part = "" if True not in kinds else Arena.Agents.SOME if False in kinds else Arena.Agents.ALL
    if part != arena.agents:
        arena.agents = part
        arena.save(update_fields=["agents"])


def require_latest(arena: Arena, version: int | None) -> None:
    if version not in (None, arena.latest_version):
        message = f"The rules are now at version {arena.latest_version}. Read that one first."
        raise Refusal("rules-changed", message)


def walk_in(person: User, arena: Arena) -> Seat:
    """Seat a member of the audience as they first answer. The answer is all that is recorded."""
    held = (
        one for one in rows.seats_of([person.pk], arena) if one.role == AUDIENCE and one.is_current
    )
    if (seat := next(held, None)) is None:
        seat = new_seat(arena, arena.procedure.role(AUDIENCE))
        seat.holder, seat.walked_in = person, True
    if not seat.is_accepted:
        seat.state = Seat.State.ACCEPTED
        seat.save()
    return seat


def place(arena: Arena, seat: Seat, person: User) -> Seat:
    """Seat someone whose being there is acceptance enough."""
    seat.holder, seat.state, seat.accepted_version = person, Seat.State.ACCEPTED, arena.version
    seat.save()
    record(arena, facts.Seated(seat.role, person.pk), by=None)
    return seat


def join(access: Access, role: Role, *, unseen: bool) -> Seat:
    """Answering accepts the rules. Where answers are secret, the time of joining would tell."""
    seat = new_seat(access.arena, role)
    if unseen:
        seat.holder, seat.state, seat.walked_in = access.person, Seat.State.ACCEPTED, True
        seat.accepted_version = access.arena.latest_version
        seat.save()
    else:
        take(access, seat, Acceptance())
    return seat


def end(arena: Arena, seat: Seat) -> None:
    if seat.link_id:
        people.revoke(pk=seat.link_id)
    seat.state = Seat.State.ENDED
    seat.save(update_fields=["state"])
    cases.lapse_with(arena, seat)


def vacate(access: Access, seat: Seat, *, refill: bool = False) -> Seat | None:
    """End a tenure or an offer. If the place is needed, what it owed passes to an open seat."""
    role = access.procedure.role(seat.role)
    drawn = access.seats.why_drawn(seat.role)
    access.require(drawn if refill else None)
    if drawn and (spare := next(iter(asking.alternates_for(access.state, seat)), None)):
        promote(access.arena, spare, seat, by=None)
        return None
    needed = asking.is_needed(access.state, seat) and not drawn
    end(access.arena, seat)
    owed = seat.turns.filter(state=Turn.State.OPEN)
    if role.key == AUDIENCE or not (needed or refill):
        owed.delete()
        if stage := access.state.stage:
            deal_turns(access.arena, stage)
        return None
    successor = new_seat(access.arena, role, seat.duty, seat.place)
    successor.stratum = seat.stratum
    successor.save(update_fields=["stratum"])
    owed.update(seat=successor, skip_asked=False)
    return successor


def promote(arena: Arena, spare: Seat, old: Seat, *, by: User | None) -> None:
    """The alternate takes over the seat's unfinished work, with the phase's whole time."""
    spare.duty, spare.place = Seat.Duty.REGULAR, old.place
    spare.save(update_fields=["duty", "place"])
    old.turns.filter(state=Turn.State.OPEN).update(seat=spare, skip_asked=False)
    end(arena, old)
    record(arena, facts.Promoted(spare.role, spare.holder_id), by=by)
    refresh_turns(arena, spare)


def refresh_turns(arena: Arena, seat: Seat, *, with_time: bool = True) -> None:
    """Someone who comes into an open turn gets the whole of its time."""
    stage = arena.stages.filter(closed_at=None).first()
    if stage is None or arena.is_over:
        return
    deal_turns(arena, stage)
    owed = seat.turns.filter(state=Turn.State.OPEN)
    for case in arena.conflicts.filter(person=seat.holder, state=Conflict.State.RECUSED):
        owed.filter(item=case.item).update(state=Turn.State.RECUSED)
    # One of a long list who comes late must not keep all the others waiting.
    latecomer = (
        arena.procedure.role(seat.role).by_list
        and arena.seats.filter(place=seat.place).count() == 1
    )
    if with_time and not latecomer and owed.exists():
        length = arena.procedure.phase(stage.phase).length
        until = (arena.paused_at or clock.now()) + length
        extend(arena, stage, until, reason="A seat changed hands.", by=None)
