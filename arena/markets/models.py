"""Prices are in hundredths of a percent. Shares and tokens are in thousandths."""

from fractions import Fraction

from django.db import models

from arena.base.append_only import AppendOnly
from arena.engine import Arena
from arena.ledger import books
from arena.methods.lmsr import Maker
from arena.people.models import User

CERTAIN = 10_000


class Market(models.Model):
    arena = models.OneToOneField(Arena, models.PROTECT, primary_key=True, related_name="market")

    # These are set as it opens.
    opened_at = models.DateTimeField(null=True)
    maker = models.ForeignKey(User, models.PROTECT, null=True, related_name="+")
    # The debate whose synthesis gave the opening price.
    basis = models.ForeignKey(Arena, models.PROTECT, null=True, related_name="+")
    opening = models.PositiveIntegerField(default=0)
    depth = models.BigIntegerField(default=0)

    # These as it settles. Trades after the cut-off move no score.
    settled_at = models.DateTimeField(null=True)
    answer = models.CharField(max_length=4, blank=True)
    cut_off = models.DateTimeField(null=True)
    # For an experimental proposal: its author's figures, and what a jury later found, of 100.
    cost = models.PositiveSmallIntegerField(null=True)
    predicted = models.PositiveSmallIntegerField(null=True)
    realised = models.FloatField(null=True)
    jury_due_at = models.DateTimeField(null=True, db_index=True)
    # Since when too few people have been free to sit.
    jury_wanted_at = models.DateTimeField(null=True)

    @property
    def escrow(self) -> str:
        return books.escrow(f"market-{self.pk}")

    def at(self, trade: "Trade | None") -> Maker:
        """As it stood after this trade, or before any."""
        held = (trade.yes, trade.no) if trade else (0, 0)
        return Maker(self.depth, Fraction(self.opening, CERTAIN), *held)


class Trade(AppendOnly):
    """The market's own book of what the record seals. Only its trader is shown whose it is."""

    market = models.ForeignKey(Market, models.PROTECT, related_name="trades")
    number = models.PositiveIntegerField()
    trader = models.ForeignKey(User, models.PROTECT, related_name="+")
    side = models.CharField(max_length=3)
    # Both are below zero for a sale.
    shares = models.BigIntegerField()
    cost = models.BigIntegerField()
    # All the shares that are held afterwards, and the price of yes.
    yes = models.BigIntegerField()
    no = models.BigIntegerField()
    price = models.PositiveIntegerField()
    at = models.DateTimeField()

    class Meta:
        ordering = ["number"]
        constraints = [models.UniqueConstraint(fields=["market", "number"], name="one_trade")]


class Jury(models.Model):
    """An arena that was convened to rate what a market's proposal turned out to be worth."""

    arena = models.OneToOneField(Arena, models.PROTECT, primary_key=True, related_name="jury")
    market = models.ForeignKey(Market, models.PROTECT, related_name="juries")
