"""Who may manage accounts."""

from django.contrib.auth.models import AnonymousUser

from arena.base.refusals import Refusal
from arena.people.models import User

Viewer = User | AnonymousUser


def member(viewer: Viewer) -> User:
    if not isinstance(viewer, User) or not viewer.is_active:
        raise Refusal("signed-out", "Sign in first.")
    return viewer


def administrator(viewer: Viewer) -> User:
    if not member(viewer).is_superuser:
        raise Refusal("not-administrator", "Only an administrator can do that.")
    return member(viewer)
