"""Where markets plug in, and what follows when something happens in one."""

from arena.base.periodic_jobs import PERIODIC_JOBS, PeriodicJob
from arena.browse.queries.sections import SIGNS_OF_USE
from arena.engine import Arena, facts, hooks, reactions
from arena.knowledge.news import HYPOTHESIS_CHANGES
from arena.knowledge.views.hypotheses import HYPOTHESIS_LINKS, HYPOTHESIS_PANELS
from arena.markets import audit, views
from arena.markets.actions import trading, valuing
from arena.markets.models import Jury, Market
from arena.markets.queries import claims, prices
from arena.markets.rules import Settlement, Valuation, ValuationFigures
from arena.people.models import User
from arena.reading import counts
from arena.reading.vacancies import VACANCIES
from arena.records.database import VERIFY_CHECKS
from arena.web.views.blocks import LIVE_BLOCKS
from arena.web.views.viewer_regions import ARENA_FORMS

hooks.BEFORE_OPENING.add(trading.lacks_reserve)
hooks.FIELD_STATES.add(prices.trader_view, "order")
hooks.RULE_MEASUREMENTS.add(prices.opening_of, "market")
VERIFY_CHECKS.add(audit.findings)
SIGNS_OF_USE.add(lambda: Market.objects.exclude(arena__audience__in=Arena.PRIVATE), "markets")
counts.follow_new(Market)
VACANCIES.add(valuing.no_jury)
LIVE_BLOCKS.add(views.live_blocks)
ARENA_FORMS.add(views.arena_forms)
ARENA_FORMS.add(views.hypothesis_card)
HYPOTHESIS_LINKS.add(views.hypothesis_links)
HYPOTHESIS_CHANGES.add(claims.settlements)
HYPOTHESIS_PANELS.add(views.hypothesis_panels)
PERIODIC_JOBS.add(PeriodicJob(valuing.convene_due_juries, every_seconds=60))


@reactions.on(facts.Proposed)
def proposed(arena: Arena, fact: facts.Proposed, by: User | None) -> None:
    if arena.procedure.rule_of(Settlement):
        Market.objects.get_or_create(arena=arena)


@reactions.on(facts.StageOpened)
def opened(arena: Arena, fact: facts.StageOpened, by: User | None) -> None:
    if fact.stage == 1 and (rule := arena.procedure.rule_of(Settlement)):
        trading.open_market(arena, rule)


@reactions.on(reactions.Contributed)
def contributed(arena: Arena, news: reactions.Contributed, by: User | None) -> None:
    rule, answer = arena.procedure.rule_of(Settlement), news.contribution
    phase, _, key = rule.orders.partition(".") if rule else ("", "", "")
    if answer.stage.phase == phase and key in answer.values:
        trading.trade(arena, answer, answer.values[key])
    elif rule:
        trading.check_cut_offs(arena, rule, answer)


@reactions.on(
    facts.Final, facts.HoldReleased, facts.Withdrawn, facts.Voided, facts.Decided, facts.Repaid
)
def ended(arena: Arena, fact: facts.Fact, by: User | None) -> None:
    trading.settle_if_due(arena)


@reactions.on(reactions.Reopened)
def reopened(arena: Arena, news: reactions.Reopened, by: User | None) -> None:
    trading.settle_if_due(arena, reopened=True)


@reactions.on(facts.Decided)
def rated(arena: Arena, fact: facts.Decided, by: User | None) -> None:
    if arena.procedure.rule_of(Valuation) and (jury := Jury.objects.filter(arena=arena).first()):
        figures = next(one for one in arena.outcome_figures() if isinstance(one, ValuationFigures))
        valuing.conclude(jury, figures.utility)
