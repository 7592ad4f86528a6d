"""Reviewing, in a reviewer's words. These go by roles and phases, so they fit any mechanism."""

from collections.abc import Callable
from dataclasses import replace

from django.http import HttpRequest
from ninja import Field

from arena.base.refusals import Refusal
from arena.people.api.operations import In, Operations, Scope, actor
from arena.process.access import Access
from arena.setup.actions import seats
from arena.setup.api.proposals import role_named
from arena.spec import Phase, RoleRef
from arena.web.api.occupants import occupant_named
from arena.web.api.shapes import ArenaOut, arena_out, entering
from arena.web.api.turns import AnswerIn, Submitted, submitted

operation = Operations()
REVIEWS = "/arenas/{int:arena}/reviews"


class ReviewerIn(In):
    actor_ref: str = Field(description="As in `arenas.create`.")
    alternate: bool = False


@operation(f"POST {REVIEWS}/invite", "reviews.invite", Scope.MANAGE, ArenaOut)
def invite(request: HttpRequest, arena: int, body: ReviewerIn) -> ArenaOut:
    """Invite a reviewer, who accepts with `seats.accept`."""
    access = entering(request, arena)
    role = role_named(access.procedure, RoleRef.REVIEWER, "actor_ref").key
    who = replace(occupant_named(body.actor_ref, "actor_ref"), alternate=body.alternate)
    link = seats.add_seat(actor=actor(request), arena=access.arena, role=role, occupant=who)
    return arena_out(request, arena, link)


@operation(f"POST {REVIEWS}/decline", "reviews.decline", Scope.PARTICIPATE)
def decline(request: HttpRequest, arena: int) -> None:
    """Decline to review."""
    access = entering(request, arena)
    seat = next((s for s in access.member.own_seats if access.procedure.role(s.role).judges), None)
    if seat is None:
        raise Refusal("not-yours", "You have not been asked to review this.")
    seats.leave_seat(actor=actor(request), arena=access.arena, seat=seat.key)


@operation(f"POST {REVIEWS}/submit", "reviews.submit", Scope.PARTICIPATE, Submitted)
def submit(request: HttpRequest, arena: int, body: AnswerIn) -> Submitted:
    """Submit your review. `turns.list` gives its schema."""

    def is_a_review(access: Access, phase: Phase) -> bool:
        return not phase.starts_from and access.procedure.role(phase.who[0]).judges

    return _answer(request, arena, body, "a first review", is_a_review)


@operation(f"POST {REVIEWS}/revise", "reviews.revise", Scope.PARTICIPATE, Submitted)
def revise(request: HttpRequest, arena: int, body: AnswerIn) -> Submitted:
    """As a reviewer, update your review. As an author, submit the revised work."""

    def is_a_revision(access: Access, phase: Phase) -> bool:
        return bool(phase.starts_from) or phase.creates == "version"

    return _answer(request, arena, body, "a revision", is_a_revision)


@operation(f"POST {REVIEWS}/decision", "reviews.editorial_decision", Scope.MANAGE, Submitted)
def decide(request: HttpRequest, arena: int, body: AnswerIn) -> Submitted:
    """As the editor, give `decision` and `rationale`."""

    def is_the_decision(access: Access, phase: Phase) -> bool:
        inputs = access.procedure.rule(access.procedure.outcome[0]).inputs()
        presiding = access.procedure.role(phase.who[0]).presides
        return presiding and any(place.startswith(f"{phase.key}.") for place in inputs)

    return _answer(request, arena, body, "a decision", is_the_decision)


def _answer(
    request: HttpRequest,
    arena: int,
    body: AnswerIn,
    what: str,
    fits: Callable[[Access, Phase], bool],
) -> Submitted:
    access = entering(request, arena)
    stage, phase = access.state.stage, access.state.phase
    if not (stage and phase and fits(access, phase)):
        now = phase.label if phase else access.arena.get_status_display()
        raise Refusal("out-of-turn", f"This is not the time for {what}. Now: {now}.")
    return submitted(request, access, stage, body)
