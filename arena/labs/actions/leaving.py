"""What becomes of the seats of someone who has left a lab. The policy already shuts them out."""

from django.db.models import Q

from arena.engine import (
    AUDIENCE,
    Access,
    Arena,
    ArenaState,
    Seat,
    facts,
    record,
    ruling_on,
    seating,
)
from arena.labs import access as policy
from arena.labs.actions import publishing
from arena.labs.models import PublicationRequest
from arena.people.access import kin
from arena.people.actions import system_account
from arena.people.models import Lab, LabMember, User

LEFT = "They are no longer in the lab."


def release_seats(lab: Lab, person: User) -> None:
    theirs = Seat.objects.filter(kin("holder", person) | Q(offered_to=person))
    held = theirs.exclude(state=Seat.State.ENDED).values("arena")
    asked = PublicationRequest.objects.filter(asked_by=person, state=PublicationRequest.State.OPEN)
    arenas = lab.arenas.filter(audience=Arena.Audience.LAB, archived_at=None)
    for arena in arenas.filter(Q(pk__in=held) | Q(pk__in=asked.values("arena"))).order_by("pk"):
        with ruling_on(arena) as locked:
            for request in asked.filter(arena=locked):
                why = "Whoever asked is no longer in the lab."
                publishing.drop(locked, request, PublicationRequest.State.WITHDRAWN, why)
            for key in theirs.filter(pk__in=locked.seats.all()).values_list("key", flat=True):
                _release(lab, Access(system_account(), locked), key)


def _release(lab: Lab, access: Access, key: str) -> None:
    arena = access.arena
    seat = next(seat for seat in access.state.seats if seat.key == key)
    presides = arena.procedure.role(seat.role).presides
    # An unnamed seat that emptied just as someone left would show whose it was.
    only_watches = seat.role == AUDIENCE and not seat.has_spoken
    unnamed = (seat.blind and not only_watches) or seat.walked_in or seat.confidential_after
    needed = not arena.is_over or (presides and _may_need_a_chair(access.state))
    if not (seat.is_current and needed) or unnamed or access.seats.why_fixed(seat):
        return
    record(arena, facts.SeatEnded(seat.role, seat.holder_id, LEFT), by=None)
    successor = seating.vacate(access, seat)
    if successor and presides:
        _offer_to_a_lead(lab, arena, successor)
    if successor:
        seating.refresh_turns(arena, successor)


def _may_need_a_chair(state: ArenaState) -> bool:
    return state.arena.status == Arena.Status.DECIDED and not policy.is_final(state)


def _offer_to_a_lead(lab: Lab, arena: Arena, seat: Seat) -> None:
    """Or, if no lead is free to preside, to the most senior member who is."""
    state = ArenaState(arena)
    for member in lab.members.filter(LabMember.CURRENT).order_by("-is_lead", "joined_at"):
        theirs = Access(member.person, arena, state)
        if theirs.person and not theirs.seats.why_not_seat(member.person, seat):
            seat.holder, seat.state = member.person, Seat.State.INVITED
            seat.save()
            record(arena, facts.SeatOffered(seat.role, member.person_id), by=None)
            return
