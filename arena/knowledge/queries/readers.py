"""Viewers who stand for a whole audience, to find what is no secret from any of it."""

from django.contrib.auth.models import AnonymousUser

from arena.engine import Arena, Terms
from arena.people.access import Viewer
from arena.people.models import LabMember, User


def any_member() -> User:
    """It has no seat, lab or work of its own, so it sees just what every member does."""
    return User(pk=0, is_active=True)


def readers_of(terms: Terms) -> list[Viewer]:
    """What all of these may see can be shown in the arena. Any member might be invited to one."""
    if terms.audience == Arena.Audience.PUBLIC:
        return [AnonymousUser()]
    if terms.audience == Arena.Audience.LAB and terms.lab:
        members = LabMember.objects.filter(LabMember.CURRENT, lab=terms.lab.id).order_by("pk")
        return [member.person for member in members.select_related("person")] or [any_member()]
    return [any_member()]
