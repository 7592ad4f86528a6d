"""The one search box. Each part of the site answers through the query that its own list uses."""

from collections.abc import Callable
from dataclasses import dataclass

from django.urls import reverse

from arena.base import fulltext
from arena.base.hooks import Hook
from arena.base.text import one_line, plain
from arena.browse.queries import listing, sections
from arena.people import queries as people
from arena.people.access import Viewer
from arena.process.queries import installed

SHOWN = 5
MOST_CHARACTERS = 200


@dataclass(frozen=True)
class Hit:
    title: str
    address: str
    about: str = ""


@dataclass(frozen=True)
class SearchResults:
    """The first few of one kind of thing."""

    label: str
    hits: list[Hit]
    count: int
    # The list that takes the same words, and has them all.
    more_at: str = ""


# Upper packages add what they hold.
SEARCH_SECTIONS = Hook[Callable[[Viewer, str], SearchResults]]()


def sought(typed: str) -> str:
    return one_line(plain(typed))[:MOST_CHARACTERS]


def everything(viewer: Viewer, words: str) -> list[SearchResults]:
    if not fulltext.terms(words):
        return []
    finders = (_sections, _arenas, *SEARCH_SECTIONS, _mechanisms, _people)
    each = (find(viewer, words) for find in finders)
    return [found for found in each if found.count]


def _sections(viewer: Viewer, words: str) -> SearchResults:
    """Those that the masthead leaves out are found too."""
    hits = [
        Hit(one.label, one.address, one.about)
        for one in sections.open_to(viewer)
        if fulltext.matches(f"{one.label} {one.about}", words)
    ]
    return SearchResults("Go to", hits[:SHOWN], len(hits))


def _arenas(viewer: Viewer, words: str) -> SearchResults:
    found = listing.containing(listing.arenas(viewer), viewer, words)
    hits = [
        Hit(line.question, line.address, f"{line.mechanism} · {line.decision or line.status_label}")
        for line in listing.titled_lines(viewer, found[:SHOWN])
    ]
    return SearchResults("Debates, reviews and votes", hits, found.count(), reverse("arenas"))


def _mechanisms(viewer: Viewer, words: str) -> SearchResults:
    hits = [
        Hit(rules.label, reverse("mechanism", args=[rules.slug]), rules.use_when)
        for rules in (known.procedure for known in installed.mechanisms())
        if fulltext.matches(f"{rules.label} {rules.use_when}", words)
    ]
    return SearchResults("Mechanisms", hits[:SHOWN], len(hits))


def _people(viewer: Viewer, words: str) -> SearchResults:
    """Only members see the directory. A name finds the person, and never what they wrote."""
    names = people.members().values_list("pk", "name") if sections.is_member(viewer) else []
    hits = [
        Hit(name, reverse("person", args=[pk]))
        for pk, name in names
        if fulltext.matches(name, words)
    ]
    return SearchResults("People", hits[:SHOWN], len(hits))
