"""Whether forecasts came true, and whether work was worth what was promised."""

from collections import defaultdict
from dataclasses import dataclass
from datetime import UTC, date, timedelta
from fractions import Fraction

from django.db.models import F, Q

from arena.base import clock
from arena.engine import Arena
from arena.knowledge.access import open_to
from arena.markets.models import CERTAIN, Market, Trade
from arena.markets.orders import SIDES
from arena.markets.rules import DAYS_TO_MATURE, Settlement
from arena.methods import brier
from arena.methods.averages import median, trimmed
from arena.people.access import Viewer
from arena.people.models import User

BANDS = 5


@dataclass(frozen=True)
class MonthlyCohort:
    """The proposals that settled in one month. Only those that a jury has rated count."""

    month: date
    n: int
    unrated: int
    predicted: Fraction | None
    realised: Fraction | None

    @property
    def matures_on(self) -> date:
        after = (self.month + timedelta(days=31)).replace(day=1)
        return after + timedelta(days=DAYS_TO_MATURE)

    @property
    def gap(self) -> Fraction | None:
        if self.predicted is None or self.realised is None or clock.now().date() < self.matures_on:
            return None
        return self.predicted - self.realised

    @property
    def figures(self) -> list[str]:
        shown = (self.predicted, self.realised, self.gap) if self.gap is not None else ()
        return [trimmed(value).replace("-", "−") for value in shown if value is not None]


@dataclass(frozen=True)
class ForecastCalibration:
    forecasts: list[brier.Forecast]

    @property
    def groups(self) -> list[brier.Group]:
        return brier.grouped(self.forecasts, lambda forecast: min(int(forecast * BANDS), BANDS - 1))

    @property
    def rows(self) -> list[tuple[str, str, int]]:
        return [
            (trimmed(g.forecast * 100, 1), trimmed(g.observed * 100, 1), g.size)
            for g in self.groups
        ]

    @property
    def brier(self) -> str | None:
        return trimmed(brier.parts(self.forecasts).brier, 4) if self.forecasts else None


def cohorts(viewer: Viewer) -> list[MonthlyCohort]:
    months = defaultdict(list)
    proposals = Market.objects.filter(arena__in=open_to(viewer), predicted__isnull=False)
    for market in proposals.exclude(arena__status=Arena.Status.VOID):
        assert market.settled_at is not None
        months[market.settled_at.astimezone(UTC).date().replace(day=1)].append(market)

    def cohort(month: date, markets: list[Market]) -> MonthlyCohort:
        rated = [
            (m.predicted or 0, Fraction(m.realised)) for m in markets if m.realised is not None
        ]
        medians = (median(pair[side] for pair in rated) for side in (0, 1))
        return MonthlyCohort(month, len(rated), len(markets) - len(rated), *medians)

    return [cohort(*month) for month in sorted(months.items())]


def calibration(person: User) -> ForecastCalibration:
    """Their own alone. A trader's forecast is the price that their last trade in time left."""
    settled = Market.objects.filter(answer__in=SIDES).exclude(arena__status=Arena.Status.VOID)
    in_time = Q(market__cut_off=None) | Q(at__lte=F("market__cut_off"))
    trades = Trade.objects.filter(in_time, trader=person, market__in=settled)
    last = {
        market: (Fraction(price, CERTAIN), answer == "yes")
        for market, price, answer in trades.values_list("market", "price", "market__answer")
    }
    seats = person.seats.filter(has_spoken=True).values("arena")
    for market in settled.filter(arena__in=seats).select_related("arena"):
        rule = market.arena.procedure.rule_of(Settlement)
        assert rule is not None
        phase, key = rule.probability.split(".")
        for answer in market.arena.contributions.counted().filter(
            author=person, stage__phase=phase
        ):
            if key in answer.values:
                last[market.pk] = (Fraction(answer.values[key]) / 100, market.answer == "yes")
    return ForecastCalibration(list(last.values()))
