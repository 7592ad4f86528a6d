"""Seats: accepting, leaving, offering, and conflicts."""

from dataclasses import replace

from django.http import HttpRequest
from ninja import Field, Router

from arena.base.refusals import Refusal
from arena.people.api.operations import In, Scope, actor, operation
from arena.process.actions import seats
from arena.process.actions.seating import Acceptance
from arena.process.api.arenas import ReasonIn
from arena.process.api.proposals import Assignment, conflict_in, occupant_named, renamed, role_named
from arena.process.api.shapes import ArenaOut, arena_out, entering
from arena.process.procedure import AUDIENCE, RoleRef

router = Router()
SEAT = "/arenas/{int:arena}/seats/{seat}"


class AcceptIn(In):
    version: int | None = Field(default=None, description="The version of the terms that you read.")
    conflict_disclosure: str | None = Field(
        default=None, description="For a judge: `none`, or what it is."
    )


class DisclosureIn(In):
    conflict_disclosure: str


class InviteIn(Assignment):
    alternate: bool = False


class SwapIn(In):
    actor_ref: str = Field(description="As in `arenas.create`.")
    reason: str = ""


@operation(router, f"POST {SEAT}/accept", "seats.accept", Scope.PARTICIPATE, ArenaOut)
def accept(request: HttpRequest, arena: int, seat: str, body: AcceptIn) -> ArenaOut:
    """Accept an invitation or claim an open seat, and with it the terms."""
    disclosed = body.conflict_disclosure
    agreed = Acceptance(body.version, None if disclosed is None else conflict_in(disclosed))
    try:
        found = entering(request, arena).arena
        seats.take_seat(actor=actor(request), arena=found, seat=seat, acceptance=agreed)
    except Refusal as refusal:
        raise renamed(refusal, {"conflict": "conflict_disclosure"}) from refusal
    return arena_out(request, arena)


@operation(router, f"POST {SEAT}/leave", "seats.leave", Scope.PARTICIPATE)
def leave(request: HttpRequest, arena: int, seat: str) -> None:
    """Decline an invitation, or give a seat up."""
    seats.leave_seat(actor=actor(request), arena=entering(request, arena).arena, seat=seat)


@operation(router, "POST /arenas/{int:arena}/disclosure", "seats.disclose", Scope.PARTICIPATE)
def disclose(request: HttpRequest, arena: int, body: DisclosureIn) -> None:
    """As a seated judge, disclose a conflict, or that you have none."""
    found, conflict = entering(request, arena).arena, conflict_in(body.conflict_disclosure)
    seats.disclose(actor=actor(request), arena=found, conflict=conflict)


@operation(router, "POST /arenas/{int:arena}/seats", "seats.invite", Scope.MANAGE, ArenaOut)
def invite(request: HttpRequest, arena: int, body: InviteIn) -> ArenaOut:
    """Invite someone to a role, or with `role:audience` to watch."""
    access, role = entering(request, arena), AUDIENCE
    if body.role_ref != RoleRef.AUDIENCE:
        role = role_named(access.procedure, body.role_ref, "role_ref").key
    who = replace(occupant_named(body.actor_ref, "actor_ref"), alternate=body.alternate)
    link = seats.add_seat(actor=actor(request), arena=access.arena, role=role, occupant=who)
    return arena_out(request, arena, link)


@operation(router, f"POST {SEAT}/swap", "seats.swap", Scope.MANAGE, ArenaOut)
def swap(request: HttpRequest, arena: int, seat: str, body: SwapIn) -> ArenaOut:
    """Offer a seat to someone else, or empty it."""
    found, who = entering(request, arena).arena, occupant_named(body.actor_ref, "actor_ref")
    link = seats.swap_seat(
        actor=actor(request), arena=found, seat=seat, occupant=who, reason=body.reason
    )
    return arena_out(request, arena, link)


@operation(router, f"POST {SEAT}/mitigate", "seats.mitigate", Scope.MANAGE)
def mitigate(request: HttpRequest, arena: int, seat: str, body: ReasonIn) -> None:
    """Let a judge sit despite a conflict, saying how it is handled."""
    found = entering(request, arena).arena
    seats.mitigate(actor=actor(request), arena=found, seat=seat, mitigation=body.reason)
