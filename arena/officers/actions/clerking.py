"""Moving deadlines, singly or in bulk, and reminding those who still owe something."""

from collections.abc import Collection, Sequence
from dataclasses import dataclass, replace
from datetime import datetime, timedelta

from django.db import transaction

from arena.base import clock
from arena.base.refusals import Invalid, NotFound, Refusal
from arena.base.text import reason_given, shorten
from arena.base.times import in_words, length
from arena.officers.queries.completion import owing
from arena.people.models import User
from arena.process import facts
from arena.process.access import Access
from arena.process.actions.acting import acting
from arena.process.actions.chairing import keeping_time, open_stage
from arena.process.actions.record import record
from arena.process.actions.turns import change, extend, give_back_the_pause
from arena.process.models import Arena, Seat, Stage, Turn
from arena.spec.phases import LONGEST_MINUTES


@dataclass(frozen=True)
class Deadline:
    """That of one seat's turns, or with no seat, of the whole phase."""

    arena: Arena
    stage: int
    seat: str = ""


@dataclass(frozen=True)
class Extension:
    question: str
    whose: str
    before: datetime
    after: datetime
    # The latest that each later phase would then close. Only an arena's last extension has it.
    following: list[tuple[str, datetime]]
    paused: bool


@transaction.atomic
def extend_deadlines(
    *,
    actor: User,
    deadlines: Sequence[Deadline],
    later: datetime | timedelta,
    reason: str,
    preview: bool = False,
) -> list[Extension]:
    """To a moment, or by a length of time: all or none. Shortening takes an amendment."""
    phases = {(deadline.arena, deadline.stage) for deadline in deadlines if not deadline.seat}
    wanted = (d for d in dict.fromkeys(deadlines) if not d.seat or (d.arena, d.stage) not in phases)
    extensions = []
    in_order = sorted(wanted, key=lambda deadline: deadline.arena.pk)
    last = {deadline.arena: deadline for deadline in in_order}
    for deadline in in_order:
        with acting(actor, deadline.arena) as access:
            try:
                made = _extend(actor, access, deadline, later, reason)
            except Refusal as refusal:
                if refusal.fields.keys() == {"reason"} or len(deadlines) == 1:
                    raise
                question = shorten(access.arena.question)
                raise Refusal(refusal.code, f"“{question}”: {refusal.message}") from refusal
        extensions.append(made if deadline is last[deadline.arena] else replace(made, following=[]))
    # A preview is the real thing, undone, so the two cannot differ.
    transaction.set_rollback(preview)
    return extensions


def remind(
    *, actor: User, arena: Arena, reason: str = "", only: Collection[str] = ()
) -> list[Seat]:
    """Everyone who owes, or only the seats with these keys. Returns those that were reminded."""
    with acting(actor, arena) as access:
        access.require(access.permissions.why_not_keep_time())
        others = (owes for owes in owing(access) if not access.member.is_viewer(owes.holder_id))
        seats = [
            one
            for one in others
            if not only or (one.key in only and access.identities.follows(one))
        ]
        if not seats:
            raise Refusal("nothing-owed", "Nobody who can be reached owes anything just now.")
        fact = facts.Reminded(reason_given(reason), [owes.key for owes in seats])
        record(access.arena, fact, by=actor)
        return seats


def _extend(
    actor: User, access: Access, deadline: Deadline, later: datetime | timedelta, reason: str
) -> Extension:
    reason = keeping_time(access, reason)
    give_back_the_pause(access.arena)
    access = Access(actor, access.arena)
    arena, stage = access.arena, open_stage(access, deadline.stage)
    access.require(access.lifecycle.why_not_add_time())
    turns = _turns_of(access, deadline.seat) if deadline.seat else []
    before = max((turn.due_at for turn in turns), default=stage.due_at)
    now = clock.now()
    until = later if isinstance(later, datetime) else max(before, now) + later
    if until <= before:
        raise Invalid("until", f"It is due on {in_words(before)}. Choose a later time than that.")
    if until <= now:
        raise Invalid("until", "That time has already passed.")
    if until > max(before, now) + timedelta(minutes=LONGEST_MINUTES):
        raise Invalid("until", f"Add {length(LONGEST_MINUTES)} at most.")
    whose = stage.title(access.procedure)
    if turns:
        seat = turns[0].seat
        change(turns, state=Turn.State.OPEN, due_at=until, overdue=False)
        fact = facts.TurnExtended(stage.number, seat.role, seat.holder_id, until, reason)
        record(arena, fact, by=actor)
        whose += f", for {seat.holder or 'an empty seat'}"
    else:
        missed = stage.turns.filter(state=Turn.State.MISSED, seat__state=Seat.State.ACCEPTED)
        missed.update(state=Turn.State.OPEN)
        extend(arena, stage, until, reason, actor)
    return Extension(
        arena.question, whose, before, until, _following(access, stage), bool(arena.paused_at)
    )


def _turns_of(access: Access, key: str) -> list[Turn]:
    """While its phase is open, a turn that was missed can be given back."""
    seat = access.state.seat(key)
    if not access.identities.knows_seat(seat):
        raise NotFound
    unanswered = (Turn.State.OPEN, Turn.State.MISSED)
    turns = [t for t in access.state.turns if t.seat == seat and t.state in unanswered]
    if not turns:
        raise Refusal("nothing-owed", "That seat owes nothing in this phase.")
    return turns


def _following(access: Access, stage: Stage) -> list[tuple[str, datetime]]:
    owed = stage.turns.filter(state=Turn.State.OPEN).values_list("due_at", flat=True)
    moment, dates = max([stage.due_at, *owed]), []
    for phase in access.state.upcoming:
        moment += phase.length
        dates.append((phase.label, moment))
    return dates
