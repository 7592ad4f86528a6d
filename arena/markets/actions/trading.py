"""Opening a market, trading in it and settling it. But for `bid`, the caller holds its lock."""

from collections.abc import Mapping
from dataclasses import dataclass
from datetime import datetime, timedelta
from fractions import Fraction
from functools import partial
from typing import Any

from django.db.models import Sum

from arena.base import clock
from arena.base.refusals import Invalid, Refusal
from arena.engine import (
    Access,
    Arena,
    ArenaState,
    Contribution,
    answering,
    facts,
    reactions,
    record,
)
from arena.knowledge import news
from arena.ledger import books
from arena.ledger.amounts import PER_TOKEN, written
from arena.ledger.models import Entry, Transfer
from arena.markets.models import CERTAIN, Market
from arena.markets.orders import SIDES, percent
from arena.markets.queries import claims, prices
from arena.markets.rules import DAYS_TO_MATURE, Settlement, SettlementFigures
from arena.methods.lmsr import Maker
from arena.methods.prizes import in_proportion
from arena.people.models import User
from arena.reading.outcome_status import is_beyond_recall

Kind = Transfer.Kind


class Opened(facts.Fact, kind="market-opened", says="It opened at {price}%, with {tokens} tokens."):
    price: str
    tokens: str


class Paid(facts.Fact, kind="market-paid", says="The market paid out, as {answer}."):
    answer: str


class Unpaid(facts.Fact, kind="market-unpaid", says="The market’s payout as {answer} is undone."):
    answer: str


@dataclass(frozen=True)
class Resettled:
    """By person: what they have had beyond their due, or below zero, short of it."""

    overpaid: Mapping[int, int]


def bid(*, actor: User, arena: Arena, order: Mapping[str, Any]) -> Contribution:
    phase, key = prices.settlement_of(Access(actor, arena)).orders.split(".")
    given: answering.Answers = {None: {key: dict(order)}}
    return answering.submit(actor=actor, arena=arena, phase=phase, given=given)[0]


def lacks_reserve(arena: Arena, run_by: User | None) -> list[str]:
    rule = arena.procedure.rule_of(Settlement)
    if rule is None or (maker := ArenaState(arena).presider) is None:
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
    market.maker, market.opened_at = ArenaState(arena).presider, clock.now()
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


def check_cut_offs(arena: Arena, rule: Settlement, answer: Contribution) -> None:
    """An earlier one would strike every trade from the scores, and still pay on them."""
    for phase, key in (place.split(".") for place in rule.cut_offs):
        known_at = answer.values.get(key) if phase == answer.stage.phase else None
        opened_at = Market.objects.get(arena=arena).opened_at if known_at else None
        if known_at and opened_at and datetime.fromisoformat(known_at) < _to_minute(opened_at):
            raise Invalid(
                key,
                f"The market opened on {opened_at:%Y-%m-%d at %H:%M} UTC, which is later than "
                "that. If the answer was known before it opened, it should settle as void.",
            )


def _to_minute(moment: datetime) -> datetime:
    return moment.replace(second=0, microsecond=0)


def settle_if_due(arena: Arena, *, reopened: bool = False) -> None:
    """Brings the books to the standing outcome. While none stands, all belongs in escrow."""
    if (market := prices.opened(arena)) is None:
        return
    ended_empty, was = arena.status in Arena.ENDED_EMPTY, market.answer
    if was and (reopened or was != ("void" if ended_empty else _figures(arena).answer)):
        market.settled_at, market.answer, market.cut_off = None, "", None
        market.cost = market.predicted = market.realised = None
        market.jury_due_at = market.jury_wanted_at = None
        market.save()
        record(arena, Unpaid(was), by=None)
        if was in SIDES:
            _tell_its_hypothesis(arena, "A market’s settlement no longer stands")
    if not market.answer and not reopened and (ended_empty or is_beyond_recall(arena)):
        market.settled_at, market.answer = clock.now(), "void"
        if not ended_empty:
            _note(market, _figures(arena))
        market.save()
        record(arena, Paid(market.answer), by=None)
        if market.answer in SIDES:
            _tell_its_hypothesis(arena, f"A market on this claim settled as {market.answer}")
    if market.answer != was and arena.events.filter(kind=Unpaid.kind).exists():
        reactions.tell(arena, Resettled(overpaid(market)))
    pay_what_is_owed(market)


def _tell_its_hypothesis(arena: Arena, words: str) -> None:
    key, lab = f"market-{arena.pk}-{arena.events.count()}", arena.kept_in_lab
    for pk in claims.linked_ids(arena):
        is_seen_by = partial(claims.is_known_to_be_on, arena, pk)
        news.tell(news.QuestionMoved(pk, "settlement", words, key, is_seen_by, lab=lab))


def overpaid(market: Market) -> dict[int, int]:
    """As in `Resettled`. Whatever the traders are not due is the market maker's."""
    held, maker = prices.positions(market.trades.all()), market.maker_id or 0
    due = dict.fromkeys([*held, maker], 0)
    if market.answer:
        due |= {trader: position.due(market.answer) for trader, position in held.items()}
        due[maker] += paid_in(market) - sum(due.values())
    moved = Entry.objects.filter(
        transfer__kind__in=[Kind.SETTLEMENT, Kind.REVERSAL],
        transfer__entries__account__name=market.escrow,
    )
    had = dict(moved.order_by().values_list("account__name").annotate(Sum("amount")))
    return {person: int(had.get(books.wallet(person), 0)) - owed for person, owed in due.items()}


def paid_in(market: Market) -> int:
    held = prices.positions(market.trades.all()).values()
    return market.at(None).greatest_loss + sum(position.due("void") for position in held)


def pay_what_is_owed(market: Market) -> None:
    """While debts leave the escrow short, traders share what it has, and the maker comes last."""
    owed = {person: -amount for person, amount in overpaid(market).items() if amount < 0}
    held, makers = books.balance(market.escrow), owed.pop(market.maker_id or 0, 0)
    paid = in_proportion(held, owed) if held < sum(owed.values()) else owed
    paid[market.maker_id or 0] = min(makers, held - sum(paid.values()))
    if to := {books.wallet(person): amount for person, amount in paid.items() if amount}:
        number = Entry.objects.filter(account__name=market.escrow).count()
        key, memo = f"settle:{market.pk}:{number}", f"Settled, market {market.pk}"
        books.move(key, Kind.SETTLEMENT, market.escrow, to, memo, None)


def _figures(arena: Arena) -> SettlementFigures:
    return next(one for one in arena.outcome_figures() if isinstance(one, SettlementFigures))


def _note(market: Market, figures: SettlementFigures) -> None:
    market.answer = figures.answer
    market.cut_off = datetime.fromisoformat(figures.cut_off) if figures.cut_off else None
    if figures.answer in SIDES and figures.cost is not None and figures.utility is not None:
        market.cost, market.predicted = figures.cost, figures.utility
        market.jury_due_at = clock.now() + timedelta(days=DAYS_TO_MATURE)
