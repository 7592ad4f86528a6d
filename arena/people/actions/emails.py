"""Email about an account itself. The worker sends it, so no page waits for the mail server, and
none shows by its speed or its failure whether an address has an account."""

from datetime import timedelta

from django.conf import settings
from django.template.loader import render_to_string

from arena.base import clock
from arena.base.signatures import cipher
from arena.people import queries
from arena.people.models import AccountEmail, User

# How long the worker keeps trying to tell someone of a change.
NEWS_LASTS = timedelta(days=2)


def mail_code(address: str, code: str, *, to: str, minutes: int) -> None:
    """`to` says what the code is for, as in "confirm this address"."""
    context = {"site": settings.BASE_URL, "code": code, "to": to, "minutes": minutes}
    body = render_to_string("people/emails/code.txt", context)
    _queue(address, f"Your code to {to}", body, timedelta(minutes=minutes))


def tell_of_change(account: User, change: str, detail: str = "", *, also: str = "") -> None:
    """At each of its addresses. An unconfirmed one may be a stranger's, and gets no detail."""
    if not settings.SENDS_EMAIL or account.is_agent:
        return
    confirmed = {*queries.confirmed_addresses(account), also} - {""}
    for address in sorted(confirmed | ({account.email} if account.has_address else set())):
        context = {"site": settings.BASE_URL, "change": change}
        context["detail"] = detail if address in confirmed else ""
        _queue(address, change, render_to_string("people/emails/change.txt", context), NEWS_LASTS)


def _queue(address: str, subject: str, body: str, lasts: timedelta) -> None:
    AccountEmail.objects.create(
        address=address,
        subject=subject,
        encrypted_body=cipher("account email").encrypt(body.encode()).decode(),
        expires_at=clock.now() + lasts,
    )
