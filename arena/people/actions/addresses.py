"""Whose an address is. It goes to whoever shows that they read its mail."""

from collections.abc import Callable
from datetime import timedelta

from allauth.account.models import EmailAddress
from django.db import transaction

from arena.base import clock
from arena.base.digests import random_key
from arena.base.hooks import Hook
from arena.base.refusals import Invalid
from arena.people import access, queries
from arena.people.models import NO_ADDRESS, EmailCode, User

CODE_MINUTES = 60
MOST_CODES = 3
WRONG_CODE = "That code is wrong, or has expired."
TAKEN = "There is already an account with this address. Sign in."
# Upper packages forget what they keep under an address, when it leaves an account.
ON_ADDRESS_FREED = Hook[Callable[[str], None]]()


def send_code(address: str) -> None:
    """Queues the email. Past the limit it does nothing, and the codes already sent still work."""
    if queries.codes_for(address).count() < MOST_CODES:
        expires_at = clock.now() + timedelta(minutes=CODE_MINUTES)
        EmailCode.objects.create(address=address, expires_at=expires_at)


@transaction.atomic
def confirm_address(*, actor: User, email: str, code: str, claim: bool = False) -> None:
    """Until an account has confirmed one, it may give another address."""
    account = User.objects.select_for_update(no_key=True).get(pk=access.member(actor).pk)
    if account.email_confirmed and email != account.email:
        raise Invalid("email", "Your address is confirmed, and cannot be changed.")
    take_address(email, code, claim=claim, by=account)
    if email != account.email:
        _give_up_address(account)
    account.email, account.email_confirmed = email, True
    account.save(update_fields=["email", "email_confirmed"])


def take_address(address: str, code: str, *, claim: bool, by: User | None = None) -> None:
    """In the caller's transaction. Only a right code learns whether the address has an account."""
    if not queries.confirms(address, code):
        raise Invalid("code", WRONG_CODE)
    holder = User.objects.select_for_update(no_key=True).filter(email=address).first()
    if holder and holder != by:
        if holder.email_confirmed:
            raise Invalid("email", TAKEN)
        if not claim:
            message = (
                "An account here gave this address, and has not confirmed it. "
                "If it is yours, sign in. If not, tick this box."
            )
            raise Invalid("claim", message)
        _give_up_address(holder)
    EmailCode.objects.filter(address=address).delete()


def distrust_changed_address(account: User) -> None:
    """Whoever had the password may have given an address of their own."""
    if EmailAddress.objects.filter(user=account).exclude(email=account.email).exists():
        account.email_confirmed = False
        account.save(update_fields=["email_confirmed"])


def _give_up_address(account: User) -> None:
    """allauth still takes it as a name to sign in by, so nobody is locked out."""
    if not account.has_address:
        return
    EmailAddress.objects.get_or_create(user=account, email=account.email)
    for listener in ON_ADDRESS_FREED:
        listener(account.email)
    account.email = random_key() + NO_ADDRESS
    account.save(update_fields=["email"])
