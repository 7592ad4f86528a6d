"""The site's own record: a chain of what was done outside any arena."""

from dataclasses import dataclass

from django.db import transaction

from arena.people.actions import system_account
from arena.people.models import User
from governance.models import Minute, Proposal


@dataclass(frozen=True)
class Mandate:
    """On whose authority something is done: a person's, or an approved proposal's."""

    reason: str
    by: User | None = None
    proposal: Proposal | None = None


def lock_journal() -> None:
    """One writer at a time, until the transaction ends."""
    User.objects.select_for_update(no_key=True).get(pk=system_account().pk)


@transaction.atomic
def minute(text: str, mandate: Mandate, person: User | None = None) -> None:
    lock_journal()
    line = Minute(
        previous=Minute.objects.values_list("digest", flat=True).first() or "",
        by=mandate.by,
        proposal=mandate.proposal,
        person=person,
        text=text,
        reason=mandate.reason if mandate.by else "",
    )
    line.digest = line.computed_digest()
    line.save()


def findings() -> list[str]:
    found, previous = [], ""
    for line in Minute.objects.order_by("pk"):
        if (line.previous, line.digest) != (previous, line.computed_digest()):
            found.append(
                f"Line {line.pk} of the Senate’s journal was altered, or one before it is gone."
            )
        previous = line.digest
    return found
