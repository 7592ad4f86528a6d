"""Who may manage accounts, and who is in which lab."""

from django.conf import settings
from django.contrib.auth.models import AnonymousUser
from django.db.models import Q, QuerySet
from django.utils.module_loading import import_string

from arena.base.refusals import Refusal
from arena.base.times import in_words
from arena.people.models import Lab, LabMember, User

Viewer = User | AnonymousUser


def member(viewer: Viewer) -> User:
    if not isinstance(viewer, User) or not viewer.is_active:
        raise Refusal("signed-out", "Sign in first.")
    return viewer


def why_suspended(person: User) -> Refusal | None:
    until = (person.owner or person).suspended_until
    if until and person.is_suspended:
        message = (
            f"You are suspended until {in_words(until)}. You can appeal from the Senate’s page."
        )
        return Refusal("suspended", message)
    return None


def in_good_standing(viewer: Viewer) -> User:
    if refusal := why_suspended(member(viewer)):
        raise refusal
    return member(viewer)


def administrator(viewer: Viewer) -> User:
    if not member(viewer).is_superuser:
        raise Refusal("not-administrator", "Only an administrator can do that.")
    return member(viewer)


def needs_second_factor(account: User) -> bool:
    """Whether the operator requires one. A guest has only a link, and an agent its owner's."""
    if settings.TWO_FACTOR == "optional" or account.guest_of:
        return False
    is_officer = import_string(settings.IS_OFFICER)
    people = filter(None, [account, account.owner])
    return settings.TWO_FACTOR == "everyone" or any(map(is_officer, people))


def kin(field: str, person: User) -> Q:
    """An owner and their agents count as one person."""
    return Q(**{field: person.principal}) | Q(**{f"{field}__owner": person.principal})


def labs_of(viewer: Viewer) -> QuerySet[Lab]:
    """Those of which the viewer is a member now. An agent is not one through its owner."""
    if not isinstance(viewer, User) or not viewer.is_active or viewer.guest_of:
        return Lab.objects.none()
    joined = LabMember.objects.filter(LabMember.CURRENT, person=viewer)
    return Lab.objects.filter(pk__in=joined.values("lab"))
