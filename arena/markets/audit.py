"""For `crux verify`: each market's book agrees with its rule, its record and its escrow."""

from collections.abc import Iterator

from django.db import transaction

from arena.engine import lock
from arena.ledger import books
from arena.markets.actions import trading
from arena.markets.models import Market
from arena.markets.orders import price_of
from arena.markets.rules import Settlement


def findings() -> list[str]:
    found = []
    for pk in Market.objects.exclude(opened_at=None).values_list("pk", flat=True):
        with transaction.atomic():
            lock(pk)
            found += [f"Market {pk}: {fault}" for fault in _faults(Market.objects.get(pk=pk))]
    return found


def _faults(market: Market) -> Iterator[str]:
    rule = market.arena.procedure.rule_of(Settlement)
    assert rule is not None
    (phase, key), maker = rule.orders.split("."), market.at(None)
    answers = list(market.arena.contributions.filter(stage__phase=phase).defer("salts", "digests"))
    trades = list(market.trades.all())
    if len(answers) != len(trades):
        yield "its trades are not those that were recorded."
    for trade, answer in zip(trades, answers, strict=False):
        cost, maker = maker.cost(trade.side, trade.shares), maker.after(trade.side, trade.shares)
        if (cost, maker, price_of(maker)) != (trade.cost, market.at(trade), trade.price):
            yield f"trade {trade.number} does not follow from the cost function."
        sealed = {name: value for name, value in answer.values.get(key, {}).items() if name != "at"}
        if answer.author_id != trade.trader_id or any(
            getattr(trade, n) != sealed[n] for n in sealed
        ):
            yield f"trade {trade.number} is not the one that was recorded."
    differences = trading.overpaid(market).values()
    held, owed = books.balance(market.escrow), any(amount < 0 for amount in differences)
    expected = (0 if market.settled_at else trading.paid_in(market)) - sum(differences)
    if held != expected or (held and owed):
        yield "its escrow does not hold what it should."
