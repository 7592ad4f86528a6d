"""Asks a provider which models it has."""

import json
from contextlib import suppress
from dataclasses import dataclass
from decimal import Decimal
from time import monotonic
from typing import Any

from arena.agents import actions, failures
from arena.agents.failures import ProviderFailure
from arena.agents.providers import connection_to
from arena.base.model_providers import Provider

SECONDS, MOST_BYTES = 15, 20_000_000
NOT_FOR_CHAT = ("embed", "whisper", "tts", "dall-e", "moderation", "transcribe", "rerank")


@dataclass(frozen=True)
class ListedModel:
    id: str
    # In dollars for a million tokens, where the list gives them, as OpenRouter's does.
    input_price: Decimal | None = None
    output_price: Decimal | None = None


@dataclass(frozen=True)
class ModelList:
    models: tuple[ListedModel, ...] = ()
    # Left out, since what they stand for can change.
    aliases: tuple[str, ...] = ()


def models_of(name: str, provider: Provider) -> ModelList:
    """It is empty if the server keeps no list."""
    import httpx  # Most servers never need it.

    try:
        status, content = _fetched(provider)
    except (httpx.HTTPError, httpx.InvalidURL, UnicodeError) as error:
        failure = ProviderFailure("it could not be reached")
        raise failure.logged(name, provider, f"{type(error).__name__}: {error}") from None
    body: Any = None
    with suppress(ValueError, RecursionError):
        body = json.loads(content)
    if status in (404, 405) and provider.kind == "compatible":
        return ModelList()
    if status != 200:
        said = body if isinstance(body, dict) else ""
        raise failures.for_status(status, said).logged(name, provider, said)
    rows = body.get("data", body.get("models")) if isinstance(body, dict) else body
    if not isinstance(rows, list):
        raise ProviderFailure("what it sent is not a list of models", passing=False)
    found = {one.id: one for one in map(_listed, rows) if one}
    usable = [id for id in sorted(found) if not actions.why_not_pinned(id, provider)]
    aliases = sorted(filter(actions.ALIAS.search, found.keys() - usable))
    return ModelList(tuple(found[id] for id in usable), tuple(aliases))


def _fetched(provider: Provider) -> tuple[int, bytes]:
    import httpx

    key = provider.key
    path, headers = {
        "anthropic": (
            "/v1/models?limit=1000",
            {"x-api-key": key, "anthropic-version": "2023-06-01"},
        ),
        "google": ("/v1beta/models?pageSize=1000", {"x-goog-api-key": key}),
    }.get(provider.kind, ("/models", {"Authorization": f"Bearer {key}"} if key else {}))
    content, give_up = bytearray(), monotonic() + SECONDS
    with (
        httpx.Client(timeout=SECONDS, **connection_to(provider)) as client,
        client.stream("GET", provider.url + path, headers=headers) as response,
    ):
        for chunk in response.iter_bytes():
            content += chunk
            if len(content) > MOST_BYTES or monotonic() > give_up:
                raise ProviderFailure("its list of models did not end")
    return response.status_code, bytes(content)


def _listed(row: Any) -> ListedModel | None:
    if not isinstance(row, dict):
        return None
    id = row.get("id") or str(row.get("name", "")).removeprefix("models/")
    chats = "generateContent" in str(row.get("supportedGenerationMethods", "generateContent"))
    if not (isinstance(id, str) and chats and len(id) <= 200):
        return None
    if any(word in id.lower() for word in NOT_FOR_CHAT):
        return None
    with suppress(ArithmeticError, LookupError, TypeError):
        each = (Decimal(str(row["pricing"][part])) for part in ("prompt", "completion"))
        prices = [round(price * 10**6, 6) for price in each]
        if min(prices) >= 0:
            return ListedModel(id, *prices)
    return ListedModel(id)
