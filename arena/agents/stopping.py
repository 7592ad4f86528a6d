"""An agent that will not go on by itself, and who is told of it."""

from django.urls import reverse

from arena.agents import provider_store
from arena.agents.models import AgentVersion, Work
from arena.engine import Arena, ArenaState, Office, Seat
from arena.notices.actions import notify
from arena.notices.models import Notice
from arena.people.queries import members

RETIRED = "It was retired."


def why_gone(agent: AgentVersion) -> str:
    """Why it can answer nowhere, if that is so."""
    if not agent.account.is_active:
        return RETIRED
    if provider_store.named(agent.provider) is None:
        return f"Its provider, {agent.provider}, is no longer set up."
    return ""


def has_stopped(seat: Seat) -> bool:
    if not (seat.holder and seat.holder.provider):
        return False
    now = Work.objects.filter(stage__arena=seat.arena_id, stage__closed_at=None)
    stuck = now.filter(agent__account=seat.holder, state=Work.State.STUCK)
    return provider_store.named(seat.holder.provider) is None or stuck.exists()


def tell_officers(arena: Arena) -> None:
    """It does not say which agent, since its seat may be blind."""
    state = ArenaState(arena)
    chair = state.presider if state.presider and not state.presider.is_agent else arena.proposer
    text = "An AI agent has stopped. You can start it again, replace it or skip its turn"
    notify([chair, *state.officers(Office.Kind.CLERK)], arena, Notice.Kind.OFFICE, text)


def tell_administrators(provider: str, problem: str) -> None:
    """Only they can mend a key, a quota or a cap. It names no arena, which may be private."""
    text = f"An AI agent has stopped. {problem.rstrip('.')}"
    path = f"{reverse('model_setup')}?provider={provider}"
    notify(members().filter(is_superuser=True), None, Notice.Kind.OFFICE, text, path=path)
