"""Takes up agents' work. Any number of threads and processes may run it."""

import logging
from collections.abc import Callable
from contextlib import suppress
from datetime import datetime, timedelta

from django.conf import settings
from django.db import transaction
from django.db.models import F

from arena.agents import replying, stopping, waking
from arena.agents.calling import OverSpendingCap
from arena.agents.conversation import MOST_REPAIRS, NoValidAnswer
from arena.agents.models import AgentVersion, StressTest, Work
from arena.agents.providers import ModelRefused, ProviderFailure
from arena.agents.replying import AgentReplies
from arena.agents.turns import AgentTurn, prepared
from arena.arguments.access import ReplyPermissions
from arena.base import clock
from arena.base.refusals import Refusal
from arena.engine import Access, Arena, Seat, Turn, chairing, lock, seating
from arena.reading.history import open_arena
from arena.setup.actions import proposing, seats

# How long it waits after each failure. After the last, it stops.
WAITS = [timedelta(seconds=seconds) for seconds in (5, 30, 120)]
# Beyond a call's own limit: time to search, and to look sources up.
SLACK = timedelta(minutes=2)
State = Work.State

logger = logging.getLogger(__name__)


def answer_offers() -> None:
    """An agent accepts its seat and any amendment, and agrees to be skipped once it is stuck."""
    if not AgentVersion.objects.exists():
        return
    theirs = Seat.objects.filter(holder__provider__gt="", holder__is_active=True)
    theirs = theirs.exclude(arena__status__in=Arena.OVER).select_related("arena", "holder")
    for seat in theirs.filter(state=Seat.State.INVITED):
        assert seat.holder is not None
        with suppress(Refusal):
            seats.take_seat(
                actor=seat.holder,
                arena=seat.arena,
                seat=seat.key,
                acceptance=seating.WITH_NO_CONFLICT,
            )
    accepted = theirs.filter(state=Seat.State.ACCEPTED)
    for seat in accepted.filter(accepted_version__lt=F("arena__pending_version")):
        assert seat.holder is not None
        with suppress(Refusal):
            version = seat.arena.latest_version
            proposing.accept_amendment(actor=seat.holder, arena=seat.arena, version=version)
    for turn in Turn.objects.filter(state=Turn.State.OPEN, skip_asked=True, seat__in=accepted):
        holder = turn.seat.holder
        stuck = Work.objects.filter(stage=turn.stage, agent__account=holder, state=State.STUCK)
        if holder and stuck.exists():
            with suppress(Refusal):
                chairing.answer_skip_request(actor=holder, arena=turn.stage.arena, agree=True)


def take_due_turns(arena: Arena | None = None) -> None:
    """In this arena, or in all."""
    while work := _claimed(arena):
        try:
            _do(work)
        except ProviderFailure as failure:
            said = f"Its provider, {work.agent.provider}, failed: {failure}."
            stopped = _fail(work, said, again=failure.passing, at_least=failure.wait(WAITS[0]))
            if stopped and not isinstance(failure, ModelRefused):
                stopping.tell_administrators(work.agent.provider, said)
        except OverSpendingCap as capped:
            _fail(work, str(capped))
            stopping.tell_administrators(work.agent.provider, "It has met a cap on spending.")
        except NoValidAnswer:
            _fail(work, f"It gave no valid answer, after {MOST_REPAIRS} chances to mend it.")
        except Refusal as refusal:  # Things moved on while it worked, so it looks again.
            _fail(work, refusal.message, again=True, quietly=True)
        except Exception:
            logger.exception("An agent's work in arena %s failed.", work.stage.arena_id)
            _fail(work, "Crux itself failed. Its operator can see why.", again=True)


def _claimed(arena: Arena | None = None) -> Work | None:
    """If its worker dies, the claim runs out, and another takes it up."""
    due = Work.objects.filter(due_at__lte=clock.now(), **({"stage__arena": arena} if arena else {}))
    for work in due.order_by("due_at").select_related("stage", "agent__account")[:10]:
        if due.filter(pk=work.pk).update(state=State.WORKING, due_at=lease()):
            return work
    return None


def lease() -> datetime:
    return clock.now() + timedelta(seconds=settings.AGENT_SECONDS) + SLACK


def _do(work: Work) -> None:
    def renewed(access_to: Callable[[Work], Access | None]) -> Callable[[], bool]:
        def goes_on() -> bool:
            Work.objects.filter(pk=work.pk).update(due_at=lease())
            return access_to(work) is not None

        return goes_on

    if (gone := stopping.why_gone(work.agent)) and _is_waited_for(work):
        _fail(work, gone)
        if gone != stopping.RETIRED:
            stopping.tell_administrators(work.agent.provider, gone)
        return
    owes = False
    if not gone and (access := _with_a_turn(work) or _with_replies(work)):
        waking.announce(work, access.arena)
        reading = prepared(work, access)
        if access := _with_replies(work):
            AgentReplies(work, access, reading, renewed(_seated)).run()
        if access := _with_a_turn(work):
            AgentTurn(work, access, reading, renewed(_with_a_turn)).run()
        after = _with_a_turn(work)
        owes = after is not None and any(turn.is_open for turn in after.member.own_turns)
    this = Work.objects.filter(pk=work.pk)
    this = this.exclude(state=State.STUCK)  # It may have been retired while it worked.
    if owes or not this.filter(wakings=work.wakings).update(state=State.IDLE, due_at=None):
        this.update(state=State.QUEUED, due_at=clock.now(), failures=0, problem="")


def _is_waited_for(work: Work) -> bool:
    """Read without its own access, which a retired agent has lost."""
    stage, arena = work.stage, work.stage.arena
    seats = arena.seats.filter(holder=work.agent.account, state=Seat.State.ACCEPTED)
    turns, phase = stage.turns.filter(seat__in=seats), arena.procedure.phase(stage.phase)
    if stage.closed_at or arena.is_over:
        return False
    if phase.optional:
        return seats.filter(role__in=phase.who).exists() and not turns.exists()
    return turns.filter(state=Turn.State.OPEN).exists()


def _seated(work: Work) -> Access | None:
    """None if it may no longer enter, or has been told to stop."""
    if StressTest.objects.filter(arena=work.stage.arena_id, is_stopped=True).exists():
        return None
    if not AgentVersion.objects.filter(pk=work.agent_id, account__is_active=True).exists():
        return None
    try:
        return open_arena(work.agent.account, work.stage.arena_id)
    except Refusal:
        return None


def _with_replies(work: Work) -> Access | None:
    """It answers before each turn of its own, and at once when a person has replied to it."""
    access = _seated(work)
    if access is None or access.state.stage != work.stage:
        return None
    is_due = work.is_addressed or _with_a_turn(work)
    return access if is_due and replying.owed(work, ReplyPermissions(access)) else None


def _with_a_turn(work: Work) -> Access | None:
    """It never trades, pledges or uploads, and gives an optional answer once."""
    if (access := _seated(work)) is None:
        return None
    phase, turns = access.state.phase, access.member.own_turns
    if phase is None or access.state.stage != work.stage or access.turns.why_not_answer(phase):
        return None
    offered = phase.optional and not (turns or phase.is_ongoing)
    return access if offered or any(turn.is_open for turn in turns) else None


@transaction.atomic
def _fail(
    work: Work,
    problem: str,
    *,
    again: bool = False,
    quietly: bool = False,
    at_least: timedelta = timedelta(),
) -> bool:
    """Returns whether it has stopped."""
    arena = lock(work.stage.arena_id)
    wait = max(WAITS[work.failures], at_least) if again and work.failures < len(WAITS) else None
    Work.objects.filter(pk=work.pk).update(
        state=State.RETRYING if wait else State.STUCK,
        due_at=clock.now() + wait if wait else None,
        failures=work.failures + 1,
        problem="" if quietly and wait else problem[:300],
    )
    if not (quietly and wait):
        waking.announce(work, arena, problem[:300])
    if not wait and arena.stages.filter(pk=work.stage_id, closed_at=None).exists():
        stopping.tell_officers(arena)
    return not wait
