"""Notices are read through the access policy, so a recusal takes old ones away too."""

from typing import Literal

from django.db.models import Exists, OuterRef, Q, QuerySet

from arena.base import plain_sql
from arena.base.digests import digest
from arena.base.refusals import or_not_found
from arena.base.signatures import unsigned_key
from arena.engine import Arena, Seat, scopes
from arena.notices.models import Notice, Preferences
from arena.people.models import User
from arena.reading.counts import CachedCounts

UNREAD = "SELECT arena_id FROM notices_notice WHERE person_id = %s AND read_at IS NULL"


def preferences_behind(link: Literal["calendar", "unsubscribe"], secret: str) -> Preferences:
    """A link that 0.1.0 gave out has no signature, and its digest is the seed."""
    seed = unsigned_key(link, secret) or digest(secret)[:32]
    return or_not_found(Preferences.objects.filter(**{f"{link}_seed": seed}).first())


def inbox(person: User) -> QuerySet[Notice]:
    return person.notices.filter(Q(arena=None) | Q(arena__in=scopes.visible_arenas(person)))


def unread_count(person: User) -> int:
    about = plain_sql.column(UNREAD, person.pk)
    arenas = frozenset(filter(None, about))
    if arenas and CachedCounts(person).of(_hidden_arenas, arenas) > 0:
        return inbox(person).filter(read_at=None).count()
    return len(about)


def _hidden_arenas(person: User) -> int:
    """Those that an unread notice is about, and that they can no longer see."""
    unread = person.notices.filter(read_at=None).values("arena")
    return Arena.objects.filter(pk__in=unread).exclude(pk__in=scopes.visible_arenas(person)).count()


def mail_log(clerk: User) -> QuerySet[Notice]:
    """What went out in a clerk's arenas. Whom an office wrote to is no business of theirs."""
    arenas = scopes.clerked_by(clerk).exclude(pk__in=scopes.bars_of(clerk).values("arena"))
    theirs = Q(arena__in=arenas)
    if scopes.may_invite_members(clerk):
        theirs |= Q(arena=None, kind=Notice.Kind.INVITED)
    # Who stopped getting notices would show who was recused.
    held = Seat.objects.filter(arena=OuterRef("arena"), holder=OuterRef("person"))
    confidential = Exists(held.exclude(pk__in=scopes.followed_by(clerk)))
    private = Q(kind=Notice.Kind.OFFICE) | Q(mail=Notice.Mail.UNLISTED)
    return Notice.objects.filter(theirs, ~confidential).exclude(private)
