"""The one access policy. Every output is read through it, and every action asks it."""

from arena.process.access.policy import Access
from arena.process.access.scopes import blinded_in, visible_arenas
from arena.process.state import ArenaState
