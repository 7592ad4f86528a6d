"""Three ratings of each crux: how likely it is, and how likely the claim is either way."""

from dataclasses import dataclass
from fractions import Fraction
from random import Random
from typing import Any

import pydantic

from arena.arguments.fields.choices import OfferedStatement, on_offer
from arena.arguments.rules.ranking import ASKED
from arena.arguments.rules.shortlist import Shortlist
from arena.base.text import listing, shorten
from arena.engine import FieldContext, FieldError, FormData, Phase, Procedure, spec
from arena.methods.averages import rounded
from arena.methods.cruxes import CruxRating

QUESTIONS = {
    "likely": "How likely is it?",
    "if_true": "If it holds, how likely is the claim?",
    "if_false": "If it fails, how likely is the claim?",
}
# Each crux implies a belief in the same claim, so these should be close.
WIDEST_SPREAD = 20


@dataclass(frozen=True)
class CruxInputs:
    crux: OfferedStatement
    # The name, the question and the value of each slider.
    sliders: list[tuple[str, str, str]]
    belief: str


@spec.FIELD_TYPES.add
class CruxRatings(spec.ShownAsList):
    """Whole percentages, by the label of each crux that the phase `asks` about."""

    type: str = "crux_ratings"
    # What people say how likely is, where the question is not itself a claim.
    claim: str = pydantic.Field(default="", max_length=200)

    is_timely = True
    is_score = True

    def faults_in(self, procedure: Procedure, phase: Phase) -> list[str]:
        hidden = {key for blinding in procedure.blindings for key in blinding.blind}
        hidden |= {role.key for role in procedure.roles if role.blind}
        is_sealed = phase.identity == spec.Identity.AGGREGATE and phase.over == "arena"
        faults = {
            "ratings of cruxes need `asks` to name a shortlist": not isinstance(
                procedure.results.get(phase.asks or ""), Shortlist
            ),
            'ratings of cruxes need `identity = "aggregate"`, over the arena': not is_sealed,
            "a seat’s ratings are named, so no role that can be blind gives any": hidden
            & set(phase.who),
        }
        return [fault for fault, is_so in faults.items() if is_so]

    def widget(self, form: FormData, name: str, context: FieldContext) -> dict[str, Any]:
        def inputs(crux: OfferedStatement) -> CruxInputs:
            names = {asked: f"{name}-{crux.label}-{asked}" for asked in ASKED}
            typed = {asked: form.get(names[asked], "") for asked in ASKED}
            try:
                belief = rounded(_belief(_rating(crux, typed)), 0)
            except FieldError:
                belief = ""
            return CruxInputs(crux, [(names[a], QUESTIONS[a], typed[a]) for a in ASKED], belief)

        now = on_offer(context)
        cruxes, claim = list(map(inputs, now.statements)), self.claim or now.question
        return {"cruxes": cruxes, "named_as": now.named_as, "claim": claim}

    def read(self, form: FormData, name: str, context: FieldContext) -> dict[str, Any]:
        return {
            crux.label: {asked: form.get(f"{name}-{crux.label}-{asked}", "") for asked in ASKED}
            for crux in on_offer(context).statements
        }

    def clean(self, value: Any, context: FieldContext) -> dict[str, dict[str, int]] | None:
        if value is None:
            return None
        cruxes = {crux.label: crux for crux in on_offer(context).statements}
        if not isinstance(value, dict) or value.keys() != cruxes.keys():
            raise FieldError(f"Rate each of these, and no other: {listing(cruxes)}.")
        return {label: _rating(crux, value[label]) for label, crux in cruxes.items()} or None

    def offers_nothing(self, context: FieldContext) -> bool:
        return not on_offer(context).statements

    def warning(self, value: dict[str, dict[str, int]]) -> str | None:
        beliefs = sorted(map(_belief, value.values()))
        if beliefs[-1] - beliefs[0] <= WIDEST_SPREAD:
            return None
        low, high = rounded(beliefs[0], 0), rounded(beliefs[-1], 0)
        return f"Your ratings put the claim at {low}% by one crux and {high}% by another."

    def json_schema(self, context: FieldContext) -> dict[str, Any]:
        percent = {"type": "integer", "minimum": 0, "maximum": 100}
        three = {
            "type": "object",
            "properties": {asked: {**percent, "title": QUESTIONS[asked]} for asked in ASKED},
            "required": list(ASKED),
        }
        now = on_offer(context)
        each = {crux.label: {**three, "title": crux.words} for crux in now.statements}
        told = (
            f"They are shown as those of: {now.named_as}." if now.named_as else "They are pooled."
        )
        return {
            "type": "object",
            "properties": each,
            "required": list(each),
            "$comment": f"The claim: {self.claim or now.question}. {told}",
        }

    def show(self, value: dict[str, dict[str, int]], context: FieldContext) -> list[str]:
        return [f"{n}: the claim at {rounded(_belief(value[n]), 0)}%" for n in sorted(value)]

    def sample(self, random: Random, words: str, context: FieldContext) -> dict[str, Any]:
        """People who agree on what a crux would show, and not on how likely it is."""
        return {
            crux.label: {
                "likely": random.randint(5, 95),
                "if_true": random.randint(75, 90),
                "if_false": random.randint(10, 25),
            }
            for crux in on_offer(context).statements
        }


def _rating(crux: OfferedStatement, given: Any) -> dict[str, int]:
    named = f"“{shorten(crux.words)}”"
    if not isinstance(given, dict) or given.keys() != set(ASKED) or "" in given.values():
        raise FieldError(f"Give all three ratings of {named}.")
    try:
        typed = {asked: str(given[asked]).strip().removesuffix("%") for asked in ASKED}
        return {asked: int(spec.number_within(typed[asked], 0, 100, 0)) for asked in ASKED}
    except FieldError as error:
        raise FieldError(f"{named}: {error}") from None


def _belief(rating: dict[str, int]) -> Fraction:
    return 100 * CruxRating("", *(Fraction(rating[asked], 100) for asked in ASKED)).belief
