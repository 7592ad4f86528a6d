"""Plain hints for someone who is writing. They are word and label tests, and never block."""

import re
from collections.abc import Iterator
from functools import lru_cache

from arena.base.text import listing, shorten
from arena.evidence.citations import Citation, with_entries
from arena.evidence.designs import POOLED, PRECLINICAL
from arena.evidence.source_cache import DraftSourceCache
from arena.process.access import Access
from arena.process.queries.requests import written_in
from arena.reading.overview import cited_turns
from arena.reading.transcript import readable
from arena.spec import Phase
from arena.spec.fields import Values
from arena.spec.fields.answers import citations_in

AGAINST = {"supports": ("contradicts", "null_result"), "contradicts": ("supports",)}
AGAINST["null_result"] = AGAINST["contradicts"]
PHRASE, FEWEST_PHRASES, MOST_NAMED = 4, 20, 3


def cited_in(access: Access, phase: Phase, values: Values) -> list[Citation]:
    """A form that is half filled in holds lines that are no citation yet."""
    recognised = (c for c in citations_in(phase.fields, values) if c.is_well_formed)
    return with_entries(recognised, DraftSourceCache(access.person))


def hints(access: Access, phase: Phase, values: Values) -> list[str]:
    if not phase.citations_field:
        return []
    own = cited_in(access, phase, values)
    return [*_thin(own), *_unanswered(access, own), *_repeated(access, written_in(phase, values))]


def _thin(own: list[Citation]) -> Iterator[str]:
    if len({citation.same for citation in own}) == 1 and own[0].design not in POOLED:
        yield "This rests on one study. Is there another that agrees with it?"
    if own and all(citation.design in PRECLINICAL for citation in own):
        yield "This cites only cell or animal work. Say how far you expect it to carry over."


def _unanswered(access: Access, own: list[Citation]) -> Iterator[str]:
    contrary = {other for citation in own for other in AGAINST.get(citation.stance, ())}
    answered = {citation.same for citation in own}
    earlier = cited_turns(access) if contrary else []
    answered |= {
        citation.same for turn, citation in earlier if access.member.is_viewer(turn.author_id)
    }
    left = {
        citation.same: citation.label or shorten(citation.name)
        for _, citation in earlier
        if citation.stance in contrary and citation.same not in answered and citation.counts
    }
    if left:
        names, more = list(left.values())[:MOST_NAMED], len(left) - MOST_NAMED
        named = listing([*names, *[f"{more} more"] * (more > 0)])
        yield f"This leaves contrary evidence unanswered: {named}."


def _repeated(access: Access, writing: str) -> Iterator[str]:
    ours = _phrases(writing)
    for stage in reversed(access.state.stages) if len(ours) >= FEWEST_PHRASES else []:
        phase = access.procedure.phase(stage.phase)
        for turn in readable(access, stage) if stage.closed_at else []:
            theirs = _phrases(written_in(phase, access.visibility.values_of(turn)))
            if 5 * len(ours & theirs) >= 3 * len(ours):
                yield f"This largely repeats an earlier turn: {stage.title(access.procedure)}."
                return


@lru_cache(maxsize=256)
def _phrases(text: str) -> frozenset[int]:
    words = re.findall(r"\w+", text.casefold())
    return frozenset(hash(tuple(words[n : n + PHRASE])) for n in range(len(words) - PHRASE + 1))
