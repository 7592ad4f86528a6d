"""The counts in the masthead. Every page shows them, and they are slow to work out.

So each is kept until something happens in any arena beyond turns and comments, or this process
saves a row that they `follow`. It is kept for half a minute at most, which covers other processes'
rows, and groups and offices. The pages that they lead to are never cached.
"""

from collections.abc import Callable, Hashable
from functools import lru_cache
from time import monotonic
from typing import Any, TypeVar, cast

from django.db import transaction
from django.db.models import Model
from django.db.models.signals import post_save

from arena.base import plain_sql
from arena.people.models import User
from arena.process.facts import ROUTINE, TAKING_TURNS

SECONDS = 30
LATEST = "(SELECT digest FROM process_event {} ORDER BY id DESC LIMIT 1)"
# The kinds are written out, as in the indexes that these use.
BUT_FOR = [LATEST.format(f"WHERE NOT (kind IN {(*kinds,)})") for kinds in (ROUTINE, TAKING_TURNS)]
LATEST_EVENTS = f"SELECT {', '.join(BUT_FOR)}, {LATEST.format('')}"

Value = TypeVar("Value")


class CachedCounts:
    """One person's, as they stand now."""

    def __init__(self, person: User) -> None:
        self.person = person
        # The digests of the latest event that is not routine, that is not a turn's, and of all.
        [latest] = plain_sql.tuples(LATEST_EVENTS)
        self.latest, self.latest_but_for_turns, self.latest_of_all = latest

    def of(self, count: Callable[[User], Value], also: Hashable = None) -> Value:
        """`also` is anything else that the count depends on."""
        if self.latest is None:
            return count(self.person)
        moment = (self.latest, also, monotonic() // SECONDS)
        return cast(Value, _counted(count, moment, self.person))


def for_everyone(find: Callable[[], Value]) -> Value:
    """For what is the same whoever asks, and changes so seldom that no event is looked for."""
    return cast(Value, _counted(find, monotonic() // SECONDS))


def follow(*models: type[Model]) -> None:
    """For rows that give someone a duty, and that change with no event in any arena."""
    for model in models:
        post_save.connect(_forget, model)


def follow_new(model: type[Model]) -> None:
    """For rows that count only by being there, however often they change."""
    post_save.connect(_forget_if_new, model)


def _forget_if_new(*, created: bool, **_: object) -> None:
    if created:
        _forget()


def _forget(**_: object) -> None:
    """Again on commit, since another thread may count in between."""
    _counted.cache_clear()
    transaction.on_commit(_counted.cache_clear)


@lru_cache(maxsize=4096)
def _counted(count: Callable[..., Any], moment: Hashable, *of: User) -> Any:
    return count(*of)
