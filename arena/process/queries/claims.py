"""The causal claims in some turns, for a judge to confirm."""

from collections.abc import Iterator, Sequence
from dataclasses import replace
from functools import lru_cache
from typing import Any

from arena.base.digests import digest
from arena.evidence import claims
from arena.evidence.claims import Claim
from arena.process.fields.answers import citations_in
from arena.process.fields.base import Candidate
from arena.process.models import Arena, Contribution

MOST_SUGGESTED = 5
MOST_CANDIDATES = 100


def confirmed_in(arena: Arena, contributions: Sequence[Contribution]) -> Iterator[dict[str, Any]]:
    for contribution in contributions:
        for field in arena.procedure.phase(contribution.stage.phase).fields:
            if field.type == "confirmations" and not field.only:
                yield from contribution.values.get(field.key) or []


def candidates(
    arena: Arena, contributions: Sequence[Contribution], *, afresh: bool
) -> tuple[Candidate, ...]:
    """Marked ones first. What was confirmed in an earlier round is asked about only `afresh`."""
    settled = {
        _id(edge["turn"], Claim(edge["cause"], edge["relation"], edge["effect"]))
        for edge in confirmed_in(arena, [] if afresh else contributions)
    }
    found: dict[str, Candidate] = {}
    for candidate in (c for contribution in contributions for c in _in_one(arena, contribution)):
        if candidate.id not in settled:
            found.setdefault(candidate.id, candidate)
    return tuple(sorted(found.values(), key=lambda candidate: not candidate.marked))[
        :MOST_CANDIDATES
    ]


def _in_one(arena: Arena, contribution: Contribution) -> Iterator[Candidate]:
    """A claim that names no source rests on those of its turn."""
    fields = [f for f in arena.procedure.phase(contribution.stage.phase).fields if not f.only]
    if not any(field.type == "claims" for field in fields):
        return
    values, role = contribution.values, arena.procedure.role(contribution.role).label
    cited = tuple(citation.ref for citation in citations_in(fields, values))
    lines = (line for f in fields if f.type == "claims" for line in values.get(f.key) or [])
    prose = "\n\n".join(values.get(f.key) or "" for f in fields if f.type == "prose")
    for marked, found in ((True, map(claims.marked, lines)), (False, _suggested(prose))):
        for claim in filter(None, found):
            backed = replace(claim, refs=claim.refs or cited)
            yield Candidate(_id(contribution.key, claim), backed, contribution.key, role, marked)


@lru_cache(maxsize=512)
def _suggested(prose: str) -> tuple[Claim, ...]:
    return tuple(claims.suggested(prose))[:MOST_SUGGESTED]


def _id(turn: str, claim: Claim) -> str:
    return digest([turn, claim.gist])[:12]
