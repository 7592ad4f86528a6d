from django.db import models
from django.db.models import Q

from arena.base import clock
from arena.base.append_only import AppendOnly
from arena.base.ordering import NewestFirst
from arena.people.models import User

# All tokens come out of the first, so it stands at minus the number in existence.
ISSUED, TREASURY = "issued", "treasury"
# The other books. The names of their accounts start with these, and each has its own `issued`.
DIVIDENDS, CREDIT = "dividends/", "credit/"


class Account(models.Model):
    """`issued`, `treasury`, `wallet:ID` or `escrow:KEY`, or an account of another book."""

    name = models.CharField(max_length=100, unique=True)
    # The sum of its entries, kept here so that the database can refuse an overdraft.
    balance = models.BigIntegerField(default=0)

    class Meta:
        constraints = [
            models.CheckConstraint(
                condition=Q(balance__gte=0)
                | Q(name__in=[ISSUED, DIVIDENDS + ISSUED])
                | Q(name__startswith=CREDIT),
                name="no_overdraft",
            )
        ]

    @property
    def may_be_negative(self) -> bool:
        return self.name in (ISSUED, DIVIDENDS + ISSUED) or self.name.startswith(CREDIT)


class Transfer(AppendOnly):
    """Its entries add up to zero."""

    class Kind(models.TextChoices):
        ISSUE = "issue"
        RESERVATION = "reservation"
        DEPOSIT = "deposit"
        RETURN = "return"
        FORFEIT = "forfeit"
        PAYOUT = "payout"
        TRADE = "trade"
        SETTLEMENT = "settlement"
        AWARD = "award"
        REVISION = "revision"
        DECAY = "decay"
        REVERSAL = "reversal"

    # Names what it is for, so that nothing is posted twice.
    key = models.CharField(max_length=120, unique=True)
    kind = models.CharField(max_length=12, choices=Kind)
    memo = models.TextField()
    by = models.ForeignKey(User, models.PROTECT, null=True, related_name="+")
    at = models.DateTimeField(default=clock.now)


class Entry(NewestFirst, AppendOnly):
    transfer = models.ForeignKey(Transfer, models.PROTECT, related_name="entries")
    account = models.ForeignKey(Account, models.PROTECT, related_name="entries")
    amount = models.BigIntegerField()
    # The account's balance afterwards.
    balance = models.BigIntegerField()


class OutsidePayment(NewestFirst, AppendOnly):
    """Real money, which changed hands somewhere else. It moves no balance."""

    person = models.ForeignKey(User, models.PROTECT, related_name="outside_payments")
    amount = models.CharField(max_length=40)
    reference = models.CharField(max_length=200, unique=True)
    memo = models.TextField()
    by = models.ForeignKey(User, models.PROTECT, related_name="+")
    at = models.DateTimeField(default=clock.now)
