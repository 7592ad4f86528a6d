"""Seats: accepting, leaving, offering, and conflicts."""

from collections.abc import Callable
from dataclasses import replace
from typing import Any

from django.http import HttpRequest
from ninja import Field

from arena.base.refusals import Invalid, Refusal
from arena.people.api.operations import Done, In, Operations, Scope, actor
from arena.process.access import Access
from arena.process.actions import conflicts
from arena.process.actions.seating import Acceptance, Disclosure
from arena.setup.actions import seats
from arena.setup.api.proposals import Assignment, conflict_in, renamed, role_named
from arena.spec import AUDIENCE, RoleRef
from arena.web.api.chairing import perform
from arena.web.api.occupants import occupant_named
from arena.web.api.shapes import CASE, ArenaOut, ReasonIn, arena_out, entering

operation = Operations()
SEAT = "/arenas/{int:arena}/seats/{seat}"


class ConflictIn(In):
    conflict_disclosure: str | None = Field(
        default=None, description="For a judge: `none`, or what it is."
    )
    interests: list[int] = Field(default=[], description="Those of `interests.list` that apply.")
    item: int | None = Field(default=None, description="If it concerns only one item.")
    steps_aside: bool = Field(default=False, description="Recuses you at once.")
    direct_benefit: bool = Field(default=False, description="Recuses you at once.")

    def disclosure(self) -> Disclosure | None:
        given = self.model_dump(include={"item", "steps_aside", "direct_benefit"})
        details = conflict_in(self.conflict_disclosure or "")
        said = Disclosure(details, tuple(self.interests), **given)
        return None if self.conflict_disclosure is None and said == Disclosure() else said


class AcceptIn(ConflictIn):
    version: int | None = Field(default=None, description="The version of the terms that you read.")


class AlternateIn(ReasonIn):
    alternate: str = Field(description="The id of the alternate's seat.")


class ReissueIn(ReasonIn):
    discard: bool = Field(
        default=False, description="Strike what the seat answered in the open phase, and ask again."
    )


class InviteIn(Assignment):
    alternate: bool = False


class SwapIn(In):
    actor_ref: str = Field(description="As in `arenas.create`.")
    reason: str = ""


@operation(f"POST {SEAT}/accept", "seats.accept", Scope.PARTICIPATE, ArenaOut | Done)
def accept(request: HttpRequest, arena: int, seat: str, body: AcceptIn) -> ArenaOut | Done:
    """Accept a seat, and with it the terms. If a disclosure shuts you out, you get `done`."""
    found, agreed = entering(request, arena).arena, Acceptance(body.version, body.disclosure())
    try:
        seats.take_seat(actor=actor(request), arena=found, seat=seat, acceptance=agreed)
    except Refusal as refusal:
        raise renamed(refusal, {"conflict": "conflict_disclosure"}) from refusal
    return Done() if Access(actor(request), found).member.bar else arena_out(request, arena)


@operation(f"POST {SEAT}/leave", "seats.leave", Scope.PARTICIPATE)
def leave(request: HttpRequest, arena: int, seat: str) -> None:
    """Decline an invitation, or give a seat up."""
    seats.leave_seat(actor=actor(request), arena=entering(request, arena).arena, seat=seat)


@operation("POST /arenas/{int:arena}/disclosure", "seats.disclose", Scope.PARTICIPATE)
def disclose(request: HttpRequest, arena: int, body: ConflictIn) -> None:
    """Disclose a conflict, or that you have none, or recuse yourself."""
    if (said := body.disclosure()) is None:
        raise Invalid("conflict_disclosure", "Give `none`, or what the conflict is.")
    conflicts.disclose(actor=actor(request), arena=entering(request, arena).arena, disclosure=said)


@operation("POST /arenas/{int:arena}/seats", "seats.invite", Scope.MANAGE, ArenaOut)
def invite(request: HttpRequest, arena: int, body: InviteIn) -> ArenaOut:
    """Invite someone to a role, or with `role:audience` to watch."""
    access, role = entering(request, arena), AUDIENCE
    if body.role_ref != RoleRef.AUDIENCE:
        role = role_named(access.procedure, body.role_ref, "role_ref").key
    who = replace(occupant_named(body.actor_ref, "actor_ref"), alternate=body.alternate)
    link = seats.add_seat(actor=actor(request), arena=access.arena, role=role, occupant=who)
    return arena_out(request, arena, link)


@operation(f"POST {SEAT}/swap", "seats.swap", Scope.MANAGE, ArenaOut)
def swap(request: HttpRequest, arena: int, seat: str, body: SwapIn) -> ArenaOut:
    """Offer a seat to someone else, or empty it."""
    return _hand_over(request, arena, seats.swap_seat, body, seat=seat)


@operation(f"POST {SEAT}/reassign", "seats.reassign", Scope.MANAGE, ArenaOut)
def reassign(request: HttpRequest, arena: int, seat: str, body: SwapIn) -> ArenaOut:
    """Hand a seat's unfinished work to someone else. What it has given still counts."""
    return _hand_over(request, arena, seats.reassign, body, seat=seat)


@operation(f"POST {CASE}/replace", "conflicts.replace", Scope.MANAGE, ArenaOut)
def replace_recused(request: HttpRequest, arena: int, key: str, body: SwapIn) -> ArenaOut:
    """As a conflict officer, fill the place that this recusal left."""
    return _hand_over(request, arena, seats.replace_recused, body, case=key)


@operation(f"POST {SEAT}/reissue", "seats.reissue_link", Scope.MANAGE, ArenaOut)
def reissue_link(request: HttpRequest, arena: int, seat: str, body: ReissueIn) -> ArenaOut:
    """Give a guest a new link, which shows no earlier answers. It goes on the record."""
    link = perform(request, arena, seats.reissue_link, seat=seat, **body.model_dump())
    return arena_out(request, arena, link)


@operation(f"POST {SEAT}/alternate", "seats.seat_alternate", Scope.MANAGE)
def seat_alternate(request: HttpRequest, arena: int, seat: str, body: AlternateIn) -> None:
    """Put an alternate in this seat's place."""
    perform(request, arena, seats.seat_alternate, seat=seat, **body.model_dump())


def _hand_over(
    request: HttpRequest, arena: int, action: Callable[..., Any], body: SwapIn, **which: str
) -> ArenaOut:
    found, who = entering(request, arena).arena, occupant_named(body.actor_ref, "actor_ref")
    link = action(actor=actor(request), arena=found, occupant=who, reason=body.reason, **which)
    return arena_out(request, arena, link)
