"""Proposing, amending, finding and reading arenas."""

from datetime import datetime
from typing import Any, Literal

from django.http import HttpRequest, HttpResponse
from ninja import Field, Query, Schema

from arena.base.refusals import Refusal
from arena.browse.filters import ArenaFilter
from arena.browse.queries import listing
from arena.people.api.operations import In, Operations, Page, Paging, Scope, actor, viewer
from arena.process.queries import installed
from arena.process.subjects import for_a_copy
from arena.reading.log import log
from arena.reading.versions import history, latest_terms
from arena.records.downloads import exported
from arena.setup.actions import proposing
from arena.setup.api.proposals import ChangesIn, ProposalIn, renamed
from arena.spec.tailoring import Changes
from arena.web.api.chairing import perform
from arena.web.api.shapes import (
    ArenaOut,
    ContributionOut,
    ReasonIn,
    arena_out,
    contributions_out,
    entering,
)

operation = Operations()


class Search(Paging):
    q: str = Field(default="", description="Words in the question, or in what has been revealed.")
    subject: str = ""
    participant: str = ""
    judge: str = ""
    rubric: str = ""
    status: str = ""
    outcome: str = ""
    audience: str = ""
    seats: str = Field(default="", description="`mine` or `open`.")


class ListedArenaOut(Schema):
    id: int
    question: str
    mechanism: str
    status: str
    archived: bool
    phase: str
    due_at: datetime | None
    decision: str
    open_seats: bool


class AmendmentIn(ChangesIn):
    reason: str
    version: int = Field(description="The latest version that you have read.")


class VersionIn(In):
    version: int


class OpenIn(In):
    override: str = Field(default="", description="Why it should open despite any warning.")


class DifferenceOut(Schema):
    label: str
    before: str
    after: str
    material: bool


class VersionOut(Schema):
    number: int
    author: str
    at: datetime
    reason: str
    state: str
    changes: list[DifferenceOut]


class EventOut(Schema):
    cursor: str
    kind: str
    at: datetime
    text: str
    reason: str
    receipt: str


class Events(Schema):
    items: list[EventOut]
    cursor: str = Field(description="Send it back to get what happened since.")
    more: bool


class Following(Schema):
    cursor: str = ""
    limit: int = Field(default=100, ge=1, le=200)


@operation("POST /arenas", "arenas.create", Scope.MANAGE, ArenaOut)
def create(request: HttpRequest, body: ProposalIn) -> ArenaOut:
    """Propose an arena. A casual one opens by itself once its seats are taken."""
    return proposed(request, body)


def proposed(request: HttpRequest, body: ProposalIn) -> ArenaOut:
    original = entering(request, body.clone_of).arena if body.clone_of else None
    mechanism = original.mechanism if original else body.mechanism()
    copied = for_a_copy(original.terms) if original else None
    start = copied or installed.starting_terms(mechanism, body.format)
    choices, (seats, origins) = (
        body.choices(start.procedure, start.appeal),
        body.seats(start.procedure),
    )
    if start.procedure.items and not (start.items or body.items):
        choices["items"] = [body.question or ""]
    proposal = proposing.ArenaProposal(
        **choices, seats=seats, format=body.format, blinding=body.blinding, override=body.override
    )
    try:
        arena, links = proposing.propose(
            actor=actor(request),
            mechanism=mechanism,
            proposal=proposal,
            like=copied,
        )
    except Refusal as refusal:
        raise renamed(refusal, origins) from refusal
    return arena_out(request, arena.pk, *links)


@operation("GET /arenas", "arenas.list", Scope.READ, Page[ListedArenaOut])
def search(request: HttpRequest, search: Query[Search]) -> Any:
    """Search the arenas that you may see, archived ones included."""
    found = ArenaFilter(search.model_dump(), viewer(request))
    if not found.is_valid():
        fields = {name: " ".join(errors) for name, errors in found.errors.items()}
        raise Refusal("invalid", " ".join(fields.values()), fields)
    return search.of(found.qs, listing.lines)


@operation("GET /arenas/{int:arena}", "arenas.get", Scope.READ, ArenaOut)
def get(request: HttpRequest, arena: int) -> ArenaOut:
    """Its terms, seats, open stage and outcome."""
    return arena_out(request, arena)


@operation(
    "GET /arenas/{int:arena}/transcript", "arenas.transcript", Scope.READ, Page[ContributionOut]
)
def transcript(request: HttpRequest, arena: int, paging: Query[Paging]) -> Any:
    """The contributions that you may read."""
    return paging.of(contributions_out(entering(request, arena)))


@operation("GET /arenas/{int:arena}/events", "events.list", Scope.READ, Events)
def events(request: HttpRequest, arena: int, following: Query[Following]) -> Any:
    """Follow what happens, from the start or from a cursor."""
    lines = log(entering(request, arena), after=following.cursor)
    page = lines[: following.limit]
    cursor = page[-1].cursor if page else following.cursor
    return {"items": page, "cursor": cursor, "more": len(lines) > len(page)}


@operation("GET /arenas/{int:arena}/export", "arenas.export", Scope.READ, dict[str, Any])
def export(
    request: HttpRequest, arena: int, format: Literal["json", "md", "csv", "long.csv"] = "json"
) -> HttpResponse:
    """The record that `crux verify` checks, the report, the scores, or a Delphi's long table."""
    return exported(entering(request, arena), format)


@operation("GET /arenas/{int:arena}/versions", "arenas.versions", Scope.READ, Page[VersionOut])
def versions(request: HttpRequest, arena: int, paging: Query[Paging]) -> Any:
    """Each version of the terms, newest first, with what it changed."""
    return paging.of(history(entering(request, arena)))


@operation("POST /arenas/{int:arena}/amendment", "arenas.amend", Scope.MANAGE, ArenaOut)
def amend(request: HttpRequest, arena: int, body: AmendmentIn) -> ArenaOut:
    """Propose a new version. A material one comes into force when everyone has accepted it."""
    access = entering(request, arena)
    terms = latest_terms(access)
    changes = Changes(**body.choices(terms.procedure, terms.appeal))
    try:
        proposing.amend(
            actor=actor(request),
            arena=access.arena,
            changes=changes,
            reason=body.reason,
            version=body.version,
        )
    except Refusal as refusal:
        raise renamed(refusal, {}) from refusal
    return arena_out(request, arena)


@operation(
    "POST /arenas/{int:arena}/amendment/accept", "arenas.accept_amendment", Scope.PARTICIPATE
)
def accept_amendment(request: HttpRequest, arena: int, body: VersionIn) -> None:
    """Accept the amendment that is waiting."""
    perform(request, arena, proposing.accept_amendment, version=body.version)


@operation("POST /arenas/{int:arena}/amendment/drop", "arenas.drop_amendment", Scope.MANAGE)
def drop_amendment(request: HttpRequest, arena: int, body: ReasonIn) -> None:
    """Take back the amendment that is waiting."""
    perform(request, arena, proposing.drop_amendment, reason=body.reason)


@operation("POST /arenas/{int:arena}/open", "arenas.open", Scope.MANAGE, ArenaOut)
def open_arena(request: HttpRequest, arena: int, body: OpenIn) -> ArenaOut:
    """Start the first phase, if the arena is ready."""
    perform(request, arena, proposing.open_arena, override=body.override)
    return arena_out(request, arena)
