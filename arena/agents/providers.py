"""The one place that calls a model. It goes only to the providers that the site has."""

import asyncio
import re
from collections.abc import Mapping, Sequence
from contextlib import AsyncExitStack, suppress
from dataclasses import dataclass
from functools import cache
from importlib.util import find_spec
from ssl import SSLContext
from typing import Any, Literal
from urllib.parse import urlsplit

from django.conf import settings
from django.utils.module_loading import import_string

from arena.agents import failures, provider_store
from arena.agents.failures import ModelRefused as ModelRefused
from arena.agents.failures import ProviderFailure as ProviderFailure
from arena.agents.models import AgentVersion
from arena.base.addresses import works_only_here
from arena.base.model_providers import NO_EXTRA, Provider, kind_of

# What makes a grammar too large for a local server, or means nothing to one.
UNENFORCED = {"$schema", "$comment", "maxLength", "maxItems", "contentMediaType", "examples"}
# A short list or text keeps its limit, without which a small model can repeat itself for ever.
MOST_ENFORCED = {"maxItems": 10, "maxLength": 500}

# These take `json_object`, and answer 400 to a schema.
HOSTS_WITHOUT_SCHEMAS = ("api.deepseek.com",)
ABOUT_THE_FORMAT = re.compile(r"response.format|schema|json.(object|mode)|grammar|structured", re.I)

Message = tuple[Literal["system", "user", "assistant"], str]


@dataclass(frozen=True)
class ModelReply:
    text: str
    model: str
    input_tokens: int
    # With those of its reasoning, which are paid for as output.
    output_tokens: int
    truncated: bool = False
    reasoning_tokens: int = 0
    refusal: ProviderFailure | None = None


def is_installed(provider: Provider) -> bool:
    return provider.kind == "scripted" or find_spec("pydantic_ai") is not None


def temperature_of(agent: AgentVersion) -> float | None:
    """The one that is sent."""
    return (
        agent.temperature if agent.temperature is not None and _takes_temperature(agent) else None
    )


def _takes_temperature(agent: AgentVersion) -> bool:
    """Claude and the models that always reason refuse one, or ignore it, wherever they are run."""
    name = agent.model.rpartition("/")[2].lower()
    if kind_of(agent.provider) == "anthropic" or name.startswith(("claude", "deepseek-reasoner")):
        return False
    if find_spec("pydantic_ai") is None or not re.match(r"gpt-\d|o\d", name):
        return True
    from pydantic_ai.profiles.openai import openai_model_profile

    profile = openai_model_profile(name)
    can_stop = profile.get("openai_supports_reasoning_effort_none")
    is_off = can_stop and not profile.get("thinking_enabled_by_default")
    return bool(is_off or not profile.get("openai_supports_reasoning"))


def connection_to(provider: Provider) -> dict[str, Any]:
    """A redirect, or a proxy for a plain call to this machine, would be handed the key."""
    is_plain_and_local = provider.url.startswith("http:") and works_only_here(provider.url)
    return {"follow_redirects": False, "trust_env": not is_plain_and_local}


@cache
def _trusted(trust_env: bool) -> SSLContext:
    """Reading the system's certificates takes longer than some calls."""
    from httpx2 import create_ssl_context

    return create_ssl_context(trust_env=trust_env)


def ask(agent: AgentVersion, messages: Sequence[Message], schema: Mapping[str, Any]) -> ModelReply:
    """The reply should be JSON of this schema. After a failure, whoever asks decides on another."""
    if (provider := provider_store.named(agent.provider)) is None:
        raise ProviderFailure("it is no longer configured", passing=False)
    if provider.kind == "scripted":
        scripted: ModelReply = import_string(provider.url)(agent, messages, schema)
        return scripted
    if not is_installed(provider):
        raise ProviderFailure(NO_EXTRA, passing=False)
    try:
        return asyncio.run(_asked(agent, provider, messages, schema))
    except Exception as error:  # Each client has its own, for a connection or for a broken reply.
        said = getattr(error, "body", None) or f"{type(error).__name__}: {error}"
        raise _failure(error).logged(agent.provider, provider, said) from None


def _failure(error: Exception) -> ProviderFailure:
    from pydantic_ai import exceptions as kinds

    if isinstance(error, TimeoutError | kinds.ModelTimeoutError):
        return ProviderFailure("it did not answer in time", billed=True)
    if isinstance(error, kinds.ContentFilterError):
        return ModelRefused(billed=True)
    if isinstance(error, kinds.ModelContextWindowExceededError):
        return ProviderFailure("the prompt is too long for its model", passing=False)
    if isinstance(error, kinds.ModelHTTPError):
        spent = isinstance(error, kinds.ModelQuotaExceededError)
        return failures.for_status(
            error.status_code, error.body, out_of_quota=spent, retry_after=error.retry_after
        )
    return ProviderFailure("it could not be reached, or its reply could not be read")


async def _asked(
    agent: AgentVersion, provider: Provider, messages: Sequence[Message], schema: Mapping[str, Any]
) -> ModelReply:
    from pydantic_ai import messages as said
    from pydantic_ai.direct import model_request
    from pydantic_ai.exceptions import ModelHTTPError
    from pydantic_ai.settings import ModelSettings

    def message(who: str, text: str) -> said.ModelMessage:
        if who == "assistant":
            return said.ModelResponse([said.TextPart(text)])
        part = said.SystemPromptPart if who == "system" else said.UserPromptPart
        return said.ModelRequest([part(text)])

    chosen = ModelSettings(timeout=settings.AGENT_SECONDS)
    if (temperature := temperature_of(agent)) is not None:
        chosen["temperature"] = temperature
    body = _first_body(agent, provider, schema) if provider.kind == "compatible" else None
    history, total = [message(*one) for one in messages], _TotalTokens()
    async with AsyncExitStack() as stack, asyncio.timeout(settings.AGENT_SECONDS):
        model = await _model(agent.model, provider, stack, total)
        while True:
            limit = ModelSettings(extra_body=body) if body else {"max_tokens": agent.max_tokens}
            try:
                reply = await model_request(
                    model, history, model_settings=chosen | limit, instrument=False
                )
                return _read(reply, total.count, agent, provider)
            except ModelHTTPError as error:  # A request that is turned down costs nothing.
                is_turned_down = body and error.status_code in (400, 422)
                if not (body and is_turned_down and (body := _next_body(body, str(error.body)))):
                    raise


def _first_body(
    agent: AgentVersion, provider: Provider, schema: Mapping[str, Any]
) -> dict[str, Any]:
    """Ollama, DeepSeek and OpenRouter read `max_tokens`, and not OpenAI's newer name for it.

    A small model keeps to a schema only if it is made to.
    """
    shape = {
        "type": "json_schema",
        "json_schema": {"name": "reply", "schema": _enforceable(schema)},
    }
    if urlsplit(provider.url).hostname in HOSTS_WITHOUT_SCHEMAS:
        shape = {"type": "json_object"}
    return {"max_tokens": agent.max_tokens, "response_format": shape}


def _next_body(body: dict[str, Any], complaint: str) -> dict[str, Any] | None:
    """Without what the server named. The limit always stays, and the prompt has the schema too."""
    rest = dict(body)
    if "max_tokens" in body and "max_completion_tokens" in complaint:
        rest["max_completion_tokens"] = rest.pop("max_tokens")
    elif "response_format" in body and ABOUT_THE_FORMAT.search(complaint):
        refused = rest.pop("response_format")
        if refused["type"] == "json_schema":
            rest["response_format"] = {"type": "json_object"}
    return rest if rest != body else None


class _TotalTokens:
    """Some servers count reasoning only in `total_tokens`, which the client does not hand on."""

    count = 0

    async def note(self, response: Any) -> None:
        await response.aread()
        with suppress(ValueError, LookupError, TypeError, OverflowError):
            self.count = int(response.json()["usage"]["total_tokens"])


def _read(reply: Any, total: int, agent: AgentVersion, provider: Provider) -> ModelReply:
    usage, details, refusal = reply.usage, reply.provider_details or {}, None
    output = max(usage.output_tokens, total - usage.input_tokens)
    named = usage.details.get("reasoning_tokens") or usage.details.get("thoughts_tokens")
    if reply.finish_reason == "content_filter" or details.get("refusal"):
        words = (
            details.get("refusal") or details.get("block_reason") or details.get("finish_reason")
        )
        refusal = ModelRefused().logged(agent.provider, provider, words or "")
    return ModelReply(
        reply.text or "",
        reply.model_name or "",
        usage.input_tokens,
        output,
        truncated=reply.finish_reason == "length",
        reasoning_tokens=named or output - usage.output_tokens,
        refusal=refusal,
    )


async def _model(name: str, provider: Provider, stack: AsyncExitStack, total: _TotalTokens) -> Any:
    """Key and address are always given, or a client would look for its own in the environment."""
    from httpx2 import AsyncClient

    connection = connection_to(provider)
    trusted = _trusted(connection["trust_env"])
    http = AsyncClient(
        timeout=settings.AGENT_SECONDS,
        event_hooks={"response": [total.note]},
        verify=trusted,
        **connection,
    )
    reach: dict[str, Any] = {
        "api_key": provider.key or "none",
        "base_url": provider.url,
        "http_client": await stack.enter_async_context(http),
    }
    if provider.kind == "anthropic":
        from anthropic import AsyncAnthropic
        from pydantic_ai.models.anthropic import AnthropicModel
        from pydantic_ai.providers.anthropic import AnthropicProvider

        claude = AsyncAnthropic(max_retries=0, **reach)
        return AnthropicModel(name, provider=AnthropicProvider(anthropic_client=claude))
    if provider.kind == "google":
        from google.genai import Client
        from google.genai.types import HttpOptions
        from pydantic_ai.models import get_user_agent
        from pydantic_ai.models.google import GoogleModel
        from pydantic_ai.providers.google import GoogleProvider

        options = HttpOptions(
            base_url=provider.url,
            api_version="v1beta",
            headers={"user-agent": get_user_agent()},
            httpx_async_client=http,
            timeout=int(settings.AGENT_SECONDS * 1000),
            # Or it reads the certificates twice more, for connections that it never makes.
            client_args={"verify": trusted},
            async_client_args={"ssl": trusted},
        )
        gemini = Client(vertexai=False, api_key=reach["api_key"], http_options=options)
        model = GoogleModel(name, provider=GoogleProvider(client=gemini))
        return await stack.enter_async_context(model)
    from openai import AsyncOpenAI
    from pydantic_ai.models.openai import OpenAIChatModel
    from pydantic_ai.providers.openai import OpenAIProvider

    client = AsyncOpenAI(max_retries=0, **reach)
    return OpenAIChatModel(name, provider=OpenAIProvider(openai_client=client))


def _enforceable(schema: Any, names: bool = False) -> Any:
    """With `names`, its keys are those of an answer's fields, and not keywords."""
    if isinstance(schema, list):
        return [_enforceable(one) for one in schema]
    if not isinstance(schema, Mapping):
        return schema
    short = {
        key for key, most in MOST_ENFORCED.items() if not names and schema.get(key, most) <= most
    }
    dropped = UNENFORCED - short
    kept = (key for key in schema if names or key not in dropped)
    return {key: _enforceable(schema[key], key == "properties" and not names) for key in kept}
