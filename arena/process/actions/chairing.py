"""What the presiding officer, or a clerk, can do to keep an arena moving.

`stage` is the number of the stage that they were looking at. If the arena has
moved on since, the action is refused, so a second click never skips a second person.
"""

from collections import defaultdict
from datetime import timedelta

from django.db import transaction

from arena.base import clock
from arena.base.long_work import computes_unlocked
from arena.base.refusals import Refusal
from arena.base.text import reason_given
from arena.base.times import length
from arena.people.models import User
from arena.process import facts
from arena.process.access import Access
from arena.process.actions import progress
from arena.process.actions.acting import acting, end, lock, set_status
from arena.process.actions.progress import settle
from arena.process.actions.record import record
from arena.process.actions.turns import change, extend, lapse
from arena.process.models import Arena, Seat, Stage, Turn
from arena.spec.phases import LONGEST_MINUTES


@computes_unlocked
def advance(*, actor: User, arena: Arena, stage: int, reason: str = "") -> list[Seat]:
    """Close the open phase. Returns the seats whose consent is awaited first."""
    with acting(actor, arena) as access:
        reason = keeping_time(access, reason)
        current = _running_stage(access, stage)
        owed = [turn for turn in access.state.turns if turn.is_open]
        if guarded := [turn for turn in owed if access.seats.needs_consent_to_skip(turn)]:
            return _skip(actor, access, current, guarded, reason)
        _skip(actor, access, current, owed, reason)
        progress.close_stage(access.arena, current, by=actor)
        return []


def go_back(*, actor: User, arena: Arena, stage: int) -> None:
    """Give the floor back to whoever last had it, with the time that they had left."""
    with acting(actor, arena) as access:
        keeping_time(access, "A step back.")
        current = _running_stage(access, stage)
        access.require(access.lifecycle.why_not_go_back())
        last = access.state.last_with_the_floor
        assert last is not None and last.closed_at is not None
        record(access.arena, facts.WentBack(last.number), by=actor)
        left = max(last.due_at - last.closed_at, timedelta(minutes=1))
        phase = access.procedure.phase(last.phase)
        progress.leave_for(access.arena, current, phase, by=actor, due_at=clock.now() + left)


@computes_unlocked
def skip(*, actor: User, arena: Arena, stage: int, seat: str, reason: str = "") -> list[Seat]:
    """Pass over one seat. Returns that seat if its consent is awaited first."""
    with acting(actor, arena) as access:
        reason = keeping_time(access, reason)
        current = _running_stage(access, stage)
        theirs = (
            t
            for t in access.state.turns
            if t.seat.key == seat and access.identities.follows(t.seat)
        )
        owed = [turn for turn in theirs if turn.is_open]
        if not owed:
            raise Refusal("nothing-owed", "That seat has no open turn to skip.")
        return _skip(actor, access, current, owed, reason)


@computes_unlocked
def answer_skip_request(*, actor: User, arena: Arena, agree: bool) -> None:
    with acting(actor, arena) as access:
        stage = access.state.stage
        asked = [turn for turn in access.member.own_turns if turn.is_open and turn.skip_asked]
        if stage is None or not asked:
            raise Refusal("not-asked", "Nobody is asking to skip you now.")
        change(asked, skip_asked=False, state=Turn.State.EXCUSED if agree else Turn.State.OPEN)
        fact = facts.SkipAgreed if agree else facts.SkipRefused
        record(access.arena, fact(stage.number, asked[0].seat.role, actor.pk), by=actor)


def add_time(*, actor: User, arena: Arena, stage: int, minutes: int, reason: str = "") -> None:
    """Added to the deadline, or to the present if that has passed."""
    with acting(actor, arena) as access:
        reason = keeping_time(access, reason)
        current = open_stage(access, stage)
        access.require(access.lifecycle.why_not_add_time())
        if not 1 <= minutes <= LONGEST_MINUTES:
            raise Refusal("invalid", f"Add from a minute to {length(LONGEST_MINUTES)}.")
        start = max(current.due_at, access.arena.paused_at or clock.now())
        extend(access.arena, current, start + timedelta(minutes=minutes), reason, actor)


def pause(*, actor: User, arena: Arena, reason: str = "") -> None:
    """Stop the clock. Drafts still save, but nothing can be submitted."""
    with acting(actor, arena) as access:
        reason = keeping_time(access, reason)
        if access.arena.status != Arena.Status.RUNNING:
            raise Refusal("not-running", "No clock is running, so there is nothing to pause.")
        access.arena.paused_at = clock.now()
        missing = None if access.terms.is_casual else "Give a reason for the pause."
        set_status(access.arena, Arena.Status.PAUSED, reason_given(reason, missing=missing))
        record(access.arena, facts.Paused(access.arena.status_reason), by=actor)


def resume(*, actor: User, arena: Arena, reason: str = "") -> None:
    """Everyone gets back the time that they had left."""
    with acting(actor, arena) as access:
        reason = keeping_time(access, reason)
        if access.arena.paused_at is None:
            raise Refusal("not-paused", "This is not paused.")
        progress.resume(access.arena, reason, by=actor)


def withdraw(*, actor: User, arena: Arena, reason: str) -> None:
    """End the arena with no outcome. What was sealed stays sealed."""
    with acting(actor, arena) as access:
        access.require(access.lifecycle.why_not_withdraw())
        reason = end(access.arena, Arena.Status.WITHDRAWN, reason)
        record(access.arena, facts.Withdrawn(reason), by=actor)


def keeping_time(access: Access, reason: str) -> str:
    """Returns the reason as stored. A clerk always gives one."""
    access.require(access.permissions.why_not_keep_time())
    return reason_given(reason, missing=None if access.member.presides else "Give a reason.")


def _skip(actor: User, access: Access, stage: Stage, turns: list[Turn], reason: str) -> list[Seat]:
    awaited, by_seat = [], defaultdict(list)
    for turn in turns:
        by_seat[turn.seat].append(turn)
    for seat, owed in by_seat.items():
        about = (stage.number, seat.role, seat.holder_id)
        if access.seats.needs_consent_to_skip(owed[0]):
            awaited.append(seat)
            if not owed[0].skip_asked:
                change(owed, skip_asked=True, skip_reason=reason)
                record(access.arena, facts.SkipAsked(*about), by=actor)
            continue
        lapse(owed, Turn.State.MISSED if owed[0].overdue else Turn.State.EXCUSED)
        change([turn for turn in owed if turn.skip_reason != reason], skip_reason=reason)
        record(access.arena, facts.TurnSkipped(*about, reason), by=actor)
    return awaited


def open_stage(access: Access, number: int) -> Stage:
    stage = access.state.stage
    if stage is None or stage.number != number:
        raise Refusal("moved-on", "That phase is not the open one, so nothing was changed.")
    return stage


def _running_stage(access: Access, number: int) -> Stage:
    if access.arena.status == Arena.Status.PAUSED:
        raise Refusal("paused", "Resume first.")
    access.require(access.lifecycle.why_not_cut_short())
    return open_stage(access, number)


@transaction.atomic
def renew_deadline(*, arena: Arena, reason: str) -> None:
    """Give the open phase its whole time again, before any deadline that has passed can fire."""
    arena = lock(arena.pk)
    if arena.status == Arena.Status.RUNNING:
        stage = arena.stages.get(closed_at=None)
        length = arena.procedure.phase(stage.phase).length
        extend(arena, stage, clock.now() + length, reason, by=None)
        settle(arena)
