"""The backlog of research priorities."""

from typing import Any

from django.http import HttpRequest
from ninja import Query, Schema

from arena.people.api.operations import Operations, Page, Paging, Scope, actor, viewer
from governance.actions import backlog as actions
from governance.queries.backlog import backlog

operation = Operations()


class UnresolvedOut(Schema):
    arena: int
    hypothesis: int
    question: str


class SponsoredOut(Schema):
    proposal: int


@operation("GET /senate/backlog", "senate.backlog_list", Scope.READ, Page[UnresolvedOut])
def listing(request: HttpRequest, paging: Query[Paging]) -> Any:
    """The debates that ended unresolved, and that the Senate has not taken up."""
    return paging.of(
        [
            UnresolvedOut(arena=i.arena_id, hypothesis=i.hypothesis_id, question=i.arena.question)
            for i in backlog(viewer(request))
        ]
    )


@operation(
    "POST /senate/backlog/{int:arena}/sponsor",
    "senate.backlog_sponsor",
    Scope.PARTICIPATE,
    SponsoredOut,
)
def sponsor(request: HttpRequest, arena: int) -> SponsoredOut:
    """As a senator, put one to the Senate as a research priority."""
    return SponsoredOut(proposal=actions.sponsor(actor=actor(request), arena=arena).pk)
