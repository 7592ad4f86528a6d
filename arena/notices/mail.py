"""Sends the queue: one email for all that is waiting for an address, tried again on failure.

A worker claims an address by moving its notices' `send_at` on. If it dies, they fall due again.
"""

import logging
import re
from dataclasses import dataclass
from datetime import datetime, timedelta
from email.utils import make_msgid
from urllib.parse import urlsplit

from cryptography.fernet import InvalidToken
from django.conf import settings
from django.contrib.auth.models import AnonymousUser
from django.core.mail import EmailMessage
from django.db import transaction
from django.db.models import F, Max, QuerySet
from django.template.loader import render_to_string
from django.urls import reverse
from django.utils import timezone

from arena.base import clock, times
from arena.base.signatures import cipher
from arena.base.text import count, one_line, shorten
from arena.browse.queries.titles import with_subjects
from arena.engine import Arena, Seat
from arena.notices.actions import preferences_of
from arena.notices.mail_errors import explained, is_for_good
from arena.notices.models import Notice, Preferences
from arena.notices.queries import inbox
from arena.people.models import AccountEmail, EmailCode, User
from arena.reading.invitations import way_back
from arena.reading.waiting import owed_by, waiting_on

Mail = Notice.Mail
CLAIM = timedelta(minutes=5)
# How long to wait after each failure. After the last, it is given up.
WAITS = [timedelta(minutes=minutes) for minutes in (1, 5, 30, 120, 480)]
CONFIRM = "Confirm your address. If this account is yours, its notices can then be emailed"
KEY_CHANGED = "Its link cannot be read, because the site’s secret key has changed."
FULL_STOP = re.compile(r"\.(?![^“]*”)")  # Outside a quoted question.

logger = logging.getLogger(__name__)


@dataclass(frozen=True)
class EmailLine:
    text: str
    question: str
    address: str
    due_at: datetime | None

    @property
    def closes(self) -> str:
        return (
            times.in_words(self.due_at) + times.anywhere_on_earth(self.due_at)
            if self.due_at
            else ""
        )


def send_due() -> None:
    if not settings.SENDS_EMAIL:
        return
    Notice.objects.filter(link__expires_at__lte=clock.now()).exclude(personal_path="").update(
        personal_path=""
    )
    EmailCode.objects.filter(expires_at__lte=clock.now()).delete()
    AccountEmail.objects.filter(expires_at__lte=clock.now()).delete()
    _send_account_emails()
    due = Notice.objects.filter(mail=Mail.QUEUED, send_at__lte=clock.now())
    for address in list(due.order_by().values_list("address", flat=True).distinct()):
        if notices := _claim(address):
            _deliver(address, notices)
        _send_account_emails()


def _send_account_emails() -> None:
    """Someone may be waiting for each, so they go first, and even to the unsubscribed."""
    for email in AccountEmail.objects.filter(send_at__lte=clock.now()).order_by("pk"):
        row, now = AccountEmail.objects.filter(pk=email.pk), clock.now()
        again_at = now + max(WAITS[0], now - email.queued_at)
        if not row.filter(send_at=email.send_at).update(send_at=again_at):
            continue
        subject = f"[Crux] {email.subject}"
        try:
            EmailMessage(subject, email.body, to=[email.address], headers=_headers()).send()
        except InvalidToken:
            logger.error("An email about an account is lost, since the secret key has changed.")
        except (OSError, ValueError) as error:
            if not is_for_good(error):
                logger.error("An email about an account could not be sent: %s", explained(error))
                continue
        row.delete()


@transaction.atomic
def _claim(address: str) -> list[Notice]:
    """What is due, with anything newer that has not been tried yet.

    It is claimed all at once, or two workers would each send a part.
    """
    now = clock.now()
    queued = Notice.objects.filter(address=address, mail=Mail.QUEUED)
    claimed = []
    for notice in queued.select_related("person", "arena", "link").order_by("pk"):
        ready = notice.send_at and (notice.send_at <= now or not notice.attempts)
        unclaimed = queued.filter(pk=notice.pk, attempts=notice.attempts, send_at=notice.send_at)
        if ready and unclaimed.update(send_at=now + CLAIM, attempts=F("attempts") + 1):
            claimed.append(notice)
    return claimed


def _deliver(address: str, notices: list[Notice]) -> None:
    preferences = preferences_of(address)
    lines = {notice: line for notice in notices if (line := _line(notice))}
    _settle([notice for notice in notices if notice not in lines], Mail.MOOT)
    muted = _muted(preferences)
    _settle([notice for notice in lines if notice.kind in muted], Mail.DECLINED)
    lines = {notice: line for notice, line in lines.items() if notice.kind not in muted}
    withheld = [notice for notice in lines if notice.person and notice.person.must_confirm_address]
    said = [line for notice, line in lines.items() if notice not in withheld]
    if withheld and not Notice.objects.filter(address=address, mail=Mail.WITHHELD).exists():
        said.append(EmailLine(CONFIRM, "", settings.BASE_URL + reverse("account_email"), None))
    try:
        with timezone.override(next((n.person.time_zone for n in lines if n.person), "") or None):
            if said:
                _email(address, said, preferences.unsubscribe_key).send()
    except (OSError, ValueError) as error:
        _failed(list(lines), error)
    else:
        _settle(withheld, Mail.WITHHELD)
        _settle([notice for notice in lines if notice not in withheld], Mail.SENT)


def _muted(preferences: Preferences) -> list[str]:
    """An account that has not confirmed an address has no say in what is sent there."""
    unconfirmed = User.objects.filter(email=preferences.address, email_confirmed=False)
    if not unconfirmed.exists():
        return list(preferences.muted)
    return Notice.Kind.values if preferences.unsubscribed else []


def _line(notice: Notice) -> EmailLine | None:
    """The policy is asked again, since much can change while an email waits."""
    person, due_at = notice.person, None
    if notice.link and (notice.link.ended or not notice.personal_path):
        return None
    if person and person.address != notice.address:
        return None
    if person and not (person.is_active and inbox(person).filter(pk=notice.pk).exists()):
        return None
    if person and notice.stage_id:
        due_at = owed_by(person).filter(stage=notice.stage_id).aggregate(at=Max("due_at"))["at"]
        if due_at is None:
            return None
    elif person and notice.arena and _is_moot(person, notice.arena, notice.kind):
        return None
    try:
        path = (person and way_back(person)) or _personal_path(notice) or notice.path
    except InvalidToken:
        _rows([notice]).update(mail=Mail.FAILED, send_at=None, error=KEY_CHANGED)
        return None
    address = settings.BASE_URL + path
    [text] = with_subjects(notice.person or AnonymousUser(), [notice.text]).values()
    return EmailLine(text, notice.arena.question if notice.arena else "", address, due_at)


def _personal_path(notice: Notice) -> str:
    """0.1.0 queued them unencrypted."""
    kept = notice.personal_path
    return kept if kept[:1] in ("", "/") else cipher("personal link").decrypt(kept).decode()


def _is_moot(person: User, arena: Arena, kind: str) -> bool:
    if kind == Notice.Kind.INVITED:
        return not arena.seats.filter(holder=person).exclude(state=Seat.State.ENDED).exists()
    is_reminder = kind == Notice.Kind.DEADLINE
    return is_reminder and all(duty.question != arena.question for duty in waiting_on(person))


def _email(address: str, lines: list[EmailLine], key: str) -> EmailMessage:
    base, first = settings.BASE_URL, lines[0]
    subject = ": ".join(filter(None, [FULL_STOP.split(first.text)[0], shorten(first.question, 80)]))
    if lines[1:]:
        subject = f"{count(len(lines), 'notice')}. {subject}"
    stop = base + reverse("unsubscribe", args=[key])
    context = {"lines": lines, "stop": stop, "choose": base + reverse("notice_settings")}
    headers = {
        **_headers(),
        "List-Unsubscribe": f"<{stop}>",
        "List-Unsubscribe-Post": "List-Unsubscribe=One-Click",
    }
    body = render_to_string("notices/email.txt", context)
    return EmailMessage(one_line(f"[Crux] {subject}"), body, to=[address], headers=headers)


def _headers() -> dict[str, str]:
    domain = urlsplit(settings.BASE_URL).hostname
    return {"Message-ID": make_msgid(domain=domain), "Auto-Submitted": "auto-generated"}


def _failed(notices: list[Notice], error: Exception) -> None:
    said, for_good = explained(error), is_for_good(error)
    if not for_good:
        logger.error("An email could not be sent: %s", said)
    for notice in notices:
        if for_good or notice.attempts >= len(WAITS):
            _rows([notice]).update(mail=Mail.FAILED, send_at=None, error=said)
        else:
            _rows([notice]).update(send_at=clock.now() + WAITS[notice.attempts], error=said)


def _settle(notices: list[Notice], mail: Mail) -> None:
    _rows(notices).filter(mail=Mail.QUEUED).update(
        mail=mail, send_at=None, personal_path="", error=""
    )


def _rows(notices: list[Notice]) -> QuerySet[Notice]:
    return Notice.objects.filter(pk__in=[notice.pk for notice in notices])
