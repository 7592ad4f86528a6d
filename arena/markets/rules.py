"""How a market settles, and what a jury later finds its proposal was worth."""

from datetime import date, datetime, timedelta
from fractions import Fraction
from typing import Annotated, Any

from pydantic import AfterValidator

from arena.base import clock
from arena.base.settings import setting
from arena.base.text import count, listing
from arena.engine import Figures, Place, Rule, Tally, spec
from arena.markets.models import CERTAIN
from arena.markets.orders import SIDES, percent
from arena.methods import brier
from arena.methods.averages import median, trimmed

DAYS_TO_MATURE = 90
FEWEST_JURORS = 3
# Of the credit, in percent. Half is the market maker's, and half the forecasters'.
FOR_THE_MARKET = 5


def _day(written: str) -> str:
    try:
        day = written and date.fromisoformat(written)
    except ValueError:
        raise ValueError("give a date, such as 2031-03-03") from None
    if day and day.year > 2200:
        raise ValueError("that is too far off")
    return str(day)


class SettlementFigures(Figures):
    answer: str
    why: str
    # In hundredths of a percent.
    opening: int
    closing: int
    trades: int
    cut_off: str | None
    too_late: int
    # The author's.
    probability: str | None
    effect: str | None
    cost: int | None
    utility: int | None

    @property
    def decision(self) -> str:
        return self.said(self.answer)

    @staticmethod
    def said(answer: str) -> str:
        return f"Settled as {answer}"

    @property
    def favourable(self) -> bool | None:
        return self.answer == "yes" if self.answer in SIDES else None

    @property
    def settles(self) -> bool | None:
        return self.favourable

    @property
    def scores(self) -> list[tuple[str, str, str]]:
        """Whose forecast, what it was, and its Brier score with the arithmetic."""
        forecasts = {"The closing price": Fraction(self.closing, CERTAIN)}
        if self.probability is not None:
            forecasts = {"The author": Fraction(self.probability) / 100, **forecasts}

        def scored(forecast: Fraction, happened: bool) -> str:
            score = trimmed(brier.score(forecast, happened), 4)
            return f"({trimmed(forecast, 4)} − {happened:d})² = {score}"

        if (happened := self.favourable) is None:
            return []
        return [(who, trimmed(f * 100), scored(f, happened)) for who, f in forecasts.items()]

    @property
    def notes(self) -> list[str]:
        said = (
            f"It opened at {percent(self.opening)}%, and closed at {percent(self.closing)}% after "
            f"{count(self.trades - self.too_late, 'trade')}."
        )
        late = (
            f"{count(self.too_late, 'trade')} came after the answer was known, and moved no score."
        )
        return [self.why, said, *[late] * bool(self.too_late)]

    @property
    def working(self) -> list[str]:
        scores = (f"{who}, {said}%, has a Brier score of {sum}." for who, said, sum in self.scores)
        return [*self.notes, *scores]


@spec.RULES.add
class Settlement(Rule):
    """Its choices have the options yes, no and void. The judge's cut-off outranks the oracle's."""

    rule: str = "market"
    orders: Place
    probability: Place
    effect: Place
    cost: Place
    utility: Place
    report: Place
    disputes: Place
    ruling: Place
    cut_offs: tuple[Place, ...]
    source: str = setting(
        "",
        "How it will be settled",
        "The experiment or replication review that the oracle goes by, and what counts as yes.",
        kind="text",
        max_length=2000,
    )
    closes_on: Annotated[str, AfterValidator(_day)] = setting(
        "", "Trading closes on", "At the end of that day, UTC.", kind="date"
    )
    depth: int = setting(
        100,
        "Depth, in tokens",
        "The larger, the steadier the price. From even odds, the maker risks 0.7 times this.",
        ge=1,
        le=10**6,
    )
    opening: int = setting(
        50, "Opening price, in percent", "Unless its hypothesis has a synthesis.", ge=1, le=99
    )
    rate: int = setting(
        1,
        "Credit, in tokens a point",
        "For each point of realised utility above cost.",
        ge=0,
        le=10**4,
    )

    figures = SettlementFigures
    reads = {
        "orders": "order",
        "probability": "probability",
        "effect": "number",
        "cost": "scale",
        "utility": "scale",
        "report": "choice",
        "disputes": "choice",
        "ruling": "choice",
        "cut_offs": "moment",
    }
    wants = ("lots",)
    reads_repeats = True
    in_words = (
        "The settlement judge decides. Without a ruling, the oracle’s report stands unless it "
        "is disputed, and otherwise it is void. Once that is final, a winning share pays one "
        f"token, and a void market refunds. For a proposal, a jury rates its utility "
        f"{DAYS_TO_MATURE} days later, and {FOR_THE_MARKET}% of the credit goes to the market "
        "maker and the forecasters."
    )

    def unready(self) -> list[str]:
        lacks = {
            "Say how it will be settled.": not self.source,
            "Give a day, still to come, on which trading closes.": self.closes_on
            < str(clock.now().date()),
        }
        return [message for message, lacking in lacks.items() if lacking]

    def rehearsed(self) -> dict[str, Any]:
        return {"source": "As scripted.", "closes_on": str(clock.now().date() + timedelta(days=30))}

    def compute(self, tally: Tally) -> SettlementFigures:
        def last(*places: str) -> Any:
            given = [value for place in places for value in tally.values(place)]
            return given[-1] if given and given[-1] != spec.UNABLE else None

        trades = sorted(tally.values(self.orders), key=lambda trade: trade["number"])
        cut_off, opening = last(*self.cut_offs), tally.rule_inputs.measured["opening"]
        moment = datetime.fromisoformat
        in_time = [t for t in trades if not cut_off or moment(t["at"]) <= moment(cut_off)]
        answer, why = _answer(last(self.report), len(tally.given(self.disputes)), last(self.ruling))
        return SettlementFigures(
            answer=answer,
            why=why,
            opening=opening,
            closing=in_time[-1]["price"] if in_time else opening,
            trades=len(trades),
            cut_off=cut_off,
            too_late=len(trades) - len(in_time),
            probability=last(self.probability),
            effect=last(self.effect),
            cost=last(self.cost),
            utility=last(self.utility),
        )


def _answer(reported: str | None, disputes: int, ruled: str | None) -> tuple[str, str]:
    said = f"The oracle reported {reported}" if reported else "The oracle did not report"
    said += f", and there {'were' if disputes != 1 else 'was'} {count(disputes, 'dispute')}."
    if ruled:
        return ruled, f"{said} The settlement judge ruled {ruled}."
    if reported and not disputes:
        return reported, f"{said} With no ruling, the report stands."
    return "void", f"{said} With no ruling, it is void."


class ValuationFigures(Figures):
    ratings: tuple[int, ...]

    @property
    def utility(self) -> Fraction | None:
        return median(self.ratings) if len(self.ratings) >= FEWEST_JURORS else None

    @property
    def decision(self) -> str | None:
        return None if self.utility is None else f"Realised utility: {trimmed(self.utility)} of 100"

    @property
    def working(self) -> list[str]:
        if self.utility is None:
            return [f"It has {count(len(self.ratings), 'rating')}, and takes {FEWEST_JURORS}."]
        return [f"The median of {listing(map(str, self.ratings))} is {trimmed(self.utility)}."]


@spec.RULES.add
class Valuation(Rule):
    rule: str = "valuation"
    rating: Place

    figures = ValuationFigures
    reads = {"rating": "scale"}
    shown_with = "rules/working.html"
    in_words = f"The median rating stands. It takes {FEWEST_JURORS}, or another jury is drawn."

    def position_of(self, own: Tally, figures: ValuationFigures) -> spec.OwnPosition | None:
        given = [rating for rating in own.values(self.rating) if rating != spec.UNABLE]
        if not given or figures.utility is None:
            return None
        return spec.OwnPosition(f"You gave {given[0]}. The median is {trimmed(figures.utility)}.")

    def compute(self, tally: Tally) -> ValuationFigures:
        ratings = (rating for rating in tally.values(self.rating) if rating != spec.UNABLE)
        return ValuationFigures(ratings=tuple(sorted(ratings)))
