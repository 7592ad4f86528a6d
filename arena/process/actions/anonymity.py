"""Keeps who has answered, which officers know, from showing whose an anonymous answer is.

The caller holds the arena's lock.
"""

from arena.process import facts
from arena.process.actions.record import record
from arena.process.actions.turns import take_out
from arena.process.models import Arena, Seat, Stage, Turn
from arena.spec import AUDIENCE, Identity, Phase


def strike_a_lone_answer(arena: Arena, stage: Stage, *, can_decide: bool) -> None:
    """The only secret answer is known to be its giver's. One that decides a vote has to stand."""
    procedure = arena.procedure
    phase = procedure.phase(stage.phase)
    rules = map(procedure.rule, procedure.read_by(phase))
    decides = can_decide and any(rule.judged_in or rule.roll_in for rule in rules)
    for_one = sum(procedure.role(key).seats.max for key in phase.who) == 1 or phase.needs == "any"
    if not phase.is_secret or phase.is_voluntary or decides or for_one:
        return
    given = stage.turns.filter(contributions__isnull=False).exclude(state__in=Turn.UNCOUNTED)
    turns = list(given.distinct())
    if len({turn.seat_id for turn in turns}) == 1:
        take_out(arena, stage, turns, Turn.State.STRUCK)
        record(arena, facts.AnsweredAlone(stage.number), by=None)


def make_seats_confidential(arena: Arena, phase: Phase) -> None:
    """From now on, what becomes of one of these seats would show on its pseudonym too."""
    if phase.identity == Identity.BLIND:
        roles = [key for key in phase.who if not arena.procedure.role(key).is_party]
        seats = arena.seats.filter(role__in=roles, confidential_after=None).exclude(role=AUDIENCE)
        seats.exclude(state=Seat.State.ENDED).update(confidential_after=arena.sequence)
