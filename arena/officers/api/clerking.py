"""A clerk's work."""

from dataclasses import asdict
from datetime import datetime
from typing import Any

from django.http import HttpRequest
from ninja import Field, Query, Schema
from pydantic import AwareDatetime

from arena.base.addresses import absolute
from arena.officers.actions import clerking
from arena.officers.queries import completion, docket
from arena.people.api.operations import Operations, Page, Paging, Scope, actor
from arena.process.actions import answering, comments, outcomes
from arena.process.models import Comment
from arena.setup.actions import invitations
from arena.setup.queries import roster_files, rosters
from arena.spec import AUDIENCE
from arena.web.api.chairing import StageIn, perform
from arena.web.api.comments import TextIn
from arena.web.api.shapes import ARENA, ReasonIn, entering

operation = Operations()


class DocketOut(Schema):
    arena: int
    question: str
    state: str
    what: str
    who: str
    due_at: datetime | None
    act: str = Field(description="The next action, if there is one for you to take.")
    on: str = Field(description="The id of the seat, case or hold concerned.")
    stage: int


class LineOut(Schema):
    seat: str
    role: str
    holder: str
    cells: list[str]
    due_at: datetime | None


class GridOut(Schema):
    columns: list[str]
    lines: list[LineOut]


class ExtendIn(StageIn):
    until: AwareDatetime
    seat: str = Field(default="", description="Left out, the whole phase is extended.")
    preview: bool = False


class ExtensionOut(Schema):
    before: datetime
    after: datetime
    following: list[tuple[str, datetime]]


class SpokenIn(StageIn):
    seat: str
    values: dict[str, Any]
    item: int | None = None


class RosterIn(ReasonIn):
    people: str = Field(
        description="Addresses, or CSV with the columns email, name, role and group."
    )
    role: str = AUDIENCE
    preview: bool = False


class VerdictOut(Schema):
    row: int
    email: str
    verdict: str
    words: str


class RosterOut(Schema):
    verdicts: list[VerdictOut]
    links: dict[str, str] = Field(default={}, description="By address. They are given only once.")


@operation("GET /docket", "docket.list", Scope.READ, Page[DocketOut])
def listing(request: HttpRequest, paging: Query[Paging]) -> Any:
    """What is due, overdue, blocked or awaiting acceptance, where you hold an office."""
    return paging.of(docket.docket(actor(request)), docket.described)


@operation(f"GET {ARENA}/completion", "arenas.completion", Scope.READ, GridOut)
def grid(request: HttpRequest, arena: int) -> Any:
    """Who still owes what, and never what they said."""
    return completion.grid(entering(request, arena))


@operation(f"POST {ARENA}/extend", "arenas.extend", Scope.MANAGE, ExtensionOut)
def extend(request: HttpRequest, arena: int, body: ExtendIn) -> ExtensionOut:
    """Move one seat's deadline or the phase's, and see the dates that follow."""
    [extension] = clerking.extend_deadlines(
        actor=actor(request),
        deadlines=[clerking.Deadline(entering(request, arena).arena, body.stage, body.seat)],
        later=body.until,
        reason=body.reason,
        preview=body.preview,
    )
    return ExtensionOut(**asdict(extension))


@operation(f"POST {ARENA}/remind", "arenas.remind", Scope.MANAGE)
def remind(request: HttpRequest, arena: int, body: ReasonIn) -> None:
    """Remind those who still owe something."""
    perform(request, arena, clerking.remind, reason=body.reason)


@operation(f"POST {ARENA}/notices", "arenas.record_notice", Scope.MANAGE)
def record_notice(request: HttpRequest, arena: int, body: TextIn) -> None:
    """Put a notice in the transcript, and tell everyone who is seated."""
    perform(request, arena, comments.comment, kind=Comment.Kind.NOTICE, text=body.text)


@operation(f"POST {ARENA}/spoken", "turns.enter_spoken", Scope.MANAGE)
def enter_spoken(request: HttpRequest, arena: int, body: SpokenIn) -> None:
    """Enter what a seat's holder said aloud. Never a vote or a score."""
    about = body.model_dump(include={"stage", "seat", "reason"})
    perform(request, arena, answering.enter_spoken, given={body.item: body.values}, **about)


@operation(f"POST {ARENA}/invitations", "seats.invite_many", Scope.MANAGE, RosterOut)
def invite_many(request: HttpRequest, arena: int, body: RosterIn) -> RosterOut:
    """Invite a list of people: all of them, or none."""
    entries = roster_files.read(body.people.encode(errors="replace"))
    verdicts = [
        VerdictOut(row=v.entry.line, email=v.entry.email, verdict=v.kind, words=v.words)
        for v in rosters.for_this_arena(entering(request, arena), entries, body.role)
    ]
    if body.preview:
        return RosterOut(verdicts=verdicts)
    given = {"entries": entries, "role": body.role, "reason": body.reason}
    invited = perform(request, arena, invitations.invite_to_arena, **given)
    links = {one.email: absolute(request, one.link.path) for one in invited if not one.is_private}
    return RosterOut(verdicts=verdicts, links=links)


@operation(f"POST {ARENA}/holds/{{hold}}/recount", "outcomes.recount", Scope.MANAGE)
def recount(request: HttpRequest, arena: int, hold: str, body: ReasonIn) -> None:
    """After a recusal, supersede the outcome with one from the answers that are left."""
    perform(request, arena, outcomes.recount, hold=hold, reason=body.reason)
