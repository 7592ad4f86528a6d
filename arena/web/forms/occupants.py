"""Choosing who should sit in a seat."""

from typing import Any

from arena.base.refusals import Refusal
from arena.people.models import Group, User
from arena.people.queries import members
from arena.process.actions.seating import Occupant

OPEN, BY_LINK = "open", "link"


def member_choices(viewer: User) -> list[tuple[str, str]]:
    def described(person: User) -> str:
        return f"{person} ({person.affiliations[0]})" if person.affiliations else str(person)

    others = (
        members().filter(provider="").exclude(pk=viewer.pk).only("name", "owner", "affiliations")
    )
    return [(str(viewer.pk), "Me"), *((str(person.pk), described(person)) for person in others)]


def occupant_choices(viewer: User) -> list[tuple[str, Any]]:
    agents = list(members().exclude(provider=""))
    groups = [(str(group), f"One of {group}") for group in Group.objects.all()]
    return [
        (OPEN, "Open: any member may claim it"),
        (BY_LINK, "Someone I will send a link to"),
        ("Members", member_choices(viewer)),
        *[("AI agents", [(str(a.pk), f"{a}, through {a.provider}") for a in agents])]
        * bool(agents),
        ("Groups", groups),
    ]


def occupant(choice: str, *, alternate: bool = False) -> Occupant:
    if choice in (OPEN, BY_LINK):
        return Occupant(by_link=choice == BY_LINK, alternate=alternate)
    is_id = choice.isascii() and choice.isdigit() and len(choice) < 19
    person = members().filter(pk=choice).first() if is_id else None
    group = next((group for group in Group.objects.all() if str(group) == choice), None)
    if person is None and group is None:
        raise Refusal("invalid", "Choose a member, a group, a link or an open seat.")
    return Occupant(person, group=group, alternate=alternate)
