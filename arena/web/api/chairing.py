"""What the presiding officer, or a clerk, can do."""

from collections.abc import Callable
from typing import Any

from django.http import HttpRequest
from ninja import Field, Schema

from arena.people.api.operations import In, Operations, Scope, actor
from arena.process.actions import chairing, outcomes
from arena.web.api.shapes import ARENA, ReasonIn, entering

operation = Operations()


class StageIn(In):
    stage: int = Field(
        description="The number of the open stage. If it has closed, nothing happens."
    )
    reason: str = ""


class OptionalReason(In):
    reason: str = Field(default="", description="A clerk must give one.")


NO_REASON = OptionalReason()


class SkipIn(StageIn):
    seat: str


class TimeIn(StageIn):
    minutes: int


class Awaiting(Schema):
    awaiting_consent: list[str] = Field(
        description="Seats that must agree before they are skipped."
    )


def perform(
    request: HttpRequest, arena: int, action: Callable[..., Any], /, **arguments: Any
) -> Any:
    return action(actor=actor(request), arena=entering(request, arena).arena, **arguments)


@operation(f"POST {ARENA}/advance", "arenas.advance", Scope.MANAGE, Awaiting)
def advance(request: HttpRequest, arena: int, body: StageIn) -> Awaiting:
    """Close the open phase, skipping whoever has not answered."""
    awaited = perform(request, arena, chairing.advance, **body.model_dump())
    return Awaiting(awaiting_consent=[seat.key for seat in awaited])


@operation(f"POST {ARENA}/skip", "arenas.skip", Scope.MANAGE, Awaiting)
def skip(request: HttpRequest, arena: int, body: SkipIn) -> Awaiting:
    """Pass over one seat."""
    awaited = perform(request, arena, chairing.skip, **body.model_dump())
    return Awaiting(awaiting_consent=[seat.key for seat in awaited])


@operation(f"POST {ARENA}/add-time", "arenas.add_time", Scope.MANAGE)
def add_time(request: HttpRequest, arena: int, body: TimeIn) -> None:
    """Extend the open phase."""
    perform(request, arena, chairing.add_time, **body.model_dump())


@operation(f"POST {ARENA}/pause", "arenas.pause", Scope.MANAGE)
def pause(request: HttpRequest, arena: int, body: ReasonIn) -> None:
    """Stop the clock."""
    perform(request, arena, chairing.pause, reason=body.reason)


@operation(f"POST {ARENA}/resume", "arenas.resume", Scope.MANAGE)
def resume(request: HttpRequest, arena: int, body: OptionalReason = NO_REASON) -> None:
    """Start it again, giving back the time that was left."""
    perform(request, arena, chairing.resume, reason=body.reason)


@operation(f"POST {ARENA}/withdraw", "arenas.withdraw", Scope.MANAGE)
def withdraw(request: HttpRequest, arena: int, body: ReasonIn) -> None:
    """End it with no outcome."""
    perform(request, arena, chairing.withdraw, reason=body.reason)


@operation(f"POST {ARENA}/void", "arenas.void", Scope.MANAGE)
def void(request: HttpRequest, arena: int, body: ReasonIn) -> None:
    """Declare the proceedings, and any outcome, void."""
    perform(request, arena, outcomes.void, reason=body.reason)


@operation(f"POST {ARENA}/archive", "arenas.archive", Scope.MANAGE)
def archive(request: HttpRequest, arena: int, body: OptionalReason = NO_REASON) -> None:
    """Freeze it for good."""
    perform(request, arena, outcomes.archive, reason=body.reason)
