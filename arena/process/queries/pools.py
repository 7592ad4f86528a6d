"""Who is free to sit on a jury that Crux convenes, in the order that they are drawn."""

from collections.abc import Collection, Iterable

from arena.methods import lots
from arena.people.models import User
from arena.people.queries import members
from arena.process.access import Access, ArenaState
from arena.process.models import Arena
from arena.process.queries.ties import Known


def drawn(
    about: Arena,
    seed: str,
    *,
    parties: Iterable[User],
    apart: Collection[int] = (),
    last: Collection[int] = (),
) -> list[User]:
    """People who can see the arena, and have no conflict there and no declared tie to a party.

    Those `apart` are left out. Those named `last` come after all others, and so does anyone who
    only seems tied to a party, since a whole site can share one affiliation.
    """
    state, sides = ArenaState(about), User.objects.in_bulk({party.principal for party in parties})
    people = members().filter(owner=None).exclude(pk__in=[*sides, *apart])
    free = [
        person
        for person in people
        if not (person.is_suspended or state.cases_of(person))
        if Access(person, about, state).visibility.sees_arena
    ]
    known = Known([*sides, *(person.pk for person in free)])
    signs = {p: [s for side in sides.values() for s in known.between(p, side)] for p in free}
    return sorted(
        (person for person in free if not any(sign.is_declared for sign in signs[person])),
        key=lambda person: (bool(signs[person]) or person.pk in last, lots.ticket(seed, person.pk)),
    )
