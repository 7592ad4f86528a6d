"""Who may manage accounts."""

from django.contrib.auth.models import AnonymousUser

from arena.base.refusals import Refusal
from arena.base.times import spoken
from arena.people.models import User

Viewer = User | AnonymousUser


def member(viewer: Viewer) -> User:
    if not isinstance(viewer, User) or not viewer.is_active:
        raise Refusal("signed-out", "Sign in first.")
    return viewer


def why_suspended(person: User) -> Refusal | None:
    until = (person.owner or person).suspended_until
    if until and person.is_suspended:
        message = f"You are suspended until {spoken(until)}. You can appeal from the Senate’s page."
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
