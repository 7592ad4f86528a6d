"""Giving and ending offices."""

from collections.abc import Iterator
from contextlib import contextmanager

from django.db import transaction

from arena.base import clock
from arena.base.refusals import Invalid, Refusal
from arena.base.text import listing, reason_given
from arena.people.access import administrator
from arena.people.models import User
from arena.process import facts, reactions
from arena.process.access import Access
from arena.process.actions.acting import acting
from arena.process.actions.record import record
from arena.process.models import Arena, Office


def appoint(
    *, actor: User, holder: User, kind: str, reason: str, arena: Arena | None = None
) -> Office:
    """An administrator appoints anywhere, and a presiding officer their own arena's clerk."""
    with _appointing(actor, arena, kind) as access:
        if kind not in Office.Kind.values:
            raise Invalid("kind", f"Choose {listing(Office.Kind.values, 'or')}.")
        if holder.is_agent or not holder.is_active:
            raise Invalid("holder", "Only a person with an account in use can hold an office.")
        # If their part is a secret, they are appointed, and the office gives them nothing here.
        if (
            access
            and access.identities.knows_all_seats_of(holder)
            and access.state.is_involved(holder)
        ):
            raise Invalid("holder", f"{holder} takes part or is recused, so cannot be an officer.")
        reason = reason_given(reason, missing="Give a reason.")
        office, new = holder.offices.get_or_create(
            kind=kind, arena=arena, ended_at=None, defaults={"given_by": actor, "reason": reason}
        )
        if new and access:
            label = office.get_kind_display().lower()
            record(access.arena, facts.Appointed(reason, label, holder.pk), by=actor)
        return office


def relieve(*, actor: User, office: Office, reason: str) -> None:
    """Anyone can give up their own office."""
    with _appointing(actor, office.arena, office.kind, free=office.holder == actor) as access:
        reason = reason_given(reason, missing="Give a reason.")
        standing = Office.objects.filter(pk=office.pk, ended_at=None)
        if not standing.update(ended_at=clock.now(), ended_by=actor, end_reason=reason):
            raise Refusal("ended", "This office has already ended.")
        if access:
            label = office.get_kind_display().lower()
            record(access.arena, facts.Relieved(reason, label, office.holder_id), by=actor)
        else:
            reactions.tell(None, reactions.OfficeEnded(), actor)


@contextmanager
def _appointing(
    actor: User, arena: Arena | None, kind: str, free: bool = False
) -> Iterator[Access | None]:
    if arena is None:
        if not free:
            administrator(actor)
        with transaction.atomic():
            yield None
        return
    with acting(actor, arena, by_link=free) as access:
        access.require(None if free else access.seats.why_not_appoint(kind))
        yield access
