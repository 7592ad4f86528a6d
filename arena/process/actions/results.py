"""Snapshots, tallies, outcomes and holds. The caller holds the arena's lock."""

from datetime import datetime, timedelta
from typing import Any

from arena.base import clock
from arena.evidence.citations import Citation
from arena.people.models import User
from arena.process import facts
from arena.process.access import ArenaState
from arena.process.actions.record import record
from arena.process.actions.versions import adopt_if_accepted
from arena.process.models import Arena, Comment, Hold, Outcome, Result, Snapshot, Stage
from arena.process.queries.answers import (
    compute,
    replies_to,
    revealed,
    roll_of,
    signal_counts,
    sources,
)
from arena.process.queries.rule_inputs import rule_inputs_for
from arena.spec.deciding import decision_of
from arena.spec.rules import Figures

SENATE = "The stakes are high, so the outcome needs the Senate’s approval."
REFERRED = "It was sent to the Senate for review, so the outcome needs its approval."
CONFLICT = "Someone who judged may have a conflict, which has not been ruled on."


def freeze(arena: Arena, stage: Stage) -> None:
    """Only what any spectator can read is evidence. Questions and discussion stay outside."""
    contributions = revealed(arena)
    corrections = arena.comments.filter(kind=Comment.Kind.CORRECTION, about__in=contributions)
    replies = replies_to(arena, contributions)
    snapshot = Snapshot(
        arena=arena,
        stage=stage,
        contributions=sorted(contribution.digest for contribution in contributions),
        corrections=sorted(correction.digest for correction in corrections),
        replies=sorted(reply.digest for reply in replies),
        sources=[_as_seen(source) for source in sources(arena, contributions)],
    ).append()
    record(arena, facts.Frozen(stage.number, snapshot.digest), by=None)


def _as_seen(source: Citation) -> dict[str, Any]:
    """The library changes, so its word at this moment is kept too."""
    found = [f"found in {source.entry.found_by}"] if source.entry and source.entry.found_by else []
    seen = [*found, *(mark.words for mark in source.marks)]
    return {**source.stored(), "title": source.title or source.work.title, "seen": seen}


def tally(arena: Arena, stage: Stage, key: str, outcome: Outcome | None = None) -> Figures:
    """Signals count only in an outcome, since a tally is seen by judges who are still at work."""
    signals = signal_counts(arena) if outcome else []
    rule_inputs = rule_inputs_for(arena, key, stage)
    figures = compute(arena, key, up_to=stage, signals=signals, rule_inputs=rule_inputs)
    result = Result(
        arena=arena,
        stage=stage,
        outcome=outcome,
        key=key,
        version=arena.version,
        signals=signals,
        roll=roll_of(arena, key),
        givens=rule_inputs.model_dump(mode="json", exclude_defaults=True),
        figures=figures.model_dump(mode="json"),
    ).append()
    record(arena, facts.Tallied(key, result.digest), by=None)
    return figures


def decide(arena: Arena, last: Stage) -> None:
    """The outcome and its holds are written together, so it is never free for an instant."""
    if arena.procedure.has_lots:
        record(arena, facts.SeedPublished(arena.lot_seed), by=None)
    figures = _record_outcome(arena, last)
    _hold_for_the_senate(arena)
    hold_for_open_cases(arena)
    _hold_disputed(arena, figures)
    adopt_if_accepted(arena)


def _hold_disputed(arena: Arena, figures: dict[str, Figures]) -> None:
    titles, limit = ArenaState(arena).titles, arena.terms.spread_limit
    held = arena.holds.filter(kind=Hold.Kind.DISPUTE, released_at=None)
    for key, result in figures.items():
        for item in (n for n in result.disputed if not held.filter(result=key, item=n).exists()):
            reason = f"The judges’ totals on “{titles[item]}” are more than {limit} apart."
            hold(arena, Hold.Kind.DISPUTE, reason, result=key, item=item)


def end_consequences(arena: Arena, why: str) -> None:
    """The outcome is void or sent back, so nothing is to be done about it, and nothing holds it."""
    lapse_actions(arena)
    for held in arena.holds.filter(released_at=None):
        release(arena, held, why, by=None)


def lapse_actions(arena: Arena) -> None:
    arena.actions.filter(done_at=None, lapsed_at=None).update(lapsed_at=clock.now())


def taint_what_was_erased(arena: Arena) -> None:
    """Counting again without an erased score would let the erasure decide, so it is asked again."""
    procedure = arena.procedure
    read = {place for rule in procedure.outcome_rules if rule.decides for place in rule.inputs()}
    for answer in arena.contributions.counted() if arena.has_tombstones else []:
        gone = {
            f"{answer.stage.phase}.{key}" for key in answer.digests.keys() - answer.salts.keys()
        }
        phase = procedure.phase(answer.stage.phase)
        if (
            any(procedure.places[place].is_score for place in gone & read)
            and not phase.is_voluntary
        ):
            arena.stages.filter(pk=answer.stage_id).update(tainted=True)


def conclude_dispute(arena: Arena, stage: Stage, *, heard: bool) -> None:
    """With no scorecard from the extra judge, the dispute stands as it was."""
    if not heard:
        arena.status = Arena.Status.DECIDED
        arena.save(update_fields=["status"])
        return
    for settled in arena.holds.filter(
        released_at=None, kind=Hold.Kind.DISPUTE, item__in=stage.extra_items
    ):
        release(arena, settled, "An extra judge was heard, blind.", by=None)


def supersede(
    arena: Arena, last: Stage, resolution: str, *, by: User | None = None, follows_on: bool = False
) -> None:
    """The old outcome stays. Whatever approval it had does not pass to the new one.

    Its actions do, if the decision is the same or only `follows_on` from it.
    """
    old = arena.outcomes.latest("pk")
    arena.outcomes.exclude(state=Outcome.State.VOID).update(state=Outcome.State.SUPERSEDED)
    figures = _record_outcome(arena, last)
    if not follows_on:
        _lapse_actions_if_changed(arena, old)
    held = arena.holds.filter(released_at=None)
    for dispute in held.filter(kind=Hold.Kind.DISPUTE, result__in=figures, item__isnull=False):
        if dispute.item not in figures[dispute.result].disputed:
            release(arena, dispute, "The judges’ totals are no longer that far apart.", by=None)
    if last.is_rerun and by is None:
        _hold_disputed(arena, figures)
    recusals = list(held.filter(kind=Hold.Kind.RECUSAL))
    if last.extra_place and by is None and any(result.shortfall for result in figures.values()):
        # That judge took one place. The other holds stay, so that more can be called.
        recusals = [r for r in recusals if r.item in (None, *last.extra_items)][:1]
    for recusal in recusals:
        release(arena, recusal, resolution, by=by)
    _hold_for_the_senate(arena)
    hold_for_open_cases(arena)


def review(arena: Arena, ruling: str, share: int, reason: str) -> None:
    """An appeal's outcome takes the old one's place. It keeps its window and any approval."""
    old = arena.outcomes.latest("pk")
    share = min(share, old.share)
    arena.outcomes.update(state=Outcome.State.SUPERSEDED)
    record(arena, facts.Reviewed(ruling, share, reason), by=None)
    words = f"{ruling.capitalize()} on appeal."
    if share < 100:
        words += f" Of any payout or sanction, {share}% stands."
    since = arena.events.filter(kind=facts.Decided.kind).last()
    assert since is not None
    recused = arena.events.filter(kind=facts.SetAside.kind, sequence__gt=since.sequence).exists()
    last, given = arena.stages.latest("number"), {"on_appeal": words, "share": share}
    _record_outcome(arena, last, like=None if recused else old, final_at=old.final_at, **given)
    _lapse_actions_if_changed(arena, old)


def _lapse_actions_if_changed(arena: Arena, old: Outcome) -> None:
    if arena.outcomes.latest("pk").decision != old.decision:
        lapse_actions(arena)


def refer(arena: Arena) -> None:
    """Send it to the Senate, once and for good."""
    if arena.referred or arena.needs_senate or arena.procedure.convened:
        return
    arena.referred = True
    arena.save(update_fields=["referred"])
    if arena.status == Arena.Status.DECIDED:
        _hold_for_the_senate(arena)


def _hold_for_the_senate(arena: Arena) -> None:
    held = arena.holds.filter(kind=Hold.Kind.SENATE, released_at=None)
    if arena.needs_senate and not held.exists():
        hold(arena, Hold.Kind.SENATE, SENATE if arena.high_stakes else REFERRED)


def retally(arena: Arena, changed: list[Stage]) -> None:
    """Bring up to date each running tally that read these stages."""
    procedure = arena.procedure
    keys = {key for stage in changed for key in procedure.read_by(procedure.phase(stage.phase))}
    rounds = {stage.round for stage in changed}
    stale = arena.results.filter(key__in=keys, stage__round__in=rounds).select_related("stage")
    for stage, key in dict.fromkeys((result.stage, result.key) for result in stale):
        tally(arena, stage, key)


def stage_to_rerun(arena: Arena) -> Stage | None:
    """A later run of the same phase has already taken the place of an earlier one."""
    latest = {stage.phase: stage for stage in arena.stages.filter(extra_place=None)}
    return next((stage for stage in latest.values() if stage.tainted), None)


def hold_for_open_cases(arena: Arena) -> None:
    """An outcome waits for as long as a case is open about someone whose answer it counts."""
    standing = arena.outcomes.filter(state__in=Outcome.STANDING)
    if not arena.decided_at or arena.procedure.convened or not standing.exists():
        return
    phases = [phase.key for phase in arena.procedure.phases if arena.procedure.is_counted(phase)]
    cases = [case for case in ArenaState(arena).conflicts if case.blocks]
    answers = arena.contributions.counted().filter(stage__phase__in=phases).select_related("author")
    in_doubt = any(case.concerns(answer.author) for case in cases for answer in answers)
    held = arena.holds.filter(kind=Hold.Kind.CONFLICT, released_at=None).first()
    if in_doubt and not held:
        hold(arena, Hold.Kind.CONFLICT, CONFLICT)
    elif held and not in_doubt:
        release(arena, held, "It has been ruled on.", by=None)


def finalise_if_due(arena: Arena) -> datetime | None:
    """Returns when the outcome will be final, if it is not yet."""
    outcome = arena.outcomes.filter(state=Outcome.State.PROVISIONAL).first()
    if outcome is None or clock.now() < outcome.final_at:
        return outcome.final_at if outcome else None
    if arena.holds.filter(kind__in=Hold.BEFORE_FINALITY, released_at=None).exists():
        return None
    outcome.state = Outcome.State.FINAL
    outcome.save(update_fields=["state"])
    record(arena, facts.Final(), by=None)
    return None


def release(arena: Arena, held: Hold, resolution: str, *, by: User | None) -> None:
    """Once, whoever else may have had reason to."""
    standing = Hold.objects.filter(pk=held.pk, released_at=None)
    if standing.update(released_at=clock.now(), resolution=resolution):
        held.refresh_from_db()
        record(arena, facts.HoldReleased(resolution), by=by)


def _record_outcome(
    arena: Arena, last: Stage, like: Outcome | None = None, **given: Any
) -> dict[str, Figures]:
    """One that is `like` another takes its figures, whatever has been erased or withheld since."""
    now = clock.now()
    window = timedelta(hours=arena.terms.appeal_hours)
    outcome = arena.outcomes.create(**{"final_at": now + window, **given})
    if like:
        figures = {old.key: _repeated(arena, old, outcome) for old in like.results.all()}
    else:
        figures = {key: tally(arena, last, key, outcome) for key in arena.procedure.outcome}
    outcome.decision = like.decision if like else decision_of(list(figures.values()))
    outcome.save(update_fields=["decision"])
    arena.status, arena.decided_at = Arena.Status.DECIDED, now
    arena.save(update_fields=["status", "decided_at"])
    record(arena, facts.Decided(outcome.decision), by=None)
    return figures


def _repeated(arena: Arena, old: Result, outcome: Outcome) -> Figures:
    same = ("stage", "key", "version", "signals", "roll", "givens", "figures")
    result = Result(arena=arena, outcome=outcome, **{name: getattr(old, name) for name in same})
    record(arena, facts.Tallied(old.key, result.append().digest), by=None)
    return arena.procedure.rule(old.key).figures.model_validate(old.figures)


def hold(
    arena: Arena, kind: Hold.Kind, reason: str, result: str = "", item: int | None = None
) -> Hold:
    held = arena.holds.create(kind=kind, reason=reason, result=result, item=item)
    record(arena, facts.Held(kind, reason), by=None)
    return held
