"""The library, as far as the viewer may know of it."""

import re
from collections import defaultdict
from collections.abc import Iterable
from dataclasses import dataclass, replace
from datetime import datetime
from typing import Any

from django.contrib.auth.models import AnonymousUser
from django.db.models import Case, F, Q, QuerySet, When

from arena.base import fulltext, plain_sql
from arena.base.refusals import or_not_found
from arena.base.text import plain
from arena.engine import Arena, scopes
from arena.evidence.citations import (
    Citation,
    CitationBadge,
    LibraryEntry,
    standing_mark,
    with_entries,
)
from arena.evidence.identifiers import Identifier, find_in_entry
from arena.evidence.models import Ask, Name, Source
from arena.evidence.services.queries import LiteratureQuery
from arena.evidence.source_cache import SourceCache, awaited, entry_of
from arena.evidence.works import FLAGGED, Publication, titles_differ
from arena.knowledge.access import (
    as_wide_as,
    known_sources,
    open_to,
    visible_citations,
    visible_sources,
)
from arena.knowledge.models import Alert, Cited
from arena.people.access import Viewer

ET_AL = re.compile(r" et al\b\.?")


@dataclass(frozen=True)
class SourceUse:
    citation: Citation
    arena: int
    question: str
    where: str
    address: str


@dataclass(frozen=True)
class ListedSource:
    entry: LibraryEntry
    uses: list[SourceUse]
    # The title that was typed or imported, if a service has another.
    typed_as: str

    @property
    def identifiers(self) -> list[Identifier]:
        """A made-up one is of no use beside a public one."""
        every = list(map(Identifier.from_ref, self.entry.work.refs))
        return [identifier for identifier in every if identifier.kind != "source"] or every[:1]

    @property
    def title(self) -> str:
        given = (use.citation.title for use in self.uses if use.citation.title)
        return self.entry.work.title or next(given, self.identifiers[0].label)

    @property
    def well_formed(self) -> bool:
        return self.identifiers[0].kind != "source"

    @property
    def checked(self) -> bool:
        return self.entry.checked or any("verified" in use.citation.verdicts for use in self.uses)

    @property
    def flags(self) -> list[CitationBadge]:
        differs = self.typed_as or any(use.citation.title_differs for use in self.uses)
        return [*self.entry.flags, *[CitationBadge("title differs", "warn")] * bool(differs)]

    @property
    def arenas(self) -> int:
        return len({use.arena for use in self.uses})


@dataclass(frozen=True)
class RetractionWarning:
    """An alert, in words."""

    arena: int
    name: str
    page: str
    mark: CitationBadge
    at: datetime


def search(
    viewer: Viewer, words: str = "", only: str = "", filters: LiteratureQuery | None = None
) -> QuerySet[Source]:
    """What is still being looked up for the viewer is found only by its identifier."""
    cited, known, filters = (
        visible_citations(viewer),
        known_sources(viewer),
        filters or LiteratureQuery(),
    )
    by_words = words.strip() and not find_in_entry(plain(words)[:300])
    by_details = only == "flagged" or by_words or filters.years or filters.design
    found = _search(known if by_details else visible_sources(viewer), cited, words, only)
    if filters.years:
        found = found.filter(year__range=filters.years)
    if design := filters.design:
        found = found.filter(Q(design=design) | Q(pk__in=_sources_of(cited.filter(design=design))))
    year = F("year") if by_details else Case(When(pk__in=known, then="year"))
    return found.order_by(year.desc(nulls_last=True), "search")


def search_for_audience(arena: Arena, words: str, most: int) -> list[Publication]:
    """What all of this arena's audience could find. An agent must bring nothing from another."""
    cited = Cited.objects.filter(arena__in=open_to(AnonymousUser()))
    sources = Q(pk__in=_sources_of(cited))
    if arena.audience != Arena.Audience.PUBLIC:
        shared = Cited.objects.filter(arena__audience__in=as_wide_as(arena))
        cited = shared.exclude(arena__in=scopes.blinded_in(AnonymousUser()))
        sources = Q(pk__in=_sources_of(cited)) | Q(listed_by__isnull=False)
    found = _search(Source.objects.filter(sources), cited, words, "").prefetch_related("names")

    def work(source: Source) -> Publication:
        known = entry_of(source, source.names.all()).work
        typed = cited.filter(ref__in=known.refs).exclude(title="").values_list("title", flat=True)
        return known if known.title else replace(known, title=typed.first() or "")

    return list(map(work, found[:most]))


def _search(
    found: QuerySet[Source], cited: QuerySet[Cited], words: str, only: str
) -> QuerySet[Source]:
    words = ET_AL.sub("", plain(words)[:300]).strip().rstrip("?") or words.strip()
    if refs := [i.ref for i in find_in_entry(words) if not (i.kind == "pmid" and len(words) < 5)]:
        found = found.filter(pk__in=Name.objects.filter(ref__in=refs).values("source"))
    if words and not refs:
        sought = fulltext.terms(words)
        named = set(cited.exclude(title="", label="").values_list("ref", "title", "label"))
        found = found if sought else found.none()
        for term in sought:
            typed = {ref for ref, *said in named if fulltext.matches("\n".join(said), [term])}
            as_cited = Name.objects.filter(ref__in=typed).values("source")
            found = found.filter(Q(pk__in=fulltext.holding(Source, [term])) | Q(pk__in=as_cited))
    absent = Name.objects.filter(state=Name.State.ABSENT).values("source")
    narrowed = {
        "cited": Q(pk__in=_sources_of(cited)),
        "flagged": Q(standing__in=FLAGGED) | Q(pk__in=absent, found_by=""),
    }
    return found.filter(narrowed.get(only, Q())).order_by(F("year").desc(nulls_last=True), "search")


def listed(viewer: Viewer, sources: Iterable[Source]) -> list[ListedSource]:
    sources, names = list(sources), defaultdict(list)
    for name in Name.objects.filter(source__in=sources).defer("reply"):
        names[name.source_id].append(name)
    entries = {source.pk: entry_of(source, names[source.pk]) for source in sources}
    owner = {name.ref: name.source_id for group in names.values() for name in group}
    uses = defaultdict(list)
    citations = list(
        visible_citations(viewer).filter(ref__in=owner).annotate(question=F("arena__question"))
    )
    held = _awaited(viewer, sources, {cited.ref for cited in citations})
    entries |= held
    for cited in citations:
        citation = replace(cited.citation, entry=entries[owner[cited.ref]])
        uses[owner[cited.ref]].append(
            SourceUse(citation, cited.arena_id, cited.question, cited.where, cited.address)
        )
    return [
        ListedSource(
            entries[source.pk], uses[source.pk], "" if source.pk in held else _typed_as(source)
        )
        for source in sources
    ]


def _awaited(viewer: Viewer, sources: list[Source], cited: set[str]) -> dict[int, LibraryEntry]:
    """By source: those that are being looked up afresh, wherever the viewer can see them."""
    own = Q(arena__in=open_to(viewer), name__ref__in=cited)
    asks = Ask.objects.filter(Q(arena=None) | own, person=None)
    asks = asks.filter(name__source__in=sources).exclude(name__source__in=known_sources(viewer))
    typed = {one.pk: Publication.from_json(one.typed) for one in sources if one.typed}
    return {
        ask.name.source_id: awaited(ask.name.ref, ask.problem, typed.get(ask.name.source_id))
        for ask in asks.select_related("name").order_by("problem")
    }


def cited_in(viewer: Viewer, sources: QuerySet[Source], arena: int) -> QuerySet[Source]:
    return sources.filter(pk__in=_sources_of(visible_citations(viewer).filter(arena=arena)))


def known_among(viewer: Viewer, refs: Iterable[str]) -> QuerySet[Source]:
    return known_sources(viewer).filter(pk__in=Name.objects.filter(ref__in=refs).values("source"))


def source_at(viewer: Viewer, key: str) -> Source:
    return or_not_found(visible_sources(viewer).filter(names__key=plain(key)).first())


def warnings_in(arenas: Iterable[int]) -> list[RetractionWarning]:
    """For arenas that the viewer may see. One stands while its source is cited, and in doubt."""
    ids = list(arenas)
    alerts = (
        plain_sql.rows(Alert, f"arena_id {plain_sql.one_of(ids)} ORDER BY id", *ids) if ids else []
    )
    if not alerts:
        return []
    rows = Cited.objects.filter(
        arena__in={a.arena_id for a in alerts}, ref__in={a.ref for a in alerts}
    )
    known = zip(rows, with_entries((row.citation for row in rows), SourceCache()), strict=True)
    citations = {(row.arena_id, row.ref): citation for row, citation in known}
    latest = {(alert.arena_id, alert.ref): alert for alert in alerts}
    return [
        RetractionWarning(
            alert.arena_id,
            cited.name,
            cited.identifier.page,
            standing_mark(cited.work.standing),
            alert.at,
        )
        for key, alert in latest.items()
        if (cited := citations.get(key)) and cited.work.standing in FLAGGED
    ]


def _sources_of(citations: QuerySet[Cited]) -> QuerySet[Name, Any]:
    return Name.objects.filter(ref__in=citations.values("ref")).values("source")


def _typed_as(source: Source) -> str:
    typed: str = (source.typed or {}).get("title", "")
    return typed if source.found_by and titles_differ(typed, source.title) else ""
