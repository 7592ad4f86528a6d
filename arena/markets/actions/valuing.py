"""The jury that rates a proposal's realised utility, and the credit that follows from it."""

import logging
from collections import Counter
from collections.abc import Iterator
from dataclasses import dataclass
from datetime import timedelta
from fractions import Fraction

from arena.base import clock
from arena.engine import (
    AUDIENCE,
    Arena,
    ArenaState,
    Seat,
    convening,
    facts,
    installed,
    reactions,
    record,
    ruling_on,
)
from arena.ledger.amounts import PER_TOKEN
from arena.markets.models import Jury, Market
from arena.markets.queries import prices
from arena.markets.rules import FEWEST_JURORS, FOR_THE_MARKET, Settlement, Valuation
from arena.methods.prizes import in_proportion
from arena.people.models import User
from arena.reading.vacancies import Vacancy
from arena.setup.actions.proposing import ArenaProposal, drawn_up

JURORS = 5
MOST_JURIES = 3
DAYS_TO_FIND_A_JURY = 90

logger = logging.getLogger(__name__)


class JuryWanted(
    facts.Fact, kind="jury-wanted", says="Too few people are free to sit as its jury."
):
    pass


class Unrated(
    facts.Fact, kind="unrated", says="No jury rated the proposal, so it earns no credit."
):
    pass


@dataclass(frozen=True)
class NoJury(Vacancy):
    remedy: str = ""

    @property
    def words(self) -> str:
        return f"{self.what} waits for {self.who}. {self.remedy}."


def no_jury(state: ArenaState) -> Iterator[NoJury]:
    market = prices.opened(state.arena) if state.arena.is_over else None
    if market and market.jury_wanted_at:
        who = (
            "The market maker or a clerk must invite more to its audience"
            if state.arena.is_private
            else "An administrator must invite more to the site"
        )
        last_day = (market.jury_wanted_at + timedelta(days=DAYS_TO_FIND_A_JURY)).date()
        yield NoJury(
            "The rating of the proposal",
            f"{FEWEST_JURORS} jurors who can see this market and had no part in it",
            remedy=f"{who} by {last_day}, or it goes unrated",
        )


def convene_due_juries() -> None:
    for market in Market.objects.filter(jury_due_at__lte=clock.now()).select_related("arena"):
        try:
            call_jury(market.arena)
        except Exception:
            logger.exception("No jury could be called for market %s.", market.pk)


def call_jury(arena: Arena) -> None:
    """With too few people free to sit, it is tried again each day, for a time."""
    with ruling_on(arena) as locked:
        market = Market.objects.get(arena=locked)
        if market.jury_due_at is None or market.jury_due_at > clock.now():
            return
        void = locked.status == Arena.Status.VOID
        jurors = [] if void else _drawn(market, locked)
        enough = len(jurors) >= FEWEST_JURORS
        now, since = clock.now(), market.jury_wanted_at
        too_long = since is not None and now - since >= timedelta(days=DAYS_TO_FIND_A_JURY)
        waits = not (enough or void or too_long)
        market.jury_due_at = now + timedelta(days=1) if waits else None
        market.jury_wanted_at = (since or now) if waits else None
        market.save(update_fields=["jury_due_at", "jury_wanted_at"])
        if enough:
            _convene(market, locked, jurors)
        elif not void and (too_long or since is None):
            record(locked, Unrated() if too_long else JuryWanted(), by=None)


def conclude(jury: Jury, utility: Fraction | None) -> None:
    """The caller holds the jury's lock."""
    with ruling_on(jury.market.arena) as arena:
        market = Market.objects.get(arena=arena)
        if market.cost is None:  # The settlement that it was called for has been undone.
            return
        if utility is None and market.realised is None:
            if market.juries.count() < MOST_JURIES:
                market.jury_due_at = clock.now()
            else:
                record(arena, Unrated(), by=None)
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
    authors = arena.contributions.counted().filter(stage__phase=rule.utility.partition(".")[0])
    shares = Counter(forecasters) + Counter({market.maker_id: half})
    shares += Counter({answer.author_id: credit - 2 * half for answer in authors[:1]})
    return reactions.CreditEarned(shares, frozenset(forecasters))


def _drawn(market: Market, arena: Arena) -> list[User]:
    """By the market's seed, from people who can see it, and had no part in it or its last jury."""
    seats = [seat for seat in ArenaState(arena).seats if seat.role != AUDIENCE]
    parties = [arena.proposer, *(seat.holder for seat in seats if seat.holder)]
    sat = Seat.objects.filter(arena__jury__market=market).values_list("holder", flat=True)
    return convening.drawn(arena, arena.lot_seed, parties=parties, apart=set(sat))[:JURORS]


def _convene(market: Market, arena: Arena, jurors: list[User]) -> None:
    mechanism = installed.with_rule(Valuation)
    proposal = ArenaProposal(
        question=f"What has come of {arena.mention}?",
        background=f"Read [the market and the oracle’s report]({arena.get_absolute_url()}) first.",
        audience=arena.audience,
        lab=arena.terms.lab,
        notice=arena.terms.notice,
    )
    role = next(role for role in mechanism.procedure.roles if role.judges)
    seated = convening.convene(mechanism, drawn_up(mechanism, proposal), {role.key: jurors})
    Jury.objects.create(arena=seated, market=market)
