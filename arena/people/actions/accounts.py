"""Accounts and their profiles."""

import re
from dataclasses import dataclass
from itertools import chain, count

from allauth.account.models import EmailAddress
from django.conf import settings
from django.contrib.auth.password_validation import validate_password
from django.core.exceptions import ValidationError
from django.db import IntegrityError, transaction
from django.utils.text import slugify

from arena.base import text
from arena.base.digests import random_key
from arena.base.refusals import Invalid, Refusal
from arena.base.times import zone_choices
from arena.people import access, queries
from arena.people.actions.addresses import TAKEN, take_address
from arena.people.actions.interests import ties_changed
from arena.people.actions.links import use_up
from arena.people.models import SYSTEM_USERNAME, Link, User

ORCID = re.compile(
    r"(?:(?:https?://)?(?:www\.)?orcid\.org/)?((?:[0-9]{4}[- ]?){3}[0-9]{3}[0-9x])/?"
)


@dataclass(frozen=True)
class NewAccount:
    name: str
    email: str
    password: str | None
    time_zone: str = ""
    # What was mailed to the address, and whether to take it from an unconfirmed account.
    code: str = ""
    claim: bool = False


def sign_up(details: NewAccount) -> User:
    if not settings.OPEN_SIGN_UP:
        raise Refusal("by-invitation", "Accounts here are by invitation.")
    return register(details)


@transaction.atomic
def register(details: NewAccount) -> User:
    """For someone who gives their own address. The caller has checked that they may join."""
    return create_account(details, confirmed=_confirm_address(details))


def _confirm_address(details: NewAccount) -> bool:
    if settings.SENDS_EMAIL:
        take_address(details.email.strip().lower(), details.code, claim=details.claim)
    return bool(settings.SENDS_EMAIL)


def sign_up_by_link(*, secret: str, details: NewAccount) -> User:
    return sign_up_with(queries.working_link(secret), details)


@transaction.atomic
def sign_up_with(link: Link, details: NewAccount) -> User:
    """The first administrator confirms later, so that faulty email cannot keep them out."""
    founds = link.purpose == Link.Purpose.FOUNDING
    confirmed = not founds and _confirm_address(details)  # A link's proof holds until it is used.
    use_up(link, Link.Purpose.FOUNDING, Link.Purpose.INVITATION)
    return create_account(details, administrator=founds, confirmed=confirmed)


def create_agent(*, actor: User, name: str) -> User:
    """An account that acts only through the API, and for which the actor answers."""
    if access.member(actor).is_agent:
        raise Refusal("agent", "An agent cannot own another.")
    return create_account(NewAccount(name, f"{random_key()}@agent.invalid", None), owner=actor)


def create_guest(*, arena: int, name: str, address: str) -> User:
    """The caller has checked that they hold a link to a seat there."""
    key = random_key()
    guest = User(name=_name(name[:120]), email=f"{key}@guest.invalid", username=f"-guest-{key}")
    guest.guest_of, guest.guest_address = arena, address
    guest.set_unusable_password()
    guest.save()
    return guest


def create_account(
    details: NewAccount,
    *,
    administrator: bool = False,
    owner: User | None = None,
    confirmed: bool = True,
) -> User:
    """The caller has checked that this person may have an account, and this address."""
    account = User(
        name=_name(details.name),
        email=details.email.strip().lower(),
        email_confirmed=confirmed,
        time_zone=details.time_zone if details.time_zone in dict(zone_choices()) else "",
        username=_unused_username(details.name),
        owner=owner,
        is_superuser=administrator,
    )
    if details.password is None:
        account.set_unusable_password()
    else:
        set_password(account, details.password)
    if not confirmed and EmailAddress.objects.is_verified(account.email):
        raise Invalid("email", TAKEN)
    try:
        with transaction.atomic():
            account.save()
            if not owner:
                EmailAddress.objects.create(
                    user=account, email=account.email, primary=True, verified=confirmed
                )
    except IntegrityError:
        raise Invalid("email", TAKEN) from None
    return account


@transaction.atomic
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
    ties_changed(actor)


def system_account() -> User:
    """The author of what the site itself does. Nobody can sign in to it."""
    unusable = {"name": "Crux", "email": "crux@system.invalid", "is_active": False, "password": "!"}
    return User.objects.get_or_create(username=SYSTEM_USERNAME, defaults=unusable)[0]


def _name(name: str) -> str:
    return text.checked(text.one_line(name), field="name", most=120, missing="Give your name.")


def _unused_username(name: str) -> str:
    stem = slugify(name)[:50].strip("-") or "member"
    taken = set(User.objects.filter(username__startswith=stem).values_list("username", flat=True))
    return next(n for n in chain([stem], (f"{stem}-{n}" for n in count(2))) if n not in taken)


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


def set_password(account: User, password: str) -> None:
    try:
        validate_password(password, account)
    except ValidationError as error:
        raise Invalid("password", " ".join(error.messages)) from None
    account.set_password(password)
