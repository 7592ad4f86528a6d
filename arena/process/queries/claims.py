"""The causal claims in some turns, for a judge to confirm."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from functools import lru_cache

from arena.base.digests import digest
from arena.evidence import claims
from arena.evidence.claims import Claim
from arena.process.models import Arena, Contribution
from arena.process.state import ArenaState
from arena.spec.fields.argument import joined
from arena.spec.fields.base import CandidateClaim
from arena.spec.fields.claims import claim_in

MOST_SUGGESTED = 5
MOST_CANDIDATES = 100


@dataclass(frozen=True)
class ConfirmedClaim:
    claim: Claim
    contested: bool
    found_in: Contribution
    # The turn that marked it. One that was only suggested is the claim of whoever confirmed it.
    made_in: Contribution


def confirmed_in(arena: Arena, contributions: Sequence[Contribution]) -> Iterator[ConfirmedClaim]:
    """Those whose own turn is among these too."""
    turns = {turn.key: turn for turn in contributions}
    for judgement in contributions:
        fields = arena.procedure.phase(judgement.stage.phase).fields
        keys = [field.key for field in fields if field.type == "confirmations" and not field.only]
        for stored in (one for key in keys for one in judgement.values.get(key) or []):
            if (turn := turns.get(stored["turn"])) is None:
                continue
            claim, marked = claim_in(stored), stored.get("marked")
            if marked is None:
                if (reread := _reread(arena, turn, claim)) is None:
                    continue
                claim, marked = reread.claim, reread.marked
            yield ConfirmedClaim(claim, stored["contested"], turn, turn if marked else judgement)


def _reread(arena: Arena, turn: Contribution, stored: Claim) -> CandidateClaim | None:
    """Release 0.1.0 stored a claim without its hedge, and with sources that it never named."""

    def outline(claim: Claim) -> list[str]:
        denied = claim.relation in claims.DENIALS.values()
        ends = (claims.term(end).removeprefix("a ") for end in (claim.cause, claim.effect))
        return [claims.NO_EFFECT if denied else claim.relation, *(e.replace(" ", "") for e in ends)]

    return next((c for c in _in_one(arena, turn) if outline(c.claim) == outline(stored)), None)


def candidates(
    arena: Arena, contributions: Sequence[Contribution], *, afresh: bool
) -> tuple[CandidateClaim, ...]:
    """Marked ones first. What was confirmed in an earlier round is asked about only `afresh`."""
    earlier = confirmed_in(arena, [] if afresh else contributions)
    settled = {_id(one.found_in.key, one.claim) for one in earlier}
    found: dict[str, CandidateClaim] = {}
    for candidate in (c for contribution in contributions for c in _in_one(arena, contribution)):
        if candidate.id not in settled:
            found.setdefault(candidate.id, candidate)
    return tuple(sorted(found.values(), key=lambda candidate: not candidate.marked))[
        :MOST_CANDIDATES
    ]


def _in_one(arena: Arena, contribution: Contribution) -> Iterator[CandidateClaim]:
    fields = [f for f in arena.procedure.phase(contribution.stage.phase).fields if not f.only]
    if not any(field.type == "claims" for field in fields):
        return
    values, role = contribution.values, arena.procedure.role(contribution.role).label
    lines = (line for f in fields if f.type == "claims" for line in values.get(f.key) or [])
    whole = joined(fields, values, ArenaState(arena).withheld_points(contribution))
    prose = "\n\n".join(
        f.writing(whole.get(f.key)) for f in fields if f.type in ("prose", "argument")
    )
    for marked, found in ((True, map(claims.marked, lines)), (False, _suggested(prose))):
        for claim in filter(None, found):
            yield CandidateClaim(
                _id(contribution.key, claim), claim, contribution.key, role, marked
            )


@lru_cache(maxsize=512)
def _suggested(prose: str) -> tuple[Claim, ...]:
    return tuple(claims.suggested(prose))[:MOST_SUGGESTED]


def _id(turn: str, claim: Claim) -> str:
    return digest([turn, claim.gist])[:12]
