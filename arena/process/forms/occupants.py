"""Choosing who should sit in a seat."""

from arena.base.refusals import Refusal
from arena.people.models import User
from arena.people.queries import members
from arena.process.actions.seating import Occupant

OPEN, BY_LINK = "open", "link"


def member_choices(viewer: User) -> list[tuple[str, str]]:
    others = members().exclude(pk=viewer.pk).values_list("pk", "name", "affiliations")
    return [
        (str(viewer.pk), "Me"),
        *((str(pk), f"{name} ({where[0]})" if where else name) for pk, name, where in others),
    ]


def occupant(choice: str) -> Occupant:
    if choice in (OPEN, BY_LINK):
        return Occupant(by_link=choice == BY_LINK)
    is_id = choice.isascii() and choice.isdigit() and len(choice) < 19
    person = members().filter(pk=choice).first() if is_id else None
    if person is None:
        raise Refusal("invalid", "Choose a member, a link or an open seat.")
    return Occupant(person)
