"""What a recusal does to seats, turns and the count. The caller holds the arena's lock."""

from collections import defaultdict

from arena.people.models import User
from arena.process import facts, reactions
from arena.process.access import Access, ArenaState
from arena.process.access.visibility import is_revealed
from arena.process.actions import anonymity, cases, progress, results, seating
from arena.process.actions.record import record
from arena.process.actions.turns import change, deal_turns, take_out
from arena.process.models import Arena, Conflict, Hold, Seat, Stage, Turn
from arena.spec import AUDIENCE

RECOUNT = "Someone who judged has been recused, so the outcome must be counted again."
RERUN = "Someone who judged has been recused, so that phase is being run again."


def recuse(arena: Arena, case: Conflict, did: str, reason: str, *, by: User) -> None:
    assert case.person is not None
    state = ArenaState(arena)
    seats = [seat for seat in state.seats if case.concerns(seat.holder)]
    cases.move(case, Conflict.State.RECUSED, did, reason, by=by)
    for other in state.cases_of(case.person):
        if other != case and other.state in Conflict.OPEN and case.item in (None, other.item):
            cases.move(other, Conflict.State.LAPSED, "Closed it, as they are recused", by=None)
    for phase in arena.procedure.phases if case.item else ():
        # Theirs will be the pseudonym that lacks this item.
        if phase.over != "arena" and any(seat.role in phase.who for seat in seats):
            anonymity.make_seats_confidential(arena, phase)
    named = (seat for seat in reversed(seats) if seat.role != AUDIENCE and not seat.walked_in)
    role = next((seat.role for seat in named), AUDIENCE)
    record(arena, facts.Recused(role, case.person.pk, case.item), by=by)
    if arena.status in Arena.ENDED_EMPTY:
        return

    turns = Turn.objects.filter(seat__in=seats, **({"item": case.item} if case.item else {}))
    if arena.has_voted:
        # Otherwise one member could reverse or reopen a vote, having seen how it went.
        change(list(turns.filter(state=Turn.State.OPEN)), state=Turn.State.RECUSED)
        return
    answered = turns.filter(contributions__isnull=False).exclude(state__in=Turn.UNCOUNTED)
    by_stage = defaultdict(list)
    for turn in answered.distinct().select_related("stage"):
        by_stage[turn.stage].append(turn)
    recount = [stage for stage, theirs in by_stage.items() if _uncount(arena, stage, theirs)]
    if case.item:
        change(list(turns.filter(state=Turn.State.OPEN)), state=Turn.State.RECUSED)
        passes_on = any(arena.procedure.role(seat.role).deputy for seat in seats)
        if state.stage and state.phase and (state.phase.assign or passes_on):
            deal_turns(arena, state.stage)
    else:
        lost = frozenset(s.role for s in seats if s.is_current and s.role != AUDIENCE)
        _unseat(arena, seats, by)
        if lost:
            reactions.tell(arena, reactions.Unseated(lost), by)
    for seat in ArenaState(
        arena
    ).seats:  # Whoever has taken over from them now owes what was struck.
        if seat.is_accepted and any(old != seat and old.place == seat.place for old in seats):
            seating.refresh_turns(arena, seat)
    _follow_through(arena, case, recount)


def _uncount(arena: Arena, stage: Stage, turns: list[Turn]) -> bool:
    """Returns whether a result that people have seen is now wrong."""
    procedure = arena.procedure
    phase = procedure.phase(stage.phase)
    if phase.is_ongoing and not phase.waits_for:  # Tokens have moved on the strength of these.
        return False
    if (phase.adds or phase.rewords) and stage.closed_at:  # Others have answered about its items.
        return False
    readers = procedure.read_by(phase)
    tallied = arena.results.filter(key__in=readers, stage__number__gte=stage.number).exists()
    if not (tallied or is_revealed(arena, stage)):
        if readers or stage.closed_at is None:
            take_out(arena, stage, turns, Turn.State.STRUCK)
            if stage.closed_at:
                anonymity.strike_a_lone_answer(arena, stage, can_decide=True)
        return False
    if not procedure.is_counted(phase):
        return False
    # Subtracting one secret vote would expose it, and a lone answer leaves nothing to count.
    lone = phase.waits_for or any(procedure.rule(key).single_answer for key in readers)
    if phase.is_secret or lone:
        stage.tainted = True
        stage.save(update_fields=["tainted"])
        return False
    take_out(arena, stage, turns, Turn.State.SET_ASIDE)
    return True


def _unseat(arena: Arena, seats: list[Seat], by: User) -> None:
    for seat in seats:
        access = Access(by, arena)
        presides = arena.procedure.role(seat.role).presides
        goes_on = not arena.is_over or presides or results.stage_to_rerun(arena)
        if seat.is_current and goes_on:
            if successor := seating.vacate(access, access.state.seat(seat.key)):
                seating.refresh_turns(arena, successor)
        elif seat.is_current:
            seating.end(arena, seat)


def _follow_through(arena: Arena, case: Conflict, recount: list[Stage]) -> None:
    procedure = arena.procedure
    if not arena.decided_at:
        results.retally(arena, recount)
        return
    if results.stage_to_rerun(arena):
        results.hold(arena, Hold.Kind.RECUSAL, RERUN)
        if arena.status == Arena.Status.DECIDED:
            progress.conclude(arena)
    elif recount:
        key = procedure.read_by(procedure.phase(recount[-1].phase))[0]
        results.hold(arena, Hold.Kind.RECUSAL, RECOUNT, result=key, item=case.item)
