"""Opening a market, trading in it and settling it. But for `bid`, the caller holds its lock."""

from collections.abc import Mapping
from dataclasses import dataclass
from datetime import datetime, timedelta
from fractions import Fraction
from typing import Any

from arena.base import clock
from arena.base.refusals import Refusal
from arena.ledger import books
from arena.ledger.amounts import PER_TOKEN, written
from arena.ledger.models import Transfer
from arena.markets.models import CERTAIN, Market
from arena.markets.orders import SIDES, percent
from arena.markets.queries import prices
from arena.markets.rules import DAYS_TO_MATURE, Settled, Settlement
from arena.methods.lmsr import Maker
from arena.people.models import User
from arena.process import facts
from arena.process.access import Access, Floor
from arena.process.actions import answering
from arena.process.actions.record import record
from arena.process.models import Arena, Contribution
from arena.process.queries.aftermath import is_beyond_recall
from arena.process.queries.answers import standing_figures
from arena.process.subjects import ids_of

Kind = Transfer.Kind


@dataclass(frozen=True)
class Opened(facts.Fact, kind="market-opened", says="It opened at {price}%, with {tokens} tokens."):
    price: str
    tokens: str


@dataclass(frozen=True)
class Paid(facts.Fact, kind="market-paid", says="The market paid out, as {answer}."):
    answer: str


def bid(*, actor: User, arena: Arena, order: Mapping[str, Any]) -> Contribution:
    phase, key = prices.settlement_of(Access(actor, arena)).orders.split(".")
    given: answering.Answers = {None: {key: dict(order)}}
    return answering.submit(actor=actor, arena=arena, phase=phase, given=given)[0]


def lacks_reserve(arena: Arena, run_by: User | None) -> list[str]:
    rule = arena.procedure.rule_of(Settlement)
    if rule is None or (maker := Floor(arena).presider) is None:
        return []
    opening = Fraction(prices.opening_price(arena)[0], CERTAIN)
    needed = Maker(rule.depth * PER_TOKEN, opening).greatest_loss
    if books.balance(books.wallet(maker.pk)) >= needed:
        return []
    return [f"The market maker’s wallet must hold {written(needed)} tokens, its greatest loss."]


def open_market(arena: Arena, rule: Settlement) -> None:
    market = Market.objects.get(arena=arena)
    market.opening, synthesis = prices.opening_price(arena)
    market.basis_id = synthesis.arena_id if synthesis else None
    linked = (link.ref for link in arena.terms.links.values())
    market.hypothesis_id = next(iter(ids_of("hypothesis", linked)), None)
    market.maker, market.opened_at = Floor(arena).presider, clock.now()
    market.depth = rule.depth * PER_TOKEN
    if market.maker is None:
        raise Refusal("not-ready", "It needs a market maker.")
    market.save()
    reserve = market.at(None).greatest_loss
    wallet, memo = books.wallet(market.maker.pk), f"Reserved, market {arena.pk}"
    to = {market.escrow: reserve}
    books.move(f"market:{arena.pk}", Kind.RESERVATION, wallet, to, memo, market.maker)
    record(arena, Opened(percent(market.opening), written(reserve)), by=None)


def trade(arena: Arena, answer: Contribution, order: Mapping[str, Any]) -> None:
    market = Market.objects.get(arena=arena)
    before = prices.own_position(Access(answer.author, arena), market)
    after = market.at(market.trades.last()).after(order["side"], order["shares"])
    made = {**order, "at": datetime.fromisoformat(order["at"])}
    market.trades.create(trader=answer.author, yes=after.yes, no=after.no, **made)
    if paid := before.to_pay(order["cost"]):
        ends = [books.wallet(answer.author_id), market.escrow]
        source, to = ends if paid > 0 else ends[::-1]
        key, memo = f"trade:{answer.key}", f"Trade, market {arena.pk}"
        books.move(key, Kind.TRADE, source, {to: abs(paid)}, memo, answer.author)


def settle_if_due(arena: Arena) -> None:
    """Once. Whatever the traders are not owed goes back to the market maker."""
    market = prices.opened(arena)
    ended_empty = arena.status in Arena.ENDED_EMPTY
    if market is None or market.settled_at or not (ended_empty or is_beyond_recall(arena)):
        return
    market.settled_at, market.answer = clock.now(), "void"
    if not ended_empty:
        _note(market, next(f for f in standing_figures(arena) if isinstance(f, Settled)))
    market.save()
    held = prices.positions(market.trades.all())
    due = {books.wallet(trader): position.due(market.answer) for trader, position in held.items()}
    left, maker = (
        books.balance(market.escrow) - sum(due.values()),
        books.wallet(market.maker_id or 0),
    )
    due[maker] = due.get(maker, 0) + left
    paid, memo = {to: amount for to, amount in due.items() if amount}, f"Settled, market {arena.pk}"
    books.move(f"settle:{arena.pk}", Kind.SETTLEMENT, market.escrow, paid, memo, None)
    record(arena, Paid(market.answer), by=None)


def _note(market: Market, figures: Settled) -> None:
    market.answer = figures.answer
    market.cut_off = datetime.fromisoformat(figures.cut_off) if figures.cut_off else None
    if figures.answer in SIDES and figures.cost is not None and figures.utility is not None:
        market.cost, market.predicted = figures.cost, figures.utility
        market.jury_due_at = clock.now() + timedelta(days=DAYS_TO_MATURE)
