"""Making and retiring agents, and waking them for their turns."""

import re
from decimal import Decimal
from pathlib import Path
from typing import Annotated

import pydantic
from django.db import transaction
from django.db.models import F, QuerySet

from arena.agents import provider_store, providers, stopping
from arena.agents.models import PER_DOLLAR, AgentVersion, Work
from arena.agents.research import Findings
from arena.base import clock, text
from arena.base.digests import random_key
from arena.base.model_providers import Provider
from arena.base.refusals import Invalid, NotFound, Refusal
from arena.base.strict import Strict
from arena.engine import Arena, Seat, Stage, acting, facts, lock, record
from arena.people.access import administrator
from arena.people.actions import NewAccount, create_account
from arena.people.models import User

PERSONAS = {
    "theorist": "Theorist",
    "skeptic": "Skeptic",
    "expert": "Domain Expert",
    "synthesizer": "Synthesizer",
    "judge": "Judge",
    "council_member": "Council member",
}
ALIAS = re.compile(r"(?<![a-z])(latest|newest|current|default|auto|stable)(?![a-z])", re.I)
MOST_INSTRUCTIONS = 50_000

Price = Annotated[Decimal, pydantic.Field(ge=0, le=10_000, decimal_places=6)]


class AtWork(facts.TurnFact, kind="at-work", says="{stage}: {person} set to work."): ...


class AgentFailed(facts.TurnFact, kind="faltered", says="{stage}: {person} could not answer."):
    reason: str


class Researched(facts.TurnFact, kind="researched", says="{stage}: {person} searched or read."): ...


class Configuration(Strict):
    """Give a `persona` for its shipped instructions, or `instructions` of your own."""

    name: str
    provider: str
    family: str
    model: str
    persona: str = ""
    instructions: str = ""
    temperature: float | None = pydantic.Field(default=None, ge=0, le=2)
    max_tokens: int = pydantic.Field(default=4000, ge=16, le=200_000)
    input_price: Price = pydantic.Field(description="In dollars for a million tokens.")
    output_price: Price


def shipped(persona: str) -> str:
    return (Path(__file__).parent / "instructions" / f"{persona}.md").read_text("utf-8").strip()


@transaction.atomic
def create(*, actor: User, given: Configuration) -> AgentVersion:
    """A name that is taken gets its next version. The old ones stay as they are."""
    User.objects.select_for_update().get(pk=administrator(actor).pk)
    name, family, model = (
        text.checked(text.one_line(getattr(given, key)), field=key, most=most, missing="Give one.")
        for key, most in (("name", 100), ("family", 40), ("model", 200))
    )
    _check(given, model)
    own = text.checked(given.instructions, field="instructions", most=MOST_INSTRUCTIONS)
    values = {
        "persona": given.persona,
        "provider": given.provider,
        "family": family.casefold(),
        "model": model,
        "instructions": own or shipped(given.persona),
        "temperature": given.temperature,
        "max_tokens": given.max_tokens,
        "input_price": int(given.input_price * PER_DOLLAR),
        "output_price": int(given.output_price * PER_DOLLAR),
    }
    last = AgentVersion.objects.filter(name=name).select_related("account").first()
    if last and last.account.is_active and all(getattr(last, k) == v for k, v in values.items()):
        return last
    number = last.number + 1 if last else 1
    account = _account(f"{name} v{number}", last.account.owner if last else _keeper())
    account.provider = given.provider
    account.save(update_fields=["provider"])
    return AgentVersion.objects.create(
        account=account, name=name, number=number, by=actor, **values
    )


@transaction.atomic
def retire(*, actor: User, agent: int) -> None:
    """It is offered no more, and answers nothing more. What it has said stays."""
    administrator(actor)
    accounts = AgentVersion.objects.filter(account=min(agent, 2**62)).values("account")
    if not User.objects.filter(pk__in=accounts).update(is_active=False):
        raise NotFound
    stop_where_seated(AgentVersion.objects.filter(account=agent))


@transaction.atomic
def stop_where_seated(agents: QuerySet[AgentVersion]) -> None:
    """Each that can answer no more says so now, and not when its turn comes."""
    for agent in agents.select_related("account"):
        if not (why := stopping.why_gone(agent)):
            continue
        seats = Seat.objects.filter(holder=agent.account, state=Seat.State.ACCEPTED)
        running = Arena.objects.filter(pk__in=seats.values("arena")).exclude(status__in=Arena.OVER)
        for pk in running.order_by("pk").values_list("pk", flat=True):
            arena = lock(pk)
            if stage := arena.stages.filter(closed_at=None).first():
                stopped = {"state": Work.State.STUCK, "due_at": None, "problem": why}
                work, _ = Work.objects.update_or_create(stage=stage, agent=agent, defaults=stopped)
                announce(work, arena, why)
                stopping.tell_officers(arena)


def start_again(provider: str) -> None:
    """Its key or address has been mended, so whichever of its agents had stopped go on."""
    theirs = Work.objects.filter(agent__provider=provider, agent__account__is_active=True)
    stuck = theirs.filter(stage__closed_at=None, state=Work.State.STUCK)
    stuck.update(state=Work.State.QUEUED, due_at=clock.now(), failures=0, problem="")


def try_again(*, actor: User, arena: Arena) -> None:
    with acting(actor, arena) as access:
        access.require(access.permissions.why_not_keep_time())
        stuck = Work.objects.filter(stage=access.state.stage, state=Work.State.STUCK)
        stuck = stuck.filter(agent__account__is_active=True)
        if not stuck.update(state=Work.State.QUEUED, due_at=clock.now(), failures=0, problem=""):
            raise Refusal("nothing-owed", "No agent that can go on has stopped here.")


def wake(arena: Arena, stage: Stage) -> None:
    """Have each agent look whether it has something to do. The caller holds the arena's lock."""
    seated = arena.seats.filter(state=Seat.State.ACCEPTED, holder__provider__gt="")
    for agent in AgentVersion.objects.filter(account__in=seated.values("holder")):
        Work.objects.get_or_create(stage=stage, agent=agent, defaults={"due_at": clock.now()})
    work = Work.objects.filter(stage=stage)
    work.update(wakings=F("wakings") + 1)
    if not arena.procedure.phase(stage.phase).optional:  # Whoever has passed is not asked again.
        work.filter(state=Work.State.IDLE).update(state=Work.State.QUEUED, due_at=clock.now())


def address(arena: Arena, stage: Stage) -> None:
    """A person has replied or asked something. The caller holds the arena's lock."""
    wake(arena, stage)
    work = Work.objects.filter(stage=stage)
    work.update(is_addressed=True)
    work.filter(state=Work.State.IDLE).update(state=Work.State.QUEUED, due_at=clock.now())


@transaction.atomic
def announce(work: Work, arena: Arena, problem: str = "") -> None:
    """On the record, which also brings open pages up to date."""
    about = _about(work, arena := lock(arena.pk))
    record(arena, AgentFailed(*about, problem) if problem else AtWork(*about), by=None)


@transaction.atomic
def note_step(work: Work, findings: Findings) -> None:
    """Its words stay out of the record, from which they could not be erased."""
    arena = lock(work.stage.arena_id)
    work.steps.create(**findings.for_the_log())
    record(arena, Researched(*_about(work, arena)), by=None)


def _about(work: Work, arena: Arena) -> tuple[int, str, int]:
    account = work.agent.account
    roles = list(arena.seats.filter(holder=account).values_list("role", flat=True))
    asked = arena.procedure.phase(work.stage.phase).who
    return work.stage.number, next((r for r in roles if r in asked), roles[-1]), account.pk


def why_not_pinned(model: str, provider: Provider) -> str:
    """A server of one's own may name a model by its file. Google's protocol puts it in the path."""
    if alias := ALIAS.search(model):
        return f"“{alias[0]}” makes this an alias, which can change. Give an exact model id."
    name = model.removeprefix(".").removeprefix("/") if provider.kind == "compatible" else model
    if not re.fullmatch(r"[\w][\w.:/@+-]*", name, re.ASCII) or ".." in model:
        return "A model id has letters, digits and punctuation, and no spaces."
    return ""


def usable_provider(name: str) -> Provider:
    if (provider := provider_store.named(name)) is None:
        known = text.listing(provider_store.available(), "or")
        raise Invalid("provider", f"Choose {known}." if known else "None is set up.")
    if not providers.is_installed(provider):
        raise Invalid("provider", f"{providers.NO_EXTRA}.")
    return provider


def _check(given: Configuration, model: str) -> None:
    if fault := why_not_pinned(model, usable_provider(given.provider)):
        raise Invalid("model", fault)
    if given.persona not in ("", *PERSONAS) or bool(given.persona) == bool(
        given.instructions.strip()
    ):
        known = text.listing(PERSONAS, "or")
        raise Invalid("instructions", f"Give either a persona ({known}), or instructions.")


def _keeper() -> User:
    """Each agent has an owner of its own, so that two are two voices, and its versions are one."""
    keeper = _account("The site’s operator", None)
    keeper.is_active = False
    keeper.save(update_fields=["is_active"])
    return keeper


def _account(name: str, owner: User | None) -> User:
    return create_account(NewAccount(name, f"{random_key()}@agent.invalid", None), owner=owner)
