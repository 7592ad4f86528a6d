"""A new password, and the end of whatever the old one could have made."""

from collections.abc import Callable

from allauth.socialaccount.models import SocialAccount
from allauth.usersessions.models import UserSession
from django.db import transaction

from arena.base import clock
from arena.base.hooks import Hook
from arena.base.refusals import Refusal
from arena.people import queries
from arena.people.actions.accounts import set_password
from arena.people.actions.addresses import distrust_added_addresses
from arena.people.actions.emails import tell_of_change
from arena.people.actions.links import revoke, use_link
from arena.people.models import Link, User

# Upper packages end the access that they gave, in the same transaction.
ON_ACCESS_ENDED = Hook[Callable[[User], None]]()


@transaction.atomic
def reset_password(*, secret: str, password: str) -> User:
    account = use_link(secret, Link.Purpose.RESET).account
    assert account is not None
    change_password(actor=account, password=password, end_access=True)
    return account


@transaction.atomic
def reset_password_by_code(
    *, account: User, address: str, password_then: str, password: str
) -> None:
    """The caller has checked the code. `password_then` is the account's session hash when it was
    sent, since a thief's code must not outlast the owner's own reset."""
    account.refresh_from_db(from_queryset=User.objects.select_for_update(no_key=True))
    if queries.resettable_at(address) != account or (
        account.get_session_auth_hash() != password_then
    ):
        message = "The account has changed since that code was sent. Ask for a new one."
        raise Refusal("code-outdated", message)
    change_password(actor=account, password=password, end_access=True, proven=address)


@transaction.atomic
def change_password(*, actor: User, password: str, end_access: bool, proven: str = "") -> None:
    """Sessions and sockets are tied to the password, and so end in any case.

    A second factor stays, or whoever can issue a reset link could open any account.
    """
    set_password(actor, password)
    actor.save(update_fields=["password"])
    UserSession.objects.filter(user=actor).delete()
    tell_of_change(actor, "Your account has a new password")
    if not end_access:
        return
    queries.tokens_of(actor).update(revoked_at=clock.now())
    SocialAccount.objects.filter(user=actor).delete()
    revoke(issued_by__in=[actor, *actor.agents.all()])
    revoke(account=actor)
    distrust_added_addresses(actor, proven=proven)
    for listener in ON_ACCESS_ENDED:
        listener(actor)
