"""One person sets the four personas on a claim, and can step in at any point."""

from dataclasses import dataclass
from datetime import timedelta

from django.conf import settings
from django.db import transaction

from arena.agents import provider_store, waking
from arena.agents.models import AgentVersion, StressTest, dollars
from arena.base import clock
from arena.base.digests import random_key
from arena.base.refusals import Invalid, Refusal
from arena.base.text import listing
from arena.engine import Access, Arena, Seat, acting, facts, installed, record, seating
from arena.people.models import User
from arena.setup.actions import seats
from arena.setup.actions.proposing import ArenaProposal, propose

ROLES = ("theorist", "skeptic", "expert", "synthesizer")
DISCUSSANT = "discussant"
MOST_A_DAY = 20
NO_MODEL = "No model is set up here. An administrator does that once, on one page."


class AgentsStopped(facts.Fact, kind="agents-stopped", says="{actor} stopped the agents."): ...


class AgentsResumed(facts.Fact, kind="agents-resumed", says="{actor} let the agents go on."): ...


@dataclass(frozen=True)
class Personas:
    by_role: dict[str, AgentVersion]

    @property
    def providers(self) -> str:
        return listing(sorted({agent.provider for agent in self.by_role.values()}))

    @property
    def models(self) -> str:
        return listing(sorted({agent.model for agent in self.by_role.values()}))

    @property
    def most_cost(self) -> int:
        """The cap, which holds whatever the models say."""
        is_free = not any(one.input_price or one.output_price for one in self.by_role.values())
        return 0 if is_free else min(settings.AGENT_ARENA_CAP, settings.AGENT_DAILY_CAP)

    @property
    def cost_in_words(self) -> str:
        return f"at most {dollars(self.most_cost)}" if self.most_cost else "nothing"


def personas() -> Personas | None:
    """The newest agent of each persona, if there are all four."""
    usable = AgentVersion.objects.filter(
        persona__in=ROLES, account__is_active=True, provider__in=list(provider_store.available())
    )
    newest = {one.persona: one for one in usable.select_related("account").order_by("pk")}
    return Personas(newest) if len(newest) == len(ROLES) else None


@transaction.atomic
def start(
    *, actor: User, claim: str, request_key: str = "", most_a_day: int | None = MOST_A_DAY
) -> Arena:
    """A private debate of one cycle, which the actor chairs."""
    if (cast := personas()) is None:
        raise Refusal("no-model", NO_MODEL)
    holders = {role: agent.account for role, agent in cast.by_role.items()}
    arena = _proposed(actor, "debate", claim, holders, request_key)
    StressTest.objects.get_or_create(arena=arena)
    today = {"arena__proposer": actor, "arena__proposed_at__gt": clock.now() - timedelta(days=1)}
    if most_a_day and StressTest.objects.filter(**today).count() > most_a_day:
        raise Refusal("too-many", f"You can start {most_a_day} stress tests in a day.")
    _accept_seats(arena)
    return arena


@transaction.atomic
def start_alone(*, actor: User, claim: str, request_key: str = "") -> Arena:
    """The actor takes every part in turn."""
    arena = _proposed(actor, "debate_alone", claim, dict.fromkeys(ROLES, actor), request_key)
    _accept_seats(arena)
    return arena


def _proposed(actor: User, slug: str, claim: str, holders: dict[str, User], key: str) -> Arena:
    mechanism = installed.mechanism(slug)
    proposal = ArenaProposal(
        question=claim,
        audience=Arena.Audience.INVITED,
        seats={role: [seating.Occupant(holder)] for role, holder in holders.items()},
        rubric=mechanism.procedure.rubrics[-1],
        most_rounds=1 if mechanism.procedure.most_rounds > 1 else None,
        override="One person’s test of a claim.",
        request_key=key or random_key(),
    )
    try:
        return propose(actor=actor, mechanism=mechanism, proposal=proposal)[0]
    except Invalid as fault:
        raise Invalid("claim", fault.message) from None


def _accept_seats(arena: Arena) -> None:
    """For the site's agents, and for whoever asked for their own."""
    for seat in arena.seats.filter(state=Seat.State.INVITED).select_related("holder"):
        assert seat.holder is not None
        acceptance = seating.WITH_NO_CONFLICT
        seats.take_seat(actor=seat.holder, arena=arena, seat=seat.key, acceptance=acceptance)


def why_not_steer(access: Access) -> Refusal | None:
    if not StressTest.objects.filter(arena=access.arena).exists():
        return Refusal("no-stress-test", "This is not a stress test.")
    return access.permissions.why_not_chair()


def set_stopped(*, actor: User, arena: Arena, stopped: bool) -> None:
    """No further call is made. The debate stays open, so people can reply and take seats."""
    with acting(actor, arena) as access:
        access.require(why_not_steer(access))
        if StressTest.objects.filter(arena=arena, is_stopped=not stopped).update(
            is_stopped=stopped
        ):
            record(access.arena, AgentsStopped() if stopped else AgentsResumed(), by=actor)
        if not stopped and (stage := access.state.stage):
            waking.wake(access.arena, stage, even_passed=True)


@transaction.atomic
def step_in(*, actor: User, arena: Arena, role: str) -> None:
    """Take a persona's seat from its agent, or a discussant's, from which to answer any point."""
    with acting(actor, arena) as access:
        access.require(why_not_steer(access))
        held = (s for s in access.state.seats if s.role == role and s.is_current and s.holder)
        agents = [seat for seat in held if seat.holder and seat.holder.provider]
        is_theirs = any(one.key == role for one in access.member.own_roles)
    own = seating.Occupant(actor)
    if is_theirs:
        return
    if role == DISCUSSANT:
        seats.add_seat(actor=actor, arena=arena, role=role, occupant=own)
    elif role in ROLES and agents:
        why = "Its chair took the seat."
        seats.swap_seat(actor=actor, arena=arena, seat=agents[0].key, occupant=own, reason=why)
    else:
        raise Invalid("role", f"Choose {DISCUSSANT}, or a seat that an agent holds.")
    for seat in arena.seats.filter(holder=actor, role=role, state=Seat.State.INVITED):
        seats.take_seat(
            actor=actor, arena=arena, seat=seat.key, acceptance=seating.WITH_NO_CONFLICT
        )
