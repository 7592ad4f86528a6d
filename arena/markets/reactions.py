"""What follows when something happens in a market. Each runs under that arena's lock."""

from arena.markets.actions import trading, valuing
from arena.markets.models import Jury, Market
from arena.markets.rules import Settlement, Valuation, Valued
from arena.people.models import User
from arena.process import facts
from arena.process.models import Arena
from arena.process.queries.answers import standing_figures
from arena.process.reactions import Contributed, Reopened, on


@on(facts.Proposed)
def proposed(arena: Arena, fact: facts.Proposed, by: User | None) -> None:
    if arena.procedure.rule_of(Settlement):
        Market.objects.get_or_create(arena=arena)


@on(facts.StageOpened)
def opened(arena: Arena, fact: facts.StageOpened, by: User | None) -> None:
    if fact.stage == 1 and (rule := arena.procedure.rule_of(Settlement)):
        trading.open_market(arena, rule)


@on(Contributed)
def contributed(arena: Arena, news: Contributed, by: User | None) -> None:
    rule, answer = arena.procedure.rule_of(Settlement), news.contribution
    phase, _, key = rule.orders.partition(".") if rule else ("", "", "")
    if answer.stage.phase == phase and key in answer.values:
        trading.trade(arena, answer, answer.values[key])
    elif rule:
        trading.check_cut_offs(arena, rule, answer)


@on(facts.Final, facts.HoldReleased, facts.Withdrawn, facts.Voided, facts.Decided, facts.Repaid)
def ended(arena: Arena, fact: facts.Fact, by: User | None) -> None:
    trading.settle_if_due(arena)


@on(Reopened)
def reopened(arena: Arena, news: Reopened, by: User | None) -> None:
    trading.settle_if_due(arena, reopened=True)


@on(facts.Decided)
def rated(arena: Arena, fact: facts.Decided, by: User | None) -> None:
    if arena.procedure.rule_of(Valuation) and (jury := Jury.objects.filter(arena=arena).first()):
        figures = next(one for one in standing_figures(arena) if isinstance(one, Valued))
        valuing.conclude(jury, figures.utility)
