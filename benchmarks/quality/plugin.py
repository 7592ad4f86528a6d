"""Where assessments of debates plug in, and what follows when something happens in one."""

from arena.base.periodic_jobs import PERIODIC_JOBS, PeriodicJob
from arena.browse.queries.titles import ABOUT_ANOTHER
from arena.engine import Arena, facts, hooks, reactions
from arena.labs.facts import LabPublished
from arena.people.models import User
from arena.people.views.profiles import PROFILE_PANELS
from arena.web.views.viewer_regions import ARENA_PANELS
from benchmarks.quality import access as policy
from benchmarks.quality import actions, fields, views  # noqa: F401
from benchmarks.quality.models import Review
from benchmarks.quality.queries import material
from benchmarks.quality.rules import DebateQuality

hooks.FIELD_STATES.add(material.to_read, "turn_marks")
PERIODIC_JOBS.add(PeriodicJob(actions.call_wanted_reviews, every_seconds=30))
hooks.RULE_MEASUREMENTS.add(material.measured, "debate_quality")
ARENA_PANELS.add(views.arena_panel)
ABOUT_ANOTHER.add(lambda ids: Review.objects.filter(arena__in=ids).values_list("arena", "debate"))
PROFILE_PANELS.add(views.profile_panel)


def _review(arena: Arena) -> Review | None:
    is_one = arena.procedure.rule_of(DebateQuality)
    return Review.objects.filter(arena=arena).first() if is_one else None


@reactions.on(facts.Decided)
def decided(arena: Arena, fact: facts.Decided, by: User | None) -> None:
    if review := _review(arena):
        actions.conclude(review)


@reactions.on(facts.Decided, LabPublished)
def ended_in_public(arena: Arena, fact: facts.Fact, by: User | None) -> None:
    if arena.audience == Arena.Audience.PUBLIC and policy.is_debate(arena):
        actions.want_review(arena)


@reactions.on(reactions.Unseated)
def unseated(arena: Arena, news: reactions.Unseated, by: User | None) -> None:
    if review := _review(arena):
        actions.replace_assessor(review, arena)


@reactions.on(facts.Recused)
def recused(arena: Arena, fact: facts.Recused, by: User | None) -> None:
    if (review := _review(arena)) and arena.contributions.filter(author=fact.person).exists():
        actions.unrate(review)
