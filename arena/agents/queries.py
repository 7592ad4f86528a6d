"""What a viewer may know of the agents in an arena."""

from collections import defaultdict
from dataclasses import dataclass, replace

from django.conf import settings
from django.db.models import QuerySet

from arena.agents.calling import spent
from arena.agents.models import AgentVersion, Call, StressTest, Work, dollars
from arena.agents.stopping import why_gone
from arena.base.refusals import NotFound, Refusal
from arena.base.text import listing
from arena.engine import Access, Arena, Turn


@dataclass(frozen=True)
class AgentProgress:
    agent: str
    state: str
    words: str
    problem: str
    has_turn: bool = True
    can_go_on: bool = True


@dataclass(frozen=True)
class CallLog:
    calls: list[Call]
    spent: str
    cap: str
    # Why the words of the calls are not shown, if they are not.
    sealed: str


def versions() -> QuerySet[AgentVersion]:
    return AgentVersion.objects.select_related("account")


def progress(access: Access) -> list[AgentProgress]:
    """An agent is seen to be at work by those who could see that of a person."""
    stage, phase = access.state.stage, access.state.phase
    if not (access.terms.providers and stage and phase) or access.member.barred_items:
        return []
    owing = {t.seat.holder_id for t in access.state.turns if t.state == Turn.State.OPEN}
    seen = {seat.holder_id for seat in access.state.seats if access.identities.sees_seat(seat)}
    shown = [pk for pk in owing & seen if pk and access.identities.sees_progress(phase, pk)]
    if not (access.visibility.is_privy_to(phase) or access.member.presides):
        shown = []
    seated = {seat.holder_id for seat in access.state.seats if seat.is_accepted}
    work = {one.agent_id: one for one in Work.objects.filter(stage=stage)}
    lines, stuck = [], Work.State.STUCK
    is_halted = StressTest.objects.filter(arena=access.arena, is_stopped=True).exists()
    for agent in versions().filter(account__in=seated).order_by("pk"):
        own, name, has_turn = work.get(agent.pk), str(agent.account), agent.account_id in shown
        if agent.account_id in seen and (gone := why_gone(agent)):
            lines.append(AgentProgress(name, stuck, stuck.label, gone, has_turn, False))
        elif own and is_halted and own.state != stuck:
            continue
        elif own and has_turn and own.state != Work.State.IDLE:
            lines.append(AgentProgress(name, own.state, own.get_state_display(), own.problem))
        elif own and own.state == stuck and access.member.clerks:
            # They can mend it, without knowing who has yet to answer.
            unnamed = AgentProgress("An agent", stuck, stuck.label, "", False)
            lines += [unnamed] * (unnamed not in lines)
    return _merged(lines)


def _merged(lines: list[AgentProgress]) -> list[AgentProgress]:
    """One provider's failure stops all of its agents, and is said once."""
    alike = defaultdict(list)
    for line in lines:
        is_shared = line.state == Work.State.STUCK and line.problem
        alike[replace(line, agent="") if is_shared else line].append(line.agent)
    return [
        replace(line, agent=listing(names), words="have stopped" if names[1:] else line.words)
        for line, names in alike.items()
    ]


def log(access: Access) -> CallLog:
    """Calls for anonymous answers are left out, since their lengths could be matched with them."""
    if not access.terms.providers:
        raise NotFound
    if (
        not (access.member.clerks or access.arena.status == Arena.Status.DECIDED)
        or not access.visibility.sees_outcome
    ):
        raise Refusal("not-presiding", "Until the outcome, this is for whoever presides or clerks.")
    every = Call.objects.filter(arena=access.arena)
    known = [seat.holder_id for seat in access.state.seats if access.identities.sees_seat(seat)]
    named = [phase.key for phase in access.procedure.phases if not phase.is_anonymous]
    calls = every.filter(agent__account__in=known, work__stage__phase__in=named)
    sealed = _why_sealed(access)
    found = list(calls.select_related("work__stage", "agent__account"))
    for call in found if sealed else []:
        call.input, call.output = [], ""
    return CallLog(found, dollars(spent(every)), dollars(settings.AGENT_ARENA_CAP), sealed)


def _why_sealed(access: Access) -> str:
    """A prompt holds whatever its agent could see, and a reply whatever it would have kept back."""
    procedure = access.procedure
    confidential = any(field.only for field in procedure.places.values())
    unsigned = any(phase.is_anonymous and phase.takes_writing for phase in procedure.phases)
    if procedure.has_secrets or confidential or unsigned:
        return "Some seats here see what others must not, so prompts and replies are not shown."
    if access.arena.has_tombstones:
        return "Something here was withheld or erased, so prompts and replies are not shown."
    if access.arena.status != Arena.Status.DECIDED:
        return "Prompts and replies are shown once there is an outcome."
    return ""


def spent_in(arena: Arena) -> str:
    """Without what is reserved for calls under way, most of which comes back."""
    return dollars(spent(Call.objects.filter(arena=arena, milliseconds__isnull=False)))
