"""When agents are woken, and when their logs are emptied. Each runs under the arena's lock."""

from arena.agents import actions
from arena.agents.models import Call
from arena.people.models import User
from arena.process import facts
from arena.process.models import Arena
from arena.process.reactions import TurnsDealt, on


@on(TurnsDealt, facts.Edited, facts.Resumed, facts.TurnExtended, facts.CaseMoved)
def may_be_asked(arena: Arena, news: object, by: User | None) -> None:
    if arena.terms.providers and (stage := arena.stages.filter(closed_at=None).first()):
        actions.wake(arena, stage)


@on(facts.Erased)
def erased(arena: Arena, fact: facts.Erased, by: User | None) -> None:
    """Any prompt may hold a copy, and any reply may quote it. The figures stay."""
    Call.objects.filter(arena=arena).update(input=[], output="")
