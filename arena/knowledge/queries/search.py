"""What the search box finds of hypotheses, sources and artifacts."""

from django.urls import reverse

from arena.browse.queries.search import SHOWN, Hit, SearchResults
from arena.knowledge.queries import artifacts, finding, library
from arena.people.access import Viewer


def find_hypotheses(viewer: Viewer, words: str) -> SearchResults:
    found = finding.search(viewer, words)
    hits = [Hit(one.statement, one.address, one.tier.label.capitalize()) for one in found[:SHOWN]]
    return SearchResults("Hypotheses", hits, len(found), reverse("hypotheses"))


def find_sources(viewer: Viewer, words: str) -> SearchResults:
    found = library.search(viewer, words, "")
    hits = [
        Hit(
            source.title,
            source.identifiers[0].page,
            " · ".join(filter(None, [source.entry.byline, *(f.words for f in source.flags)])),
        )
        for source in library.listed(viewer, found[:SHOWN])
    ]
    return SearchResults("Evidence", hits, found.count(), reverse("library"))


def find_artifacts(viewer: Viewer, words: str) -> SearchResults:
    found = artifacts.search(viewer, words)
    hits = [Hit(one.title, one.get_absolute_url(), one.get_kind_display()) for one in found[:SHOWN]]
    return SearchResults("Artifacts", hits, found.count(), reverse("artifacts"))
