"""What an arena is waiting for that nobody is there to do."""

from collections.abc import Callable, Iterator
from dataclasses import dataclass
from typing import Self

from django.contrib.auth.models import AnonymousUser
from django.utils.text import slugify

from arena.base.hooks import Hook
from arena.process.access import Access, ArenaState
from arena.process.models import Arena, Conflict, Hold, Office, Seat


@dataclass(frozen=True)
class Vacancy:
    what: str
    who: str
    is_group: bool = False

    @classmethod
    def for_a(cls, case: Conflict) -> Self:
        proposed = case.state == Conflict.State.PROPOSED
        return cls("A possible conflict", "an ombudsperson" if proposed else "a conflict officer")

    @property
    def key(self) -> str:
        return slugify(self.who)[:50]

    @property
    def words(self) -> str:
        remedy = "add one" if self.is_group else "appoint one who has no part in this"
        return (
            f"{self.what} waits for {self.who}. There is none, so an administrator must {remedy}."
        )


def vacancies(state: ArenaState) -> list[Vacancy]:
    if state.arena.archived_at or state.arena.status in Arena.ENDED_EMPTY:
        return []
    return list(dict.fromkeys(vacancy for find in VACANCIES for vacancy in find(state)))


def _for_cases(state: ArenaState) -> Iterator[Vacancy]:
    policy = Access(AnonymousUser(), state.arena, state)
    for case in (case for case in state.conflicts if case.blocks):
        if not policy.conflicts.awaited_in(case):
            yield Vacancy.for_a(case)


def _for_a_clerk(state: ArenaState) -> Iterator[Vacancy]:
    arena, presider = state.arena, state.presider
    held = {hold.kind for hold in state.holds if not hold.released_at}
    chair = state.procedure.presiding_role
    empty = any(seat.state == Seat.State.OPEN for seat in state.working_seats(chair.key))
    argues = bool(held and presider and Access(presider, arena, state).member.argues)
    waiting = {
        f"The {chair.label.lower()}’s empty seat": empty and state.stages and not arena.is_over,
        "The end of the pause": arena.status == Arena.Status.PAUSED and not presider,
        "The recount": Hold.Kind.RECUSAL in held and arena.is_over and not presider,
        "The dispute": Hold.Kind.DISPUTE in held and (argues or not presider),
    }
    what = next((what for what, waits in waiting.items() if waits), None)
    if what and not state.officers(Office.Kind.CLERK):
        yield Vacancy(what, "a clerk")


def _for_groups(state: ArenaState) -> Iterator[Vacancy]:
    for seat in () if state.arena.is_over else state.seats:
        if seat.state == Seat.State.OPEN and seat.group and not seat.group.members.exists():
            role = state.procedure.role(seat.role).label
            yield Vacancy(f"The {role}’s seat", f"a member of {seat.group}", is_group=True)


# Upper packages add their own.
VACANCIES = Hook[Callable[[ArenaState], Iterator[Vacancy]]]([_for_cases, _for_a_clerk, _for_groups])
