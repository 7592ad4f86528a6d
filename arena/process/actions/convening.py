"""What a standing body does with the arenas that it calls. It has asked its own policy.

But for `drawn` and `convene`, the caller holds the arena's lock.
"""

from collections.abc import Collection, Iterable, Mapping, Sequence
from typing import Any

from django.db import transaction

from arena.base import clock
from arena.methods import lots
from arena.people.actions import system_account
from arena.people.models import User
from arena.people.queries import members
from arena.process import facts, reactions
from arena.process.access import Access, ArenaState
from arena.process.actions import drawing, progress, seating, versions
from arena.process.actions.acting import end
from arena.process.actions.record import record
from arena.process.actions.turns import change
from arena.process.models import Arena, Mechanism, Seat, Turn
from arena.process.queries.ties import KnownTies
from arena.spec import AUDIENCE, AppealTerms, Terms


@transaction.atomic
def convene(
    mechanism: Mechanism,
    terms: Terms,
    seats: Mapping[str, Sequence[User]],
    *,
    parent_url: str = "",
    start: str | None = None,
) -> Arena:
    """It opens at once, at its first phase or at `start`, and its outcome is final at once."""
    terms = terms.model_copy(update={"appeal": AppealTerms(window_hours=0)})
    arena = Arena(mechanism=mechanism, proposer=system_account(), parent_url=parent_url)
    arena.adopt(terms)
    arena.save()
    versions.add_version(arena.proposer, arena, terms, reason="")
    drawing.commit(arena)
    reactions.tell(arena, reactions.PublicViewChanged())
    for role, people in seats.items():
        for person in people:
            seat(arena, role, person)
    progress.begin(arena, by=None, at=arena.procedure.phase(start) if start else None)
    progress.settle(arena)
    return arena


def seat(arena: Arena, role: str, person: User) -> Seat:
    """Holding the office is acceptance enough."""
    return seating.place(arena, seating.new_seat(arena, arena.procedure.role(role)), person)


def replace(arena: Arena, role: str, person: User) -> None:
    """Seat them with turns of their own. An empty seat that a recusal left is given up."""
    for empty in (old for old in ArenaState(arena).working_seats(role) if old.holder is None):
        empty.turns.filter(state=Turn.State.OPEN).delete()
        seating.end(arena, empty)
    seating.refresh_turns(arena, seat(arena, role, person))


def set_roll(arena: Arena, role: str, people: Sequence[User]) -> None:
    """Before the role's turns are dealt. Whoever is recused stays off it."""
    state = ArenaState(arena)
    held = state.working_seats(role)
    for gone in (old for old in held if old.holder not in people):
        seating.end(arena, gone)
        record(arena, facts.SeatEnded(role, gone.holder_id, "Their term is over."), by=None)
    for person in people:
        if all(old.holder != person for old in held) and not state.is_recused(person):
            seat(arena, role, person)


def let_in(arena: Arena, people: Iterable[User]) -> None:
    """Whoever may vote on something may read it, as its audience does."""
    state = ArenaState(arena)
    for person in people:
        if not Access(person, arena, state).visibility.sees_arena:
            new = seating.new_seat(arena, arena.procedure.role(AUDIENCE), Seat.Duty.READER)
            new.holder, new.state = person, Seat.State.ACCEPTED
            new.save()


def set_terms(arena: Arena, reason: str, *, by: User | None, **changes: Any) -> None:
    """A new version, in force at once."""
    terms = arena.terms.model_copy(update=changes)
    arena.version = versions.add_version(by or arena.proposer, arena, terms, reason).number
    arena.adopt(terms)
    arena.save()
    record(arena, facts.InForce(arena.version), by=None)


def reword(arena: Arena, reason: str, *, by: User | None, **wording: Any) -> None:
    """Votes on the old text do not carry over."""
    set_terms(arena, reason, by=by, **wording)
    stage = arena.stages.filter(closed_at=None).first()
    if stage and arena.procedure.is_counted(phase := arena.procedure.phase(stage.phase)):
        change(list(stage.turns.all()), state=Turn.State.STRUCK)
        arena.drafts.filter(phase=phase.key).delete()
        stage.closed_at = clock.now()
        stage.save(update_fields=["closed_at"])
        record(arena, facts.Restarted("The text was amended.", stage.number), by=by)
        record(arena, facts.StageClosed(stage.number, []), by=None)
        # A new round, so that a ballot which was filled in for the old text is refused.
        progress.open_stage(arena, phase, stage.round + 1, by=by)
        if arena.paused_at:
            arena.paused_at = clock.now()
            arena.save(update_fields=["paused_at"])
    reactions.tell(arena, reactions.PublicViewChanged())


def adjourn(arena: Arena, reason: str, *, by: User | None) -> None:
    if not arena.is_over:
        record(arena, facts.Withdrawn(end(arena, Arena.Status.WITHDRAWN, reason)), by=by)


def drawn(
    about: Arena,
    seed: str,
    *,
    parties: Iterable[User],
    apart: Collection[int] = (),
    last: Collection[int] = (),
) -> list[User]:
    """People who can see the arena, and have no conflict there and no declared tie to a party.

    Those `apart` are left out. Those named `last` come after all others, and so does anyone who
    only seems tied to a party, since a whole site can share one affiliation.
    """
    state, sides = ArenaState(about), User.objects.in_bulk({party.principal for party in parties})
    people = members().filter(owner=None).exclude(pk__in=[*sides, *apart])
    free = [
        person
        for person in people
        if not (person.is_suspended or state.cases_of(person))
        if Access(person, about, state).visibility.sees_arena
    ]
    known = KnownTies([*sides, *(person.pk for person in free)])
    signs = {p: [s for side in sides.values() for s in known.between(p, side)] for p in free}
    return sorted(
        (person for person in free if not any(sign.is_declared for sign in signs[person])),
        key=lambda person: (bool(signs[person]) or person.pk in last, lots.ticket(seed, person.pk)),
    )
