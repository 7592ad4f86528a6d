"""Quotes, and the field by which an order becomes a trade."""

from collections.abc import Mapping
from dataclasses import dataclass
from fractions import Fraction
from math import ceil, floor
from random import Random
from typing import Any

from arena.base import clock
from arena.base.refusals import Invalid, Refusal
from arena.base.times import stamp
from arena.engine import Field, FieldContext, FieldError, FormData, spec
from arena.ledger import amounts
from arena.ledger.amounts import written
from arena.markets.models import CERTAIN
from arena.methods.averages import trimmed
from arena.methods.lmsr import Maker

ACTIONS, SIDES = ("buy", "sell"), ("yes", "no")
PARTS = ("action", "side", "shares", "limit", "after")
# The room that a quote's suggested limit leaves for the price to move, in percent.
LEEWAY = 1


def percent(price: int) -> str:
    return trimmed(Fraction(price, 100))


def price_of(maker: Maker) -> int:
    return round(maker.price * CERTAIN)


@dataclass(frozen=True)
class Position:
    """`spent` is below zero once sales have brought in more than was paid.

    That gain stays in escrow until the settlement, so that a void market can refund everyone.
    """

    yes: int = 0
    no: int = 0
    spent: int = 0
    trades: int = 0

    def held(self, side: str) -> int:
        return self.yes if side == "yes" else self.no

    def to_pay(self, cost: int) -> int:
        """What leaves the wallet for a trade, or below zero, what goes back to it."""
        return max(self.spent + cost, 0) - max(self.spent, 0)

    def due(self, answer: str) -> int:
        if answer not in SIDES:
            return max(self.spent, 0)
        return self.held(answer) + max(-self.spent, 0)

    def profit(self, answer: str) -> int:
        return self.held(answer) - self.spent


@dataclass(frozen=True)
class TraderView:
    """The market, as one trader finds it."""

    maker: Maker
    trades: int
    position: Position
    balance: int


@dataclass(frozen=True)
class Quote:
    side: str
    # Both are below zero for a sale.
    shares: int
    cost: int
    before: int
    after: int

    @property
    def action(self) -> str:
        return "buy" if self.shares > 0 else "sell"

    @property
    def average(self) -> Fraction:
        """For each share, in percent of the token that it may pay."""
        return Fraction(100 * self.cost, self.shares)

    @property
    def limit(self) -> str:
        if self.shares > 0:
            return percent(min(ceil((self.average + LEEWAY) * 100), CERTAIN))
        return percent(max(floor((self.average - LEEWAY) * 100), 0))

    def __str__(self) -> str:
        return (
            f"{self.action.capitalize()} {written(abs(self.shares))} {self.side.capitalize()} "
            f"shares for {written(abs(self.cost))} tokens, at {trimmed(self.average)}% of a token "
            f"each. The price moves from {percent(self.before)}% to {percent(self.after)}%."
        )


def quote(counter: TraderView, asked: Mapping[str, Any]) -> Quote:
    """For a `probability` to move it to, or else an `action`, a `side` and some `shares`."""
    if asked.get("probability") not in (None, ""):
        if asked.get("side") or asked.get("shares"):
            raise Invalid("probability", "Give a probability, or a side and shares, and not both.")
        side, shares = _to_reach(counter, _percentage(asked, "probability"))
    else:
        for name, options in (("action", ACTIONS), ("side", SIDES)):
            if asked.get(name) not in options:
                raise Invalid(name, f"Choose {' or '.join(options)}.")
        side, shares = asked["side"], amounts.typed(asked.get("shares"), "shares")
        shares *= 1 if asked["action"] == "buy" else -1
    if (held := counter.position.held(side)) < -shares:
        raise Invalid("shares", f"You hold {written(held)} {side.capitalize()} shares.")
    maker = counter.maker
    after = price_of(maker.after(side, shares))
    return Quote(side, shares, maker.cost(side, shares), price_of(maker), after)


def why_not_afford(counter: TraderView, quoted: Quote) -> Refusal | None:
    if (needed := counter.position.to_pay(quoted.cost)) <= counter.balance:
        return None
    message = (
        f"This takes {written(needed)} tokens, and your wallet holds {written(counter.balance)}."
    )
    return Refusal("insufficient", message)


def _to_reach(counter: TraderView, percentage: Fraction) -> tuple[str, int]:
    """Selling the other side does it too, and comes first for someone who holds enough."""
    if percentage in (0, 100):
        raise Invalid("probability", "No number of shares reaches certainty. Give 0.01 to 99.99.")
    if percentage * 100 == price_of(counter.maker) or not (
        lead := counter.maker.lead_needed(percentage / 100)
    ):
        raise Invalid("probability", f"It is at {trimmed(percentage)}% already.")
    side, other = SIDES if lead > 0 else SIDES[::-1]
    return (other, -abs(lead)) if counter.position.held(other) >= abs(lead) else (side, abs(lead))


def _percentage(asked: Mapping[str, Any], name: str) -> Fraction:
    try:
        return spec.number_within(
            str(asked.get(name, "")).strip().removesuffix("%"), 0, 100, places=2
        )
    except FieldError as error:
        raise Invalid(name, f"{name.capitalize()}: {error}") from None


def in_words(value: Mapping[str, Any]) -> str:
    did = "Bought" if value["shares"] > 0 else "Sold"
    shares, cost = written(abs(value["shares"])), written(abs(value["cost"]))
    return f"{did} {shares} {value['side'].capitalize()} shares for {cost} tokens"


@spec.FIELD_TYPES.add
class Order(Field):
    """`after` is how many trades its author had made, so that sending a form twice trades once."""

    type: str = "order"

    is_timely = True
    spends = True
    has_own_page = True
    is_score = True

    def read(self, form: FormData, name: str, context: FieldContext) -> dict[str, str]:
        return {part: form.get(f"{name}-{part}", "") for part in PARTS}

    def clean(self, value: Any, context: FieldContext) -> dict[str, Any] | None:
        if not isinstance(value, dict) or value.keys() - {*PARTS, "probability"}:
            raise FieldError("Give an action, a side, shares and a limit.")
        counter: TraderView | None = context.now
        if counter is None:
            raise Refusal("closed", "The market has not opened.")
        if value.get("after") not in (None, "", str(counter.position.trades)):
            raise Refusal("sent", "You have traded since this quote, so nothing more was done.")
        quoted, limit = quote(counter, value), _percentage(value, "limit")
        if (quoted.average - limit) * quoted.shares > 0:
            now = f"Each share is now at {trimmed(quoted.average)}%"
            raise Refusal("limit", f"{now}, past your limit of {trimmed(limit)}%. Nothing traded.")
        if refusal := why_not_afford(counter, quoted):
            raise refusal
        return {
            "number": counter.trades + 1,
            "side": quoted.side,
            "shares": quoted.shares,
            "cost": quoted.cost,
            "price": quoted.after,
            "at": stamp(clock.now()),
        }

    def json_schema(self, context: FieldContext) -> dict[str, Any]:
        percentage = {"type": "number", "minimum": 0, "maximum": 100}
        properties = {
            "action": {"enum": list(ACTIONS)},
            "side": {"enum": list(SIDES)},
            "shares": {"type": "number", "exclusiveMinimum": 0},
            "limit": {**percentage, "description": "The worst average price that will do."},
        }
        return {"type": "object", "properties": properties, "required": list(properties)}

    def describe(self, value: dict[str, Any], context: FieldContext) -> str:
        return in_words(value)

    def sample(self, random: Random, words: str, context: FieldContext) -> dict[str, Any]:
        side, shares = random.choice(SIDES), random.randint(5, 60)
        return {"action": "buy", "side": side, "shares": shares, "limit": 100}
