"""Calls a model within the caps on spending, and logs the call."""

import json
import re
from collections.abc import Mapping, Sequence
from time import monotonic
from typing import Any

from django.conf import settings
from django.db import transaction
from django.db.models import QuerySet, Sum

from arena.agents import providers
from arena.agents.models import AgentVersion, Call, dollars
from arena.agents.providers import Message, ModelReply, ProviderFailure
from arena.base import clock, text
from arena.base.refusals import Refusal
from arena.engine import lock

# What a provider adds to each message, in tokens, with room to spare.
OVERHEAD = 50
MOST_TOKENS = 2**31 - 1
MOST_MONEY = 2**63 - 1
# Where an object starts, and how the families of models mark their reasoning.
LANDMARKS = re.compile(
    r"""(?P<object>\{\s*["}])
    |(?P<opens><(?:think|thinking|thought|reasoning)>|\[THINK\]|<\|channel\|>analysis)
    |</(?:think|thinking|thought|reasoning)>|\[/THINK\]|<\|channel\|>final""",
    re.VERBOSE | re.IGNORECASE,
)


class OverSpendingCap(Exception):
    """One more call could take spending past a cap."""


def spent(calls: QuerySet[Call]) -> int:
    return int(calls.aggregate(total=Sum("cost", default=0))["total"])


def call(
    made: Call,
    messages: Sequence[Message],
    schema: Mapping[str, Any],
    budget: int | None = None,
    *,
    private: bool = False,
) -> ModelReply:
    """`made` is not yet saved, and says whose call it is and what for.

    A `budget` for its arena holds beside the site's caps. A `private` call's words are never
    stored, and it shares an arena's cap only with the calls that are `about` the same.
    """
    assert made.agent is not None
    _reserve(made, made.agent, messages, budget, private)
    return _completed(made, made.agent, messages, schema)


def try_out(
    agent: AgentVersion, messages: Sequence[Message], schema: Mapping[str, Any]
) -> ModelReply:
    """For an agent that is not yet saved. It counts toward the site's daily cap."""
    made = Call()
    _reserve(made, agent, messages, budget=None, private=False)
    return _completed(made, agent, messages, schema)


def _completed(
    made: Call, agent: AgentVersion, messages: Sequence[Message], schema: Mapping[str, Any]
) -> ModelReply:
    started = monotonic()
    logged = Call.objects.filter(pk=made.pk)
    try:
        reply = providers.ask(agent, messages, schema)
    except ProviderFailure as failure:
        cost = made.cost * failure.billed
        logged.update(failure=str(failure), cost=cost, milliseconds=_since(started))
        raise
    tokens = [min(max(n, 0), MOST_TOKENS) for n in (reply.input_tokens, reply.output_tokens)]
    unusable = reply.refusal
    if reply.truncated and not unusable:
        spent_thinking = reply.reasoning_tokens and not reply.text.strip()
        why = ", since reasoning took all the tokens that it is allowed" * bool(spent_thinking)
        unusable = ProviderFailure(f"its reply was cut short{why}")
    logged.update(
        reported_model=text.one_line(reply.model)[:200],
        input_tokens=tokens[0],
        output_tokens=tokens[1],
        reasoning_tokens=min(max(reply.reasoning_tokens, 0), tokens[1]),
        # A server that counts no tokens is charged the most that it could have used.
        cost=agent.cost(*tokens) if any(tokens) else made.cost,
        milliseconds=_since(started),
        failure=str(unusable or ""),
    )
    # An erasure may have emptied it meanwhile, and the reply could quote what was erased.
    logged.exclude(input=[]).update(output=text.plain(reply.text))
    if unusable:
        raise unusable
    return reply


def read_object(said: str) -> dict[str, Any]:
    """Models put words or a code fence round their JSON, and drafts of it in their reasoning.

    A server's template may have opened the reasoning, so its closing mark can stand alone. A mark
    inside one of the object's own strings is only text.
    """
    found: list[dict[str, Any] | None] = []
    at, is_reasoning = 0, False
    while mark := LANDMARKS.search(said, at):
        at = mark.end()
        if not mark["object"]:
            is_reasoning = bool(mark["opens"])
            found = found if is_reasoning else []
            continue
        try:
            one, at = json.JSONDecoder().raw_decode(said, mark.start())
        except json.JSONDecodeError as error:
            one, at = None, max(at, error.pos)
        except (ValueError, RecursionError):
            found = [None]
            break
        if not is_reasoning:
            found.append(one)
    whole = [one for one in found if one] or [one for one in found if one is not None]
    if not whole or None in found:  # A part of a broken object is no answer.
        raise Refusal("invalid", "That is not a JSON object.")
    if any(one != whole[0] for one in whole):
        raise Refusal("invalid", "That is several JSON objects. Give only your answer.")
    return whole[0]


def read_data(prompt: str) -> dict[str, Any]:
    """The object that one of Crux's own prompts opens with."""
    found: dict[str, Any] = json.JSONDecoder().raw_decode(prompt, prompt.index("{"))[0]
    return found


@transaction.atomic
def _reserve(
    made: Call, agent: AgentVersion, messages: Sequence[Message], budget: int | None, private: bool
) -> None:
    """No token is shorter than a byte, so this bounds the cost before it is known."""
    longest = sum(len(said.encode(errors="replace")) + OVERHEAD for _, said in messages)
    most = agent.cost(longest, agent.max_tokens)
    midnight = clock.now().replace(hour=0, minute=0, second=0, microsecond=0)
    caps = {}
    if made.arena_id:
        own = Call.objects.filter(arena=lock(made.arena_id))
        caps["these proceedings’"] = (
            own,
            min(settings.AGENT_ARENA_CAP, MOST_MONEY if budget is None else budget),
        )
    if private:
        caps["your own"] = (Call.objects.filter(about=made.about), settings.AGENT_ARENA_CAP)
    caps["the site’s daily"] = (Call.objects.filter(at__gte=midnight), settings.AGENT_DAILY_CAP)
    for whose, (calls, cap) in caps.items():
        if most and spent(calls) + most > cap:
            raise OverSpendingCap(f"Another call could pass {whose} cap of {dollars(cap)}.")
    made.input = [] if private else [[who, text.plain(words)] for who, words in messages]
    made.cost = most
    made.save()


def _since(started: float) -> int:
    return round(1000 * (monotonic() - started))
