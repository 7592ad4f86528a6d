"""Appends to an arena's chain of events."""

from dataclasses import asdict
from datetime import datetime

from django.db import transaction

from arena.base import plain_sql
from arena.base.times import stamp
from arena.people.models import User
from arena.process import reactions
from arena.process.facts import Fact
from arena.process.hooks import ON_EVENT_COMMITTED
from arena.process.models import Arena, Event


def record(arena: Arena, fact: Fact, *, by: User | None) -> Event:
    """The caller holds the arena's lock. With no actor, it is the clock or the rules that act."""
    event = Event(
        arena=arena,
        sequence=arena.sequence + 1,
        previous=arena.head,
        kind=fact.kind,
        actor=by,
        values={
            name: stamp(value) if isinstance(value, datetime) else value
            for name, value in asdict(fact).items()
        },
    ).append()
    arena.sequence, arena.head = event.sequence, event.digest
    plain_sql.update(arena, "sequence", "head")
    for listener in ON_EVENT_COMMITTED:
        transaction.on_commit(listener, robust=True)
    reactions.tell(arena, fact, by)
    return event
