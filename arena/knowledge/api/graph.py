"""The causal graph, and merging its names."""

from datetime import datetime
from typing import Any

from django.http import HttpRequest
from ninja import Field, Query, Schema

from arena.knowledge.actions import names as actions
from arena.knowledge.queries import graph, names
from arena.people.api.operations import In, Operations, Page, Paging, Scope, actor, viewer

operation = Operations()


class EdgeOut(Schema):
    cause: str
    relation: str
    effect: str
    cause_node: str = Field(description="The name that the cause is drawn as, after any merge.")
    effect_node: str
    verb: str = Field(description="As it was typed, with any negation and hedge.")
    hedged: bool
    doubts: list[str] = Field(description="`contested`, `hypothesis falsified`, `no source`.")
    contested: bool
    strength: str = Field(description="Of its own sources: `none`, `weak`, `moderate` or `strong`.")
    rests_on: str = Field(description="The working of its strength.")
    hypothesis: int
    arena: int
    turn: str
    refs: list[str]

    @staticmethod
    def resolve_refs(claim: graph.ClaimedEdge) -> list[str]:
        return [cited.ref for cited in claim.evidence]

    @staticmethod
    def resolve_strength(claim: graph.ClaimedEdge) -> str:
        return claim.strength.name

    @staticmethod
    def resolve_rests_on(claim: graph.ClaimedEdge) -> str:
        return claim.strength.working


class NameMergeIn(In):
    name: str = Field(description="A cause or an effect.")
    kept: str = Field(description="Another, which the first will be drawn as.")
    reason: str


class NameMergeUndoIn(In):
    reason: str


class NameMergeOut(Schema):
    id: int
    name: str
    kept: str
    by: str
    reason: str
    at: datetime
    undone_by: str | None
    why_undone: str
    undone_at: datetime | None


def _merge(found: names.MergeView) -> NameMergeOut:
    row = found.row
    return NameMergeOut(
        id=row.pk,
        name=found.name,
        kept=found.kept,
        by=row.by.ref,
        undone_by=row.undone_by.ref if row.undone_by else None,
        **{name: getattr(row, name) for name in ("reason", "at", "why_undone", "undone_at")},
    )


@operation("GET /graph", "graph.edges", Scope.READ, Page[EdgeOut])
def edges(
    request: HttpRequest, paging: Query[Paging], q: str = "", hypothesis: int | None = None
) -> Any:
    """The confirmed causal claims, of one hypothesis or of all."""
    return paging.of(graph.edges(viewer(request), hypothesis, q))


@operation("GET /graph/merges", "graph.merges", Scope.READ, Page[NameMergeOut])
def merges(request: HttpRequest, paging: Query[Paging]) -> Any:
    """The names that have been merged, with the merges that were undone."""
    return paging.of([_merge(found) for found in names.merges(viewer(request))])


@operation("POST /graph/merges", "graph.merge", Scope.PARTICIPATE, NameMergeOut)
def merge(request: HttpRequest, body: NameMergeIn) -> NameMergeOut:
    """Say that a name from a debate in which you sat means the same as another."""
    made = actions.merge(actor=actor(request), **body.model_dump())
    return next(_merge(found) for found in names.merges(actor(request)) if found.row == made)


@operation("POST /graph/merges/{int:merge}/undo", "graph.undo", Scope.PARTICIPATE)
def undo(request: HttpRequest, merge: int, body: NameMergeUndoIn) -> None:
    """Draw the two names apart again."""
    actions.undo(actor=actor(request), merge=merge, reason=body.reason)
