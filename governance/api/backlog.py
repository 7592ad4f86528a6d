"""Research priorities, and the backlog of questions that might become one."""

from datetime import datetime
from typing import Any

from django.http import HttpRequest
from ninja import Field, Query, Schema

from arena.people.api.operations import Operations, Page, Paging, Scope, actor, viewer
from arena.web.api.shapes import ReasonIn
from governance.actions import backlog as actions
from governance.actions.priorities import close
from governance.queries.backlog import backlog
from governance.queries.priorities import closed_priorities, priorities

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


class PriorityOut(Schema):
    id: int
    proposal: int
    title: str
    rank: int | None = Field(description="Null if it names no experiment, or is closed.")
    experiment: int | None
    budget: int = Field(description="In whole tokens.")
    bounty: int | None
    closed_at: datetime | None
    why_closed: str


@operation("GET /senate/priorities", "senate.priorities_list", Scope.READ, Page[PriorityOut])
def list_priorities(request: HttpRequest, paging: Query[Paging]) -> Any:
    """The open ones in their order, and then the latest that were closed.

    To make one a bounty, create a `challenge_prize` with `priority:ID` in `subject_refs`.
    """
    who = viewer(request)
    return paging.of(
        [
            PriorityOut(
                id=one.priority.pk,
                proposal=one.priority.proposal_id,
                title=one.title,
                rank=one.rank,
                experiment=one.experiment.id if one.experiment else None,
                budget=one.priority.budget,
                bounty=one.bounty.pk if one.bounty else None,
                closed_at=one.priority.closed_at,
                why_closed=one.priority.why_closed,
            )
            for one in (*priorities(who), *closed_priorities(who))
        ]
    )


@operation(
    "POST /senate/priorities/{int:priority}/close", "senate.priorities_close", Scope.PARTICIPATE
)
def close_priority(request: HttpRequest, priority: int, body: ReasonIn) -> None:
    """As a senator, take one off the list."""
    close(actor=actor(request), priority=priority, reason=body.reason)
