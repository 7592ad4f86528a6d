"""Where agents plug in: when they are woken, and when their logs are emptied."""

from django.conf import settings

from arena.agents import actions, views, worker
from arena.agents.models import Call
from arena.base.periodic_jobs import PERIODIC_JOBS, PeriodicJob
from arena.engine import Arena, facts, reactions
from arena.people.models import User
from arena.web.views.blocks import LIVE_BLOCKS
from arena.web.views.viewer_regions import ARENA_FORMS

LIVE_BLOCKS.add(views.live_blocks)
ARENA_FORMS.add(views.arena_forms)
PERIODIC_JOBS.add(PeriodicJob(worker.answer_offers))
for _ in range(settings.AGENT_THREADS if settings.PROVIDERS else 1):
    PERIODIC_JOBS.add(PeriodicJob(worker.take_due_turns, slow=True))


@reactions.on(
    reactions.TurnsDealt, facts.Edited, facts.Resumed, facts.TurnExtended, facts.CaseMoved
)
def may_be_asked(arena: Arena, news: object, by: User | None) -> None:
    if arena.terms.providers and (stage := arena.stages.filter(closed_at=None).first()):
        actions.wake(arena, stage)


@reactions.on(facts.Erased)
def erased(arena: Arena, fact: facts.Erased, by: User | None) -> None:
    """Any prompt may hold a copy, and any reply may quote it. The figures stay."""
    Call.objects.filter(arena=arena).update(input=[], output="")
