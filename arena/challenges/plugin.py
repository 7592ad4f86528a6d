"""Where bounties and tournaments plug in, and what follows when something happens in one."""

from arena.browse.queries.sections import SIGNS_OF_USE
from arena.challenges import actions, audit, queries, views
from arena.challenges.fields import Pledge, Predictions
from arena.challenges.models import Challenge
from arena.challenges.rules import Prize
from arena.engine import Arena, Item, facts, hooks, reactions
from arena.people.models import User
from arena.reading import counts
from arena.records.database import VERIFY_CHECKS
from arena.web.views.blocks import LIVE_BLOCKS

hooks.FIELD_STATES.add(queries.pledger_wallet, "pledge")
hooks.FIELD_STATES.add(queries.scoring_setup, "answer_key")
hooks.FIELD_STATES.add(queries.scoring_setup, "predictions")
hooks.FIELD_STATES.add(queries.matchups, "comparisons")
hooks.RULE_MEASUREMENTS.add(queries.hidden_scores, "held_out")
hooks.RULE_MEASUREMENTS.add(queries.rounds_played, "swiss")
VERIFY_CHECKS.add(audit.findings)
SIGNS_OF_USE.add(lambda: Challenge.objects.exclude(arena__audience__in=Arena.PRIVATE), "challenges")
counts.follow_new(Challenge)
LIVE_BLOCKS.add(views.live_blocks)


@reactions.on(facts.Proposed)
def proposed(arena: Arena, fact: facts.Proposed, by: User | None) -> None:
    if arena.procedure.outcome_rules[0].names_payees:
        Challenge.objects.get_or_create(arena=arena)


@reactions.on(reactions.Contributed)
def contributed(arena: Arena, news: reactions.Contributed, by: User | None) -> None:
    answer = news.contribution
    phase = arena.procedure.phase(answer.stage.phase)
    public = queries.public_files(arena.procedure)
    for field in (field for field in phase.fields if answer.values.get(field.key)):
        if isinstance(field, Pledge):
            actions.take_pledge(arena, answer, answer.values[field.key]["thousandths"])
        elif isinstance(field, Predictions):
            actions.keep_scores(arena, answer, answer.values[field.key]["digest"])
        elif field.type == "file" and f"{phase.key}.{field.key}" in public:
            actions.refuse_published_answers(field.key, answer.values[field.key]["digest"])
    if phase.creates == "entry" and arena.procedure.rule_of(Prize):
        actions.file_submission(arena, answer)


@reactions.on(facts.ItemRuled)
def screened(arena: Arena, fact: facts.ItemRuled, by: User | None) -> None:
    if fact.state == Item.State.ADMITTED and arena.procedure.rule_of(Prize):
        actions.publish_submission(arena, arena.items.get(number=fact.item))


@reactions.on(
    facts.Final, facts.HoldReleased, facts.PayoutMoved, facts.Repaid, facts.Withdrawn, facts.Voided
)
def ended(arena: Arena, fact: facts.Fact, by: User | None) -> None:
    if queries.pledged_at(arena.procedure):
        actions.refund_if_due(arena)
