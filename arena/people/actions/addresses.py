"""Whose an address is. It goes to whoever shows that they read its mail.

allauth keeps a row for each of an account's addresses. `User.email` and `User.email_confirmed`
repeat the main one, so that a page needs no query for it.
"""

from collections.abc import Callable
from datetime import timedelta

from allauth.account.models import EmailAddress
from django.db import transaction

from arena.base import clock
from arena.base.digests import random_key
from arena.base.hooks import Hook
from arena.base.refusals import Invalid, Refusal
from arena.people import access, queries
from arena.people.actions.emails import mail_code, tell_of_change
from arena.people.actions.interests import ties_changed
from arena.people.models import NO_ADDRESS, EmailCode, User

CODE_MINUTES = 60
MOST_CODES = 3
# Time for the old address's reader to act, before the new one can set up a second factor.
SETTLING = timedelta(days=3)
WRONG_CODE = "That code is wrong, or has expired."
TAKEN = "There is already an account with this address. Sign in."
# Upper packages forget what they keep under an address, when it leaves an account.
ON_ADDRESS_FREED = Hook[Callable[[str], None]]()
# And they move it, when another of the account's takes the place of a confirmed main address.
ON_MAIN_ADDRESS_CHANGED = Hook[Callable[[User, str], None]]()


@transaction.atomic
def send_code(address: str) -> None:
    """For what allauth has no code: an account that is yet to be made, and a first second factor.

    Past the limit it does nothing, and the codes already sent still work.
    """
    if queries.codes_for(address).count() < MOST_CODES:
        expires_at = clock.now() + timedelta(minutes=CODE_MINUTES)
        code = EmailCode.objects.create(address=address, expires_at=expires_at).code
        mail_code(address, code, to="confirm this address", minutes=CODE_MINUTES)


def use_code(address: str, code: str) -> None:
    if not queries.confirms(address, code):
        raise Invalid("code", WRONG_CODE)
    EmailCode.objects.filter(address=address).delete()


def take_address(address: str, code: str, *, claim: bool) -> None:
    """In the caller's transaction. Only a right code learns whether the address has an account."""
    use_code(address, code)
    if EmailAddress.objects.is_verified(address):
        raise Invalid("email", TAKEN)
    if holder := _locked_holder(address):
        if not claim:
            message = (
                "An account here gave this address, and has not confirmed it. "
                "If it is yours, sign in. If not, tick this box."
            )
            raise Invalid("claim", message)
        _give_up_address(holder)


@transaction.atomic
def confirm_address(*, actor: User, address: str) -> None:
    """The caller has checked their code. An account's first confirmed address is its main one."""
    account = User.objects.select_for_update(no_key=True).get(pk=access.member(actor).pk)
    if EmailAddress.objects.filter(email=address, verified=True).exclude(user=account).exists():
        raise Refusal("address-taken", f"{address} belongs to another account here.")
    if address != account.email:
        if holder := _locked_holder(address):
            _give_up_address(holder)
        tell_of_change(account, "An address was added to your account", f"It is {address}.")
    row, _ = EmailAddress.objects.update_or_create(
        user=account, email=address, defaults={"verified": True}
    )
    if not account.email_confirmed:
        if address != account.email:
            _free(account.email)
            # Only a first correction is spared the wait, or a new password would get round it.
            wait = SETTLING if account.address_settles_at else timedelta()
            account.address_settles_at = clock.now() + wait
        row.set_as_primary()
        account.email, account.email_confirmed = address, True
        account.save(update_fields=["email", "email_confirmed", "address_settles_at"])
        EmailAddress.objects.filter(user=account, email__endswith=NO_ADDRESS).delete()
    ties_changed(account)


def main_address_changed(account: User, old: str) -> None:
    """After allauth has put one confirmed address in the place of another."""
    if old == account.email:
        return
    account.address_settles_at = clock.now() + SETTLING
    account.save(update_fields=["address_settles_at"])
    for listener in ON_MAIN_ADDRESS_CHANGED:
        listener(account, old)
    tell_of_change(account, "Your account has a new main address", f"It is {account.email}.")


def address_removed(account: User, removed: EmailAddress) -> None:
    """After allauth has removed it. What is kept under an unconfirmed one is someone else's."""
    if removed.verified:
        _free(removed.email)
        change = "An address was removed from your account"
        tell_of_change(account, change, f"It was {removed.email}.", also=removed.email)


def distrust_added_addresses(account: User, *, proven: str = "") -> None:
    """Whoever had the password may have added their own, and could reset it again from there.

    The address that the account was made with stays while it is the main one, and so does one
    that has just been `proven` by a code.
    """
    rows, main = EmailAddress.objects.filter(user=account), account.email
    kept = [proven] if account.address_settles_at else [proven, main]
    if proven and main not in kept:
        EmailAddress.objects.get_for_user(account, proven).set_as_primary()
        main_address_changed(account, main)
    rows.exclude(email__in=kept).update(verified=False)
    if account.email not in kept:
        account.email_confirmed = False
        account.save(update_fields=["email_confirmed"])


def _locked_holder(address: str) -> User | None:
    """The account that gave this address, and has not confirmed it."""
    holder = User.objects.select_for_update(no_key=True).filter(email=address).first()
    if holder and holder.email_confirmed:
        raise Invalid("email", TAKEN)
    return holder


def _give_up_address(account: User) -> None:
    """Its row stays as a name to sign in by, so nobody is locked out."""
    _free(account.email)
    EmailAddress.objects.get_or_create(user=account, email=account.email)
    EmailAddress(user=account, email=random_key() + NO_ADDRESS).set_as_primary()


def _free(address: str) -> None:
    for listener in ON_ADDRESS_FREED:
        listener(address)
