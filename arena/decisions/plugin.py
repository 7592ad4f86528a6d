"""Where decisions plug in, and what follows when something happens in one."""

from arena.base.periodic_jobs import PERIODIC_JOBS, PeriodicJob
from arena.decisions import actions, views
from arena.decisions.models import Decision, ReviewCall
from arena.decisions.queries import options, reviews
from arena.decisions.rules.decision import DecisionRule
from arena.engine import Arena, facts, hooks, reactions, subjects
from arena.experiments.actions.announcing import ON_RESULT
from arena.knowledge.news import HYPOTHESIS_CHANGES, ON_QUESTION_MOVED
from arena.people.models import User
from arena.reading import counts
from arena.reading.waiting import DUTIES
from arena.web.views.viewer_regions import ARENA_FORMS, ARENA_PANELS

hooks.FIELD_STATES.add(options.in_hand, "criterion_scores")
hooks.FIELD_STATES.add(options.in_hand, "options_taken")
hooks.RULE_MEASUREMENTS.add(options.learning_of, "weighted_scores")
# The one that a new round reviews. It is chosen from that decision's page.
subjects.SUBJECT_KINDS.add(subjects.SubjectKind("", "", lambda *_: [], is_copied=False), "decision")
ARENA_PANELS.add(views.review_panel)
ARENA_FORMS.add(views.options_card)
HYPOTHESIS_CHANGES.add(reviews.changes)
ON_QUESTION_MOVED.add(actions.call_if_touched)
ON_RESULT.add(actions.call_if_reported)
DUTIES.add(reviews.duties)
counts.follow(Decision, ReviewCall)
PERIODIC_JOBS.add(PeriodicJob(actions.call_due_reviews, every_seconds=60))


@reactions.on(facts.Proposed)
def proposed(arena: Arena, fact: facts.Proposed, by: User | None) -> None:
    if arena.procedure.items and arena.procedure.items.picks:
        actions.check_options(arena, arena.versions.get(number=fact.version))
    if fact.version == 1 and arena.procedure.rule_of(DecisionRule):
        actions.take_up(arena)


@reactions.on(facts.Decided)
def decided(arena: Arena, fact: facts.Decided, by: User | None) -> None:
    if arena.procedure.rule_of(DecisionRule):
        actions.await_review(arena)
