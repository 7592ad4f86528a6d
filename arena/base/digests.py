"""Digests of JSON values.

A value is *sealed* by a salted digest. The digest can be published while the value stays hidden,
and even a score from 0 to 5 cannot be guessed from it.
"""

import hashlib
import json
import secrets
from collections.abc import Mapping
from typing import Any

_as_json = json.JSONEncoder(sort_keys=True, separators=(",", ":"), allow_nan=False).encode


def digest(value: Any) -> str:
    """SHA-256 of the value as JSON, with sorted keys, no spaces and non-ASCII escaped."""
    return hashlib.sha256(_as_json(value).encode()).hexdigest()


def random_key() -> str:
    return secrets.token_hex(16)


def seal(values: Mapping[str, Any]) -> tuple[dict[str, str], dict[str, str]]:
    """A fresh salt, and the salted digest, for each value."""
    salts = {name: random_key() for name in values}
    return salts, {name: digest([salts[name], value]) for name, value in values.items()}


def broken_seals(
    values: Mapping[str, Any], salts: Mapping[str, str], digests: Mapping[str, str]
) -> list[str]:
    """The names of values that were changed, added or removed since they were sealed."""
    return sorted(
        name
        for name in {*values, *digests}
        if name not in values or digest([salts.get(name), values[name]]) != digests.get(name)
    )
