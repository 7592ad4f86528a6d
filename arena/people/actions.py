"""Every change to an account or a link."""

import re
import secrets
from dataclasses import dataclass
from datetime import timedelta

from django.conf import settings
from django.contrib.auth.password_validation import validate_password
from django.core.exceptions import ValidationError
from django.db import IntegrityError, transaction
from django.urls import reverse

from arena.base import clock, text
from arena.base.digests import digest
from arena.base.refusals import Invalid, NotFound, Refusal
from arena.base.times import zone_choices
from arena.people import access, queries
from arena.people.models import Link, User

LIFETIMES = {
    Link.Purpose.FOUNDING: timedelta(days=1),
    Link.Purpose.INVITATION: timedelta(days=14),
    Link.Purpose.SEAT: timedelta(days=14),
    Link.Purpose.RESET: timedelta(days=1),
}
ORCID = re.compile(
    r"(?:(?:https?://)?(?:www\.)?orcid\.org/)?((?:[0-9]{4}[- ]?){3}[0-9]{3}[0-9x])/?"
)


@dataclass(frozen=True)
class IssuedLink:
    """A new link with its secret, which the server does not keep."""

    link: Link
    secret: str

    @property
    def path(self) -> str:
        route = "join" if self.link.purpose == Link.Purpose.SEAT else "link"
        return reverse(route, args=[self.secret])


@dataclass(frozen=True)
class NewAccount:
    name: str
    email: str
    password: str | None
    time_zone: str = ""


def issue_link(
    purpose: Link.Purpose, *, by: User | None, account: User | None = None, note: str = ""
) -> IssuedLink:
    secret = secrets.token_urlsafe(24)
    link = Link.objects.create(
        purpose=purpose,
        digest=digest(secret),
        note=text.checked(text.one_line(note), field="note", most=120),
        account=account,
        issued_by=by,
        expires_at=clock.now() + LIFETIMES[purpose],
    )
    return IssuedLink(link, secret)


def use_link(secret: str, *purposes: Link.Purpose) -> Link:
    """Use the link up. Of two requests that race, one gets it."""
    link = queries.working_link(secret)
    if link.purpose not in purposes:
        raise NotFound
    if not queries.unused_links().filter(pk=link.pk).update(used_at=clock.now()):
        raise Refusal("link-used", queries.ENDINGS["used"])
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
    revoke(account=account)
    return issue_link(Link.Purpose.RESET, by=actor, account=account)


@transaction.atomic
def reset_password(*, secret: str, password: str) -> User:
    account = use_link(secret, Link.Purpose.RESET).account
    assert account is not None
    _set_password(account, password)
    account.save(update_fields=["password"])
    return account


def sign_up(details: NewAccount) -> User:
    if not settings.OPEN_SIGN_UP:
        raise Refusal("by-invitation", "Accounts here are by invitation.")
    return create_account(details)


@transaction.atomic
def sign_up_by_link(*, secret: str, details: NewAccount) -> User:
    link = use_link(secret, Link.Purpose.FOUNDING, Link.Purpose.INVITATION)
    return create_account(details, administrator=link.purpose == Link.Purpose.FOUNDING)


def create_account(details: NewAccount, *, administrator: bool = False) -> User:
    """The caller has checked that this person may have an account."""
    account = User(
        name=_name(details.name),
        email=details.email.strip().lower(),
        time_zone=details.time_zone if details.time_zone in dict(zone_choices()) else "",
        is_superuser=administrator,
    )
    if details.password is None:
        account.set_unusable_password()
    else:
        _set_password(account, details.password)
    try:
        with transaction.atomic():
            account.save()
    except IntegrityError:
        raise Invalid("email", "There is already an account with this address. Sign in.") from None
    return account


def update_profile(
    *, actor: User, name: str, affiliations: str, orcid: str, time_zone: str
) -> None:
    if time_zone and time_zone not in dict(zone_choices()):
        raise Invalid("time_zone", "That is not a known time zone.")
    changes = {
        "name": _name(name),
        "affiliations": text.lines(text.checked(affiliations, field="affiliations", most=2000)),
        "orcid": _orcid(orcid),
        "time_zone": time_zone,
    }
    User.objects.filter(pk=actor.pk).update(**changes)
    actor.refresh_from_db()


def _name(name: str) -> str:
    return text.checked(text.one_line(name), field="name", most=120, missing="Give your name.")


def _orcid(written: str) -> str:
    if not written.strip():
        return ""
    match = ORCID.fullmatch(written.strip().lower())
    if match is None:
        raise Invalid("orcid", "An ORCID iD is sixteen characters, in four groups of four.")
    digits = re.sub("[- ]", "", match[1]).upper()
    total = 0
    for digit in digits[:-1]:  # ISO 7064, MOD 11-2
        total = (total + int(digit)) * 2
    if digits[-1] != "0123456789X"[(12 - total % 11) % 11]:
        raise Invalid("orcid", "This iD fails its check digit, so there is a typing slip in it.")
    return "-".join(digits[start : start + 4] for start in range(0, 16, 4))


def _set_password(account: User, password: str) -> None:
    try:
        validate_password(password, account)
    except ValidationError as error:
        raise Invalid("password", " ".join(error.messages)) from None
    account.set_password(password)
