"""Opens cases of conflict and moves them on. The caller holds the arena's lock."""

from arena.base import clock
from arena.base.times import stamp
from arena.people.models import User
from arena.process import facts, reactions
from arena.process.access import ArenaState
from arena.process.actions.record import record
from arena.process.models import Arena, Conflict, Office, Seat
from arena.process.queries.ties import signs

MOST_DETAILS = 2000


def open_case(
    arena: Arena,
    person: User | None,
    details: str,
    *,
    by: User,
    item: int | None = None,
    seat: Seat | None = None,
) -> Conflict:
    source = Conflict.Source.SELF if person == by else Conflict.Source.OTHER
    about = {"person": person, "seat": seat, "item": item, "source": source, "details": details}
    if sent := arena.conflicts.filter(**about, state__in=Conflict.PENDING).first():
        return sent
    case = Conflict(arena=arena, **about)
    move(case, Conflict.State.DISCLOSED, "Disclosed it", by=by)
    return case


def move(
    case: Conflict, state: Conflict.State, did: str, reason: str = "", *, by: User | None
) -> None:
    step = {"at": stamp(clock.now()), "by": by and by.pk, "did": did, "reason": reason}
    if case.pk is None:
        case.for_officers = bool(ArenaState(case.arena).officers(Office.Kind.CONFLICT_OFFICER))
    case.state, case.trail = state, [*case.trail, step]
    case.save()
    record(case.arena, facts.CaseMoved(case.key, case.person_id, state), by=by)


def suggest(arena: Arena) -> None:
    """Each sign is raised once. A casual arena has no judges to speak of."""
    if arena.terms.is_casual or arena.decided_at or arena.is_over:
        return
    state = ArenaState(arena)
    for person, found in signs(state).items():
        cases = state.cases_of(person)
        raised = {key for case in cases if case.state != case.State.LAPSED for key in case.signs}
        if any(sign.is_secret for sign in found):
            reactions.tell(arena, reactions.TieNoticed(person))
        if not (new := [sign for sign in found if not (sign.is_secret or sign.key in raised)]):
            continue
        waiting = (case for case in cases if case.state == Conflict.State.SUGGESTED)
        case = next(waiting, Conflict(arena=arena, person=person, source=Conflict.Source.CRUX))
        case.signs = [*case.signs, *(sign.key for sign in new)]
        case.details = "\n".join([*case.details.splitlines(), *(sign.words for sign in new)])
        move(case, Conflict.State.SUGGESTED, "Suggested it", by=None)


def lapse_with(arena: Arena, seat: Seat) -> None:
    """A case is moot once its person has gone without judging."""
    state = ArenaState(arena)
    held = [other for other in state.seats if seat.holder and other.holder == seat.holder]
    if any(other.is_current or other.turns.filter(contributions__isnull=False) for other in held):
        return
    for case in state.conflicts:
        theirs = case.concerns(seat.holder) or (case.seat_id, case.person_id) == (seat.pk, None)
        if theirs and case.state in Conflict.OPEN:
            move(case, Conflict.State.LAPSED, "Closed it, as the seat was given up", by=None)
