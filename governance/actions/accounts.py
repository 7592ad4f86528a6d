"""Closing an account. What its holder said stays in the record, under no name."""

from django.conf import settings
from django.db import transaction
from django.db.models import F, Q, Value
from django.db.models.functions import Replace

from arena.base import clock
from arena.base.digests import random_key
from arena.base.refusals import Refusal
from arena.engine import Access, Arena, Seat, facts, models, record, ruling_on, seating
from arena.labs.actions.members import leave_all
from arena.notices.models import Notice, Preferences
from arena.people.models import AccountEmail, Link, Reply, User
from arena.people.queries import confirmed_addresses
from governance import access as policy
from governance.actions import membership
from governance.actions.journal import Mandate

FORMER = "A former member"
REASON = "The account was closed."


@transaction.atomic
def close_account(*, actor: User) -> None:
    """Their agents close with it. It cannot be undone."""
    if policy.administrators() == [actor]:
        raise Refusal(
            "last-administrator", "You are the only administrator, so this must stay open."
        )
    membership.end_term(actor, Mandate(REASON, actor))
    actor.offices.filter(ended_at=None).update(
        ended_at=clock.now(), ended_by=actor, end_reason=REASON
    )
    leave_all(actor)
    for account in (*actor.agents.all(), actor):
        _give_up_seats(account)
        _forget(account)


def _give_up_seats(account: User) -> None:
    """A frozen roll stays as it is."""
    held = account.seats.exclude(state=Seat.State.ENDED).exclude(arena__status__in=Arena.OVER)
    for seat in held.order_by("arena"):
        with ruling_on(seat.arena) as arena:
            access = Access(account, arena)
            if not (arena.is_over or arena.procedure.convened or seat.walked_in):
                seating.vacate(access, access.state.seat(seat.key))
                record(arena, facts.SeatLeft(seat.role, account.pk), by=account)


def _forget(account: User) -> None:
    suggested = models.Conflict.objects.filter(
        source=models.Conflict.Source.CRUX, arena__seats__holder=account
    )
    models.Conflict.objects.filter(pk__in=suggested).update(
        details=Replace(F("details"), Value(account.name), Value(FORMER))
    )
    account.conflicts.update(details="")
    # An address that they could have confirmed, and did not, may be someone else's.
    own = confirmed_addresses(account) + ([] if settings.SENDS_EMAIL else [account.email])
    AccountEmail.objects.filter(address__in=own).delete()
    Notice.objects.filter(Q(person=account) | Q(address__in=own)).delete()
    Preferences.objects.filter(address__in=own).delete()
    Link.objects.filter(Q(email__in=own) | Q(account=account)).update(
        email="", note="", revoked_at=clock.now()
    )
    models.Draft.objects.filter(author=account).delete()
    Reply.objects.filter(account=account).delete()
    account.interests.all().delete()
    account.followed.all().delete()
    account.tokens.all().delete()
    account.handles.clear()
    account.emailaddress_set.all().delete()  # type: ignore[attr-defined]
    account.socialaccount_set.all().delete()  # type: ignore[attr-defined]
    account.authenticator_set.all().delete()  # type: ignore[attr-defined]
    account.usersession_set.all().delete()  # type: ignore[attr-defined]
    key = random_key()
    account.name, account.username, account.email = FORMER, f"former-{key}", f"{key}@closed.invalid"
    account.affiliations, account.orcid, account.time_zone = [], "", ""
    account.is_active = account.is_superuser = False
    account.set_unusable_password()
    account.save()
