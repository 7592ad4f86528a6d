"""Opens turns, and moves their deadlines. The caller holds the arena's lock."""

from collections.abc import Iterable
from datetime import datetime

from django.db.models import F

from arena.base import clock
from arena.people.models import User
from arena.process import asking, facts, reactions, rows
from arena.process.access import ArenaState
from arena.process.actions.record import record
from arena.process.models import Arena, Contribution, Seat, Stage, Turn
from arena.process.queries import assignments, catching_up
from arena.spec import Phase


def deal_turns(arena: Arena, stage: Stage) -> None:
    """Give each seat its turns, filled or not. A person with two seats answers once."""
    phase = arena.procedure.phase(stage.phase)
    counted = (turn for turn in rows.turns_with_seats(stage) if turn.state not in Turn.UNCOUNTED)
    turns = sorted(counted, key=lambda turn: turn.is_open)
    places, people = set(), set()
    for turn in turns:
        person = (turn.seat.holder_id, turn.item)
        if turn.is_open and turn.seat.is_accepted and person in people:
            turn.delete()
            continue
        places.add((turn.seat.place, turn.item))
        if turn.seat.is_accepted or not turn.is_open:
            people.add(person)

    state, dealt = ArenaState(arena), []
    passed_over = catching_up.passed_over(state, stage)
    for asked, item in _pairs(state, phase):
        if asked.pk in passed_over:
            continue
        seat = asking.deputy_for(state, asked, phase, item) or asked
        if seat != asked:
            own = [turn for turn in turns if (turn.seat, turn.item) == (asked, item)]
            change([turn for turn in own if turn.is_open], state=Turn.State.RECUSED)
            if any(turn.is_answered for turn in own):
                continue
        had = (seat.place, item) in places or (seat.holder_id, item) in people
        if had or state.is_recused(seat.holder, item):
            continue
        dealt.append(Turn(stage=stage, seat=seat, item=item, due_at=stage.due_at))
        if seat.is_accepted:
            people.add((seat.holder_id, item))
    Turn.objects.bulk_create(dealt)
    reactions.tell(arena, reactions.TurnsDealt(stage))


def _pairs(state: ArenaState, phase: Phase) -> list[tuple[Seat, int | None]]:
    if phase.over == "assigned_items" and not (state.stage and state.stage.extra_place):
        return assignments.to_deal(state, phase)
    seats = [] if phase.optional else asking.asked_in(state, phase)
    items = {role: asking.items_for(state, phase, role) for role in {seat.role for seat in seats}}
    return [(seat, item) for seat in seats for item in items[seat.role]]


def fire_deadlines(arena: Arena, stage: Stage, turns: list[Turn]) -> None:
    phase = arena.procedure.phase(stage.phase)
    now = clock.now()
    ended = [turn for turn in turns if turn.is_open and now >= turn.last_moment(phase)]
    missed = lapse(ended, Turn.State.MISSED)
    overdue = [turn for turn in turns if turn.is_open and now >= turn.due_at and not turn.overdue]
    change(overdue, overdue=True, skip_asked=False)
    for fact, affected in ((facts.TurnMissed, missed), (facts.TurnOverdue, overdue)):
        for seat in seats_of(affected):
            record(arena, fact(stage.number, seat.role, seat.holder_id), by=None)


def extend(arena: Arena, stage: Stage, until: datetime, reason: str, by: User | None) -> None:
    """Let the stage and its open turns run at least this long."""
    if until <= stage.due_at or arena.procedure.phase(stage.phase).until:
        return
    stage.due_at = until
    stage.save(update_fields=["due_at"])
    stage.turns.filter(state=Turn.State.OPEN, due_at__lt=until).update(due_at=until, overdue=False)
    record(arena, facts.TimeAdded(reason, stage.number, until), by=by)


def give_back_the_pause(arena: Arena) -> None:
    """Move the open deadlines on by as long as the arena has been paused so far."""
    if arena.paused_at:
        now = clock.now()
        later = F("due_at") + (now - arena.paused_at)
        dated = [phase.key for phase in arena.procedure.phases if phase.until]
        arena.stages.filter(closed_at=None).exclude(phase__in=dated).update(due_at=later)
        Turn.objects.filter(stage__arena=arena, state=Turn.State.OPEN).update(due_at=later)
        arena.paused_at = now
        arena.save(update_fields=["paused_at"])


def lapse(turns: list[Turn], state: Turn.State) -> list[Turn]:
    """Close open turns, and return those that were empty. A repeatable one may have answers."""
    if not turns:
        return []
    given = Contribution.objects.filter(turn__in=[turn.pk for turn in turns])
    answered = set(given.values_list("turn", flat=True))
    begun = [turn for turn in turns if turn.pk in answered]
    empty = [turn for turn in turns if turn.pk not in answered]
    change(begun, state=Turn.State.SUBMITTED, skip_asked=False)
    change(empty, state=state, skip_asked=False)
    return empty


def seat_alternates(arena: Arena, stage: Stage, wanted: int) -> bool:
    """In the order they were named, with the phase's whole time. False if there are none."""
    phase = arena.procedure.phase(stage.phase)
    seated = asking.alternates(ArenaState(arena), phase.who)[:wanted]
    for seat in seated:
        seat.duty = Seat.Duty.REGULAR
        seat.save(update_fields=["duty"])
        record(arena, facts.Promoted(seat.role, seat.holder_id), by=None)
    if seated:
        until = clock.now() + phase.length
        extend(arena, stage, until, "Too few valid scorecards, so alternates are seated.", by=None)
        deal_turns(arena, stage)
    return bool(seated)


def take_out(arena: Arena, stage: Stage, turns: list[Turn], state: Turn.State) -> None:
    """Out of the count, and still on file. A closed stage has named them, so the record says so."""
    change(turns, state=state)
    if stage.closed_at:
        answers = arena.contributions.filter(turn__in=turns, replacement=None)
        batch = sorted(answers.values_list("digest", flat=True))
        record(arena, facts.SetAside(stage.number, batch), by=None)


def change(turns: list[Turn], **values: object) -> None:
    for turn in turns:
        for name, value in values.items():
            setattr(turn, name, value)
    if turns:
        Turn.objects.filter(pk__in=[turn.pk for turn in turns]).update(**values)


def seats_of(turns: Iterable[Turn]) -> list[Seat]:
    return list(dict.fromkeys(turn.seat for turn in turns))
