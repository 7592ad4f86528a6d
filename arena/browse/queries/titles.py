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

NUMBERED = re.compile(r"\b(?:arena|debate|proceedings) (\d{1,18})\b")
# Notices and memos are kept with a number, since their readers may lose the right to the question.
REFERRED_TO = re.compile(r"\b(?:arena|market) (\d{1,18})\b", re.IGNORECASE)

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


def with_subjects(viewer: Viewer, texts: Collection[str]) -> dict[str, str]:
    """Each as it is shown: with the question in place of its number, if the viewer may see it."""
    numbers = {int(number) for text in texts for number in REFERRED_TO.findall(text)}
    seen = visible_arenas(viewer).defer("rules").in_bulk(numbers) if numbers else {}

    def subject(found: re.Match[str]) -> str:
        if arena := seen.get(int(found[1])):
            return arena.quoted
        return f"{'P' if found[0][0].isupper() else 'p'}roceedings {found[1]}"

    return {text: REFERRED_TO.sub(subject, text) for text in texts}
