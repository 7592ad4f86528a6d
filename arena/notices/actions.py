"""Queues notices, and keeps people's preferences."""

from collections.abc import Iterable
from datetime import timedelta

from django.conf import settings
from django.db.models import Q

from arena.base import clock
from arena.base.digests import random_key
from arena.base.refusals import Invalid, Refusal
from arena.base.signatures import cipher
from arena.base.text import listing
from arena.notices.models import Notice, Preferences
from arena.notices.queries import mail_log, preferences_behind
from arena.people.actions import IssuedLink
from arena.people.models import User
from arena.people.queries import proof_for
from arena.process.models import Arena, Stage

# How long an email waits, so that whatever comes together goes together.
GATHERING = timedelta(minutes=1)


def notify(
    people: Iterable[User | None],
    arena: Arena | None,
    kind: Notice.Kind,
    text: str,
    *,
    path: str = "",
    once: str = "",
    stage: Stage | None = None,
    unlisted: bool = False,
) -> None:
    """Called in the transaction of the action that it is about. Agents poll, and get none.

    Someone who has not yet read the same words is not given them again. An `unlisted` one is
    for the inbox alone: it is not emailed, and no clerk sees that it was given.
    """
    humans = {
        person.pk: person
        for person in people
        if person and person.is_active and not person.is_agent
    }
    if not humans:
        return
    now = clock.now()
    same = Q(text=text, read_at=None, at__gt=now - 10 * GATHERING) | (Q(once=once) if once else Q())
    told = set(Notice.objects.filter(same, arena=arena).values_list("person", flat=True))
    mail = Notice.Mail.QUEUED if settings.SENDS_EMAIL else Notice.Mail.OFF
    notices = (
        Notice(
            person=person,
            address=person.address,
            arena=arena,
            kind=kind,
            text=text,
            path=path or (arena.get_absolute_url() if arena else "/"),
            once=once,
            stage=stage,
            mail=Notice.Mail.UNLISTED if unlisted else mail,
            send_at=now + GATHERING if settings.SENDS_EMAIL and not unlisted else None,
        )
        for pk, person in humans.items()
        if pk not in told and (person.guest_address or not person.guest_of)
    )
    Notice.objects.bulk_create(notices, ignore_conflicts=True)


def send_link(issued: IssuedLink, arena: Arena | None, text: str) -> None:
    if settings.SENDS_EMAIL:
        Notice.objects.create(
            address=issued.link.email,
            arena=arena,
            kind=Notice.Kind.INVITED,
            text=text,
            link=issued.link,
            personal_path=_encrypted(f"{issued.path}?proof={proof_for(issued.link)}"),
            mail=Notice.Mail.QUEUED,
            send_at=clock.now(),
        )


def write_to(address: str, arena: Arena, text: str, path: str) -> None:
    """To someone with no account. The path is theirs alone, and is forgotten once it is sent."""
    if settings.SENDS_EMAIL:
        queued = {
            "mail": Notice.Mail.QUEUED,
            "send_at": clock.now(),
            "personal_path": _encrypted(path),
        }
        Notice.objects.create(
            address=address, arena=arena, kind=Notice.Kind.OUTCOME, text=text, **queued
        )


def _encrypted(path: str) -> str:
    return cipher("personal link").encrypt(path.encode()).decode()


def mark_read(*, actor: User, notices: Iterable[int] | None = None) -> None:
    unread = actor.notices.filter(read_at=None)
    (unread if notices is None else unread.filter(pk__in=notices)).update(read_at=clock.now())


def retry_failed(*, actor: User) -> int:
    if not settings.SENDS_EMAIL:
        raise Refusal("no-email", "This installation sends no email.")
    failed = mail_log(actor).filter(mail=Notice.Mail.FAILED)
    return failed.update(mail=Notice.Mail.QUEUED, attempts=0, send_at=clock.now())


def preferences_of(address: str) -> Preferences:
    return Preferences.objects.get_or_create(address=address)[0]


def choose_emails(*, actor: User, kinds: Iterable[str]) -> None:
    wanted = set(kinds)
    if not wanted <= set(Notice.Kind.values):
        raise Invalid("kinds", f"Choose from {listing(Notice.Kind.values)}.")
    muted = [kind for kind in Notice.Kind.values if kind not in wanted]
    chosen: dict[str, object] = {"muted": muted}
    if actor.email_confirmed:
        chosen["unsubscribed"] = False
    Preferences.objects.update_or_create(address=actor.email, defaults=chosen)


def unsubscribe(*, secret: str) -> None:
    theirs = Preferences.objects.filter(pk=preferences_behind("unsubscribe", secret).pk)
    theirs.update(muted=Notice.Kind.values, unsubscribed=True)


def forget_preferences(address: str) -> None:
    """Whoever had the address must not keep the next holder's calendar."""
    Preferences.objects.filter(address=address).delete()


def renew_calendar(*, actor: User) -> None:
    Preferences.objects.filter(address=actor.email).update(calendar_seed=random_key())
