"""Inviting a list of people, to an arena or to the site: all of them, or none."""

from collections.abc import Sequence
from dataclasses import dataclass

from django.db import transaction

from arena.base.refusals import Refusal
from arena.base.text import count, reason_given
from arena.people import actions as people
from arena.people.models import Link, User
from arena.process import reactions
from arena.process.actions import seating
from arena.process.actions.acting import acting
from arena.process.actions.record import record
from arena.process.actions.seating import Occupant
from arena.process.facts import Imported
from arena.process.models import Arena, Seat
from arena.setup.queries.roster_files import RosterRow
from arena.setup.queries.rosters import RosterVerdict, for_the_site, for_this_arena


@dataclass(frozen=True)
class Invited:
    email: str
    link: people.IssuedLink
    # A guest's link opens their answers, so nobody else is shown one that Crux can send itself.
    is_private: bool = False


def invite_to_arena(
    *, actor: User, arena: Arena, entries: Sequence[RosterRow], role: str, reason: str
) -> list[Invited]:
    """`role` is for the entries that name none. Open seats are used before any is added."""
    with acting(actor, arena) as access:
        wanted = _wanted(for_this_arena(access, entries, role))
        reason = reason_given(reason, missing="Give a reason.")
        record(access.arena, Imported(reason), by=actor)
        vacant = [s for s in access.state.seats if s.state == Seat.State.OPEN and not s.group_id]
        invited = []
        for verdict in wanted:
            assert verdict.role is not None
            seat = next((s for s in vacant if (s.role, s.duty) == verdict.place), None)
            if seat:
                vacant.remove(seat)
            seat = seat or seating.new_seat(access.arena, verdict.role, verdict.duty)
            entry = verdict.entry
            occupant = Occupant(
                by_link=True, email=entry.email, name=entry.name, stratum=entry.group
            )
            issued = seating.fill(actor, access.arena, seat, occupant)
            assert issued is not None
            invited.append(Invited(entry.email, issued, seat.link_was_mailed))
            if access.state.phase and seat.role in access.state.phase.who:
                seating.refresh_turns(access.arena, seat)
        return invited


@transaction.atomic
def invite_to_site(*, actor: User, entries: Sequence[RosterRow], reason: str) -> list[Invited]:
    wanted = _wanted(for_the_site(actor, entries))
    note = reason_given(reason, missing="Give a reason.")
    invited = []
    for email in (verdict.entry.email for verdict in wanted):
        label = f"{email}: {note}"[:120]
        issued = people.issue_link(Link.Purpose.INVITATION, by=actor, note=label, email=email)
        reactions.tell(None, reactions.LinkAddressed(issued), actor)
        invited.append(Invited(email, issued))
    return invited


def _wanted(verdicts: list[RosterVerdict]) -> list[RosterVerdict]:
    if faulty := [verdict for verdict in verdicts if verdict.kind == "fault"]:
        first = f"Row {faulty[0].entry.line}: {faulty[0].words}"
        message = f"Nobody was invited, since {count(len(faulty), 'row')} cannot be used. {first}"
        raise Refusal("bad-row", message)
    if not (wanted := [verdict for verdict in verdicts if verdict.kind == "invite"]):
        raise Refusal("nobody", "There is nobody new in this list, so nobody was invited.")
    return wanted
