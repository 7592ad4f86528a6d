from django.db.models import QuerySet

from arena.ledger.models import Entry


def statement(account: str) -> QuerySet[Entry]:
    """Newest first. A memo names an arena by its number, and never a person."""
    return Entry.objects.filter(account__name=account).select_related("transfer")
