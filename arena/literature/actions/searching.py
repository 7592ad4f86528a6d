"""Searching the services. A worker asks them, so one that is slow holds up nobody."""

from collections.abc import Callable
from dataclasses import asdict, replace
from datetime import timedelta

from django.conf import settings
from django.db import transaction

from arena.base import clock
from arena.base.refusals import Invalid, Refusal
from arena.base.text import checked, listing, one_line
from arena.evidence import library, texts
from arena.evidence.designs import DESIGNS
from arena.evidence.services import searching
from arena.evidence.services.calling import ServiceUnavailable
from arena.evidence.services.queries import (
    EARLIEST,
    LATEST,
    MOST_CHARACTERS,
    LiteratureQuery,
    SearchKind,
)
from arena.literature.models import OutsideSearch, ServiceAnswer
from arena.literature.queries.finding import PATIENCE, key_words
from arena.literature.queries.sources import ReadableSource
from arena.people.access import in_good_standing
from arena.people.models import User

MOST_SEARCHES, MINUTES = 60, 10
KEPT = timedelta(days=1)
OFF = "This site calls no outside service. Its own library can still be searched."
State = ServiceAnswer.State


def valid(query: LiteratureQuery) -> LiteratureQuery:
    """It calls nothing, so the library's own search is checked by it too."""
    words = checked(one_line(query.words), field="q", most=MOST_CHARACTERS)
    for name in ("first_year", "last_year"):
        if (year := getattr(query, name)) is not None and not EARLIEST <= year <= LATEST:
            raise Invalid(name, "Give a year of four digits.")
    if query.years and query.years[0] > query.years[1]:
        raise Invalid("last_year", "The last year is before the first.")
    if query.design not in ("", *DESIGNS):
        raise Invalid("design", f"Choose {listing(DESIGNS, 'or')}.")
    if query.kind not in list(SearchKind):
        raise Invalid("kind", f"Choose {listing(SearchKind, 'or')}.")
    return replace(query, words=words)


@transaction.atomic
def start(*, actor: User, query: LiteratureQuery, ref: str = "") -> OutsideSearch:
    """`ref` is the source that others are to cite, or to be like."""
    _require_lookups(actor)
    query = valid(query)
    if query.kind in (SearchKind.CITING, SearchKind.SIMILAR):
        query = _about(ReadableSource(actor, ref), query)
    elif not query.terms:
        raise Invalid("q", "Type some words, a title, or an author and a year.")
    if not query.is_indexed:
        raise Invalid("design", "The services do not index that design. Search without it.")
    own = OutsideSearch.objects.filter(person=actor)
    if own.filter(at__gt=clock.now() - timedelta(minutes=MINUTES)).count() >= MOST_SEARCHES:
        message = f"You can make {MOST_SEARCHES} outside searches in {MINUTES} minutes."
        raise Refusal("too-many", message)
    search = OutsideSearch.objects.create(person=actor, query=asdict(query))
    ServiceAnswer.objects.bulk_create(
        ServiceAnswer(search=search, service=s) for s in query.services
    )
    return search


def fetch(*, actor: User, ref: str) -> None:
    """Have a source looked up for the actor, and its full text fetched if that is open."""
    _require_lookups(actor)
    if not ReadableSource(actor, ref).is_known:
        library.ask([ref], person=actor)
    texts.want_again(ref, actor)


def worker_for(service: str) -> Callable[[], None]:
    def run_searches() -> None:
        while settings.LOOKUPS and answer_next(service):
            pass

    return run_searches


def answer_next(service: str) -> bool:
    """Returns whether any search was waiting for this service."""
    waiting = ServiceAnswer.objects.filter(service=service, state=State.WAITING)
    first = waiting.filter(search__at__gt=clock.now() - PATIENCE).select_related("search").first()
    if first is None or not waiting.filter(pk=first.pk).update(state=State.ASKED):
        return first is not None
    row = ServiceAnswer.objects.filter(pk=first.pk)
    try:
        found = searching.search(service, LiteratureQuery(**first.search.query))
    except ServiceUnavailable as error:
        row.update(state=State.FAILED, note=str(error))
    else:
        works, total = [work.as_json() for work in found.works], min(max(found.total, 0), 10**12)
        row.update(state=State.ANSWERED, total=total, works=works, note=found.note)
    return True


def forget_old_searches() -> None:
    OutsideSearch.objects.filter(at__lt=clock.now() - KEPT).delete()


def _require_lookups(actor: User) -> None:
    in_good_standing(actor)
    if not settings.LOOKUPS:
        raise Refusal("lookups-off", OFF)


def _about(source: ReadableSource, query: LiteratureQuery) -> LiteratureQuery:
    """Without a PMID, what is like a paper is sought by its title."""
    work = source.citation.work
    pmid, words = work.value_of("pmid") or "", (work.title or source.ref)[:MOST_CHARACTERS]
    if not pmid and query.kind == SearchKind.CITING:
        raise Invalid("ref", "Only a source that PubMed has can be followed to what cites it.")
    if not (pmid or work.title):
        raise Invalid("ref", "This source has no PMID and no title to go by.")
    return replace(query, pmid=pmid, words=words if pmid else key_words(words))
