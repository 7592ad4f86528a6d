from django.db.models import QuerySet, Sum

from arena.ledger.models import Entry


def statement(account: str) -> QuerySet[Entry]:
    """Newest first. A memo names an arena by its number, and never a person."""
    return Entry.objects.filter(account__name=account).select_related("transfer")


def paid_into(escrow: str) -> dict[str, int]:
    """By wallet: what it has put in, less what has come straight back."""
    transfers = Entry.objects.filter(account__name=escrow).values("transfer")
    entries = Entry.objects.filter(transfer__in=transfers, account__name__startswith="wallet:")
    sums = entries.order_by("account__name").values_list("account__name").annotate(Sum("amount"))
    return {wallet: -int(total) for wallet, total in sums if total < 0}
