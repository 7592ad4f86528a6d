"""Making and retiring agents."""

import re
from collections.abc import Callable
from decimal import Decimal
from pathlib import Path
from typing import Annotated

import pydantic
from django.db import transaction
from django.db.models import QuerySet

from arena.agents import provider_store, providers, waking
from arena.agents.models import PER_DOLLAR, AgentVersion
from arena.base import text
from arena.base.digests import random_key
from arena.base.hooks import Hook
from arena.base.model_providers import NO_EXTRA, Provider
from arena.base.refusals import Invalid, NotFound
from arena.base.strict import Strict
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
# Called when an agent is made, or can answer no more.
ON_AGENTS_CHANGED = Hook[Callable[[], None]]()

Price = Annotated[Decimal, pydantic.Field(ge=0, le=10_000, decimal_places=6)]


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
    made = AgentVersion.objects.create(
        account=account, name=name, number=number, by=actor, **values
    )
    _changed()
    return made


@transaction.atomic
def retire(*, actor: User, agent: int) -> None:
    """It is offered no more, and answers nothing more. What it has said stays."""
    administrator(actor)
    accounts = AgentVersion.objects.filter(account=min(agent, 2**62)).values("account")
    if not User.objects.filter(pk__in=accounts).update(is_active=False):
        raise NotFound
    withdraw(AgentVersion.objects.filter(account=agent))


def withdraw(agents: QuerySet[AgentVersion]) -> None:
    """They have been retired, or have lost their provider."""
    waking.stop_where_seated(agents)
    _changed()


def _changed() -> None:
    for follow in ON_AGENTS_CHANGED:
        follow()


def why_not_pinned(model: str, provider: Provider) -> str:
    """A server of one's own may name a model by its file. Google's protocol puts it in the path.

    Ollama tags most models `:latest`, and one changes only when its operator pulls it again.
    """
    untagged = model.removesuffix(":latest") if provider.kind == "compatible" else model
    if alias := ALIAS.search(untagged):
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
        raise Invalid("provider", f"{NO_EXTRA}.")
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
