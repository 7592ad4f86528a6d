"""Writing hypotheses down, and what ties them to each other, to arenas and to followers."""

from typing import Any

from django.http import HttpRequest
from ninja import Field, Schema

from arena.knowledge.actions import hypotheses
from arena.knowledge.actions import writing as actions
from arena.knowledge.api.artifacts import AUDIENCES
from arena.knowledge.api.hypotheses import HypothesisOut, WordingIn, hypothesis_out
from arena.knowledge.queries import suggesting
from arena.knowledge.queries.hypotheses import standing
from arena.people.api.operations import In, Operations, Scope, actor, viewer
from arena.reading.history import open_arena

operation = Operations()
ONE = "/hypotheses/{int:hypothesis}"


class RewordingIn(WordingIn):
    background: str
    audience: str = Field(description=AUDIENCES)


class RelationIn(In):
    kind: str = Field(description="This is `part_of`, `has_part` or is `rival_of` the other.")
    other: int


class MergeIn(In):
    other: int = Field(description="The hypothesis that takes this one in.")
    reason: str


class FollowingIn(In):
    following: bool = True


class QuestionIn(In):
    hypothesis: int


class AdoptionIn(In):
    reason: str = Field(description="What you checked.")


class RelationOut(Schema):
    id: int


class SuggestedOut(Schema):
    items: list[HypothesisOut]


@operation("GET /hypotheses/suggestions", "hypotheses.suggest", Scope.READ, SuggestedOut)
def suggest(request: HttpRequest, question: str) -> dict[str, Any]:
    """Up to three that a question may belong to, by the words that they share."""
    return {"items": list(map(hypothesis_out, suggesting.suggested(viewer(request), question)))}


@operation(f"POST {ONE}/wording", "hypotheses.reword", Scope.PARTICIPATE, HypothesisOut)
def reword(request: HttpRequest, hypothesis: int, body: RewordingIn) -> HypothesisOut:
    """Change one that you wrote down. Its statement is fixed once other work rests on it."""
    wording = actions.Wording(**body.model_dump())
    actions.reword(actor=actor(request), hypothesis=hypothesis, wording=wording)
    return hypothesis_out(standing(actor(request), hypothesis))


@operation(f"POST {ONE}/relations", "hypotheses.relate", Scope.PARTICIPATE, RelationOut)
def relate(request: HttpRequest, hypothesis: int, body: RelationIn) -> RelationOut:
    """Give it a part, a whole or a rival."""
    made = actions.relate(actor=actor(request), hypothesis=hypothesis, **body.model_dump())
    return RelationOut(id=made.pk)


@operation(f"POST {ONE}/merge", "hypotheses.merge", Scope.PARTICIPATE, RelationOut)
def merge(request: HttpRequest, hypothesis: int, body: MergeIn) -> RelationOut:
    """Merge a duplicate into another. Its id then gives that one, to those who see both."""
    made = actions.merge(actor=actor(request), hypothesis=hypothesis, **body.model_dump())
    return RelationOut(id=made.pk)


@operation(f"POST {ONE}/relations/{{int:relation}}/undo", "hypotheses.undo", Scope.PARTICIPATE)
def undo(request: HttpRequest, hypothesis: int, relation: int) -> None:
    """Undo a relation or a merge."""
    actions.undo(actor=actor(request), hypothesis=hypothesis, relation=relation)


@operation(f"POST {ONE}/follow", "hypotheses.follow", Scope.PARTICIPATE)
def follow(request: HttpRequest, hypothesis: int, body: FollowingIn) -> None:
    """Get a notice whenever it moves, or stop that."""
    actions.follow(actor=actor(request), hypothesis=hypothesis, following=body.following)


@operation("POST /arenas/{int:arena}/questions", "questions.link", Scope.PARTICIPATE)
def link(request: HttpRequest, arena: int, body: QuestionIn) -> None:
    """List an arena that you proposed, chair or clerk on a hypothesis's brief."""
    found = open_arena(actor(request), arena).arena
    actions.link_arena(actor=actor(request), arena=found, hypothesis=body.hypothesis)


@operation(
    "POST /arenas/{int:arena}/questions/{int:hypothesis}/remove",
    "questions.unlink",
    Scope.PARTICIPATE,
)
def unlink(request: HttpRequest, arena: int, hypothesis: int) -> None:
    """Take it off that brief."""
    found = open_arena(actor(request), arena).arena
    actions.unlink_arena(actor=actor(request), arena=found, hypothesis=hypothesis)


@operation("POST /arenas/{int:arena}/adoption", "findings.adopt", Scope.PARTICIPATE)
def adopt(request: HttpRequest, arena: int, body: AdoptionIn) -> None:
    """Vouch for what AI agents found, so that it counts on its hypothesis."""
    found = open_arena(actor(request), arena).arena
    hypotheses.adopt(actor=actor(request), arena=found, reason=body.reason)


@operation("POST /arenas/{int:arena}/adoption/undo", "findings.disown", Scope.PARTICIPATE)
def disown(request: HttpRequest, arena: int) -> None:
    """Take your adoption back."""
    hypotheses.disown(actor=actor(request), arena=open_arena(actor(request), arena).arena)
