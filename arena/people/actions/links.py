"""One-time links: issued, used up and revoked."""

import secrets
from dataclasses import dataclass
from datetime import timedelta

from django.db import transaction
from django.urls import reverse

from arena.base import clock, text
from arena.base.digests import digest
from arena.base.refusals import NotFound, Refusal
from arena.people import access, queries
from arena.people.models import Link, User

LIFETIMES = {
    Link.Purpose.FOUNDING: timedelta(days=1),
    Link.Purpose.INVITATION: timedelta(days=14),
    Link.Purpose.SEAT: timedelta(days=14),
    Link.Purpose.RESET: timedelta(days=1),
}


@dataclass(frozen=True)
class IssuedLink:
    """A new link with its secret, which the server does not keep."""

    link: Link
    secret: str

    @property
    def path(self) -> str:
        route = "join" if self.link.purpose == Link.Purpose.SEAT else "link"
        return reverse(route, args=[self.secret])


def issue_link(
    purpose: Link.Purpose,
    *,
    by: User | None,
    account: User | None = None,
    note: str = "",
    email: str = "",
) -> IssuedLink:
    secret = secrets.token_urlsafe(24)
    link = Link.objects.create(
        purpose=purpose,
        digest=digest(secret),
        note=text.checked(text.one_line(note), field="note", most=120),
        email=email,
        account=account,
        issued_by=by,
        expires_at=clock.now() + LIFETIMES[purpose],
    )
    return IssuedLink(link, secret)


def use_link(secret: str, *purposes: Link.Purpose) -> Link:
    return use_up(queries.working_link(secret), *purposes)


def use_up(link: Link, *purposes: Link.Purpose) -> Link:
    """Of two requests that race, one gets it."""
    if link.purpose not in purposes:
        raise NotFound
    if not queries.unused_links().filter(pk=link.pk).update(used_at=clock.now()):
        link.refresh_from_db()
        raise Refusal(f"link-{link.ended}", queries.ENDINGS[link.ended or "used"])
    return link


def revoke(**which: object) -> None:
    queries.unused_links().filter(**which).update(revoked_at=clock.now())


@transaction.atomic
def issue_founding_link() -> IssuedLink | None:
    """A link for the first administrator, while there is none. It replaces any earlier one."""
    if queries.members().filter(is_superuser=True).exists():
        return None
    revoke(purpose=Link.Purpose.FOUNDING)
    return issue_link(Link.Purpose.FOUNDING, by=None)


def invite_member(*, actor: User, note: str) -> IssuedLink:
    return issue_link(Link.Purpose.INVITATION, by=access.administrator(actor), note=note)


def revoke_link(*, actor: User, link: Link) -> None:
    """An administrator may revoke any link, and anyone a reset of their own password."""
    if link.account_id != actor.pk:
        access.administrator(actor)
    revoke(pk=link.pk)


@transaction.atomic
def issue_reset_link(*, actor: User | None, account: User) -> IssuedLink:
    """With no actor, it is the operator who asks, at the command line."""
    if actor is not None:
        access.administrator(actor)
    if account.is_agent:
        raise Refusal("agent", "An agent has no password. Its owner gives it tokens.")
    revoke(account=account)
    return issue_link(Link.Purpose.RESET, by=actor, account=account)
