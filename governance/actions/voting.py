"""Casting a ballot, in the Senate or on an appeal. It is a turn like any other."""

from collections.abc import Mapping
from typing import Any

from arena.base import clock
from arena.base.refusals import Refusal
from arena.base.times import in_words
from arena.engine import Arena, Contribution, Phase, answering
from arena.people.models import User

NOT_YET = "Voting has not opened yet."


def ballot_phase(arena: Arena) -> Phase:
    return arena.procedure.phase(arena.procedure.outcome_rules[0].roll_in or "")


def cast(
    *, actor: User, arena: Arena | None, ballot: Mapping[str, Any], round: int | None = None
) -> Contribution:
    """`round` names the text that the voter read, and moves on whenever that is amended."""
    if arena is None:
        raise Refusal("out-of-turn", NOT_YET)
    phase = ballot_phase(arena).key
    try:
        [made] = answering.submit(
            actor=actor, arena=arena, phase=phase, given={None: ballot}, round=round
        )
    except Refusal as refusal:
        if refusal.code not in ("closed", "over", "out-of-turn", "already-submitted"):
            raise
        raise (_plainly(arena, phase, round) or refusal) from None
    return made


def _plainly(arena: Arena, phase: str, round: int | None) -> Refusal | None:
    arena.refresh_from_db()
    last = arena.stages.filter(phase=phase).last()
    if arena.status == Arena.Status.WITHDRAWN:
        return Refusal("closed", "It has been withdrawn, so this was not counted.")
    if last is None:
        return Refusal("out-of-turn", "It never came to a vote." if arena.is_over else NOT_YET)
    if last.closed_at or clock.now() >= last.due_at:
        closed_at = in_words(last.closed_at or last.due_at)
        return Refusal("closed", f"Voting closed on {closed_at}, so this was not counted.")
    if round not in (None, last.round):
        return Refusal("rules-changed", "The text has been amended. Read it again, and then vote.")
    return None
