"""Where a package above the engine may stand in the way of a step."""

from collections.abc import Callable

from arena.people.models import User
from arena.process.models import Arena

# Each says what an arena lacks before it may open. Given an actor, it keeps a record of the run.
BEFORE_OPENING: list[Callable[[Arena, User | None], list[str]]] = []


def missing_to_open(arena: Arena, *, run_by: User | None = None) -> list[str]:
    return [missing for check in BEFORE_OPENING for missing in check(arena, run_by)]
