"""A new password, and the end of whatever the old one could have made."""

from collections.abc import Callable

from allauth.socialaccount.models import SocialAccount
from django.db import transaction

from arena.base import clock
from arena.base.hooks import Hook
from arena.people import queries
from arena.people.actions.accounts import set_password
from arena.people.actions.addresses import distrust_changed_address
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
def change_password(*, actor: User, password: str, end_access: bool) -> None:
    """Sessions and sockets are tied to the password, and so end in any case.

    A second factor stays, or whoever can issue a reset link could open any account.
    """
    set_password(actor, password)
    actor.save(update_fields=["password"])
    if not end_access:
        return
    queries.tokens_of(actor).update(revoked_at=clock.now())
    SocialAccount.objects.filter(user=actor).delete()
    revoke(issued_by__in=[actor, *actor.agents.all()])
    revoke(account=actor)
    distrust_changed_address(actor)
    for listener in ON_ACCESS_ENDED:
        listener(actor)
