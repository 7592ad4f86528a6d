"""The counts in the masthead. Every page shows them, and they are slow to work out.

So each is remembered until anything happens in any arena, and for half a minute at most, which
covers changes to groups and offices. The pages that they lead to are never cached.
"""

from collections.abc import Callable, Hashable
from functools import lru_cache
from time import monotonic

from arena.base.prepared import prepared
from arena.people.models import User
from arena.process.models import Event

SECONDS = 30

_latest = prepared(lambda _: Event.objects.order_by("-pk").values_list("digest", flat=True)[:1])


def cached_count(count: Callable[[User], int], person: User, also: Hashable = None) -> int:
    """`also` is anything else that the count depends on."""
    latest = next(iter(_latest(0)), None)
    if latest is None:
        return count(person)
    return _counted(count, person, (latest, also, monotonic() // SECONDS))


@lru_cache(maxsize=4096)
def _counted(count: Callable[[User], int], person: User, moment: Hashable) -> int:
    return count(person)
