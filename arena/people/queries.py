from collections.abc import Iterable
from dataclasses import dataclass
from datetime import datetime, timedelta

from allauth.account.models import EmailAddress
from allauth.mfa.models import Authenticator
from allauth.socialaccount.models import SocialAccount
from allauth.usersessions.models import UserSession
from django.conf import settings
from django.contrib.sessions.models import Session
from django.db.models import Q, QuerySet
from django.utils.crypto import constant_time_compare
from django.utils.text import slugify

from arena.base import clock, plain_sql
from arena.base.digests import digest
from arena.base.refusals import Refusal, or_not_found
from arena.base.signatures import short_code
from arena.base.times import in_words
from arena.people import access
from arena.people.browsers import UNKNOWN_NETWORK, browser_in_words
from arena.people.issuers import ORCID
from arena.people.models import EmailCode, Interest, Link, Token, User
from arena.people.sessions import stored_key

RESET_NOTICE = timedelta(days=14)
ENDINGS = {
    "used": "This link has already been used. If that was you, sign in.",
    "revoked": "This link has been revoked. Ask whoever sent it for a new one.",
    "expired": "This link has expired. Ask whoever sent it for a new one.",
}

WORKING_TOKEN = """
    digest = %s AND revoked_at IS NULL AND account_id IN (
        SELECT own.id FROM people_user own LEFT JOIN people_user owner ON owner.id = own.owner_id
        WHERE own.id = account_id AND own.is_active AND COALESCE(owner.is_active, true)
    )
"""


def members() -> QuerySet[User]:
    return User.objects.filter(is_active=True, guest_of=None).order_by("name", "pk")


def owners_of(addresses: Iterable[str]) -> dict[str, User]:
    """The accounts that may be trusted to own these addresses, which are in lower case.

    A site with no email can confirm nothing, and takes the word of those whom it invited.
    """
    must_confirm = settings.SENDS_EMAIL or settings.OPEN_SIGN_UP
    trusted = User.objects.filter(email_confirmed=True) if must_confirm else User.objects.all()
    wanted = set(addresses)
    further = further_addresses().filter(email__in=wanted).select_related("user")
    return trusted.in_bulk(wanted, field_name="email") | {row.email: row.user for row in further}


def further_addresses() -> QuerySet[EmailAddress]:
    """Those that are confirmed, beside each account's main one."""
    rows: QuerySet[EmailAddress] = EmailAddress.objects.filter(verified=True, primary=False)
    return rows


def confirmed_addresses(account: User) -> list[str]:
    further = further_addresses().filter(user=account).values_list("email", flat=True)
    return [account.email, *further] if account.email_confirmed else []


def resettable_at(address: str) -> User | None:
    """Someone who signs in only with a provider has no password, and their mail makes none."""
    owner = owners_of([address]).get(address) if settings.SENDS_EMAIL else None
    if owner is None or owner.is_agent or owner.guest_of:
        return None
    return owner if owner.is_active and owner.has_usable_password() else None


@dataclass(frozen=True)
class ListedSignIn:
    id: int
    browser: str
    # Empty where it is not known, as for one that began with 0.1.0.
    network: str
    since: datetime
    is_current: bool


def sign_ins_of(account: User, cookie: str | None) -> list[ListedSignIn]:
    """This browser's first, and then the newest."""
    live = Session.objects.filter(expire_date__gt=clock.now()).values("pk")
    found = [
        ListedSignIn(
            id=row.pk,
            browser=browser_in_words(row.user_agent),
            network="" if row.ip == UNKNOWN_NETWORK else row.ip,
            since=row.created_at,
            is_current=row.session_key == stored_key(cookie),
        )
        for row in UserSession.objects.filter(user=account, session_key__in=live)
    ]
    return sorted(found, key=lambda one: (one.is_current, one.id), reverse=True)


def codes_for(address: str) -> QuerySet[EmailCode]:
    return EmailCode.objects.filter(address=address, expires_at__gt=clock.now())


def proof_for(link: Link) -> str:
    """Goes only in the link's email. Whoever issued the link has it too, but not this."""
    return short_code("mailed link", f"{link.digest} {link.email}", 24)


def confirms(address: str, code: str) -> bool:
    """Whether only a reader of this address could know the code."""
    mailed = [one.code for one in codes_for(address)]
    mailed += map(proof_for, unused_links().filter(email=address))
    return any(constant_time_compare(one, "".join(code.upper().split())) for one in mailed)


def working_link(secret: str) -> Link:
    link = or_not_found(
        Link.objects.filter(digest=digest(secret)).select_related("issued_by").first()
    )
    if link.ended:
        raise Refusal(f"link-{link.ended}", ENDINGS[link.ended])
    return link


def unused_links() -> QuerySet[Link]:
    return Link.objects.filter(used_at=None, revoked_at=None, expires_at__gt=clock.now())


def reset_history(account: User) -> QuerySet[Link]:
    return account.reset_links.select_related("issued_by").order_by("-issued_at")


def recent_reset(account: User) -> Link | None:
    """The reset that its holder is being told of.

    The notice cannot be dismissed, or whoever used the link could hide that they had.
    """
    resets = plain_sql.rows(Link, "account_id = %s ORDER BY issued_at DESC LIMIT 1", account.pk)
    return next((link for link in resets if link.issued_at > clock.now() - RESET_NOTICE), None)


def by_ref(ref: str) -> User | None:
    kind, _, username = ref.partition(":")
    found = members().filter(username=slugify(username), owner__isnull=kind == "user").first()
    return found if kind in ("user", "persona") else None


def token_for(secret: str) -> Token | None:
    """An agent's tokens stop with its owner's account."""
    token = next(iter(plain_sql.rows(Token, WORKING_TOKEN, digest(secret))), None)
    if token:
        [token.account] = plain_sql.rows(User, "id = %s", token.account_id)
    if token and token.expires_at and token.has_expired:
        message = (
            f"This token expired on {in_words(token.expires_at)}. Make another on your profile."
        )
        raise Refusal("signed-out", message)
    if token and owes_second_factor(token.account):
        message = "This token works once its owner has set up two-factor sign-in, on their profile."
        raise Refusal("signed-out", message)
    return token


def tokens_of(person: User) -> QuerySet[Token]:
    """Their own and their agents'."""
    tokens = Token.objects.filter(Q(account=person) | Q(account__owner=person), revoked_at=None)
    return tokens.select_related("account").order_by("-pk")


def interests_of(person: User) -> QuerySet[Interest]:
    """An agent has its owner's."""
    return Interest.objects.filter(person=person.principal, ended_at=None).select_related("member")


def providers() -> list[str]:
    """Those of the agents that can be seated."""
    used = members().exclude(provider="").order_by("provider").values_list("provider", flat=True)
    return list(used.distinct())


def has_second_factor(account: User) -> bool:
    theirs = Authenticator.objects.filter(user=account.principal)
    return bool(theirs.exclude(type=Authenticator.Type.RECOVERY_CODES).exists())


def owes_second_factor(account: User) -> bool:
    if settings.TWO_FACTOR == "optional":
        return False
    return not has_second_factor(account) and access.needs_second_factor(account)


def has_app(account: User) -> bool:
    return bool(Authenticator.objects.filter(user=account, type=Authenticator.Type.TOTP))


def passkeys_of(account: User) -> list[Authenticator]:
    theirs = Authenticator.objects.filter(user=account, type=Authenticator.Type.WEBAUTHN)
    return list(theirs.order_by("pk"))


@dataclass(frozen=True)
class Connection:
    """An account's tie to a provider. It works while the operator offers that provider."""

    id: int
    issuer: str
    label: str
    since: datetime
    works: bool


def connections_of(person: User) -> list[Connection]:
    offered = {issuer.url for issuer in settings.ISSUERS.values()}
    return [
        Connection(c.pk, c.provider, label_of(c.provider), c.date_joined, c.provider in offered)
        for c in SocialAccount.objects.filter(user=person).order_by("pk")
    ]


def has_proven_orcid(person: User) -> bool:
    """Whether they signed in to ORCID as the iD on their profile."""
    orcid = settings.ISSUERS.get(ORCID)
    theirs = SocialAccount.objects.filter(user=person, uid=person.orcid)
    return bool(orcid and person.orcid) and theirs.filter(provider=orcid and orcid.url).exists()


def label_of(issuer: str) -> str:
    return next((one.label for one in settings.ISSUERS.values() if one.url == issuer), issuer)
