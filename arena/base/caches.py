"""What this process keeps in memory, and emptying it, so that erased words do not live on there."""

import re
import sys
from collections.abc import Callable, Hashable
from contextlib import suppress
from threading import Lock
from typing import Any, Generic, TypeVar

from cachetools import LRUCache

PACKAGES = ("arena", "governance", "benchmarks")

Value = TypeVar("Value")


class MemoryCache(Generic[Value]):
    """Nothing is ever invalidated, so a key must hold all that its value follows from."""

    def __init__(self, room: int, size_of: Callable[[Value], int]) -> None:
        self._kept, self._lock = LRUCache[Hashable, Value](room, size_of), Lock()

    def get(self, key: Hashable) -> Value | None:
        with self._lock:
            try:
                return self._kept[key]
            except KeyError:
                return None

    def put(self, key: Hashable, value: Value) -> Value:
        with self._lock, suppress(ValueError):  # It is larger than all the room there is.
            self._kept[key] = value
        return value

    def cache_clear(self) -> None:
        with self._lock:
            self._kept.clear()


def all_caches() -> list[tuple[str, Any]]:
    """Every cache in any of our modules, with its name, so that a new one cannot be forgotten."""
    ours = (module for name, module in list(sys.modules.items()) if name.split(".")[0] in PACKAGES)
    named = (entry for module in ours for entry in list(vars(module).items()))
    # Asked of the type, since asking a lazy object would wake it.
    return [(name, value) for name, value in named if hasattr(type(value), "cache_clear")]


def clear_all() -> None:
    for _, cache in all_caches():
        cache.cache_clear()
    re.purge()
