"""What the library knows of some identifiers, read in bulk for one page."""

from collections import defaultdict
from collections.abc import Callable, Iterable
from dataclasses import replace
from functools import cached_property, reduce
from operator import or_

from django.conf import settings
from django.db.models import Q, QuerySet
from django.db.models.expressions import RawSQL

from arena.base import plain_sql
from arena.base.caches import MemoryCache
from arena.base.hooks import Hook
from arena.base.plain_sql import Stored
from arena.evidence.citations import LibraryEntry
from arena.evidence.library import in_order
from arena.evidence.models import Ask, Name, Source
from arena.evidence.works import FLAGGED, Publication
from arena.people.models import User

# A source stands as the best of its names does.
BEST_FIRST = ["found", "elsewhere", "waiting", "unreachable", "absent", ""]
# The ids of the sources that a member may know of. The package that knows what is cited adds them.
SOURCES_KNOWN_TO = Hook[Callable[[User], RawSQL]]()
# The same for everyone who reads an arena, by its id.
SOURCES_KNOWN_IN = Hook[Callable[[int], QuerySet[Source]]]()
NAME_UNSHOWN, SOURCE_UNSHOWN = ("reply",), ("typed", "search")

# By the rows that they are made from. Each view of an arena reads its sources again.
_made = MemoryCache[dict[str, LibraryEntry]](5_000, lambda entries: 1 + len(entries))


def entry_of(source: Source, names: Iterable[Name]) -> LibraryEntry:
    ordered = in_order(names)
    best = min(ordered, key=lambda name: BEST_FIRST.index(name.state))
    waits = best.state in (Name.State.WAITING, Name.State.UNREACHABLE)
    return LibraryEntry(
        work=Publication(
            title=source.title,
            authors=tuple(source.authors),
            year=source.year,
            venue=source.venue,
            refs=tuple(name.ref for name in ordered),
            standing=source.standing,
            notices=tuple(source.notices),
            design=source.design,
            preprint=source.is_preprint,
            trials=tuple(source.trials),
        ),
        state="" if waits and not settings.LOOKUPS else best.state,
        found_by=source.found_by,
        problem=best.problem if waits else "",
        checked=source.checked_at is not None,
    )


def awaited(ref: str, problem: str, typed: Publication | None = None) -> LibraryEntry:
    """What a place is shown while its own look-up is under way: the same as for a new source."""
    state = Name.State.UNREACHABLE if problem else Name.State.WAITING
    return LibraryEntry(
        work=typed or Publication(refs=(ref,)),
        state=state if settings.LOOKUPS else "",
        problem=problem,
    )


def _entries_from(names: Stored, works: Stored, asks: Stored) -> dict[str, LibraryEntry]:
    groups, entries = defaultdict(list), dict[str, LibraryEntry]()
    for name in (named := plain_sql.made_from(names, Name, NAME_UNSHOWN)):
        groups[name.source_id].append(name)
    for source in plain_sql.made_from(works, Source, SOURCE_UNSHOWN):
        if group := groups[source.pk]:
            entries |= dict.fromkeys((n.ref for n in group), entry_of(source, group))
    asked = {ask.name_id: ask.problem for ask in plain_sql.made_from(asks, Ask)}
    return entries | {n.ref: awaited(n.ref, asked[n.pk]) for n in named if n.pk in asked}


class SourceCache:
    """It remembers what it has read. An arena's holds back what is being looked up for it."""

    def __init__(self, arena: int = 0, *others: int) -> None:
        self._arena, self._arenas = arena, [arena, *others]
        self._entries: dict[str, LibraryEntry | None] = {}
        self._expected: set[str] = set()

    def expect(self, refs: Iterable[str]) -> None:
        """These will be read together, when any is first needed."""
        self._expected.update(refs)

    def load(self, refs: Iterable[str]) -> None:
        if not (wanted := set(refs) - self._entries.keys()):
            return
        wanted |= self._expected - self._entries.keys()
        self._entries |= dict.fromkeys(wanted)
        sources = f"SELECT source_id FROM evidence_name WHERE ref {plain_sql.one_of(wanted)}"
        names = plain_sql.stored(Name, f"source_id IN ({sources})", *wanted, without=NAME_UNSHOWN)
        works = plain_sql.stored(Source, f"id IN ({sources})", *wanted, without=SOURCE_UNSHOWN)
        asks = plain_sql.stored(Ask, f"arena {plain_sql.one_of(self._arenas)}", *self._arenas)
        key = (names, works, asks, settings.LOOKUPS)
        self._entries |= _made.get(key) or _made.put(key, _entries_from(names, works, asks))

    def entry(self, ref: str) -> LibraryEntry | None:
        self.load([ref])
        return self._entries[ref]

    @cached_property
    def flagged_sources(self) -> dict[str, str]:
        """The standing of everything that is retracted or in doubt, by ref. There are few."""
        if not is_any_flagged():
            return {}
        return dict(_flagged_in(self._arena) if self._arena else _flagged())

    @property
    def refs_read(self) -> list[str]:
        return list(self._entries)


class DraftSourceCache:
    """For what one person is typing: the sources that they could see anyway, and those that have
    been looked up for them. `shown` are the refs that their form offers."""

    def __init__(self, person: User | None, shown: Iterable[str] = ()) -> None:
        self._person, self._shown = person, set(shown)
        self._every, self._entries = SourceCache(), dict[str, LibraryEntry | None]()

    def load(self, refs: Iterable[str]) -> None:
        wanted = set(refs) - self._entries.keys()
        self._entries |= dict.fromkeys(wanted)
        if not (wanted and self._person):
            return
        self._every.load(wanted)
        for ask in Ask.objects.filter(person=self._person, name__ref__in=wanted).select_related(
            "name"
        ):
            self._entries[ask.name.ref] = (
                self._answer(ask.name) if ask.answered else awaited(ask.name.ref, ask.problem)
            )
        shown = [Name.objects.filter(ref__in=self._shown).values("source")] if self._shown else []
        for sources in (*shown, *(of(self._person) for of in SOURCES_KNOWN_TO)):
            seen = Name.objects.filter(ref__in=wanted, source__in=sources).values_list(
                "ref", flat=True
            )
            self._entries |= {ref: self._every.entry(ref) for ref in seen}

    def _answer(self, name: Name) -> LibraryEntry | None:
        """In the words of the service that was asked, whatever another has said of its twin."""
        entry = self._every.entry(name.ref)
        if not (entry and name.reply):
            return entry and replace(entry, checked=False)
        own = Publication.from_json(name.reply)
        work = replace(own, refs=entry.work.refs, standing=entry.work.standing, abstract=())
        return LibraryEntry(work, Name.State.FOUND, name.answered_by)

    def entry(self, ref: str) -> LibraryEntry | None:
        self.load([ref])
        return self._entries[ref]

    @cached_property
    def flagged_sources(self) -> dict[str, str]:
        self.load(self._every.flagged_sources)
        entries = ((ref, self._entries[ref]) for ref in self._every.flagged_sources)
        return {ref: e.work.standing for ref, e in entries if e and e.work.standing in FLAGGED}


def flagged_for(person: User) -> dict[str, str]:
    """For what they have written outside any arena, without what is being looked up for them."""
    asks = Ask.objects.filter(person=person, answered=False)
    awaited_refs = set(asks.values_list("name__ref", flat=True))
    return {ref: standing for ref, standing in _flagged() if ref not in awaited_refs}


def is_any_flagged() -> bool:
    sql = f"SELECT id FROM evidence_source WHERE standing {plain_sql.one_of(FLAGGED)} LIMIT 1"
    return bool(plain_sql.column(sql, *FLAGGED))


def _flagged() -> QuerySet[Name, tuple[str, str]]:
    return Name.objects.filter(source__standing__in=FLAGGED).values_list("ref", "source__standing")


def _flagged_in(arena: int) -> QuerySet[Name, tuple[str, str]]:
    """Any identifier can be put in a comment, to see whether it comes back flagged."""
    known = reduce(or_, (Q(source__in=sources(arena)) for sources in SOURCES_KNOWN_IN))
    return _flagged().filter(known).exclude(asks__arena=arena)
