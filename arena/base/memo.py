"""Remembers what was worked out from the database, for as long as the database says the same.

Each query that the work made is kept, with a digest of its rows. The result is given again only if
every one of them, run afresh, returns the same rows. That is many times quicker than building the
queries, their models and a page. It needs no invalidation, so no recusal or erasure can be missed,
whichever process made it.
"""

from collections import OrderedDict
from collections.abc import Callable, Hashable
from dataclasses import dataclass
from datetime import datetime, timedelta
from threading import Lock
from typing import Any, Generic, TypeVar

from django.db import connection

from arena.base import clock

Value = TypeVar("Value")
Query = tuple[str, tuple[Any, ...]]

# What depends on the clock alone, such as the end of a suspension, is never staler than this.
LONGEST = timedelta(seconds=30)


@dataclass(frozen=True)
class Made(Generic[Value]):
    value: Value
    # In characters, roughly.
    size: int
    # When the clock is known to change it.
    until: datetime | None = None


@dataclass(frozen=True)
class _Kept(Generic[Value]):
    made: Made[Value]
    since: datetime
    read: dict[Query, int]

    def is_current(self) -> bool:
        now = clock.now()
        passed = self.made.until is not None and self.since < self.made.until <= now
        if passed or not self.since <= now < self.since + LONGEST:
            return False
        with connection.cursor() as cursor:
            for (sql, parameters), digest in self.read.items():
                cursor.execute(sql, parameters)
                if _digest(cursor) != digest:
                    return False
        return True


class Memo(Generic[Value]):
    """The key must hold all that the work depends on, apart from the database and the clock."""

    def __init__(self, most_size: int) -> None:
        self.room, self.lock = most_size, Lock()
        self.kept: OrderedDict[Hashable, _Kept[Value]] = OrderedDict()

    def get(self, key: Hashable, make: Callable[[], Made[Value]]) -> Value:
        if (kept := self.kept.get(key)) and kept.is_current():
            return kept.made.value
        self._put(key, None)
        reading, since = _Reading(), clock.now()
        with connection.execute_wrapper(reading):
            made = make()
        if reading.is_repeatable:
            self._put(key, _Kept(made, since, reading.read))
        return made.value

    def cache_clear(self) -> None:
        for key in list(self.kept):
            self._put(key, None)

    def _put(self, key: Hashable, kept: _Kept[Value] | None) -> None:
        with self.lock:
            if old := self.kept.pop(key, None):
                self.room += old.made.size
            if kept:
                self.kept[key] = kept
                self.room -= kept.made.size
            while self.room < 0:
                self.room += self.kept.popitem(last=False)[1].made.size


class _Reading:
    """It reads each query's rows before the work does. So if they change in between, the digest is
    the stale one, and the result is made again."""

    def __init__(self) -> None:
        self.read: dict[Query, int] = {}
        self.is_repeatable = True

    def __call__(self, execute: Any, sql: str, parameters: Any, many: bool, context: Any) -> Any:
        if not sql.lstrip("( ").startswith("SELECT"):
            self.is_repeatable = False
        elif (query := (sql, tuple(parameters or ()))) not in self.read:
            execute(sql, parameters, many, context)
            self.read[query] = _digest(context["cursor"])
        return execute(sql, parameters, many, context)


def _digest(cursor: Any) -> int:
    return hash(tuple(cursor.fetchall()))
