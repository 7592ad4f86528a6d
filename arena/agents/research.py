"""An agent's searching and reading. It keeps each passage that the agent was shown."""

import time
from collections.abc import Iterable
from dataclasses import dataclass, replace
from typing import Any

from django.conf import settings

from arena.agents.models import ResearchStep
from arena.base.text import one_line, shorten
from arena.engine import Access, Arena, spec
from arena.evidence import library, lookups, texts
from arena.evidence.services import searching
from arena.evidence.services.calling import ServiceUnavailable
from arena.evidence.services.queries import LiteratureQuery, SearchKind
from arena.evidence.works import WITHDRAWN, Publication
from arena.knowledge.queries.library import search_for_audience
from arena.literature.queries.finding import key_words
from arena.literature.queries.sources import ReadableSource
from arena.reading.overview import cited_turns

MOST_RESULTS, MOST_CITED = 5, 8
# Of a source that a search found, and of one that is read.
MOST_GLIMPSED, MOST_READ = 2, 5
SHOWN_BEFORE = "(as above)"
Kind = ResearchStep.Kind


@dataclass(frozen=True)
class ShownPassage:
    # Such as "P3".
    id: str
    work: Publication
    ref: str
    text: str
    locator: str


@dataclass(frozen=True)
class Findings:
    """What a search or a reading gave."""

    kind: Kind
    words: str
    where: str
    sources: list[dict[str, Any]]
    note: str = ""

    def for_the_model(self) -> dict[str, Any]:
        return {self.kind.label: self.words, "sources": self.sources, "note": self.note}

    def for_the_log(self) -> dict[str, Any]:
        sources = [
            {"ref": one["ref"], "name": one["name"], "passages": len(one["passages"])}
            for one in self.sources
        ]
        return {"kind": self.kind, "words": self.words, "where": self.where, "sources": sources}


class Research:
    def __init__(self, access: Access) -> None:
        assert access.person is not None
        self.access, self.person = access, access.person
        self.passages: dict[str, ShownPassage] = {}

    @property
    def may_go_outside(self) -> bool:
        return settings.LOOKUPS and not is_confidential(self.access)

    @property
    def opposes(self) -> bool:
        return any(role.ref == spec.RoleRef.OPPONENT for role in self.access.member.own_roles)

    def already_cited(self) -> list[dict[str, Any]]:
        """The arena's own sources, the latest first, so that it can check and answer them."""
        cited = {one.same: one for _, one in reversed(list(cited_turns(self.access)))}
        works = (replace(one.work, refs=(one.ref, *one.work.refs)) for one in cited.values())
        return self._described(list(works)[:MOST_CITED], self.access.terms.question, MOST_GLIMPSED)

    def opening(self, *, contrary: bool) -> list[Findings]:
        """On the claim's own words. Whoever opposes it also looks for what found nothing."""
        words = key_words(self.access.terms.question)
        kinds = [True, False] if contrary and self.may_go_outside else [contrary]
        return [self.search(words, contrary=kind) for kind in kinds] if words else []

    def search(self, words: str, *, contrary: bool = False) -> Findings:
        words, note = shorten(one_line(words), 300), ""
        works, where = self._in_the_library(words), "the library"
        if self.may_go_outside and words:
            kind = SearchKind.AGAINST if contrary else SearchKind.WORDS
            try:
                found = searching.search("pubmed", LiteratureQuery(words, kind=kind), MOST_RESULTS)
                works, where = [*found.works, *works], "PubMed and the library"
            except ServiceUnavailable as error:
                note = f"PubMed could not be searched: {error}."
        elif settings.LOOKUPS and words:
            note = "This debate is private, so no words from it go to PubMed."
        once = list({work.refs[0]: work for work in works if work.refs}.values())[:MOST_RESULTS]
        about = f"{words} {self.access.terms.question}"
        sources = self._described(once, about, MOST_GLIMPSED)
        return Findings(Kind.CONTRARY if contrary else Kind.SEARCH, words, where, sources, note)

    def in_library(self, words: str) -> None:
        """Keeps the passages that it finds. The words go to no outside service."""
        self._described([w for w in self._in_the_library(words) if w.refs], words, MOST_GLIMPSED)

    def read(self, ref: str, about: str) -> Findings:
        """More of a source that it has been shown, from the full text if that is open."""
        about = shorten(one_line(about), 300) or self.access.terms.question
        work = next(one.work for one in self.passages.values() if one.ref == ref)
        texts.want([ref], self.person)
        give_up = time.monotonic() + 2 * settings.LOOKUP_SECONDS
        while self._source(ref).is_awaited and time.monotonic() < give_up:
            texts.fetch_what_is_due()
            time.sleep(0.1)
        source = self._source(ref)
        where = "its full text" if source.full_text else "its abstract"
        return Findings(Kind.READ, about, where, self._described([work], about, MOST_READ))

    def _in_the_library(self, words: str) -> list[Publication]:
        """It wants every word, so the shortest are left out until something is found."""
        terms = sorted(words.split()[:12], key=len, reverse=True)
        for kept in range(len(terms), min(len(terms), 2) - 1, -1):
            if found := search_for_audience(
                self.access.arena, " ".join(terms[:kept]), MOST_RESULTS
            ):
                return found
        return []

    def _described(
        self, works: Iterable[Publication], about: str, most: int
    ) -> list[dict[str, Any]]:
        """Each is looked up first, so that a quotation is checked against what was shown."""
        listed = list(works)
        if unknown := [w.refs[0] for w in listed if not self._source(w.refs[0]).abstract]:
            library.ask(unknown, person=self.person)
            lookups.wait_for(unknown)
        return [self._with_passages(work, about, most) for work in listed]

    def _with_passages(self, found: Publication, about: str, most: int) -> dict[str, Any]:
        """An attached copy is never sent, and a retracted work has nothing to quote."""
        source = self._source(ref := found.refs[0])
        known = source.entry.work if source.entry and source.entry.work.title else found
        work, text = replace(known, refs=found.refs), source.full_text or source.abstract
        is_usable = text and not {work.standing, found.standing} & set(WITHDRAWN)
        best = text.prepared.finder.about(about)[:most] if text and is_usable else []
        places = {one_line(one.text): one.locator for one in best}
        name = work.short_name or shorten(work.title) or ref
        facts = {"title": work.title, "design": work.design, "warning": work.standing}
        return {
            "ref": ref,
            "name": name,
            **{fact: value for fact, value in facts.items() if value and value != name},
            "passages": dict(self._shown(work, words, place) for words, place in places.items()),
        }

    def _shown(self, work: Publication, text: str, locator: str) -> tuple[str, str]:
        """Its id, and its text unless that has been shown in this turn."""
        for one in self.passages.values():
            if (one.ref, one.text) == (work.refs[0], text):
                return one.id, SHOWN_BEFORE
        new = ShownPassage(f"P{len(self.passages) + 1}", work, work.refs[0], text, locator)
        self.passages[new.id] = new
        return new.id, text

    def _source(self, ref: str) -> ReadableSource:
        return ReadableSource(self.person, ref)


def is_confidential(access: Access) -> bool:
    """Whether it is a lab's, or private with anyone but its proposer and the site's agents."""
    people = {
        seat.holder for seat in access.state.seats if seat.holder and not seat.holder.provider
    }
    others = {person.pk for person in people} - {access.arena.proposer_id}
    is_a_labs = access.arena.audience == Arena.Audience.LAB
    return is_a_labs or (bool(others) and access.arena.is_private)
