"""Disputes and actions. `arenas.get` shows both."""

from datetime import date
from typing import Literal

from django.http import HttpRequest
from ninja import Field

from arena.people.api.operations import In, Operations, Scope
from arena.people.api.people import person_named
from arena.process.actions import outcomes
from arena.web.api.chairing import perform
from arena.web.api.occupants import occupant_named
from arena.web.api.shapes import ARENA, ArenaOut, ReasonIn, arena_out

operation = Operations()


class JudgeIn(In):
    actor_ref: str = Field(description="A member with no part in it so far, or `link`.")


class ActionIn(In):
    kind: Literal["task", "artifact", "arena", "github"] = "task"
    title: str
    owner_ref: str
    due_on: date
    irreversible: bool = False
    repository: str = Field(default="", description="For a GitHub issue, as owner/name.")


class ReportIn(In):
    report: str = ""


@operation(f"POST {ARENA}/disputes", "disputes.create", Scope.PARTICIPATE)
def dispute(request: HttpRequest, arena: int, body: ReasonIn) -> None:
    """Hold a provisional outcome in which you took part, where its mechanism allows that."""
    perform(request, arena, outcomes.dispute, reason=body.reason)


@operation(f"POST {ARENA}/holds/{{hold}}/resolve", "disputes.resolve", Scope.MANAGE)
def resolve(request: HttpRequest, arena: int, hold: str, body: ReasonIn) -> None:
    """Resolve a dispute by discussion, saying what it found."""
    perform(request, arena, outcomes.resolve_dispute, hold=hold, resolution=body.reason)


@operation(f"POST {ARENA}/holds/{{hold}}/judge", "disputes.call_judge", Scope.MANAGE, ArenaOut)
def call_judge(request: HttpRequest, arena: int, hold: str, body: JudgeIn) -> ArenaOut:
    """Have one more judge score the disputed item, blind."""
    who = occupant_named(body.actor_ref, "actor_ref")
    link = perform(request, arena, outcomes.call_extra_judge, hold=hold, occupant=who)
    return arena_out(request, arena, link)


@operation(f"POST {ARENA}/actions", "actions.create", Scope.MANAGE, ArenaOut)
def create(request: HttpRequest, arena: int, body: ActionIn) -> ArenaOut:
    """Set something to be done about the outcome, or a task that prepares it to open."""
    owner = person_named(body.owner_ref, "owner_ref")
    action = outcomes.NewAction(owner=owner, **body.model_dump(exclude={"owner_ref"}))
    perform(request, arena, outcomes.set_action, action=action)
    return arena_out(request, arena)


@operation(f"POST {ARENA}/actions/{{action}}/complete", "actions.complete", Scope.PARTICIPATE)
def complete(request: HttpRequest, arena: int, action: str, body: ReportIn) -> None:
    """Mark an action done. An irreversible one waits for finality and for every hold."""
    perform(request, arena, outcomes.complete_action, action=action, report=body.report)
