"""What one viewer can read of one source: its abstract, its open text, and attached copies."""

from collections.abc import Callable, Iterator
from dataclasses import dataclass, field, replace
from datetime import timedelta
from functools import cached_property, partial
from urllib.parse import urlencode

from django.conf import settings
from django.urls import reverse

from arena.base import clock
from arena.base.refusals import Invalid
from arena.base.text import one_line, shorten
from arena.engine import Access, answers
from arena.evidence import texts
from arena.evidence.citations import Citation, LibraryEntry
from arena.evidence.identifiers import find_in_entry
from arena.evidence.models import Name, OpenText, Source, TextAsk
from arena.evidence.papers.licences import COPYABLE
from arena.evidence.papers.paper import Paper
from arena.evidence.quotations import TextBasis
from arena.evidence.source_cache import DraftSourceCache, SourceCache
from arena.evidence.works import Publication
from arena.knowledge.access import known_sources, visible_citations, visible_sources
from arena.knowledge.models import Cited
from arena.knowledge.queries.library import listed
from arena.literature.access import readable_papers
from arena.literature.models import AttachedPaper
from arena.literature.queries.papers import PreparedPaper, abstract_of, prepared
from arena.people.access import Viewer
from arena.people.models import User

# After this a page stops asking whether the text has come.
PATIENCE = timedelta(minutes=1)


@dataclass(frozen=True)
class SourceText:
    basis: TextBasis
    digest: str
    read: Callable[[], Paper] = field(repr=False)
    # Whom it came from, under which licence, and its copyright line.
    service: str = ""
    licence: str = ""
    credit: str = ""
    attached: AttachedPaper | None = None
    is_own: bool = False

    @cached_property
    def prepared(self) -> PreparedPaper:
        return prepared((self.basis, self.digest), self.read)

    @property
    def name(self) -> str:
        if self.attached:
            return "Your copy" if self.is_own else "An attached copy"
        return "Abstract" if self.basis == TextBasis.ABSTRACT else "Full text"

    @property
    def short_digest(self) -> str:
        return self.digest[:12]


def ref_of(written: str) -> str:
    found = find_in_entry(one_line(written[:2000]))
    if len(found) != 1:
        raise Invalid("ref", f"“{shorten(one_line(written))}” is not one source’s identifier.")
    return found[0].ref


def abstract_text(names: list[Name]) -> SourceText | None:
    """PubMed's is believed before Crossref's."""
    for name in sorted(names, key=lambda name: not name.ref.startswith("pmid:")):
        if name.reply and name.reply.get("abstract"):
            work = Publication.from_json(name.reply)
            paper, rights = abstract_of(work), work.abstract_rights
            return SourceText(
                TextBasis.ABSTRACT,
                paper.digest,
                partial(abstract_of, work),
                name.answered_by,
                "",
                rights,
            )
    return None


def open_text(ask: TextAsk | None) -> SourceText | None:
    if ask is None or ask.text is None:
        return None
    stored, service = OpenText.objects.filter(pk=ask.text.pk), "Europe PMC" if ask.pmc else ""
    return SourceText(
        TextBasis.FULL_TEXT,
        ask.text.digest,
        lambda: Paper.from_json(stored.get().paper),
        service,
        ask.licence,
        ask.text.credit,
    )


def attached_text(attached: AttachedPaper, is_own: bool = False) -> SourceText:
    return SourceText(
        TextBasis.ATTACHED,
        attached.digest,
        lambda: Paper.from_json(attached.paper),
        attached=attached,
        is_own=is_own,
    )


class ReadableSource:
    """It is the same for a source that is unknown to the viewer as for one that nobody has typed.

    Attached copies are those of the arena that `access` is to.
    """

    def __init__(self, viewer: Viewer, ref: str, access: Access | None = None) -> None:
        self.viewer, self.ref, self.access = viewer, ref, access
        self.person = viewer if isinstance(viewer, User) and viewer.is_active else None

    @cached_property
    def is_known(self) -> bool:
        return known_sources(self.viewer).filter(names__ref=self.ref).exists()

    @cached_property
    def is_listed(self) -> bool:
        """Whether the library shows it to the viewer, if only as being looked up."""
        return self.is_known or self._visible is not None

    @cached_property
    def entry(self) -> LibraryEntry | None:
        if self.is_known:
            return SourceCache().entry(self.ref)
        own = DraftSourceCache(self.person).entry(self.ref)
        return own or (listed(self.viewer, [self._visible])[0].entry if self._visible else None)

    @cached_property
    def refs(self) -> tuple[str, ...]:
        return self.entry.work.refs if self.entry else (self.ref,)

    @cached_property
    def citation(self) -> Citation:
        """With the title and the short name that its citers gave it."""
        given = [Citation(self.ref), *(row.citation for row in self._cited)]
        return replace(answers.merged(given), entry=self.entry, verdicts=())

    @cached_property
    def abstract(self) -> SourceText | None:
        """It may be under copyright, so it is for members alone."""
        if self.person is None:
            return None
        own = Name.objects.filter(ref=self.ref, asks__person=self.person, asks__answered=True)
        alike = Name.objects.filter(source__names__ref=self.ref)
        return abstract_text(list(own)) or (abstract_text(list(alike)) if self.is_known else None)

    @cached_property
    def ask(self) -> TextAsk | None:
        """The best answered of the viewer's own, and those of arenas where they see it cited."""
        asks = TextAsk.objects.select_related("text").defer("text__paper")
        own = asks.filter(person=self.person) if self.person else asks.none()
        if found := own.filter(ref=self.ref).exclude(text=None).first():
            return found
        cited = {(row.arena_id, row.ref) for row in self._cited}
        shared = asks.filter(arena__in={arena for arena, _ in cited}, ref__in=self.refs)
        seen = [*own.filter(ref__in=self.refs), *(a for a in shared if (a.arena, a.ref) in cited)]
        return min(seen, key=lambda ask: (ask.text_id is None, ask.person_id is None), default=None)

    @cached_property
    def full_text(self) -> SourceText | None:
        return open_text(self.ask)

    @cached_property
    def copies(self) -> list[SourceText]:
        """The viewer's own come first."""
        here = list(readable_papers(self.access)) if self.access else []
        found = [
            attached_text(one, one.upload.uploader_id == self.viewer.pk)
            for one in here
            if one.ref == self.ref or one.ref in self.refs
        ]
        return sorted(found, key=lambda text: not text.is_own)

    @property
    def texts(self) -> list[SourceText]:
        """The fullest first."""
        return list(filter(None, [self.full_text, *self.copies, self.abstract]))

    def to_check_against(self) -> Iterator[SourceText]:
        """A copy could be forged, so it counts only where the publisher's text is not at hand."""
        yield from filter(None, [self.full_text])
        yield from filter(None, [self.abstract])
        for copy in [] if self.full_text else self.copies:
            if copy.is_own or (copy.attached and copy.attached.from_participant):
                yield copy

    @property
    def is_awaited(self) -> bool:
        ask, is_looked_up = self.ask, self.entry is not None and self.entry.state == "waiting"
        is_due = ask and ask.due_at and not ask.problem and clock.now() < ask.due_at + PATIENCE
        return bool(is_due) or bool(is_looked_up and ask and clock.now() < ask.at + PATIENCE)

    @property
    def may_fetch(self) -> bool:
        is_wanting = not (self.full_text or self.is_awaited)
        return bool(self.person) and is_wanting and texts.can_be_asked(self.ref)

    @property
    def why_no_full_text(self) -> str:
        ask = self.ask
        if ask is None:
            if not settings.LOOKUPS:
                return "Look-ups are off on this site, so its full text is not fetched."
            if not texts.can_be_asked(self.ref):
                return "No service that Crux calls has its full text."
            return "Its full text has not been fetched."
        if ask.problem:
            return f"Its full text could not be fetched. {ask.problem}."
        if ask.due_at:
            return "Its full text is still being fetched."
        if ask.licence and ask.licence not in COPYABLE:
            return f"Its licence, {ask.licence}, does not let Crux keep its full text."
        if ask.pmc and not ask.licence:
            return "It has no licence that lets Crux keep its full text."
        return "Europe PMC does not give out its full text."

    @property
    def at_europe_pmc(self) -> str:
        return f"https://europepmc.org/articles/{self.ask.pmc}" if self.ask and self.ask.pmc else ""

    @property
    def pmid(self) -> str | None:
        return self.citation.work.value_of("pmid")

    @property
    def page(self) -> str:
        here = [self.access.arena.pk] if self.access else []
        return reverse("read_in_arena" if here else "read", args=here)

    def address(self, **more: str) -> str:
        return f"{self.page}?{urlencode({'ref': self.ref, **more})}"

    def address_of(self, text: SourceText, start: int, end: int) -> str:
        return f"{self.address(text=text.short_digest, at=f'{start}-{end}')}#passage"

    @cached_property
    def _cited(self) -> list[Cited]:
        return list(visible_citations(self.viewer).filter(ref__in=self.refs))

    @cached_property
    def _visible(self) -> Source | None:
        return visible_sources(self.viewer).filter(names__ref=self.ref).first()
