"""Titles by subject, for one viewer.

A vote or an assessment can have readers who are shut out of what it is about. So its own title
quotes only a public question, and gives any other a number. Lists put the question back for those
who may read it.
"""

import re
from collections.abc import Callable, Collection, Iterable, Mapping

from arena.base.hooks import Hook
from arena.people.access import Viewer
from arena.process.access import visible_arenas

NUMBERED = re.compile(r"\b(?:arena|debate) (\d+)\b")

# Given arenas' ids, each says which of them are about another, as pairs of ids.
ABOUT_ANOTHER = Hook[Callable[[Collection[int]], Iterable[tuple[int, int]]]]()


def by_subject(viewer: Viewer, titles: Mapping[int, str]) -> dict[int, str]:
    """Both are by the arena's id."""
    numbered = [pk for pk, title in titles.items() if NUMBERED.search(title)]
    about = (
        {pk: other for find in ABOUT_ANOTHER for pk, other in find(numbered)} if numbered else {}
    )
    seen = visible_arenas(viewer).in_bulk(set(about.values())) if about else {}

    def retitled(pk: int) -> str:
        if (other := seen.get(about.get(pk))) is None:
            return titles[pk]
        return NUMBERED.sub(
            lambda found: other.quoted if found[1] == str(other.pk) else found[0], titles[pk]
        )

    return {pk: retitled(pk) for pk in titles}
