"""Where agents plug in: when they are woken, and when their logs are emptied."""

from django.conf import settings

from arena.agents import help_views, research_log, stopping, stress_views, views, waking, worker
from arena.agents.models import Call, ResearchStep
from arena.base.periodic_jobs import PERIODIC_JOBS, PeriodicJob
from arena.browse.views.lists import HOME_PANELS
from arena.engine import Arena, facts, hooks, reactions
from arena.people.models import User
from arena.reading.reports import REPORT_SECTIONS
from arena.web.views.blocks import LIVE_BLOCKS
from arena.web.views.viewer_regions import ARENA_FORMS, EDITOR_TOOLS, VIEWER_REGIONS

hooks.STOPPED_AGENTS.add(stopping.has_stopped)
REPORT_SECTIONS.add(research_log.report_sections)
LIVE_BLOCKS.add(views.live_blocks)
ARENA_FORMS.add(views.arena_forms)
VIEWER_REGIONS.add(stress_views.viewer_regions)
EDITOR_TOOLS.add(help_views.editor_tool)
HOME_PANELS.add(stress_views.home_panels)
PERIODIC_JOBS.add(PeriodicJob(worker.answer_offers))
for _ in range(settings.AGENT_THREADS):
    PERIODIC_JOBS.add(PeriodicJob(worker.take_due_turns, slow=True))


@reactions.on(
    reactions.TurnsDealt, facts.Edited, facts.Resumed, facts.TurnExtended, facts.CaseMoved
)
def may_be_asked(arena: Arena, news: object, by: User | None) -> None:
    if arena.terms.providers and (stage := arena.stages.filter(closed_at=None).first()):
        waking.wake(arena, stage)


@reactions.on(reactions.CommentAdded)
def may_be_addressed(arena: Arena, news: reactions.CommentAdded, by: User | None) -> None:
    """Two agents answer each other only before their turns, so they cannot go on for ever."""
    is_a_persons = news.comment.link and not news.comment.author.is_agent
    if (
        is_a_persons
        and arena.terms.providers
        and (stage := arena.stages.filter(closed_at=None).first())
    ):
        waking.address(arena, stage)


@reactions.on(facts.Erased)
def erased(arena: Arena, fact: facts.Erased, by: User | None) -> None:
    """Any prompt may hold a copy, and any reply may quote it. The figures stay."""
    Call.objects.filter(arena=arena).update(input=[], output="")
    ResearchStep.objects.filter(work__stage__arena=arena).delete()
