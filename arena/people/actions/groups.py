"""The groups that handles lead to."""

import re
from collections.abc import Iterable

from django.db import transaction

from arena.base import text
from arena.base.refusals import Invalid
from arena.people import access
from arena.people.models import CITATIONS_HANDLE, REPLICATION_HANDLE, SENATE_HANDLE, Group, User

HANDLE = re.compile(r"[a-z][a-z0-9-]{0,38}[a-z0-9]")
USUAL = {
    CITATIONS_HANDLE: "Checks sources and quotations.",
    REPLICATION_HANDLE: "Reruns analyses.",
}


@transaction.atomic
def set_group(*, actor: User, handle: str, purpose: str, members: Iterable[User]) -> Group:
    access.administrator(actor)
    handle = handle.strip().removeprefix("@").lower()
    if not HANDLE.fullmatch(handle):
        raise Invalid("handle", "A handle is 2 to 40 letters, digits and hyphens.")
    if handle == SENATE_HANDLE:
        raise Invalid("handle", "That handle always leads to the Senate.")
    purpose = text.checked(text.one_line(purpose), field="purpose", most=200)
    group, _ = Group.objects.update_or_create(handle=handle, defaults={"purpose": purpose})
    group.members.set(members)
    return group


def install_usual_groups() -> None:
    for handle, purpose in USUAL.items():
        Group.objects.get_or_create(handle=handle, defaults={"purpose": purpose})
