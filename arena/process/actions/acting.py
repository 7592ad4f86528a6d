"""The frame around every action on an arena."""

from collections.abc import Iterator
from contextlib import contextmanager
from datetime import timedelta

from django.db import transaction

from arena.base import clock, long_work
from arena.base.text import reason_given
from arena.base.transactions import all_or_nothing
from arena.people.models import User
from arena.process import rows
from arena.process.access import Access
from arena.process.actions.progress import settle
from arena.process.actions.results import lapse_actions
from arena.process.models import Arena, Turn

# An answer that came in time must not be late because its tally was long.
SOON = timedelta(minutes=1)


def lock(arena: int) -> Arena:
    return rows.locked_arena(arena)


def let_in(actor: User, arena: Arena) -> Access:
    """For an action that takes no lock, or takes its own."""
    access = Access(actor, arena)
    access.require_entry()
    return access


@contextmanager
def acting(actor: User, arena: Arena, *, by_link: bool = False) -> Iterator[Access]:
    """Lock the arena and bring it up to the clock; afterwards, move it on as far as it can go.

    So an action never depends on the worker having run. Use `access.arena`, the locked row.
    """
    with all_or_nothing():
        locked = lock(arena.pk)
        settle(locked)
        if locked.due_at and locked.due_at < clock.now() + SOON:
            long_work.keep_lock()
        yield Access(actor, locked) if by_link else let_in(actor, locked)
        settle(locked)


@contextmanager
def ruling_on(arena: Arena, *, catch_up: bool = True) -> Iterator[Arena]:
    """The same frame for a body above the arena, which has asked its own policy."""
    with transaction.atomic():
        locked = lock(arena.pk)
        if catch_up:
            settle(locked)
        yield locked
        settle(locked)


def set_status(arena: Arena, status: Arena.Status, reason: str) -> None:
    arena.status, arena.status_reason = status, reason
    arena.save(update_fields=["status", "status_reason", "paused_at"])


def end(arena: Arena, status: Arena.Status, reason: str) -> str:
    """Stop the arena for good. What was sealed stays sealed. Returns the reason as stored."""
    reason = reason_given(reason, missing="Give a reason.")
    owed = Turn.objects.filter(stage__arena=arena, state=Turn.State.OPEN)
    owed.update(state=Turn.State.UNNEEDED)
    lapse_actions(arena)
    arena.paused_at = None
    set_status(arena, status, reason)
    return reason
