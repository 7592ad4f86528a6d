"""Where a package above the engine may stand in the way of a step."""

from collections.abc import Callable, Iterable
from dataclasses import dataclass

from arena.people.models import User
from arena.process.models import Arena
from arena.spec import Procedure


@dataclass(frozen=True)
class AwaitedWork:
    """The work of an upper package, for which a phase waits. That package settles the arena."""

    is_done: Callable[[Arena], bool]
    # The model providers that the work sends content to.
    providers: Callable[[], Iterable[str]]
    # For a rehearsal: to put scripts in the place of whatever does the work, and to run them.
    stand_in: Callable[[], None]
    rehearse: Callable[[Arena], None]


# By the name of a rule.
AWAITED: dict[str, AwaitedWork] = {}

# Each says what an arena lacks before it may open. Given an actor, it keeps a record of the run.
BEFORE_OPENING: list[Callable[[Arena, User | None], list[str]]] = []


def missing_to_open(arena: Arena, *, run_by: User | None = None) -> list[str]:
    return [missing for check in BEFORE_OPENING for missing in check(arena, run_by)]


def awaited_in(procedure: Procedure) -> list[AwaitedWork]:
    return [AWAITED[rule.rule] for rule in procedure.results.values() if rule.is_awaited]
