"""The providers that this site has: those of its variables, and those that are stored.

They are read afresh each time, so every process knows of a new one with no restart.
"""

import json

from cryptography.fernet import InvalidToken
from django.conf import settings

from arena.agents.models import StoredProvider
from arena.base.model_providers import Provider, kind_of
from arena.base.signatures import cipher

PURPOSE = "provider key"


def available() -> dict[str, Provider]:
    """A variable wins over what is stored under its name."""
    readable = {name: one for name, one in stored().items() if one}
    return {**readable, **settings.PROVIDERS}


def named(name: str) -> Provider | None:
    return settings.PROVIDERS.get(name) or stored().get(name)


def stored() -> dict[str, Provider | None]:
    """None for one whose key cannot be read, as after a change of the site's secret key."""
    rows = StoredProvider.objects.order_by("name") if settings.STORES_PROVIDERS else ()
    return {row.name: _decrypted(row) for row in rows}


def store(name: str, provider: Provider) -> None:
    both = json.dumps([provider.url, provider.key]).encode()
    key = cipher(PURPOSE).encrypt(both).decode() if provider.key else ""
    StoredProvider.objects.update_or_create(
        name=name, defaults={"url": provider.url, "encrypted_key": key}
    )


def _decrypted(row: StoredProvider) -> Provider | None:
    if not row.encrypted_key:
        return Provider(kind_of(row.name), row.url)
    try:
        url, key = json.loads(cipher(PURPOSE).decrypt(row.encrypted_key))
    except InvalidToken:
        return None
    return Provider(kind_of(row.name), url, key) if url == row.url else None
