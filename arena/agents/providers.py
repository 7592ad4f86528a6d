"""The one place that calls a model. It goes only to the addresses in the settings."""

import asyncio
from collections.abc import Mapping, Sequence
from contextlib import AsyncExitStack
from dataclasses import dataclass
from importlib.util import find_spec
from typing import Any, Literal

from django.conf import settings
from django.utils.module_loading import import_string

from arena.agents.models import AgentVersion

NO_EXTRA = "Crux was installed without its `agents` extra"
# What makes a grammar too large for a local server, or means nothing to one.
UNENFORCED = {"$schema", "$comment", "maxLength", "maxItems", "contentMediaType", "examples"}
# A short list keeps its limit, without which a small model can repeat one entry for ever.
MOST_ENFORCED_ITEMS = 10

Message = tuple[Literal["system", "user", "assistant"], str]


class ProviderFailure(Exception):
    """The words are shown, so they never hold an address, a key or what the provider said."""

    def __init__(self, why: str, *, passing: bool = True, billed: bool = False) -> None:
        super().__init__(why)
        self.passing, self.billed = passing, billed


@dataclass(frozen=True)
class ModelReply:
    text: str
    model: str
    input_tokens: int
    output_tokens: int
    truncated: bool = False


def is_installed(provider: str) -> bool:
    return settings.PROVIDERS[provider].kind == "scripted" or find_spec("pydantic_ai") is not None


def ask(agent: AgentVersion, messages: Sequence[Message], schema: Mapping[str, Any]) -> ModelReply:
    """The reply should be JSON of this schema. One request: whoever asks decides on another."""
    if (provider := settings.PROVIDERS.get(agent.provider)) is None:
        raise ProviderFailure("it is no longer configured", passing=False)
    if provider.kind == "scripted":
        scripted: ModelReply = import_string(provider.url)(agent, messages, schema)
        return scripted
    if not is_installed(agent.provider):
        raise ProviderFailure(NO_EXTRA, passing=False)
    from pydantic_ai.exceptions import ModelHTTPError, ModelTimeoutError

    try:
        return asyncio.run(_asked(agent, provider, messages, schema))
    except (TimeoutError, ModelTimeoutError):
        raise ProviderFailure("it did not answer in time", billed=True) from None
    except ModelHTTPError as error:
        status = error.status_code
        why = "it asked Crux to slow down" if status == 429 else f"it answered with error {status}"
        raise ProviderFailure(why, passing=status in (408, 409, 429) or status >= 500) from None
    except Exception:  # Each client has its own errors, for a connection or for a broken reply.
        raise ProviderFailure("it could not be reached, or its reply could not be read") from None


async def _asked(
    agent: AgentVersion, provider: Any, messages: Sequence[Message], schema: Mapping[str, Any]
) -> ModelReply:
    from pydantic_ai import messages as said
    from pydantic_ai.direct import model_request
    from pydantic_ai.settings import ModelSettings

    def message(who: str, text: str) -> said.ModelMessage:
        if who == "assistant":
            return said.ModelResponse([said.TextPart(text)])
        part = said.SystemPromptPart if who == "system" else said.UserPromptPart
        return said.ModelRequest([part(text)])

    chosen = ModelSettings(max_tokens=agent.max_tokens, timeout=settings.AGENT_SECONDS)
    if agent.temperature is not None:
        chosen["temperature"] = agent.temperature
    if provider.kind == "compatible":  # A small model keeps to a schema only if it is made to.
        shape = {"name": "reply", "schema": _enforceable(schema)}
        chosen["extra_body"] = {"response_format": {"type": "json_schema", "json_schema": shape}}
    async with AsyncExitStack() as stack:
        model = await _model(agent.model, provider, stack)
        history = [message(*one) for one in messages]
        async with asyncio.timeout(settings.AGENT_SECONDS):
            reply = await model_request(model, history, model_settings=chosen, instrument=False)
    usage, cut = reply.usage, reply.finish_reason == "length"
    return ModelReply(
        reply.text or "", reply.model_name or "", usage.input_tokens, usage.output_tokens, cut
    )


async def _model(name: str, provider: Any, stack: AsyncExitStack) -> Any:
    """Key and address are always given, or a client would look for its own in the environment."""
    reach = {"api_key": provider.key or "none", "base_url": provider.url}
    if provider.kind == "anthropic":
        from anthropic import AsyncAnthropic
        from pydantic_ai.models.anthropic import AnthropicModel
        from pydantic_ai.providers.anthropic import AnthropicProvider

        claude = await stack.enter_async_context(AsyncAnthropic(max_retries=0, **reach))
        return AnthropicModel(name, provider=AnthropicProvider(anthropic_client=claude))
    if provider.kind == "google":
        from pydantic_ai.models.google import GoogleModel
        from pydantic_ai.providers.google import GoogleProvider

        return await stack.enter_async_context(GoogleModel(name, provider=GoogleProvider(**reach)))
    from openai import AsyncOpenAI
    from pydantic_ai.models.openai import OpenAIChatModel
    from pydantic_ai.providers.openai import OpenAIProvider

    client = await stack.enter_async_context(AsyncOpenAI(max_retries=0, **reach))
    return OpenAIChatModel(name, provider=OpenAIProvider(openai_client=client))


def _enforceable(schema: Any, names: bool = False) -> Any:
    """With `names`, its keys are those of an answer's fields, and not keywords."""
    if isinstance(schema, list):
        return [_enforceable(one) for one in schema]
    if not isinstance(schema, Mapping):
        return schema
    is_short = not names and schema.get("maxItems", MOST_ENFORCED_ITEMS + 1) <= MOST_ENFORCED_ITEMS
    dropped = UNENFORCED - {"maxItems"} if is_short else UNENFORCED
    kept = (key for key in schema if names or key not in dropped)
    return {key: _enforceable(schema[key], key == "properties" and not names) for key in kept}
