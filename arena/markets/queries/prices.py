"""A market's price, which is open to all who see it, and positions, which are each trader's own."""

from dataclasses import dataclass
from datetime import datetime
from fractions import Fraction
from typing import Any

from django.db.models import Count, Q, QuerySet, Sum

from arena.base.refusals import or_not_found
from arena.engine import Access, Arena, Phase
from arena.knowledge.models import Inquiry
from arena.ledger import books
from arena.ledger.amounts import written
from arena.markets.models import CERTAIN, Market, Trade
from arena.markets.orders import Position, TraderView, percent
from arena.markets.queries.claims import shared_syntheses
from arena.markets.rules import Settlement

# No synthesis opens a market nearer to certainty than this, since the reserve grows without limit.
NEAREST = 100


@dataclass(frozen=True)
class History:
    arena: int
    question: str
    # Each price from the opening on, with its time.
    points: list[tuple[datetime, int]]
    reserve: str
    from_synthesis: bool

    @property
    def price(self) -> str:
        return percent(self.points[-1][1])

    @property
    def opening(self) -> str:
        return percent(self.points[0][1])

    @property
    def trades(self) -> int:
        return len(self.points) - 1

    @property
    def latest(self) -> list[tuple[datetime, str]]:
        return [(at, percent(price)) for at, price in self.points[:-21:-1]]


def settlement_of(access: Access) -> Settlement:
    return or_not_found(access.procedure.rule_of(Settlement))


def opened(arena: Arena) -> Market | None:
    is_market = arena.procedure.rule_of(Settlement) is not None
    return Market.objects.filter(arena=arena).exclude(opened_at=None).first() if is_market else None


def history(market: Market, arena: Arena) -> History:
    assert market.opened_at is not None
    points = [(market.opened_at, market.opening), *market.trades.values_list("at", "price")]
    reserve = written(market.at(None).greatest_loss)
    return History(arena.pk, arena.question, points, reserve, market.basis_id is not None)


def positions(trades: QuerySet[Trade]) -> dict[int, Position]:
    """By trader."""
    sums = (
        trades.order_by("trader")
        .values_list("trader")
        .annotate(
            held_yes=Sum("shares", filter=Q(side="yes"), default=0),
            held_no=Sum("shares", filter=Q(side="no"), default=0),
            spent=Sum("cost"),
            made=Count("pk"),
        )
    )
    return {trader: Position(*map(int, numbers)) for trader, *numbers in sums}


def own_position(access: Access, market: Market) -> Position:
    own = positions(market.trades.filter(trader=access.person)) if access.person else {}
    return next(iter(own.values()), Position())


def trader_view(access: Access, phase: Phase | None = None) -> TraderView | None:
    if (market := opened(access.arena)) is None:
        return None
    last = market.trades.last()
    balance = books.balance(books.wallet(access.person.pk)) if access.person else 0
    return TraderView(
        market.at(last), last.number if last else 0, own_position(access, market), balance
    )


def opening_price(arena: Arena) -> tuple[int, Inquiry | None]:
    """From the latest synthesis of its very claim that all its audience can read, if any."""
    rule = arena.procedure.rule_of(Settlement)
    assert rule is not None
    latest = next(reversed(shared_syntheses(arena)), None)
    price = round(100 * Fraction(latest.probability)) if latest else 100 * rule.opening
    return min(max(price, NEAREST), CERTAIN - NEAREST), latest


def opening_of(arena: Arena) -> dict[str, Any]:
    return {"opening": Market.objects.get(arena=arena).opening}
