"""What is at stake in an arena now, with whatever has been pledged to it."""

from django.db.models import Sum

from arena.ledger import books
from arena.ledger.amounts import PER_TOKEN, written
from arena.ledger.models import Entry, Transfer
from arena.process.models import Arena


def pledged_to(arena: Arena) -> int:
    """In thousandths, whatever has since been paid out or refunded."""
    if not arena.terms.takes_pledges:
        return 0
    pledges = Entry.objects.filter(
        account__name=books.pledges(arena.pk), transfer__kind=Transfer.Kind.DEPOSIT
    )
    return int(pledges.aggregate(sum=Sum("amount"))["sum"] or 0)


def tokens_at_stake(arena: Arena) -> str:
    total = pledged_to(arena) + arena.terms.stakes.payout_tokens * PER_TOKEN
    return f"{written(total)} token{'s' * (total != PER_TOKEN)}" if total else ""


def at_stake(arena: Arena) -> str:
    if not pledged_to(arena):
        return arena.terms.at_stake
    return arena.terms.stakes.summary(f"a payout of {tokens_at_stake(arena)}")
