"""How the API names whoever should sit in a seat."""

from arena.base.refusals import Invalid
from arena.base.text import one_line
from arena.people.api.people import person_named
from arena.people.models import Group
from arena.process.actions.seating import Occupant

# A role's group, where its handle is not just the role's name.
HANDLES = {"citation-review": "citations"}


def occupant_named(ref: str, field: str) -> Occupant:
    if ref in ("open", "link"):
        return Occupant(by_link=ref == "link")
    if not ref.startswith(("role:", "@")):
        return Occupant(person_named(ref, field))
    name = one_line(ref.removeprefix("role:").removeprefix("@"))
    handle = HANDLES.get(name, name)
    group = Group.objects.filter(handle=handle).first()
    if group is None:
        raise Invalid(field, f"There is no group @{handle}. An administrator can create it.")
    return Occupant(group=group)
