"""Imposing, shortening and lifting sanctions. The caller has asked the policy."""

from datetime import timedelta

from django.db.models import Max

from arena.base import clock
from arena.engine import remedies, ruling_on
from arena.notices.actions import notify
from arena.notices.models import Notice
from arena.people.models import User
from governance.models import Sanction


def impose(sanction: Sanction, days: int = 0) -> Sanction:
    sanction.until = clock.now() + timedelta(days=days) if days else None
    sanction.save()
    _bring_into_force(sanction.person)
    text = f"A decision about you: {sanction.get_kind_display().lower()}"
    notify([sanction.person], None, Notice.Kind.APPEAL, text, path="/senate/#sanctions")
    return sanction


def lift(sanction: Sanction, note: str, by: User | None = None) -> None:
    if sanction.tombstone:
        with ruling_on(sanction.tombstone.arena) as arena:
            remedies.restore(arena, sanction.tombstone, note, by=by)
    if not sanction.lifted_at:
        text = f"A decision about you was lifted: {sanction.get_kind_display().lower()}"
        notify([sanction.person], None, Notice.Kind.APPEAL, text, path="/senate/#sanctions")
    sanction.lifted_at, sanction.note = sanction.lifted_at or clock.now(), note
    sanction.save()
    _bring_into_force(sanction.person)


def lessen(sanction: Sanction, percent: int, note: str) -> None:
    """A suspension is shortened. Withheld words come back, and only a warning stands."""
    if sanction.until:
        sanction.until = sanction.at + (sanction.until - sanction.at) * percent / 100
    elif sanction.tombstone:
        with ruling_on(sanction.tombstone.arena) as arena:
            remedies.restore(arena, sanction.tombstone, note, by=None)
        sanction.kind = Sanction.Kind.WARNING
    sanction.note = note
    sanction.save()
    _bring_into_force(sanction.person)


def _bring_into_force(person: User) -> None:
    until = person.sanctions.filter(lifted_at=None).aggregate(last=Max("until"))["last"]
    User.objects.filter(pk=person.pk).update(suspended_until=until)
