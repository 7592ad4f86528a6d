"""The one access policy. Every output is read through it, and every action asks it."""

from arena.process.access.floor import Floor
from arena.process.access.powers import Access
from arena.process.access.scopes import blinded_in, visible_arenas

__all__ = ["Access", "Floor", "blinded_in", "visible_arenas"]
