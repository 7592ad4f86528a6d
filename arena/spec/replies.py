"""Who may answer points between turns, and what a mechanism must be for that."""

from collections.abc import Iterator
from typing import TYPE_CHECKING

import pydantic

from arena.base.strict import Key, Strict
from arena.spec.fields.argument import Argument
from arena.spec.phases import Phase, Reveal
from arena.spec.roles import AUDIENCE

if TYPE_CHECKING:
    from arena.spec.schema import Procedure

MOST_SPEAKERS = 24


class Replies(Strict):
    who: tuple[Key, ...] = pydantic.Field(min_length=1)
    # Of objections, questions and narrowings, for each seat in each round.
    quota: int = pydantic.Field(default=6, ge=1, le=50)


def has_points(phase: Phase) -> bool:
    return any(isinstance(field, Argument) and field.points for field in phase.fields)


def faults(procedure: "Procedure") -> Iterator[str]:
    who = set(procedure.replies.who if procedure.replies else ())
    roles = [role for role in procedure.roles if role.key in who]
    hideable = {key for blinding in procedure.blindings for key in blinding.blind}
    for key in who - {role.key for role in roles}:
        yield f"replies: `who` names {key}, which is not a role"
    for role in roles:
        if role.blind or role.key in hideable:
            yield f"replies: {role.key} can be blind, and a reply’s timing would name its author"
        if role.judges or role.presides:
            yield f"replies: {role.key} judges or presides, and so takes no side"
    if sum(role.seats.max for role in roles) > MOST_SPEAKERS:
        yield f"replies: at most {MOST_SPEAKERS} seats can reply"
    for phase in procedure.phases:
        written = [field for field in phase.fields if isinstance(field, Argument)]
        if written and (phase.is_joint or phase.over != "arena" or phase.is_anonymous):
            yield f"phases.{phase.key}: an argument is one named person’s, about the whole arena"
        if not has_points(phase):
            continue
        if AUDIENCE in phase.who or not who >= set(phase.who):
            yield f"phases.{phase.key}: whoever makes points must be named in `replies`"
        is_open = phase.reveal in (Reveal.AT_ONCE, Reveal.AT_CLOSE) and phase.is_permanent
        if not is_open or phase.only or any(field.only for field in written):
            yield f"phases.{phase.key}: points are permanent, and open to all by the phase’s close"
