"""Snapshots, tallies, outcomes and holds. The caller holds the arena's lock."""

from dataclasses import asdict
from datetime import datetime, timedelta

from arena.base import clock
from arena.people.models import User
from arena.process import facts
from arena.process.actions.record import record
from arena.process.actions.versions import adopt_if_accepted
from arena.process.models import Arena, Comment, Hold, Outcome, Result, Seat, Snapshot, Stage
from arena.process.procedure.deciding import decision_of
from arena.process.queries.answers import compute, revealed, signal_counts, sources
from arena.process.rules import Figures

SENATE = "The stakes are high, so the outcome needs the Senate’s approval."
CONFLICT = "A judge declared a conflict after judging, and it has not been ruled on."


def freeze(arena: Arena, stage: Stage) -> None:
    """Only what any spectator can read is evidence. Questions and discussion stay outside."""
    contributions = revealed(arena)
    corrections = arena.comments.filter(kind=Comment.Kind.CORRECTION, about__in=contributions)
    snapshot = Snapshot(
        arena=arena,
        stage=stage,
        contributions=sorted(contribution.digest for contribution in contributions),
        corrections=sorted(correction.digest for correction in corrections),
        sources=[asdict(source) for source in sources(arena, contributions)],
    ).append()
    record(arena, facts.Frozen(stage.number, snapshot.digest), by=None)


def tally(arena: Arena, stage: Stage, key: str, outcome: Outcome | None = None) -> Figures:
    """Signals count only in an outcome, since a tally is seen by judges who are still at work."""
    signals = signal_counts(arena) if outcome else []
    figures = compute(arena, key, up_to=stage, signals=signals)
    result = Result(
        arena=arena,
        stage=stage,
        outcome=outcome,
        key=key,
        version=arena.version,
        signals=signals,
        figures=figures.model_dump(mode="json"),
    ).append()
    record(arena, facts.Tallied(key, result.digest), by=None)
    return figures


def decide(arena: Arena, last: Stage) -> None:
    """The outcome and its holds are written together, so it is never free for an instant."""
    figures = _record_outcome(arena, last)
    if arena.terms.is_high_stakes:
        _hold(arena, Hold.Kind.SENATE, SENATE)
    if (
        arena.seats.filter(conflict=Seat.Conflict.DECLARED, has_spoken=True)
        .exclude(state=Seat.State.ENDED)
        .exists()
    ):
        _hold(arena, Hold.Kind.CONFLICT, CONFLICT)
    titles, limit = arena.terms.numbered_items, arena.terms.spread_limit
    for key, result in figures.items():
        for item in result.disputed:
            reason = f"The judges’ totals on “{titles[item]}” are more than {limit} apart."
            _hold(arena, Hold.Kind.DISPUTE, reason, result=key, item=item)
    adopt_if_accepted(arena)


def conclude_dispute(arena: Arena, stage: Stage, *, heard: bool) -> None:
    """An extra judge's scorecard joins the others in a new outcome. With none, the old stands."""
    if not heard:
        arena.status = Arena.Status.DECIDED
        arena.save(update_fields=["status"])
        return
    arena.outcomes.update(state=Outcome.State.SUPERSEDED)
    _record_outcome(arena, stage)
    for hold in arena.holds.filter(released_at=None, item__in=stage.extra_items):
        release(arena, hold, "An extra judge was heard, blind.", by=None)


def finalise_if_due(arena: Arena) -> datetime | None:
    """Returns when the outcome will be final, if it is not yet."""
    outcome = arena.outcomes.filter(state=Outcome.State.PROVISIONAL).first()
    if outcome is None or clock.now() < outcome.final_at:
        return outcome.final_at if outcome else None
    outcome.state = Outcome.State.FINAL
    outcome.save(update_fields=["state"])
    record(arena, facts.Final(), by=None)
    return None


def release(arena: Arena, hold: Hold, resolution: str, *, by: User | None) -> None:
    hold.released_at, hold.resolution = clock.now(), resolution
    hold.save(update_fields=["released_at", "resolution"])
    record(arena, facts.HoldReleased(resolution), by=by)


def _record_outcome(arena: Arena, last: Stage) -> dict[str, Figures]:
    now = clock.now()
    outcome = arena.outcomes.create(final_at=now + timedelta(hours=arena.terms.appeal_hours))
    figures = {key: tally(arena, last, key, outcome) for key in arena.procedure.outcome}
    outcome.decision = decision_of(list(figures.values()))
    outcome.save(update_fields=["decision"])
    arena.status, arena.decided_at = Arena.Status.DECIDED, now
    arena.save(update_fields=["status", "decided_at"])
    record(arena, facts.Decided(outcome.decision), by=None)
    return figures


def _hold(
    arena: Arena, kind: Hold.Kind, reason: str, result: str = "", item: int | None = None
) -> None:
    arena.holds.create(kind=kind, reason=reason, result=result, item=item)
    record(arena, facts.Held(reason), by=None)
