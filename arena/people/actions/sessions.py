"""An account's sign-ins. allauth keeps a row for each, beside Django's session."""

from contextlib import suppress
from io import StringIO

from allauth.account.adapter import get_adapter
from allauth.usersessions.models import UserSession
from django.contrib.sessions.models import Session
from django.core.exceptions import PermissionDenied
from django.core.management import call_command
from django.db import transaction
from django.http import HttpRequest

from arena.base import clock
from arena.base.refusals import NotFound
from arena.people.browsers import UNKNOWN_NETWORK
from arena.people.models import User
from arena.people.sessions import stored_key


def record_sign_in(request: HttpRequest, account: User) -> None:
    """allauth records only those that it makes, and not a room's remote or a new session key."""
    if account.guest_of:
        return
    if not request.session.session_key:
        request.session.save()
    network = UNKNOWN_NETWORK
    with suppress(PermissionDenied):
        network = get_adapter().get_client_ip(request)
    UserSession.objects.create(
        user=account,
        session_key=request.session.session_key,
        ip=network,
        user_agent=request.headers.get("User-Agent", "")[:200],
    )


@transaction.atomic
def end_sign_in(*, actor: User, sign_in: int) -> None:
    found = UserSession.objects.filter(user=actor, pk=sign_in).first()
    if found is None:
        raise NotFound
    found.end()


@transaction.atomic
def sign_out_elsewhere(account: User, *, keeping: str | None = None) -> None:
    for sign_in in UserSession.objects.filter(user=account).exclude(
        session_key=stored_key(keeping)
    ):
        sign_in.end()


def forget_ended_sign_ins() -> None:
    Session.objects.filter(expire_date__lte=clock.now()).delete()
    call_command("clear_usersessions", stdout=StringIO())
