"""The loop that every mechanism runs: open a phase, collect its turns, close it, pick the next.

The caller holds the arena's lock.
"""

from collections.abc import Iterable
from datetime import date, datetime, timedelta
from typing import Any

from arena.base import clock, heartbeat, plain_sql
from arena.base.times import end_of
from arena.people.models import User
from arena.process import asking, facts, hooks, reactions, rows
from arena.process.access import ArenaState
from arena.process.actions import anonymity, drawing, items, results, signing
from arena.process.actions.pseudonyms import unused_pseudonym
from arena.process.actions.record import record
from arena.process.actions.turns import (
    deal_turns,
    extend,
    fire_deadlines,
    give_back_the_pause,
    seat_alternates,
    take_out,
)
from arena.process.actions.versions import adopt_if_accepted
from arena.process.models import Arena, Contribution, Office, Outcome, Seat, Stage, Turn
from arena.process.queries import catching_up
from arena.process.queries.answers import shortfall
from arena.process.queries.assignments import shortages
from arena.process.queries.editions import attempts_at
from arena.process.queries.readiness import opens_by_itself
from arena.spec import AUDIENCE, Phase, Reveal

DOWNTIME = "Crux was down when a deadline passed. Nobody has been marked missing."
KEPT_WAITING = "A deadline came while a turn was waiting for an officer. Nobody is marked missing."
UNANSWERED = "A deadline came, and this phase does not go on by itself. Resume, then wait or skip."
UNASSIGNED = "Not every item can have all its reviewers. The assignments say which, and why."
SOME_TIME = timedelta(minutes=5)


def settle(arena: Arena) -> None:
    """Do whatever is due. It is idempotent."""
    adopt_if_accepted(arena)
    if arena.status == Arena.Status.GATHERING and opens_by_itself(arena):
        hooks.missing_to_open(arena, run_by=arena.proposer)
        begin(arena, by=None)
    due_at = None
    while arena.status == Arena.Status.RUNNING:
        stage = rows.open_stage(arena)
        if due_at := _quiet_until(arena, stage):
            break
        phase, turns = arena.procedure.phase(stage.phase), rows.turns_with_seats(stage)
        if _pause_for_an_officer(arena, stage, phase, turns):
            continue
        if _extend_for_quorum(arena, stage, phase):
            continue
        fire_deadlines(arena, stage, turns)
        if not _is_complete(arena, stage, phase, turns):
            due_at = None if phase.waits_for else min(_coming_deadlines(stage, phase, turns))
            break
        close_stage(arena, stage, by=None)
    if arena.status == Arena.Status.DECIDED:
        due_at = results.finalise_if_due(arena)
    if arena.due_at != due_at:
        arena.due_at = due_at
        plain_sql.update(arena, "due_at")


def _quiet_until(arena: Arena, stage: Stage) -> datetime | None:
    """The next deadline, if the first turn that is owed shows that nothing can be due before it.

    So most actions do not read every turn of a stage, which may have hundreds.
    """
    phase, turn = arena.procedure.phase(stage.phase), rows.first_owed(stage)
    if phase.waits_for or phase.needs == "any" or phase.is_joint or clock.now() >= stage.due_at:
        return None
    if turn is None:
        return stage.due_at if _runs_its_time(arena, phase) else None
    return turn.due_at if not turn.overdue and clock.now() < turn.due_at else None


def _runs_its_time(arena: Arena, phase: Phase) -> bool:
    """An open audience can never be all in, so it has until the deadline or the chair's word."""
    is_open = arena.procedure.in_room or arena.audience != Arena.Audience.INVITED
    return is_open and AUDIENCE in phase.who and not _has_nothing_to_ask(arena, phase)


def _has_nothing_to_ask(arena: Arena, phase: Phase) -> bool:
    return phase.skip_if_none and not ArenaState(arena).still_open(phase)


def begin(arena: Arena, *, by: User | None, at: Phase | None = None) -> None:
    arena.status = Arena.Status.RUNNING
    arena.save(update_fields=["status"])
    items.create_first_versions(arena)
    drawing.draw(arena)
    open_stage(arena, at or arena.procedure.phases[0], round=1, by=by)


def open_stage(
    arena: Arena, phase: Phase, round: int, by: User | None = None, **extra: Any
) -> None:
    # It opens now, not at the last deadline, so that downtime costs nobody their whole turn.
    due_at = extra.pop("due_at", None) or _deadline(arena, phase)
    number = rows.stage_count(arena) + 1
    stage = Stage(arena=arena, number=number, phase=phase.key, round=round, due_at=due_at, **extra)
    plain_sql.insert(stage)
    record(arena, facts.StageOpened(number, phase.key, round, due_at), by=by)
    if phase.reveal == Reveal.AT_ONCE:
        anonymity.make_seats_confidential(arena, phase)
    if phase.freeze:
        results.freeze(arena, stage)
    deal_turns(arena, stage)
    if phase.assign and not stage.extra_place and shortages(ArenaState(arena), phase):
        _pause(arena, UNASSIGNED, clock.now())


def _deadline(arena: Arena, phase: Phase) -> datetime:
    if not phase.until:
        return clock.now() + phase.length
    day = date.fromisoformat(arena.procedure.settings[phase.until].value)
    return end_of(day)


def close_stage(arena: Arena, stage: Stage, *, by: User | None) -> None:
    """With too few valid scorecards it stays open for alternates, while there are any."""
    phase = arena.procedure.phase(stage.phase)
    if phase.is_joint:
        signing.conclude(arena, stage, phase)
    rows.end_open_turns(stage)
    lacking = 0 if stage.extra_place else shortfall(arena, stage)
    if lacking and seat_alternates(arena, stage, lacking):
        return
    anonymity.strike_a_lone_answer(arena, stage, can_decide=not lacking)
    anonymity.make_seats_confidential(arena, phase)
    stage.closed_at = clock.now()
    plain_sql.update(stage, "closed_at")
    answers = rows.counted_in(stage)
    record(arena, facts.StageClosed(stage.number, sorted(a.digest for a in answers)), by=by)
    if (phase.adds or phase.rewords) and not (stage.extra_place or stage.is_rerun):
        items.store_changes(arena, stage, answers)
    if stage.extra_place:
        results.conclude_dispute(arena, stage, heard=bool(answers))
        if answers or results.stage_to_rerun(arena):
            conclude(arena, "An extra judge was heard, blind.")
    elif stage.is_rerun:
        conclude(arena)
    elif phase.is_joint and not answers and (then := _after_no_agreement(arena, stage, phase)):
        open_stage(arena, then, stage.round)
    elif lacking or _stops(phase, answers) or arena.procedure.is_detour(phase):
        _release(arena)
        conclude(arena)
    else:
        _apply_effects(arena, stage, phase, answers)
        _go_on(arena, stage, phase, answers)
    reactions.tell(arena, reactions.StageCounted(stage, answers))


def conclude(
    arena: Arena, resolution: str = "That phase was run again.", *, by: User | None = None
) -> None:
    """Reach an outcome, after running again any phase that a recusal or an erasure has tainted."""
    last = arena.stages.latest("number")
    results.taint_what_was_erased(arena)
    if tainted := results.stage_to_rerun(arena):
        rerun(arena, arena.procedure.phase(tainted.phase))
    elif arena.decided_at:
        results.supersede(arena, last, resolution, by=by)
    else:
        results.decide(arena, last)


def remand(arena: Arena, reason: str) -> None:
    reopen(arena, facts.Reviewed("remanded", 100, reason))


def reopen(arena: Arena, why: facts.Fact) -> None:
    """Judge it again. The old outcome is superseded at once, so nothing can follow from it."""
    arena.outcomes.update(state=Outcome.State.SUPERSEDED)
    record(arena, why, by=None)
    reactions.tell(arena, reactions.Reopened())
    results.end_consequences(arena, "It is being judged again.")
    procedure, ran = arena.procedure, set(arena.stages.values_list("phase", flat=True))
    read = (phase for phase in procedure.phases if procedure.outcome[0] in procedure.read_by(phase))
    phase = [p for p in read if p.key in ran or not procedure.is_detour(p)][-1]
    if procedure.joined_in(phase):  # What was sealed from its entrants has since been published.
        conclude(arena, "It was counted again.")
    else:
        rerun(arena, phase)


def rerun(arena: Arena, phase: Phase) -> None:
    """Everyone answers afresh. New pseudonyms keep the two sets of answers from being matched."""
    round = arena.stages.latest("number").round
    for stage in arena.stages.filter(phase=phase.key, round=round):
        answered = stage.turns.filter(contributions__isnull=False).exclude(state__in=Turn.UNCOUNTED)
        if turns := list(answered.distinct()):
            take_out(arena, stage, turns, Turn.State.SET_ASIDE)
    for seat in arena.seats.filter(role__in=phase.who) if phase.is_secret else []:
        seat.pseudonym = unused_pseudonym(arena, arena.procedure.role(seat.role))
        seat.save(update_fields=["pseudonym"])
    arena.status = Arena.Status.RUNNING
    arena.save(update_fields=["status"])
    open_stage(arena, phase, round, is_rerun=True)


def go_back_for_a_new_juror(arena: Arena) -> None:
    """From the unanswered phase that follows the jury's. Any of the jury's own ends first."""
    stages = list(arena.stages.order_by("-number")[:2])
    if len(stages) < 2 or stages[0].closed_at or stages[0].contributions.exists():
        return
    stage, (now, before) = stages[0], (arena.procedure.phase(one.phase) for one in stages)
    missed = catching_up.missed(ArenaState(arena), before)
    if missed and now not in catching_up.jury_phases(arena.procedure):
        leave_for(arena, stage, missed, by=None)


def leave_for(arena: Arena, stage: Stage, phase: Phase, *, by: User | None, **extra: Any) -> None:
    """Close a stage with no tally and no effect, and open an earlier phase again."""
    rows.end_open_turns(stage)
    stage.closed_at = clock.now()
    plain_sql.update(stage, "closed_at")
    given = stage.contributions.counted().values_list("digest", flat=True)
    record(arena, facts.StageClosed(stage.number, sorted(given)), by=by)
    open_stage(arena, phase, stage.round, by, **extra)


def _after_no_agreement(arena: Arena, stage: Stage, phase: Phase) -> Phase | None:
    if attempts_at(list(arena.stages.all()), stage) < phase.attempts:
        return phase
    return arena.procedure.phase(phase.on_impasse) if phase.on_impasse else None


def _stops(phase: Phase, answers: list[Contribution]) -> bool:
    called_off = any(phase.stops and phase.stops.holds(answer.values) for answer in answers)
    return called_off or (phase.on_miss == "forfeit" and not answers)


def _extend_for_quorum(arena: Arena, stage: Stage, phase: Phase) -> bool:
    due = phase.extends_once and not stage.extended and clock.now() >= stage.due_at
    if not (due and shortfall(arena, stage)):
        return False
    stage.extended = True
    stage.save(update_fields=["extended"])
    until = clock.now() + phase.length
    extend(arena, stage, until, "There is no quorum yet. This is the only extension.", by=None)
    return True


def _pause_for_an_officer(arena: Arena, stage: Stage, phase: Phase, turns: list[Turn]) -> bool:
    """Nobody is marked missing for a turn that they had no way to answer."""
    waiting = phase.is_voluntary or any(turn.is_open for turn in turns)
    due_at = min(_coming_deadlines(stage, phase, turns))
    if not waiting or phase.until or phase.waits_for or clock.now() < due_at:
        return False
    if since := heartbeat.long_down_since():
        reason, stopped_at = DOWNTIME, min(since, due_at - SOME_TIME)
    elif _are_kept_waiting(arena, stage, turns):
        reason, stopped_at = KEPT_WAITING, due_at - timedelta(days=1)
    elif phase.on_miss == "pause" and any(turn.is_open for turn in turns):
        reason, stopped_at = UNANSWERED, due_at - timedelta(days=1)
    else:
        return False
    _pause(arena, reason, max(stopped_at, stage.opened_at))
    state = ArenaState(arena)
    if arena.procedure.convened and not (state.presider or state.officers(Office.Kind.CLERK)):
        resume(arena, "Nobody here could resume it, so the lost time is given back.", by=None)
    return True


def resume(arena: Arena, reason: str, *, by: User | None) -> None:
    give_back_the_pause(arena)
    arena.status, arena.status_reason, arena.paused_at = Arena.Status.RUNNING, "", None
    arena.save(update_fields=["status", "status_reason", "paused_at"])
    record(arena, facts.Resumed(reason), by=by)


def _pause(arena: Arena, reason: str, since: datetime) -> None:
    arena.status, arena.status_reason, arena.paused_at = Arena.Status.PAUSED, reason, since
    arena.save(update_fields=["status", "status_reason", "paused_at"])
    record(arena, facts.Paused(reason), by=None)


def _are_kept_waiting(arena: Arena, stage: Stage, turns: list[Turn]) -> bool:
    """By a conflict that has not been ruled on, or in a rerun, by a seat that is still empty."""
    state = ArenaState(arena)
    due = [turn.seat for turn in turns if turn.is_open and clock.now() >= turn.due_at]
    blocked = any(case.blocks for seat in due for case in state.cases_of(seat.holder))
    empty = stage.is_rerun and not all(seat.is_accepted for seat in due)
    return (blocked or empty) and not arena.procedure.convened


def _apply_effects(arena: Arena, stage: Stage, phase: Phase, answers: list[Contribution]) -> None:
    if phase.creates:
        items.create_from(arena, phase, answers)
    if phase.admits:
        items.rule_on_exhibits(arena, phase, answers)
    if phase.releases:
        _release(arena)
    is_tallied = phase.tally and (phase.asks or phase.optional or stage.turns.exists())
    for key in phase.tally if is_tallied else []:
        figures = results.tally(arena, stage, key)
        if key == phase.carries:
            items.adopt_carried(arena, figures.carried)


def _go_on(arena: Arena, stage: Stage, phase: Phase, answers: list[Contribution]) -> None:
    procedure, repeat = arena.procedure, phase.repeat
    if missed := catching_up.missed(ArenaState(arena), phase):
        open_stage(arena, missed, stage.round)
        return
    done = repeat and repeat.while_open and not ArenaState(arena).open_in(repeat.while_open)
    if repeat and stage.round < repeat.max and not done:
        when = repeat.when
        if when is None or any(when.holds(answer.values) for answer in answers):
            open_stage(arena, procedure.phase(repeat.start), stage.round + 1)
            return
    if following := procedure.following(phase.key, stage.round):
        open_stage(arena, following[0], stage.round)
    else:
        conclude(arena)


def _release(arena: Arena) -> None:
    for stage in arena.stages.filter(released=False, closed_at__isnull=False):
        if arena.procedure.phase(stage.phase).reveal == Reveal.ON_RELEASE:
            stage.released = True
            stage.save(update_fields=["released"])
            record(arena, facts.Released(stage.number), by=None)


def _is_complete(arena: Arena, stage: Stage, phase: Phase, turns: list[Turn]) -> bool:
    if phase.waits_for:
        return hooks.AWAITED_WORK[arena.procedure.rule(phase.waits_for).rule].is_done(arena)
    if phase.needs == "any" and any(turn.is_answered for turn in turns):
        return True
    if any(turn.is_open for turn in turns):
        return phase.is_joint and signing.is_out_of_reach(phase, turns)
    if not phase.is_voluntary or clock.now() >= stage.due_at:
        return True
    if not turns and _has_nothing_to_ask(arena, phase):
        return True
    if phase.is_ongoing or arena.procedure.joined_in(phase):
        return False
    if AUDIENCE not in phase.who:
        answered = {turn.seat.holder_id for turn in turns}
        return all(seat.holder_id in answered for seat in asking.asked_in(ArenaState(arena), phase))
    if arena.procedure.in_room or arena.audience != Arena.Audience.INVITED:
        return False
    invited = arena.seats.filter(walked_in=False).exclude(state=Seat.State.ENDED)
    invited = invited.exclude(duty=Seat.Duty.READER)
    if arena.agents == Arena.Agents.ALL:  # Whoever watches agents should not hold them up.
        invited = invited.filter(role__in=phase.who).exclude(role=AUDIENCE)
    settled = {turn.seat.holder_id for turn in turns}
    return all(seat.holder_id in settled for seat in invited)


def _coming_deadlines(stage: Stage, phase: Phase, turns: list[Turn]) -> Iterable[datetime]:
    owed = [turn for turn in turns if turn.is_open]
    return [t.last_moment(phase) if t.overdue else t.due_at for t in owed] or [stage.due_at]
