"""Builds markets through the real actions."""

from datetime import timedelta

from arena.base import clock
from arena.markets.actions import trading
from arena.markets.models import Market as Row
from arena.process.actions.deadlines import enforce_deadlines
from tests.cast import Running, cite
from tests.challenges.cast import give
from tests.panels.cast import crowd
from tests.replaying import step

PROPOSAL = {"probability": 80, "effect": "0.4", "cost": 20, "utility": 70}


def settings(**more):
    closes_on = str(clock.now().date() + timedelta(days=10))
    return {"source": "The registered replication.", "closes_on": closes_on, **more}


class Market(Running):
    """The Theorist is its author, the Expert its oracle and the Skeptic its judge."""

    @step
    def __init__(self, people, traders=2, forecast=PROPOSAL, chosen=None, maker_has=1000, **terms):
        self.traders = crowd("Trader", traders)
        give(self.traders)
        give([people.chair], maker_has)
        seats = {"author": [people.theorist], "oracle": [people.expert], "judge": [people.skeptic]}
        super().__init__(
            people, "prediction_market_review", seats, settings=settings(**(chosen or {})), **terms
        )
        if self.phase:
            self.answer(people.theorist, "forecast", **forecast)

    @property
    def row(self):
        return Row.objects.get(arena=self.arena)

    @step
    def bid(self, trader, **order):
        usual = {
            "action": "buy",
            "side": None if "probability" in order else "yes",
            "limit": 0 if order.get("action") == "sell" else 100,
        }
        made = trading.bid(actor=trader, arena=self.arena, order=usual | order)
        return made.values["order"]

    def report(self, answer="yes", **more):
        self.advance()
        evidence = {"evidence_kind": "experiment", "reason": "It did.", "citations": [cite()]}
        self.answer(self.people.expert, "report", answer=answer, **evidence | more)
        return self

    def end_the_disputes(self):
        with clock.set_to(clock.now() + timedelta(hours=72)):
            enforce_deadlines()

    def rule(self, answer="yes"):
        self.end_the_disputes()
        self.answer(self.people.skeptic, "ruling", answer=answer, reason="So it is.")
        return self
