"""Queues notices, and keeps people's preferences."""

from collections.abc import Collection, Iterable
from datetime import datetime, timedelta

from django.conf import settings
from django.db.models import F, Q
from django.urls import reverse

from arena.base import clock, plain_sql
from arena.base.digests import random_key
from arena.base.refusals import Invalid, Refusal
from arena.base.signatures import cipher
from arena.base.text import listing
from arena.engine import Arena, Stage
from arena.notices.models import Notice, Preferences
from arena.notices.queries import mail_log, preferences_behind
from arena.people.actions import IssuedLink
from arena.people.models import User
from arena.people.queries import members, proof_for
from arena.reading.vacancies import Vacancy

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
    until: datetime | None = None,
    unlisted: bool = False,
    lab: int | None = None,
) -> None:
    """Called in the transaction of the action that it is about. Agents poll, and get none.

    It takes the place of the same words that someone has not yet read, so the last word arrives,
    and only once. An `unlisted` one is for the inbox alone: no email, and no clerk's list.
    """
    humans = {
        person.pk: person
        for person in people
        if person and person.is_active and not person.is_agent
    }
    if not humans:
        return
    now = clock.now()
    path = path or (arena.get_absolute_url() if arena else "/")
    told: set[int] = set()
    if _may_have_heard(humans, arena, text, once):
        theirs = Notice.objects.filter(arena=arena, person__in=humans)
        told.update(theirs.filter(once=once).values_list("person", flat=True) if once else ())
        unread = theirs.filter(text=text, path=path, read_at=None, at__gt=now - 10 * GATHERING)
        unread = unread.filter(lab=lab).exclude(person__in=list(told))
        if unread.exists():
            # Its email is not put off, or a stream of changes would keep it back for ever.
            unsent = Q(mail=Notice.Mail.OFF) | Q(mail=Notice.Mail.QUEUED, send_at__gt=now)
            waiting = unread.filter(unsent)
            told.update(waiting.values_list("person", flat=True))
            waiting.update(at=now, stage=stage, until=until, once=once or F("once"))
            unread.exclude(person__in=told).update(read_at=now)
    mail = Notice.Mail.QUEUED if settings.SENDS_EMAIL else Notice.Mail.OFF
    notices = (
        Notice(
            person=person,
            address=person.address,
            arena=arena,
            lab_id=lab,
            kind=kind,
            text=text,
            path=path,
            once=once,
            until=until,
            stage=stage,
            mail=Notice.Mail.UNLISTED if unlisted else mail,
            send_at=now + GATHERING if settings.SENDS_EMAIL and not unlisted else None,
        )
        for pk, person in humans.items()
        if pk not in told and (person.guest_address or not person.guest_of)
    )
    Notice.objects.bulk_create(notices, ignore_conflicts=True)


def _may_have_heard(people: Collection[int], arena: Arena | None, text: str, once: str) -> bool:
    """Most notices are news to everyone, and this one query shows it."""
    about = f"COALESCE(arena_id, 0) = %s AND person_id {plain_sql.one_of(people)}"
    alike = "text = %s AND read_at IS NULL OR once = NULLIF(%s, '')"
    query = f"SELECT 1 FROM notices_notice WHERE {about} AND ({alike}) LIMIT 1"
    return bool(plain_sql.column(query, arena.pk if arena else 0, *people, text, once))


def ask_for(vacancy: Vacancy, arena: Arena, held_up: Iterable[User] = (), once: str = "") -> None:
    """Tells the administrators whom to appoint, and those who are held up why they are."""
    administrators = members().filter(is_superuser=True)
    text = f"Arena {arena.pk} needs {vacancy.who}"
    path = reverse("groups" if vacancy.is_group else "admin:appoint")
    notify(
        administrators,
        None,
        Notice.Kind.OFFICE,
        text,
        path=path,
        once=once and f"{once}-{arena.pk}",
    )
    notify(held_up, arena, Notice.Kind.OFFICE, vacancy.words.removesuffix("."), once=once)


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


def write_to(links: Iterable[tuple[str, str]], arena: Arena, text: str) -> None:
    """To people with no account: each address, and a path that is forgotten once it is sent."""
    if not settings.SENDS_EMAIL:
        return
    now = clock.now()
    Notice.objects.bulk_create(
        Notice(
            address=address,
            arena=arena,
            kind=Notice.Kind.OUTCOME,
            text=text,
            personal_path=_encrypted(path),
            mail=Notice.Mail.QUEUED,
            send_at=now,
        )
        for address, path in links
    )


def _encrypted(path: str) -> str:
    return cipher("personal link").encrypt(path.encode()).decode()


def mark_read(*, actor: User, notices: Iterable[int] | None = None) -> None:
    unread = actor.notices.filter(read_at=None)
    (unread if notices is None else unread.filter(pk__in=notices)).update(read_at=clock.now())


def take_back_notices(person: User, lab: int) -> None:
    """From someone who has left it, with any email that has not gone yet."""
    person.notices.filter(lab=lab).delete()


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


def follow_main_address(account: User, old: str) -> None:
    """Their choices, their calendar and what is still to be sent go to the new one."""
    waiting = account.notices.filter(mail__in=[Notice.Mail.QUEUED, Notice.Mail.FAILED])
    waiting.update(address=account.email)
    before = preferences_of(old)
    Preferences.objects.filter(pk=before.pk).update(calendar_seed=random_key())
    moved = ("muted", "unsubscribed", "calendar_seed", "calendar_revision", "calendar_entries")
    Preferences.objects.update_or_create(
        address=account.email, defaults={name: getattr(before, name) for name in moved}
    )


def renew_calendar(*, actor: User) -> None:
    Preferences.objects.filter(address=actor.email).update(calendar_seed=random_key())
