"""An agent's searches, and the check that what it cites exists."""

from collections.abc import Collection
from typing import Any

from django.conf import settings

from arena.engine import Access, Arena
from arena.evidence import library, lookups
from arena.evidence.citations import refs_in
from arena.evidence.models import Name
from arena.evidence.services import searching
from arena.evidence.services.calling import ServiceUnavailable
from arena.evidence.services.queries import LiteratureQuery
from arena.evidence.source_cache import DraftSourceCache
from arena.evidence.works import Publication
from arena.knowledge.queries.library import search_for_audience
from arena.reading.overview import cited_turns

MOST_RESULTS = 8


def search(access: Access, where: str, words: str) -> list[dict[str, Any]] | str:
    """The results, or why there are none."""
    if where == "library":
        return list(map(_found, search_for_audience(access.arena, words, MOST_RESULTS)))
    if not settings.LOOKUPS:
        return "This site does not call PubMed. Search the library."
    if is_confidential(access):
        return "This arena is private, so no words from it go to PubMed. Search the library."
    try:
        return list(
            map(
                _found, searching.search("pubmed", LiteratureQuery(words[:300]), MOST_RESULTS).works
            )
        )
    except ServiceUnavailable as error:
        return f"PubMed could not be searched: {error}."


def is_confidential(access: Access) -> bool:
    """Whether it is a lab's, or private with anyone but its proposer and the site's agents."""
    people = {
        seat.holder for seat in access.state.seats if seat.holder and not seat.holder.provider
    }
    others = {person.pk for person in people} - {access.arena.proposer_id}
    is_a_labs = access.arena.audience == Arena.Audience.LAB
    return is_a_labs or (bool(others) and access.arena.is_private)


def unresolved(access: Access, refs: Collection[str], shown: Collection[str]) -> dict[str, str]:
    """Why each does not resolve. One that no service can vouch for must have been shown to it."""
    library.ask(refs, person=access.person)
    lookups.wait_for(refs)
    terms, source_cache = access.terms, DraftSourceCache(access.person)
    known = {*shown, *refs_in("\n".join([terms.question, terms.background, *terms.subjects]))}
    known |= {citation.ref for _, citation in cited_turns(access)}

    def fault(ref: str) -> str:
        entry = source_cache.entry(ref)
        state = entry.state if entry else ""
        if state == Name.State.ABSENT:
            return "there is no such source"
        resolves = state in (Name.State.FOUND, Name.State.ELSEWHERE) or ref in known
        return "" if resolves else "it could not be confirmed, and you were not shown it"

    return {ref: why for ref in refs if (why := fault(ref))}


def _found(work: Publication) -> dict[str, Any]:
    about = {
        "title": work.title,
        "authors": work.authors[:3],
        "year": work.year,
        "venue": work.venue,
    }
    about |= {"types": work.types, "warning": work.standing}
    return {"ref": work.refs[0], **{name: value for name, value in about.items() if value}}
