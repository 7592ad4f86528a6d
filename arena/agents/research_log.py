"""What a viewer may know of what the agents searched for, read and left unused."""

from collections import defaultdict
from dataclasses import dataclass
from urllib.parse import urlencode

from django.urls import reverse

from arena.agents.models import ResearchStep, Work
from arena.base.markdown_export import escaped
from arena.engine import Access, spec
from arena.evidence.citations import refs_in
from arena.reading.overview import cited_turns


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


def shown_to(access: Access) -> list[AgentResearch]:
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


def report_sections(access: Access) -> list[str]:
    uses = {"cited": "quoted", "unused": "not used", "unread": "nothing to quote"}

    def line(title: str, step: ShownStep) -> str:
        found = "; ".join(f"{one.name} ({uses[one.use]})" for one in step.sources) or "nothing"
        return (
            f"- {escaped(f'{title}: {step.did} “{step.words}” in {step.where}. Found: {found}.')}"
        )

    turns = shown_to(access) if access.terms.providers else []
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
