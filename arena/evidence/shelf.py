"""What the library knows of some identifiers, read in bulk for one page."""

from collections import defaultdict
from collections.abc import Iterable
from functools import cached_property

from django.conf import settings
from django.db.models import QuerySet

from arena.base.prepared import prepared
from arena.evidence.citations import Entry
from arena.evidence.library import in_order
from arena.evidence.models import Name, Source
from arena.evidence.works import TROUBLED, Work

# A source stands as the best of its names does.
BEST_FIRST = ["found", "elsewhere", "waiting", "unreachable", "absent", ""]


def entry_of(source: Source, names: Iterable[Name]) -> Entry:
    ordered = in_order(names)
    best = min(ordered, key=lambda name: BEST_FIRST.index(name.state))
    waits = best.state in (Name.State.WAITING, Name.State.UNREACHABLE)
    return Entry(
        work=Work(
            title=source.title,
            authors=tuple(source.authors),
            year=source.year,
            venue=source.venue,
            refs=tuple(name.ref for name in ordered),
            standing=source.standing,
            notices=tuple(source.notices),
        ),
        state="" if waits and not settings.LOOKUPS else best.state,
        found_by=source.found_by,
        problem=best.problem if waits else "",
        checked=source.checked_at is not None,
    )


class Shelf:
    """It remembers what it has read."""

    def __init__(self) -> None:
        self._entries: dict[str, Entry | None] = {}
        self._expected: set[str] = set()

    def expect(self, refs: Iterable[str]) -> None:
        """These will be read together, when any is first needed."""
        self._expected.update(refs)

    def load(self, refs: Iterable[str]) -> None:
        if not (wanted := set(refs) - self._entries.keys()):
            return
        wanted |= self._expected - self._entries.keys()
        self._entries |= dict.fromkeys(wanted)
        sources = Name.objects.filter(ref__in=wanted).values("source")
        names = Name.objects.filter(source__in=sources).select_related("source")
        groups = defaultdict(list)
        for name in names.defer("reply", "source__typed", "source__search"):
            groups[name.source_id].append(name)
        for group in groups.values():
            self._entries |= dict.fromkeys((n.ref for n in group), entry_of(group[0].source, group))

    def entry(self, ref: str) -> Entry | None:
        self.load([ref])
        return self._entries[ref]

    @cached_property
    def troubled(self) -> dict[str, str]:
        """The standing of everything that is retracted or in doubt, by ref. There are few."""
        return dict(_troubled(0))


@prepared
def _troubled(_: int) -> QuerySet[Name, tuple[str, str]]:
    return Name.objects.filter(source__standing__in=TROUBLED).values_list("ref", "source__standing")
