"""Where an outcome stands: its finality, holds and actions."""

from dataclasses import dataclass
from datetime import date, datetime
from urllib.parse import urlencode

from django.contrib.auth.models import AnonymousUser
from django.db.models import QuerySet

from arena.base import plain_sql
from arena.people.access import Viewer
from arena.people.models import User
from arena.process.access import Access, blinded_in, visible_arenas
from arena.process.models import Action, Arena, Hold, Outcome, Seat, Signal
from arena.process.queries.answers import signal_counts
from arena.reading.stakes import tokens_at_stake
from arena.spec import AUDIENCE


@dataclass(frozen=True)
class HoldLine:
    key: str
    kind: str
    reason: str
    released: bool
    resolution: str
    may_settle: bool
    takes_a_judge: bool


@dataclass(frozen=True)
class Planned:
    key: str
    kind: str
    kind_label: str
    title: str
    owner: str
    due_on: date
    irreversible: bool
    done: bool
    lapsed: bool
    report: str
    waits: str
    may_complete: bool
    repository: str
    draft_at: str


@dataclass(frozen=True)
class OutcomeStatus:
    arena: int
    decision: str
    state: str
    final_at: datetime
    route: str
    payout: str
    on_appeal: str
    superseded: list[str]
    holds: list[HoldLine]
    actions: list[Planned]
    may_follow_up: bool
    may_dispute: bool


@dataclass(frozen=True)
class Signals:
    item: int
    text: str
    favour: int | None
    against: int | None
    own: bool | None


def outcome_status(access: Access) -> OutcomeStatus | None:
    outcome = access.state.outcome
    if outcome is None or not access.visibility.sees_outcome:
        return None
    earlier = access.arena.outcomes.filter(pk__lt=outcome.pk)
    return OutcomeStatus(
        arena=access.arena.pk,
        decision=outcome.decision,
        state=outcome.state,
        final_at=outcome.final_at,
        route=access.terms.appeal.route,
        payout=_payout(access, outcome),
        on_appeal=outcome.on_appeal,
        superseded=[other.decision for other in earlier],
        holds=[_held(access, hold) for hold in access.state.holds],
        actions=[_planned(access, a) for a in access.arena.actions.select_related("owner")],
        may_follow_up=access.outcomes.why_not_follow_up() is None,
        may_dispute=access.outcomes.why_not_dispute() is None,
    )


def preparations(access: Access) -> list[Planned]:
    """The tasks that were set so that it can open."""
    if access.arena.status != Arena.Status.GATHERING:
        return []
    return [_planned(access, action) for action in access.arena.actions.select_related("owner")]


def is_beyond_recall(arena: Arena) -> bool:
    """Whether its outcome is final, and nothing holds it."""
    decided = arena.status == Arena.Status.DECIDED
    return decided and Access(AnonymousUser(), arena).outcomes.why_not_irreversible() is None


def progress_of(access: Access) -> object:
    """Changes whenever an outcome's holds or actions do, and is the same for every spectator."""
    if access.state.outcome is None and access.arena.status != Arena.Status.GATHERING:
        return None
    actions = list(access.arena.actions.values_list("key", "done_at", "lapsed_at"))
    return [(hold.key, hold.released_at) for hold in access.state.holds], actions


def issue_address(action: Planned, access: Access, arena_address: str) -> str:
    """A link that opens GitHub's form, filled in. There is none while the action must wait."""
    outcome = access.state.outcome
    if action.kind != Action.Kind.GITHUB or not action.may_complete or outcome is None:
        return ""
    body = f"{access.arena.question}\n\nOutcome: {outcome.decision}\n\nRecord: {arena_address}"
    query = urlencode({"title": action.title, "body": body})
    return f"https://github.com/{action.repository}/issues/new?{query}"


def signals(access: Access) -> list[Signals]:
    """The counts are None while they are kept from the viewer."""
    if not access.procedure.signals:
        return []
    shown = access.visibility.sees_the_audience
    counts = {item: pair for item, *pair in signal_counts(access.arena)} if shown else {}
    where, person = "arena_id = %s AND person_id = %s", access.person
    has_none = shown and not counts
    given = (
        plain_sql.rows(Signal, where, access.arena.pk, person.principal)
        if person and not has_none
        else []
    )
    own = {signal.item: signal.favours for signal in given}

    def line(item: int, text: str) -> Signals:
        favour, against = counts.get(item, [0, 0]) if shown else (None, None)
        return Signals(item, text, favour, against, own.get(item))

    return [line(item, text) for item, text in access.terms.numbered_items.items()]


def reputation(viewer: Viewer, person: User) -> list[tuple[Arena, str, Outcome]]:
    """Outcomes with reputation at stake, where this person was named and the viewer may look."""
    seats: QuerySet[Seat] = person.seats.filter(
        state=Seat.State.ACCEPTED,
        blind=False,
        arena__rules__stakes__reputation=True,
        arena__in=visible_arenas(viewer),
    )
    seats = seats.exclude(role=AUDIENCE).exclude(duty=Seat.Duty.ALTERNATE)
    roles = {seat.arena_id: seat.role for seat in seats.exclude(arena__in=blinded_in(viewer))}
    outcomes = Outcome.objects.filter(arena__in=roles, state__in=Outcome.STANDING).select_related(
        "arena"
    )
    return [
        (outcome.arena, outcome.arena.procedure.role(roles[outcome.arena_id]).label, outcome)
        for outcome in outcomes.order_by("-at")
    ]


def _payout(access: Access, outcome: Outcome) -> str:
    if not (staked := tokens_at_stake(access.arena)):
        return ""
    waits = access.outcomes.why_not_irreversible()
    cut = f", of which {outcome.share}% stands after the appeal" if outcome.share < 100 else ""
    return f"{staked} at stake{cut}. {waits.message if waits else 'Nothing holds it.'}"


def _held(access: Access, hold: Hold) -> HoldLine:
    released = hold.released_at is not None
    may_settle = access.outcomes.why_not_settle(hold) is None
    judged = bool(may_settle and hold.result and access.outcomes.phase_for_extra_judge(hold))
    return HoldLine(hold.key, hold.kind, hold.reason, released, hold.resolution, may_settle, judged)


def _planned(access: Access, action: Action) -> Planned:
    waits = None if action.done_at else access.outcomes.why_action_waits(action)
    # Whoever set it chose them by name, and must not learn from an alias that they walked in.
    seats = (
        s for s in access.state.seats_of(action.owner) if s.role != AUDIENCE and not s.walked_in
    )
    hidden = [
        seat for seat in seats if not access.identities.sees_holder(seat.role, seat.holder_id)
    ]
    alias = access.procedure.alias(hidden[0].role, hidden[0].pseudonym) if hidden else ""
    return Planned(
        key=action.key,
        kind=action.kind,
        kind_label=action.get_kind_display(),
        title=action.title,
        owner=alias or str(action.owner),
        due_on=action.due_on,
        irreversible=action.irreversible,
        done=action.done_at is not None,
        lapsed=action.lapsed_at is not None,
        report=action.report,
        waits=waits.message if waits else "",
        may_complete=access.outcomes.why_not_complete(action) is None,
        repository=action.repository,
        draft_at=action.draft_at,
    )
