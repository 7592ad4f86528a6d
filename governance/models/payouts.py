from django.db import models

from arena.base import clock
from arena.base.ordering import NewestFirst, OldestFirst
from arena.engine import Arena
from arena.ledger import books
from arena.ledger.models import TREASURY
from arena.markets.models import Market
from arena.people.models import User


class Payout(NewestFirst):
    """What an arena's outcome proposes should be paid. At most one stands released."""

    class State(models.TextChoices):
        PROPOSED = "proposed", "Proposed"
        RELEASED = "released", "Released"
        CANCELLED = "cancelled", "Cancelled"
        TAKEN_BACK = "taken back", "Taken back"

    arena = models.ForeignKey(Arena, models.PROTECT, related_name="payouts")
    # Each payee's id and amount, in thousandths.
    shares = models.JSONField()
    # The payees whom a steward is not shown, and how much of it comes from funders' pledges.
    unnamed = models.JSONField(default=list)
    pledged = models.BigIntegerField(default=0)
    state = models.CharField(max_length=10, choices=State, default=State.PROPOSED, db_index=True)
    proposed_at = models.DateTimeField(default=clock.now)
    settled_by = models.ForeignKey(User, models.PROTECT, null=True, related_name="+")
    note = models.TextField(blank=True)

    @property
    def amount(self) -> int:
        return sum(amount for _, amount in self.shares)

    @property
    def sources(self) -> dict[str, int]:
        return {books.pledges(self.arena_id): self.pledged, TREASURY: self.amount - self.pledged}

    @property
    def reserve(self) -> str:
        return books.escrow(f"payout-{self.pk}")


class Debt(OldestFirst):
    """What a payee still owes of a payout or a market's settlement, in thousandths."""

    payout = models.ForeignKey(Payout, models.PROTECT, null=True, related_name="debts")
    market = models.ForeignKey(Market, models.PROTECT, null=True, related_name="debts")
    person = models.ForeignKey(User, models.PROTECT, related_name="debts")
    amount = models.BigIntegerField()

    @property
    def arena(self) -> Arena:
        source = self.payout or self.market
        assert source is not None
        return source.arena
