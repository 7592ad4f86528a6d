"""The loop that every mechanism runs: open a phase, collect its turns, close it, pick the next.

The caller holds the arena's lock.
"""

from collections.abc import Iterable
from datetime import datetime, timedelta

from arena.base import clock
from arena.people.models import User
from arena.process import facts
from arena.process.actions.record import record
from arena.process.actions.results import decide, freeze, tally
from arena.process.actions.turns import deal_turns, fire_deadlines
from arena.process.models import Arena, Seat, Stage, Turn
from arena.process.procedure import AUDIENCE, Phase
from arena.process.queries.answers import standing


def settle(arena: Arena) -> None:
    """Do whatever is due. It is idempotent."""
    if arena.status == Arena.Status.GATHERING and _is_gathered(arena):
        begin(arena, by=None)
    due_at = None
    while arena.status == Arena.Status.RUNNING:
        stage = arena.stages.get(closed_at=None)
        phase = arena.procedure.phase(stage.phase)
        turns = list(stage.turns.select_related("seat"))
        fire_deadlines(arena, stage, turns)
        if not _is_complete(arena, stage, phase, turns):
            due_at = min(_coming_deadlines(stage, phase, turns))
            break
        close_stage(arena, stage, by=None)
    if arena.due_at != due_at:
        arena.due_at = due_at
        arena.save(update_fields=["due_at"])


def begin(arena: Arena, *, by: User | None) -> None:
    arena.status = Arena.Status.RUNNING
    arena.save(update_fields=["status"])
    _open_stage(arena, arena.procedure.phases[0], number=1, round=1, by=by)


def close_stage(arena: Arena, stage: Stage, *, by: User | None) -> None:
    procedure = arena.procedure
    phase = procedure.phase(stage.phase)
    stage.turns.filter(state=Turn.State.OPEN).update(state=Turn.State.UNNEEDED)
    stage.closed_at = clock.now()
    stage.save(update_fields=["closed_at"])
    answers = list(standing(arena).filter(stage=stage))
    record(arena, facts.StageClosed(stage.number, sorted(a.digest for a in answers)), by=by)
    for key in phase.tally:
        tally(arena, stage, key)

    repeat = phase.repeat
    if repeat and stage.round < repeat.max:
        when = repeat.when
        if when is None or any(a.values.get(when.field) == when.equals for a in answers):
            _open_stage(arena, procedure.phase(repeat.start), stage.number + 1, stage.round + 1)
            return
    if following := procedure.following(phase.key, stage.round):
        _open_stage(arena, following[0], stage.number + 1, stage.round)
    else:
        decide(arena, stage)


def _open_stage(
    arena: Arena, phase: Phase, number: int, round: int, by: User | None = None
) -> None:
    # It opens now, not at the last deadline, so that downtime costs nobody their whole turn.
    due_at = clock.now() + timedelta(minutes=phase.minutes)
    stage = arena.stages.create(number=number, phase=phase.key, round=round, due_at=due_at)
    record(arena, facts.StageOpened(number, phase.key, round, due_at), by=by)
    if phase.freeze:
        freeze(arena, stage)
    deal_turns(arena, stage)


def _is_gathered(arena: Arena) -> bool:
    waiting = arena.seats.filter(state__in=[Seat.State.OPEN, Seat.State.INVITED])
    return not waiting.exclude(role=AUDIENCE).exists()


def _is_complete(arena: Arena, stage: Stage, phase: Phase, turns: list[Turn]) -> bool:
    if phase.needs == "any" and any(turn.is_answered for turn in turns):
        return True
    if any(turn.is_open for turn in turns):
        return False
    if AUDIENCE not in phase.who or clock.now() >= stage.due_at:
        return True
    # An open audience can never be all in, so it has until the deadline or the chair's word.
    if arena.audience != Arena.Audience.INVITED:
        return False
    guests = arena.seats.filter(role=AUDIENCE).exclude(state=Seat.State.ENDED)
    answered = {turn.seat.holder_id for turn in turns if turn.is_answered}
    return all(guest.holder_id in answered for guest in guests)


def _coming_deadlines(stage: Stage, phase: Phase, turns: list[Turn]) -> Iterable[datetime]:
    owed = [turn for turn in turns if turn.is_open]
    return [t.last_moment(phase) if t.overdue else t.due_at for t in owed] or [stage.due_at]
