"""Decisions. They are started and answered like any arena, and their figures are its results."""

from datetime import date, datetime
from typing import Any

from django.http import HttpRequest
from ninja import Field, Schema

from arena.base.refusals import or_not_found
from arena.decisions import actions
from arena.decisions.queries import options, reviews
from arena.people.api.operations import In, Operations, Scope, actor, viewer
from arena.web.api.shapes import entering

operation = Operations()
DECISION = "/arenas/{int:arena}/decision"


class DecisionOptionOut(Schema):
    item: int
    words: str
    hypothesis: int | None = Field(description="The one that it is, or tests, if you may see it.")
    experiment: int | None
    taken: bool | None = Field(description="Null until there is a decision.")


class ReviewReasonOut(Schema):
    cause: str = Field(description="`date`, `result` or `retraction`.")
    words: str
    item: int | None
    at: datetime


class DecisionOut(Schema):
    options: list[DecisionOptionOut]
    review_on: date | None
    due_for_review: list[ReviewReasonOut]
    reviews: int | None = Field(description="The earlier decision that this one reviews.")
    reviewed_in: int | None


class ReaffirmIn(In):
    reason: str
    review_on: date


@operation(f"GET {DECISION}", "decisions.get", Scope.READ, DecisionOut)
def get(request: HttpRequest, arena: int) -> Any:
    """Its options, what was taken on, and whether it is due for review."""
    access, who = entering(request, arena), viewer(request)
    state = reviews.review_state(who, or_not_found(reviews.decision_in(access)))
    figures = reviews.recorded(access) if access.arena.status == "decided" else None
    taken = None if not figures or figures.taken is None else {one.item for one in figures.taken}
    return {
        "options": [
            DecisionOptionOut(
                item=one.item,
                words=one.words,
                hypothesis=one.hypothesis.id if one.hypothesis else None,
                experiment=one.experiment.row.pk if one.experiment else None,
                taken=None if taken is None else one.item in taken,
            )
            for one in options.options(who, access.terms)
        ],
        "review_on": state.review_on,
        "due_for_review": state.reasons,
        "reviews": state.earlier and state.earlier.pk,
        "reviewed_in": state.later and state.later.pk,
    }


@operation(f"POST {DECISION}/reaffirm", "decisions.reaffirm", Scope.MANAGE)
def reaffirm(request: HttpRequest, arena: int, body: ReaffirmIn) -> None:
    """As its chair, let it stand until a new date.

    For a new round, create an arena with `clone_of`, and `decision:ID` in `subject_refs`.
    """
    found = entering(request, arena).arena
    actions.reaffirm(actor=actor(request), arena=found, **body.model_dump())
