"""Causal claims: an author marks them, and a judge confirms those that the evidence bears out."""

from random import Random
from typing import Any

from arena.evidence.claims import Claim
from arena.spec.fields.base import FIELD_TYPES, CandidateClaim, FieldContext, FieldError, FormData
from arena.spec.fields.shapes import ShownAsList

CONFIRMED, CONTESTED = "confirmed", "contested"


@FIELD_TYPES.add
class Confirmations(ShownAsList):
    """Answered with the ids of claims in the frozen turns. The claims are stored in full."""

    type: str = "confirmations"

    def widget(
        self, form: FormData, name: str, context: FieldContext
    ) -> list[tuple[str, CandidateClaim, str]]:
        named = ((f"{name}-{candidate.id}", candidate) for candidate in context.claims)
        return [(box, candidate, form.get(box, "")) for box, candidate in named]

    def read(self, form: FormData, name: str, context: FieldContext) -> dict[str, str]:
        return {c.id: chosen for _, c, chosen in self.widget(form, name, context) if chosen}

    def clean(self, value: Any, context: FieldContext) -> list[dict[str, Any]] | None:
        if not isinstance(value, dict | None) or (value or {}).keys() - {
            c.id for c in context.claims
        }:
            raise FieldError("You can confirm only the claims that are listed for you.")
        chosen = value or {}
        if any(finding not in (CONFIRMED, CONTESTED) for finding in chosen.values()):
            raise FieldError(f"A claim is {CONFIRMED} or {CONTESTED}.")
        return [_stored(c, chosen[c.id]) for c in context.claims if c.id in chosen] or None

    def offers_nothing(self, context: FieldContext) -> bool:
        return not context.claims

    def json_schema(self, context: FieldContext) -> dict[str, Any]:
        each = {"enum": [CONFIRMED, CONTESTED]}
        claims = {c.id: {"title": f"{c.claim} ({c.origin})", **each} for c in context.claims}
        return {"type": "object", "properties": claims, "additionalProperties": False}

    def show(self, value: list[dict[str, Any]], context: FieldContext) -> list[str]:
        return [f"{claim_in(edge)}{' (contested)' * edge['contested']}" for edge in value]

    def quoted(self, value: Any) -> set[str]:
        return {edge["turn"] for edge in value or []}

    def sample(self, random: Random, words: str, context: FieldContext) -> dict[str, str]:
        return {candidate.id: CONFIRMED for candidate in context.claims[:2]}


def claim_in(stored: dict[str, Any]) -> Claim:
    said = (stored["cause"], stored["relation"], stored["effect"])
    return Claim(*said, tuple(stored["refs"]), stored.get("wording", ""))


def _stored(candidate: CandidateClaim, finding: str) -> dict[str, Any]:
    claim = candidate.claim
    return {
        **{"cause": claim.cause, "relation": claim.relation, "effect": claim.effect},
        **{"refs": list(claim.refs), "turn": candidate.turn, "contested": finding == CONTESTED},
        **{"wording": claim.wording, "marked": candidate.marked},
    }
