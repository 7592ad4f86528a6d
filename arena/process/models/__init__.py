"""Rows are the state, and events are the record."""

from arena.process.models.arenas import Arena, Index, Mechanism, Policy
from arena.process.models.offices import Conflict, Office
from arena.process.models.outcomes import Action, Hold, Outcome, Result
from arena.process.models.record import (
    Comment,
    Contribution,
    Event,
    Item,
    ItemChange,
    Sealed,
    Snapshot,
    Version,
)
from arena.process.models.requests import Request
from arena.process.models.signals import Signal
from arena.process.models.tombstones import Tombstone
from arena.process.models.turns import Draft, Edition, Seat, Stage, Turn
from arena.process.models.uploads import Upload
