"""What the engine asks of the packages above it."""

from collections.abc import Callable, Iterable
from dataclasses import dataclass
from typing import Any

from arena.base.hooks import Hook, NamedHook
from arena.evidence.quotations import QuotationTest, never_checks
from arena.people.models import User
from arena.process.access import Access
from arena.process.access.seats import STOPPED_AGENTS as STOPPED_AGENTS
from arena.process.models import Arena
from arena.spec import Phase, Procedure


@dataclass(frozen=True)
class AwaitedWork:
    """The work of an upper package, for which a phase waits. That package settles the arena."""

    is_done: Callable[[Arena], bool]
    # The model providers that the work sends content to.
    providers: Callable[[], Iterable[str]]
    # For a rehearsal: to put scripts in the place of whatever does the work, and to run them.
    stand_in: Callable[[], None]
    rehearse: Callable[[Arena], None]


# By the name of a rule that `is_awaited`.
AWAITED_WORK = NamedHook[AwaitedWork]()
# By the name of a rule: what its package measures for it.
RULE_MEASUREMENTS = NamedHook[Callable[[Arena], dict[str, Any]]]()
# By the type of a field that `is_timely`: how things stand now for one viewer.
FIELD_STATES = NamedHook[Callable[[Access, Phase], Any]]()
# It gives the means of checking one viewer's quotations, against what they may read.
QUOTATION_TESTS = Hook[Callable[[Access], QuotationTest]]()
# Each says what an arena lacks before it may open. Given an actor, it keeps a record of the run.
BEFORE_OPENING = Hook[Callable[[Arena, User | None], list[str]]]()
# Each is called whenever this process has committed an event.
ON_EVENT_COMMITTED = Hook[Callable[[], None]]()


def quotation_test(access: Access) -> QuotationTest:
    return next((test_for(access) for test_for in QUOTATION_TESTS), never_checks)


def missing_to_open(arena: Arena, *, run_by: User | None = None) -> list[str]:
    return [missing for check in BEFORE_OPENING for missing in check(arena, run_by)]


def awaited_in(procedure: Procedure) -> list[AwaitedWork]:
    return [AWAITED_WORK[rule.rule] for rule in procedure.results.values() if rule.is_awaited]
