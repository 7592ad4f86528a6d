"""The ways into an account beside its password: providers, and the second factor."""

from contextlib import suppress

from allauth.mfa.models import Authenticator
from allauth.socialaccount.models import SocialAccount
from django.conf import settings
from django.db import transaction

from arena.base.refusals import Invalid, NotFound, Refusal
from arena.people import access, queries
from arena.people.actions.accounts import NewAccount, sign_up, sign_up_with, update_profile
from arena.people.actions.sessions import sign_out_elsewhere
from arena.people.issuers import ORCID, VouchedIdentity
from arena.people.models import Link, User


@transaction.atomic
def connect(*, actor: User, identity: VouchedIdentity) -> None:
    found, _ = SocialAccount.objects.get_or_create(
        provider=identity.issuer, uid=identity.subject, defaults={"user": access.member(actor)}
    )
    if found.user_id != actor.pk:
        raise Refusal("connected-elsewhere", "That sign-in belongs to another account here.")
    orcid = settings.ISSUERS.get(ORCID)
    if orcid and orcid.url == identity.issuer and not actor.orcid:
        with suppress(Invalid):
            update_profile(
                actor=actor,
                name=actor.name,
                affiliations="\n".join(actor.affiliations),
                orcid=identity.subject,
                time_zone=actor.time_zone,
            )


@transaction.atomic
def disconnect(*, actor: User, connection: int) -> None:
    actor = User.objects.select_for_update(no_key=True).get(pk=actor.pk)
    if not SocialAccount.objects.filter(user=actor, pk=connection).delete()[0]:
        raise NotFound
    if not (actor.has_usable_password() or any(c.works for c in queries.connections_of(actor))):
        raise Refusal("last-way-in", "That is your only way to sign in. Set a password first.")


@transaction.atomic
def sign_up_by_provider(
    *, identity: VouchedIdentity, details: NewAccount, link: Link | None
) -> User:
    """The caller has checked that they held the link. Without one, sign-up must be open."""
    account = sign_up_with(link, details) if link else sign_up(details)
    connect(actor=account, identity=identity)
    return account


@transaction.atomic
def remove_second_factor(account: User) -> None:
    """For the operator, at the command line. The lost device may still be signed in."""
    if not Authenticator.objects.filter(user=account).delete()[0]:
        raise Refusal("no-second-factor", f"{account.email} has no second factor.")
    sign_out_elsewhere(account)
