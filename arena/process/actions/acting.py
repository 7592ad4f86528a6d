"""The frame around every action on an arena."""

from collections.abc import Iterator
from contextlib import contextmanager

from django.db import transaction

from arena.base.refusals import NotFound
from arena.people.models import User
from arena.process.access import Access
from arena.process.actions.progress import settle
from arena.process.models import Arena


def lock(arena: int) -> Arena:
    """SQLite has no row locks, but there a transaction already excludes every other writer."""
    return Arena.objects.select_for_update().get(pk=arena)


@contextmanager
def acting(actor: User, arena: Arena, *, by_link: bool = False) -> Iterator[Access]:
    """Lock the arena and bring it up to the clock; afterwards, move it on as far as it can go.

    So an action never depends on the sweep having run. Use `access.arena`, the locked row.
    """
    with transaction.atomic():
        locked = lock(arena.pk)
        settle(locked)
        access = Access(actor, locked)
        if not (access.sees_arena or by_link):
            raise NotFound
        yield access
        settle(locked)
