"""Rows are the state, and events are the record."""

from arena.process.models.arenas import Arena, Item, Mechanism
from arena.process.models.record import (
    Comment,
    Contribution,
    Event,
    Outcome,
    Result,
    Sealed,
    Snapshot,
)
from arena.process.models.turns import Draft, Seat, Stage, Turn

__all__ = [
    "Arena",
    "Comment",
    "Contribution",
    "Draft",
    "Event",
    "Item",
    "Mechanism",
    "Outcome",
    "Result",
    "Sealed",
    "Seat",
    "Snapshot",
    "Stage",
    "Turn",
]
