"""What the answers in an arena's history cite. Like that history, it is not redacted."""

from collections.abc import Iterable
from dataclasses import replace
from functools import cached_property
from itertools import chain
from typing import TYPE_CHECKING

from django.contrib.auth.models import AnonymousUser

from arena.base.caches import MemoryCache
from arena.evidence.citations import Citation, with_entries
from arena.process.access import Access
from arena.process.models import Contribution
from arena.process.queries.answers import cited_by, grouped, merged, with_verdicts

if TYPE_CHECKING:
    from arena.reading.history import ArenaHistory

_cited = MemoryCache[tuple[Citation, ...]](50_000, lambda citations: 1 + len(citations))


class AnswerCitations:
    def __init__(self, history: "ArenaHistory", before: Iterable[Citation] = ()) -> None:
        """`before` is what was cited in the open by the answers that the history leaves out."""
        self.history, self._before = history, list(before)
        # By the answer's id.
        self._stored: dict[int, tuple[Citation, ...]] = {}
        self._shown: dict[int, tuple[Citation, ...]] = {}

    def read(self, answers: Iterable[Contribution]) -> None:
        """As their authors gave them. Only an answer that is new to this process is read."""
        history, erasure = self.history, self.history.last_erasure
        wanted = [answer for answer in answers if answer.id not in self._stored]
        known = {one.id: _cited.get((one.key, erasure)) for one in wanted if self._cites(one)}
        for new in history.with_text([one for one in wanted if known.get(one.id, ()) is None]):
            known[new.id] = _cited.put((new.key, erasure), tuple(cited_by(history.arena, new)))
        self._stored |= {one.id: known.get(one.id) or () for one in wanted}
        history.source_cache.expect(one.ref for group in known.values() for one in group or ())

    def _cites(self, answer: Contribution) -> bool:
        return answer.stage.phase in self._citing_phases

    @cached_property
    def _citing_phases(self) -> set[str]:
        phases = self.history.procedure.phases
        return {p.key for p in phases if p.citations_field}

    def of(self, answer: Contribution) -> tuple[Citation, ...]:
        """One that has no title or label borrows those that anyone can read here."""
        if answer.id not in self._shown:
            if answer.id not in self._stored:
                self.read([answer])
            stored = self._stored[answer.id]
            cited = [self.history.as_checked(answer.key, self._completed(own)) for own in stored]
            comments = self.history.comments_on.get(answer.id) if cited else None
            self._shown[answer.id] = tuple(with_verdicts(cited, comments) if comments else cited)
        return self._shown[answer.id]

    def _completed(self, own: Citation) -> Citation:
        known = self.in_the_open.get(own.ref, own)
        title, label = own.title or known.title, own.label or known.label
        entry = self.history.source_cache.entry(own.ref)
        return replace(own, title=title, label=label, entry=entry)

    @cached_property
    def in_the_open(self) -> dict[str, Citation]:
        spectator = Access(AnonymousUser(), self.history.arena, self.history).visibility
        citing = filter(self._cites, chain(*self.history.outlines_in.values()))
        readable = [t for t in citing if spectator.sees_content(t) and spectator.sees_words(t)]
        self.read(readable)
        cited = (one for turn in readable for one in self._stored[turn.id])
        groups = grouped([*self._before, *cited])
        return {group[0].ref: merged(group) for group in groups}

    def sources_named_in(self, answer: Contribution) -> tuple[Citation, ...]:
        fields = self.history.procedure.phase(answer.stage.phase).fields
        return self._open_sources if any(one.names_sources for one in fields) else ()

    @cached_property
    def _open_sources(self) -> tuple[Citation, ...]:
        return tuple(with_entries(self.in_the_open.values(), self.history.source_cache))
