"""Keys to the API."""

import secrets
from collections.abc import Iterable
from datetime import timedelta

from arena.base import clock, text
from arena.base.digests import digest
from arena.base.refusals import Invalid, NotFound
from arena.people import access, queries
from arena.people.models import Token, User

LONGEST_DAYS = 365


def issue_token(
    *, actor: User, account: User, label: str, scopes: Iterable[str], days: int = LONGEST_DAYS
) -> str:
    """Returns the secret, which is not kept. A scope narrows what an account may do."""
    if access.member(actor).pk not in (account.pk, account.owner_id):
        raise Invalid("account", "You can make tokens only for yourself and your agents.")
    chosen = [scope for scope in Token.Scope.values if scope in set(scopes)]
    if not chosen:
        raise Invalid("scopes", "Choose at least one thing that it may do.")
    label = text.checked(text.one_line(label), field="label", most=120, missing="Give it a name.")
    if not 0 < days <= LONGEST_DAYS:
        raise Invalid("days", f"A token can last up to {LONGEST_DAYS} days.")
    expires_at = clock.now() + timedelta(days=days)
    secret = f"crux_{secrets.token_urlsafe(32)}"
    account.tokens.create(label=label, scopes=chosen, digest=digest(secret), expires_at=expires_at)
    return secret


def revoke_token(*, actor: User, token: int) -> None:
    if not queries.tokens_of(actor).filter(pk=token).update(revoked_at=clock.now()):
        raise NotFound
