"""What a viewer may know of the agents in an arena."""

from collections import defaultdict
from dataclasses import dataclass, replace
from urllib.parse import urlencode

from django.conf import settings
from django.db.models import QuerySet
from django.urls import reverse

from arena.agents.calling import spent
from arena.agents.models import AgentVersion, Call, ResearchStep, StressTest, Work, dollars
from arena.agents.stopping import why_gone
from arena.base.markdown_export import escaped
from arena.base.refusals import NotFound, Refusal
from arena.base.text import listing
from arena.engine import Access, Arena, Turn, spec
from arena.evidence.citations import refs_in
from arena.reading.overview import cited_turns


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


@dataclass(frozen=True)
class ShownSource:
    name: str
    page: str
    # `cited`, `unused`, or `unread` if there was no passage to show.
    use: str


@dataclass(frozen=True)
class ShownStep:
    # Such as "searched for".
    did: str
    words: str
    where: str
    sources: tuple[ShownSource, ...]


@dataclass(frozen=True)
class AgentResearch:
    title: str
    colour: str
    is_open: bool
    steps: tuple[ShownStep, ...]


def spent_in(arena: Arena) -> str:
    """Without what is reserved for calls under way, most of which comes back."""
    return dollars(spent(Call.objects.filter(arena=arena, milliseconds__isnull=False)))


def research(access: Access) -> list[AgentResearch]:
    """For turns that everyone reads as they come, under their author's name.

    A search's words could repeat what was later withheld, so then there is none.
    """
    if access.arena.has_tombstones or not access.visibility.sees_outcome:
        return []
    steps = defaultdict(list)
    rows = ResearchStep.objects.filter(work__stage__arena=access.arena)
    for step in rows.select_related("work__stage", "work__agent"):
        phase = access.procedure.phase(step.work.stage.phase)
        if phase.reveal == spec.Reveal.AT_ONCE and not (phase.is_anonymous or phase.only):
            steps[step.work].append(step)
    cited = defaultdict(set)
    for turn, citation in cited_turns(access) if steps else ():
        cited[turn.author_id].add(citation.ref)
    for reply in access.arena.comments.exclude(thread={}) if steps else ():
        cited[reply.author_id].update(refs_in(reply.text))
    roles = {seat.holder_id: access.procedure.role(seat.role) for seat in access.state.seats}

    def shown(work: Work, own: list[ResearchStep]) -> AgentResearch:
        role, title = roles[work.agent.account_id], work.stage.title(access.procedure)
        if role.key not in access.procedure.phase(work.stage.phase).who:
            title = f"{role.label}, for a reply"
        used = cited[work.agent.account_id]
        found = tuple(_shown(step, used) for step in own)
        return AgentResearch(title, role.colour, work.stage.closed_at is None, found)

    return [shown(work, own) for work, own in steps.items()]


def research_for_a_report(access: Access) -> list[str]:
    uses = {"cited": "quoted", "unused": "not used", "unread": "nothing to quote"}

    def line(title: str, step: ShownStep) -> str:
        found = "; ".join(f"{one.name} ({uses[one.use]})" for one in step.sources) or "nothing"
        return (
            f"- {escaped(f'{title}: {step.did} “{step.words}” in {step.where}. Found: {found}.')}"
        )

    turns = research(access) if access.terms.providers else []
    lines = [line(turn.title, step) for turn in turns for step in turn.steps]
    return ["## What the agents read", "\n".join(lines)] if lines else []


def page_of(ref: str) -> str:
    return f"{reverse('read')}?{urlencode({'ref': ref})}"


def _shown(step: ResearchStep, cited: set[str]) -> ShownStep:
    sources = (
        ShownSource(
            one["name"],
            page_of(one["ref"]),
            "cited" if one["ref"] in cited else "unused" if one["passages"] else "unread",
        )
        for one in step.sources
    )
    return ShownStep(step.get_kind_display(), step.words, step.where, tuple(sources))
