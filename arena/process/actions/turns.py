"""Opens turns, and moves their deadlines. The caller holds the arena's lock."""

from collections.abc import Iterable
from datetime import datetime

from arena.base import clock
from arena.people.models import User
from arena.process import facts
from arena.process.actions.record import record
from arena.process.models import Arena, Seat, Stage, Turn
from arena.process.procedure import AUDIENCE
from arena.process.queries.answers import item_numbers


def deal_turns(arena: Arena, stage: Stage) -> None:
    """Give each seat its turns, filled or not. A person with two seats answers once."""
    phase = arena.procedure.phase(stage.phase)
    turns = sorted(stage.turns.select_related("seat"), key=lambda turn: turn.is_open)
    places, people = set(), set()
    for turn in turns:
        person = (turn.seat.holder_id, turn.item)
        if turn.is_open and turn.seat.is_accepted and person in people:
            turn.delete()
            continue
        places.add((turn.seat.place, turn.item))
        if turn.seat.is_accepted or not turn.is_open:
            people.add(person)

    items = item_numbers(arena, phase)
    seats = arena.seats.filter(role__in=phase.who).exclude(role=AUDIENCE)
    dealt = []
    for seat in seats.exclude(state=Seat.State.ENDED):
        for item in items:
            if (seat.place, item) in places or (seat.holder_id, item) in people:
                continue
            dealt.append(Turn(stage=stage, seat=seat, item=item, due_at=stage.due_at))
            if seat.is_accepted:
                people.add((seat.holder_id, item))
    Turn.objects.bulk_create(dealt)


def fire_deadlines(arena: Arena, stage: Stage, turns: list[Turn]) -> None:
    phase = arena.procedure.phase(stage.phase)
    now = clock.now()
    missed = [turn for turn in turns if turn.is_open and now >= turn.last_moment(phase)]
    change(missed, state=Turn.State.MISSED, skip_asked=False)
    overdue = [turn for turn in turns if turn.is_open and now >= turn.due_at and not turn.overdue]
    change(overdue, overdue=True, skip_asked=False)
    for fact, affected in ((facts.TurnMissed, missed), (facts.TurnOverdue, overdue)):
        for seat in seats_of(affected):
            record(arena, fact(stage.number, seat.role, seat.holder_id), by=None)


def extend(arena: Arena, stage: Stage, until: datetime, reason: str, by: User | None) -> None:
    """Let the stage and its open turns run at least this long."""
    if until <= stage.due_at:
        return
    stage.due_at = until
    stage.save(update_fields=["due_at"])
    stage.turns.filter(state=Turn.State.OPEN, due_at__lt=until).update(due_at=until, overdue=False)
    record(arena, facts.TimeAdded(stage.number, until, reason), by=by)


def change(turns: list[Turn], **values: object) -> None:
    for turn in turns:
        for name, value in values.items():
            setattr(turn, name, value)
    Turn.objects.filter(pk__in=[turn.pk for turn in turns]).update(**values)


def seats_of(turns: Iterable[Turn]) -> list[Seat]:
    return list(dict.fromkeys(turn.seat for turn in turns))
