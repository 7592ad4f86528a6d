"""A stress test played to its end in this process, for the commands that need no server."""

import time
from decimal import Decimal
from typing import Any
from urllib.parse import urlsplit

from django.conf import settings
from django.db import connection
from pydantic import ValidationError

from arena.agents import model_lists, model_setup, worker
from arena.agents.failures import ProviderFailure
from arena.agents.model_options import ASSUMED_PRICES
from arena.agents.models import Work
from arena.base import server
from arena.base.addresses import is_loopback
from arena.base.refusals import Refusal
from arena.base.strict import invalid
from arena.base.text import listing
from arena.engine import Arena
from arena.people.actions import NewAccount, create_account
from arena.people.models import User

MOST_NAMED = 12


def scratch_site(options: dict[str, Any]) -> User:
    """Makes its database, its four personas, and the one person who is in it."""
    if connection.vendor != "sqlite" or settings.DATA_FOLDER.database.exists():
        raise Refusal(
            "not-scratch", "Run this through `crux`, which makes it a database of its own."
        )
    provider = _provider(options["provider"])
    model = options["model"] or _only_model(provider)
    is_local = is_loopback(urlsplit(settings.PROVIDERS[provider].url).hostname or "")
    prices = options["prices"] or ((0, 0) if is_local else ASSUMED_PRICES)
    server.open_installation(demo=False)
    person = create_account(NewAccount("You", "you@scratch.invalid", None), administrator=True)
    in_and_out = Decimal(str(prices[0])), Decimal(str(prices[1]))
    try:
        model_setup.make_personas(person, provider, model, in_and_out, options["max_tokens"])
    except ValidationError as error:
        raise invalid(error) from None
    return person


def _only_model(provider: str) -> str:
    ask = "Give the model’s exact id, with --model."
    try:
        listed = [
            one.id for one in model_lists.models_of(provider, settings.PROVIDERS[provider]).models
        ]
    except ProviderFailure as failure:
        raise Refusal("no-model", f"{ask} {provider} gave no list: {failure}.") from None
    if len(listed) == 1:
        return listed[0]
    more = f", of {len(listed)} in all" if len(listed) > MOST_NAMED else ""
    some = f" {provider} has {listing(listed[:MOST_NAMED])}{more}." if listed else ""
    raise Refusal("no-model", ask + some)


def _provider(named: str | None) -> str:
    known = [name for name, one in settings.PROVIDERS.items() if one.kind != "scripted"]
    if not known:
        raise Refusal(
            "no-model",
            "No provider is set. Set CRUX_PROVIDER_ANTHROPIC_KEY, _OPENAI_KEY or _GOOGLE_KEY, or "
            "CRUX_PROVIDER_LOCAL_URL for a server of your own. A model that was set up on the page "
            "plays with `crux debate --as EMAIL`.",
        )
    if (chosen := (named or "").lower() or (known[0] if len(known) == 1 else "")) not in known:
        raise Refusal("no-model", f"Give --provider: {listing(known, 'or')}.")
    return chosen


def play(arena: Arena) -> str:
    """Until it has an outcome. If it cannot get there, this says why."""
    while True:
        worker.take_due_turns(arena)
        arena.refresh_from_db()
        if arena.is_over:
            return ""
        work = Work.objects.filter(stage__arena=arena, stage__closed_at=None)
        if not work.exclude(due_at=None).exists():
            stuck = work.filter(state=Work.State.STUCK).select_related("agent").first()
            return (
                f"{stuck.agent.name} has stopped. {stuck.problem}"
                if stuck
                else "It waits for a person."
            )
        time.sleep(0.2)
