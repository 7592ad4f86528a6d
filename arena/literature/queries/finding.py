"""What the library and the services have found, with each work in one row."""

import re
from collections.abc import Iterable, Sequence
from dataclasses import dataclass, replace
from datetime import timedelta
from typing import Any

from arena.base import clock
from arena.base.refusals import or_not_found
from arena.base.text import plain
from arena.base.words import words_in
from arena.evidence.citations import CitationBadge, LibraryEntry, standing_mark
from arena.evidence.designs import DESIGNS
from arena.evidence.identifiers import Identifier
from arena.evidence.library import KINDS, kind_of
from arena.evidence.papers.suggesting import COMMON
from arena.evidence.services.pacing import LABELS
from arena.evidence.services.queries import LiteratureQuery, SearchKind
from arena.evidence.works import Publication, gravity
from arena.knowledge.queries import library
from arena.literature.models import OutsideSearch, ServiceAnswer
from arena.people.access import Viewer

# After this a service that has not answered is given up on.
PATIENCE = timedelta(seconds=45)
MOST_FROM_LIBRARY = 20
# From each end of a point.
KEY_WORDS = 2
ADVERB = re.compile(r"(?:al|ing|ent|ant|ed|ous|ive|ct|ab|ib|ng|ar|te|ge)ly$")
# What a sharply worded claim has besides its cause and its effect.
SETTING = re.compile(r"^\s*(?:in|among|for|compared (?:with|to)|relative to) [^,]{1,200},", re.I)
AMOUNT = re.compile(
    r"(?<![\w-])\d[\d.,]{0,9}[- ]?(?:minute|hour|day|week|month|year|mg|g|IU)s?\b|\bdaily\b",
    re.I,
)
DETAIL = re.compile(
    r"\s(?:in|among|compared|than|versus|relative|by|at|after|within|over|for)\s", re.I
)
MEASURES = ("risk", "rate", "rates", "incidence", "odds", "likelihood", "level", "levels")
DIRECTION = re.compile(
    r"\s(?:causes?|increases?|decreases?|reduces?|improves?|prevents?|lowers?|raises?|slows?|"
    r"impairs?|worsens?|predicts?)\s",
)
# In reciprocal rank fusion, how little a high place in one list counts against being in several.
DAMPING = 10
# A search for what tells against a point must not ask for the point's own direction.
UNTELLING = COMMON | set(
    words_in(
        "all also both but can cannot could each every into its may might more most must no not "
        "need only other should so some such then they too very when will would one two three "
        "over under after before about because if we our show shows shown showed cause causes "
        "caused increase increases increased reduce reduces reduced decrease decreases decreased "
        "improve improves improved prevent prevents lower lowers higher slow slows slowed raise "
        "raises hold holds lies make makes remove removes little much many regardless "
        "outperform outperforms demonstrated found seen days weeks months years people"
    )
)


@dataclass(frozen=True)
class FoundWork:
    work: Publication
    # The services that gave it.
    found_in: tuple[str, ...] = ()
    # Where the library has it.
    listed: library.ListedSource | None = None

    @property
    def identifier(self) -> Identifier:
        return Identifier.from_ref(min(self.work.refs, key=lambda ref: KINDS.index(kind_of(ref))))

    @property
    def byline(self) -> str:
        return LibraryEntry(self.work).byline

    @property
    def design_label(self) -> str:
        return DESIGNS.get(self.work.design, "")

    @property
    def flags(self) -> list[CitationBadge]:
        standing = [standing_mark(self.work.standing)] if self.work.standing else []
        own = self.listed.flags[bool(self.listed.entry.work.standing) :] if self.listed else []
        return [*standing, *own]


@dataclass(frozen=True)
class ServiceStatus:
    name: str
    # "waiting", "answered" or "failed".
    state: str
    total: int
    note: str


@dataclass(frozen=True)
class SearchOutcome:
    key: str
    query: LiteratureQuery
    services: list[ServiceStatus]
    works: list[FoundWork]

    @property
    def is_waiting(self) -> bool:
        return any(service.state == ServiceAnswer.State.WAITING for service in self.services)


def in_library(viewer: Viewer, sources: Iterable[Any]) -> list[FoundWork]:
    """Where no service has described a source, its citers' words for it are used."""

    def row(listed: library.ListedSource) -> FoundWork:
        known = listed.entry.work
        design = known.design or next((u.citation.design for u in listed.uses), "")
        access = "free" if known.value_of("pmc") else ""
        return FoundWork(
            replace(known, title=listed.title, design=design, access=access), (), listed
        )

    return list(map(row, library.listed(viewer, sources)))


def outcome_of(viewer: Viewer, key: str) -> SearchOutcome:
    search = or_not_found(
        OutsideSearch.objects.filter(person=viewer.pk or 0, key=plain(key)).first()
    )
    query, answers = LiteratureQuery(**search.query), list(search.answers.all())
    given = [
        [FoundWork(Publication.from_json(work), (LABELS[one.service],)) for work in one.works]
        for one in answers
    ]
    # The library cannot tell what cites a paper, or what is against a point.
    is_plain = not query.pmid and query.kind != SearchKind.AGAINST
    matching = library.search(viewer, query.words, "", query)[:MOST_FROM_LIBRARY]
    own = in_library(viewer, matching) if is_plain else []
    refs = {ref for works in given for found in works for ref in found.work.refs}
    also = in_library(viewer, library.known_among(viewer, refs)) if refs else []
    rows = merged([own, *given], also)
    rows = [row for row in rows if query.allows(row.work)]
    is_late = clock.now() > search.at + PATIENCE
    return SearchOutcome(
        search.key,
        query,
        [_status(answer, is_late) for answer in answers],
        sorted(rows, key=lambda row: not _is_named(row.work, query)),
    )


def merged(lists: Sequence[Sequence[FoundWork]], also: Sequence[FoundWork] = ()) -> list[FoundWork]:
    """The best first. What is in `also` adds to a row, and makes none of its own."""
    ranked = [(row, 1 / (DAMPING + n)) for rows in lists for n, row in enumerate(rows)]
    groups: list[tuple[FoundWork, float]] = []
    for row, score in [*ranked, *((row, 0.0) for row in also)]:
        for group in list(groups):
            if _is_same(group[0].work, row.work):
                groups.remove(group)
                row, score = _joined(group[0], row), score + group[1]
        groups += [(row, score)] * (score > 0)
    return [row for row, _ in sorted(groups, key=lambda group: -group[1])]


def key_words(point: str) -> str:
    """The services want all of the words, so a sentence would find nothing."""
    opening, *rest = DIRECTION.split(SETTING.sub("", point), maxsplit=1)
    cause, effect = _telling(opening), _telling("".join(rest))
    if rest and len(cause + effect) > 2 * KEY_WORDS:  # It also names its people, dose or control.
        cause = _telling(DETAIL.split(opening)[0]) or cause
        effect = [w for w in _telling(DETAIL.split(rest[0])[0]) if w not in MEASURES] or effect
        return " ".join(dict.fromkeys([*cause[-KEY_WORDS:], *effect[:KEY_WORDS]]))
    # A claim begins with its cause, and ends with its effect.
    telling = cause + effect
    return " ".join(dict.fromkeys([*telling[:KEY_WORDS], *telling[-KEY_WORDS:]]))


def _telling(said: str) -> list[str]:
    terms = LiteratureQuery(AMOUNT.sub("", said)).terms
    words = (w for w in terms if len(w) > 1 and any(map(str.isalpha, w)))
    plain = (w for w in words if not UNTELLING.issuperset(words_in(w)) and not ADVERB.search(w))
    return list(dict.fromkeys(plain))


def _status(answer: ServiceAnswer, is_late: bool) -> ServiceStatus:
    name, states = LABELS[answer.service], ServiceAnswer.State
    if answer.state in (states.ANSWERED, states.FAILED):
        return ServiceStatus(name, answer.state, answer.total, answer.note)
    if is_late:
        return ServiceStatus(name, states.FAILED.value, 0, "it did not answer in time")
    return ServiceStatus(name, states.WAITING.value, 0, "")


def _is_same(one: Publication, other: Publication) -> bool:
    """A notice can carry its paper's DOI, and a preprint its paper's title."""

    def differ(kind: str) -> bool:
        values = {one.value_of(kind), other.value_of(kind)}
        return len(values) == 2 and None not in values

    if set(one.refs) & set(other.refs):
        return not differ("pmid")
    has_title = one.title and one.year and one.authors and one.title_ref == other.title_ref
    return bool(has_title) and one.is_preprint == other.is_preprint and not any(map(differ, KINDS))


def _joined(first: FoundWork, second: FoundWork) -> FoundWork:
    one, other = first.work, second.work
    if not one.authors and other.authors:
        one, other = other, one
    work = replace(
        one,
        refs=tuple(dict.fromkeys([*one.refs, *other.refs])),
        year=one.year or other.year,
        standing=max(one.standing, other.standing, key=gravity),
        abstract=one.abstract or other.abstract,
        design=one.design or other.design,
        preprint=one.preprint or other.preprint,
        access=max(one.access, other.access, key=["", "free", "open"].index),
    )
    found_in = tuple(dict.fromkeys([*first.found_in, *second.found_in]))
    return FoundWork(work, found_in, first.listed or second.listed)


def _is_named(work: Publication, query: LiteratureQuery) -> bool:
    """By its whole title, or by its first author and year."""
    sought = words_in(" ".join(query.author_and_year or [query.words]))
    return not query.pmid and sought in (words_in(work.title), words_in(work.short_name))
