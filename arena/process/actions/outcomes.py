"""After the outcome: disputes, actions, voiding and the archive."""

import re
from dataclasses import dataclass
from datetime import date

from arena.base import clock, text
from arena.base.long_work import computes_unlocked
from arena.base.refusals import Invalid, NotFound, Refusal
from arena.base.text import reason_given
from arena.people.actions import IssuedLink
from arena.people.models import User
from arena.process import facts
from arena.process.access import Access
from arena.process.actions import progress, results, seating
from arena.process.actions.acting import acting, end
from arena.process.actions.record import record
from arena.process.actions.seating import Occupant
from arena.process.models import Action, Arena, Hold, Outcome, Seat
from arena.process.queries.answers import admitted_exhibits
from arena.spec import Phase

REPOSITORY = re.compile(
    r"(?:https://github\.com/)?([A-Za-z0-9-]{1,39}/[\w.-]{1,100}?)(?:\.git)?/?", re.A
)


@dataclass(frozen=True)
class NewAction:
    kind: str
    title: str
    owner: User
    due_on: date
    irreversible: bool = False
    repository: str = ""


def dispute(*, actor: User, arena: Arena, reason: str) -> None:
    """It holds whatever would follow from the outcome, until it is resolved."""
    with acting(actor, arena) as access:
        access.require(access.outcomes.why_not_dispute())
        reason = reason_given(reason, missing="Say what is wrong with it.")
        record(access.arena, facts.Disputed(), by=actor)
        said = f"Someone who took part disputes it: {reason}"
        results.hold(access.arena, Hold.Kind.DISPUTE, said, result=access.procedure.outcome[0])


def resolve_dispute(*, actor: User, arena: Arena, hold: str, resolution: str) -> None:
    """By discussion: the scores stand, and the presiding officer says why."""
    with acting(actor, arena) as access:
        dispute = _dispute(access, hold)
        if dispute.kind != Hold.Kind.DISPUTE:
            raise Refusal("not-a-dispute", "After a recusal, the outcome must be counted again.")
        resolution = reason_given(resolution, missing="Say what the discussion concluded.")
        results.release(access.arena, dispute, resolution, by=actor)


@computes_unlocked
def recount(*, actor: User, arena: Arena, hold: str, reason: str) -> None:
    """A new outcome, from the answers that are left, supersedes the one that a recusal spoiled."""
    with acting(actor, arena) as access:
        if _dispute(access, hold).kind != Hold.Kind.RECUSAL:
            raise Refusal("not-a-recusal", "Only a recusal leads to a recount.")
        reason = reason_given(reason, missing="Give a reason.")
        progress.conclude(access.arena, reason, by=actor)


def call_extra_judge(
    *, actor: User, arena: Arena, hold: str, occupant: Occupant
) -> IssuedLink | None:
    """One more judge scores the disputed item, seeing no other judge's work."""
    with acting(actor, arena) as access:
        dispute, procedure = _dispute(access, hold), access.procedure
        if not (occupant.person or occupant.by_link):
            raise Invalid(
                "occupant", "Name the judge: anyone who claimed the seat would have looked."
            )
        if (phase := access.outcomes.phase_for_extra_judge(dispute)) is None:
            raise Refusal("no-judging", "There is nothing here that an extra judge could score.")
        seat = seating.new_seat(access.arena, procedure.role(phase.who[0]), Seat.Duty.EXTRA)
        issued = seating.fill(actor, access.arena, seat, occupant)
        access.arena.status = Arena.Status.RUNNING
        access.arena.save(update_fields=["status"])
        items = [dispute.item] if dispute.item else _judged_in(access, phase)
        asked = {"extra_place": seat.place, "extra_items": items}
        progress.open_stage(access.arena, phase, access.state.round, by=actor, **asked)
        return issued


def set_action(*, actor: User, arena: Arena, action: NewAction) -> Action:
    """Opening an issue publishes the outcome, so that always counts as irreversible."""
    with acting(actor, arena) as access:
        preparing = action.kind == Action.Kind.TASK and access.lifecycle.why_not_prepare() is None
        access.require(None if preparing else access.outcomes.why_not_follow_up())
        if action.kind not in Action.Kind.values:
            raise Invalid("kind", f"Choose {text.listing(Action.Kind.values, 'or')}.")
        if not Access(action.owner, access.arena).visibility.sees_arena:
            raise Invalid("owner", f"{action.owner} cannot see this. Invite them to it first.")
        is_issue, named = action.kind == Action.Kind.GITHUB, REPOSITORY.fullmatch(action.repository)
        if is_issue and not named:
            raise Invalid("repository", "Give the repository as owner/name.")
        made, new = arena.actions.get_or_create(
            kind=action.kind,
            title=text.checked(
                text.one_line(action.title), field="title", most=200, missing="Say what."
            ),
            owner=action.owner,
            due_on=action.due_on,
            irreversible=action.irreversible or is_issue,
            repository=named[1] if named and is_issue else "",
            lapsed_at=None,
        )
        if new:
            fact = facts.ActionSet(made.title, made.owner_id, str(made.due_on), made.irreversible)
            record(access.arena, fact, by=actor)
        return made


def complete_action(*, actor: User, arena: Arena, action: str, report: str) -> None:
    with acting(actor, arena) as access:
        done = arena.actions.filter(key=text.plain(action)).first()
        if done is None or not access.visibility.sees_outcome:
            raise NotFound
        access.require(access.outcomes.why_not_complete(done))
        missing = "Say where the revised work is." if done.kind == Action.Kind.ARTIFACT else None
        done.done_at, done.report = clock.now(), reason_given(report, missing=missing)
        done.save(update_fields=["done_at", "report"])
        # Naming a blind participant as they finish their own task would unmask them.
        by = None if any(seat.blind for seat in access.member.own_seats) else actor
        record(access.arena, facts.ActionDone(done.title, done.report), by=by)


def void(*, actor: User, arena: Arena, reason: str) -> None:
    """The record stays, and nothing follows from it."""
    with acting(actor, arena) as access:
        access.require(access.lifecycle.why_not_void())
        declare_void(access.arena, reason, by=actor)


def declare_void(arena: Arena, reason: str, *, by: User | None) -> None:
    """The caller holds the arena's lock."""
    reason = end(arena, Arena.Status.VOID, reason)
    arena.outcomes.exclude(state=Outcome.State.SUPERSEDED).update(state=Outcome.State.VOID)
    record(arena, facts.Voided(reason), by=by)
    results.end_consequences(arena, "The outcome is void.")


def archive(*, actor: User, arena: Arena, reason: str = "") -> None:
    with acting(actor, arena) as access:
        access.require(access.lifecycle.why_not_archive())
        reason = reason_given(reason, missing=None if access.member.presides else "Give a reason.")
        access.arena.archived_at = clock.now()
        access.arena.save(update_fields=["archived_at"])
        record(access.arena, facts.Archived(reason), by=actor)


def _judged_in(access: Access, phase: Phase) -> list[int]:
    admitted = [number for number, _ in admitted_exhibits(access.state)]
    return admitted if phase.is_over_offers else list(access.terms.numbered_items)


def _dispute(access: Access, key: str) -> Hold:
    access.require(access.permissions.why_not_clerk())
    for hold in access.state.holds:
        if hold.key == key:
            access.require(access.outcomes.why_not_settle(hold))
            return hold
    raise NotFound
