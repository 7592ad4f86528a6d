"""Markets. Prices are percentages, and shares and tokens that come back are in thousandths."""

from datetime import date, datetime
from decimal import Decimal
from typing import Any, Literal

from django.http import HttpRequest
from ninja import Field, Query, Schema

from arena.base.refusals import Refusal, or_not_found
from arena.browse.api import arenas
from arena.markets import orders
from arena.markets.actions import trading
from arena.markets.queries import claims, prices, value
from arena.people.api.operations import In, Operations, Page, Paging, Scope, actor, viewer
from arena.reading.log import receipt_for
from arena.setup.api.proposals import ProposalIn
from arena.web.api.shapes import ArenaOut, entering
from arena.web.api.turns import AnswerIn, Submitted, submitted_to

operation = Operations()
MARKET = "/markets/{int:arena}"


class MarketIn(ProposalIn):
    mechanism_kind: str | None = "prediction_market_review"


class QuoteIn(In):
    probability: Decimal | None = Field(default=None, description="To move it to. Or the rest.")
    action: Literal["buy", "sell"] = "buy"
    side: Literal["yes", "no"] | None = None
    shares: Decimal | None = Field(default=None, description="A winning one pays a token.")


class BidIn(QuoteIn):
    limit: Decimal = Field(description="The worst average price of a share that will do.")


class QuoteOut(Schema):
    action: str
    side: str
    shares: int = Field(description="In thousandths.")
    tokens: int = Field(description="What it costs or brings in, in thousandths.")
    average_price: float
    price_after: float


class TradeOut(QuoteOut):
    receipt: str


class PositionOut(Schema):
    yes: int
    no: int
    spent: int


class MarketSynthesisOut(Schema):
    arena: int
    probability: float
    found_at: datetime


class MarketOut(Schema):
    price: float
    history: list[tuple[datetime, float]]
    position: PositionOut = Field(description="Your own.")
    paid_as: str = Field(description="Once it has paid out: yes, no or void.")
    hypothesis: int | None = Field(description="The one on whose very claim it is.")
    syntheses: list[MarketSynthesisOut] = Field(description="Of that claim, oldest first.")


class DisputeIn(In):
    answer: Literal["yes", "no", "void"]
    reason: str


class ResolveIn(DisputeIn):
    evidence_kind: Literal["experiment", "replication_review"] | None = Field(
        default=None, description="The oracle's."
    )
    citations: list[dict[str, Any]] | None = None
    file: str | None = Field(default=None, description="A digest from `files.upload`.")
    known_at: datetime | None = Field(default=None, description="Later trades move no score.")


class CohortOut(Schema):
    month: date
    n: int
    unrated: int
    gap: float | None = Field(description="Median predicted less median realised, once matured.")


class ForecastsOut(Schema):
    forecast: float
    observed: float
    size: int


class CalibrationOut(Schema):
    brier: float | None
    groups: list[ForecastsOut]


@operation("POST /markets", "markets.open", Scope.MANAGE, ArenaOut)
def open_market(request: HttpRequest, body: MarketIn) -> Any:
    """Propose a market, as its maker. Once its seats are accepted, `arenas.open` opens it."""
    return arenas.proposed(request, body)


@operation(f"GET {MARKET}", "markets.get", Scope.READ, MarketOut)
def get(request: HttpRequest, arena: int) -> Any:
    """Its price and history, and your own position."""
    access = entering(request, arena)
    market = or_not_found(prices.opened(access.arena))
    points = [(at, price / 100) for at, price in prices.history(market, access.arena).points]
    own = prices.own_position(access, market)
    claim = claims.claim_of(viewer(request), access.arena)
    return {
        "price": points[-1][1],
        "history": points,
        "position": own,
        "paid_as": market.answer,
        "hypothesis": claim and claim.id,
        "syntheses": [
            {"arena": one.arena_id, "probability": one.probability, "found_at": one.found_at}
            for one in claims.syntheses_of(claim)
        ],
    }


@operation(f"GET {MARKET}/quote", "markets.quote", Scope.READ, QuoteOut)
def quote(request: HttpRequest, arena: int, asked: Query[QuoteIn]) -> QuoteOut:
    """What a trade would cost now. It binds nobody."""
    access = entering(request, arena)
    phase = prices.settlement_of(access).orders.partition(".")[0]
    counter = prices.trader_view(access)
    if counter is None or access.state.stage is None or access.state.stage.phase != phase:
        raise Refusal("closed", "This market is not trading.")
    return QuoteOut(**_quoted(orders.quote(counter, asked.model_dump())))


@operation(f"POST {MARKET}/bid", "markets.bid", Scope.PARTICIPATE, TradeOut)
def bid(request: HttpRequest, arena: int, body: BidIn) -> TradeOut:
    """Buy or sell, all or nothing, within a price limit."""
    access = entering(request, arena)
    made = trading.bid(actor=actor(request), arena=access.arena, order=body.model_dump())
    done = made.values[prices.settlement_of(access).orders.partition(".")[2]]
    quoted = orders.Quote(done["side"], done["shares"], done["cost"], 0, done["price"])
    return TradeOut(**_quoted(quoted), receipt=receipt_for(made))


@operation(f"POST {MARKET}/dispute", "markets.dispute", Scope.PARTICIPATE, Submitted)
def dispute(request: HttpRequest, arena: int, body: DisputeIn) -> Submitted:
    """A trader or the author disputes the oracle's report, saying how it should settle."""
    access = entering(request, arena)
    phase = prices.settlement_of(access).disputes.partition(".")[0]
    return submitted_to(request, access, phase, AnswerIn(answer=body.model_dump()))


@operation(f"POST {MARKET}/resolve", "markets.resolve", Scope.PARTICIPATE, Submitted)
def resolve(request: HttpRequest, arena: int, body: ResolveIn) -> Submitted:
    """The oracle's report with its evidence, or the settlement judge's ruling."""
    access = entering(request, arena)
    rule = prices.settlement_of(access)
    phase = (rule.ruling if access.member.judges else rule.report).partition(".")[0]
    answer = body.model_dump(mode="json", exclude_none=True)
    return submitted_to(request, access, phase, AnswerIn(answer=answer))


@operation("GET /markets/value", "markets.value_gap", Scope.READ, Page[CohortOut])
def value_gap(request: HttpRequest, paging: Query[Paging]) -> Any:
    """Each month's proposals, of the markets that you may see."""
    return paging.of(value.cohorts(viewer(request)))


@operation("GET /markets/calibration", "markets.calibration", Scope.READ, CalibrationOut)
def calibration(request: HttpRequest) -> Any:
    """How your own forecasts have done. Here probabilities are from 0 to 1."""
    return value.calibration(actor(request))


def _quoted(quote: orders.Quote) -> dict[str, Any]:
    return {
        "action": quote.action,
        "side": quote.side,
        "shares": abs(quote.shares),
        "tokens": abs(quote.cost),
        "average_price": float(quote.average),
        "price_after": quote.after / 100,
    }
