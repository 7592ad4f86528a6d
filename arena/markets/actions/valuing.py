"""The jury that rates a proposal's realised utility, and the credit that follows from it."""

import logging
from collections import Counter
from datetime import timedelta
from fractions import Fraction

from arena.base import clock
from arena.ledger.amounts import PER_TOKEN
from arena.markets.models import Jury, Market
from arena.markets.queries import prices
from arena.markets.rules import FEWEST_JURORS, FOR_THE_MARKET, Settlement, Valuation
from arena.methods.prizes import in_proportion
from arena.people.models import User
from arena.process import reactions
from arena.process.access import Floor
from arena.process.actions.acting import ruling_on
from arena.process.actions.convening import convene
from arena.process.actions.proposing import Proposal, drawn_up
from arena.process.models import Arena, Seat
from arena.process.procedure import AUDIENCE
from arena.process.queries import catalogue, pools
from arena.process.queries.answers import counted

JURORS = 5
MOST_JURIES = 3

logger = logging.getLogger(__name__)


def sweep_juries() -> None:
    for market in Market.objects.filter(jury_due_at__lte=clock.now()).select_related("arena"):
        try:
            call_jury(market.arena)
        except Exception:
            logger.exception("No jury could be called for market %s.", market.pk)


def call_jury(arena: Arena) -> None:
    """With too few people free to sit, it is tried again the next day."""
    with ruling_on(arena) as locked:
        market = Market.objects.get(arena=locked)
        if market.jury_due_at is None or market.jury_due_at > clock.now():
            return
        void = locked.status == Arena.Status.VOID
        jurors = [] if void else _drawn(market, locked)
        enough = len(jurors) >= FEWEST_JURORS
        market.jury_due_at = None if enough or void else clock.now() + timedelta(days=1)
        market.save(update_fields=["jury_due_at"])
        if enough:
            _convene(market, locked, jurors)


def conclude(jury: Jury, utility: Fraction | None) -> None:
    """The caller holds the jury's lock."""
    with ruling_on(jury.market.arena) as arena:
        market = Market.objects.get(arena=arena)
        if utility is None and market.realised is None and market.juries.count() < MOST_JURIES:
            market.jury_due_at = clock.now()
        if utility is not None:
            market.realised = float(utility)
        market.save()
        if utility is not None and arena.status == Arena.Status.DECIDED:
            reactions.tell(arena, _credit(market, arena, utility))


def _credit(market: Market, arena: Arena, utility: Fraction) -> reactions.CreditEarned:
    """Forecasters share by their profit on trades in time. With none, their half is not paid."""
    rule = arena.procedure.rule_of(Settlement)
    assert rule is not None and market.cost is not None and market.maker_id is not None
    stands = Fraction(arena.outcomes.latest("pk").share, 100)
    credit = int(max(utility - market.cost, Fraction()) * rule.rate * PER_TOKEN * stands)
    half = credit * FOR_THE_MARKET // 200
    trades = market.trades.filter(at__lte=market.cut_off or clock.now())
    profits = {pk: max(p.profit(market.answer), 0) for pk, p in prices.positions(trades).items()}
    forecasters = in_proportion(half, profits) if any(profits.values()) else {}
    authors = counted(arena).filter(stage__phase=rule.utility.partition(".")[0])
    shares = Counter(forecasters) + Counter({market.maker_id: half})
    shares += Counter({answer.author_id: credit - 2 * half for answer in authors[:1]})
    return reactions.CreditEarned(shares, frozenset(forecasters))


def _drawn(market: Market, arena: Arena) -> list[User]:
    """By the market's seed, from people who can see it, and had no part in it or its last jury."""
    seats = [seat for seat in Floor(arena).seats if seat.role != AUDIENCE]
    parties = [arena.proposer, *(seat.holder for seat in seats if seat.holder)]
    sat = Seat.objects.filter(arena__jury__market=market).values_list("holder", flat=True)
    return pools.drawn(arena, arena.lot_seed, parties=parties, apart=set(sat))[:JURORS]


def _convene(market: Market, arena: Arena, jurors: list[User]) -> None:
    mechanism = catalogue.with_rule(Valuation)
    proposal = Proposal(
        question=f"What has come of the proposal in market {arena.pk}?",
        background=f"Read [the market and the oracle’s report]({arena.get_absolute_url()}) first.",
        audience=arena.audience,
        notice=arena.terms.notice,
    )
    role = next(role for role in mechanism.procedure.roles if role.judges)
    seated = convene(mechanism, drawn_up(mechanism, proposal), {role.key: jurors})
    Jury.objects.create(arena=seated, market=market)
