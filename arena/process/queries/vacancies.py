"""What an arena is waiting for that nobody is there to do."""

from collections.abc import Callable, Iterator
from dataclasses import dataclass
from typing import Self

from django.contrib.auth.models import AnonymousUser
from django.utils.text import slugify

from arena.process.access import Access, Floor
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


def vacancies(floor: Floor) -> list[Vacancy]:
    if floor.arena.archived_at or floor.arena.status in Arena.ENDED_EMPTY:
        return []
    return list(dict.fromkeys(vacancy for find in VACANCIES for vacancy in find(floor)))


def _for_cases(floor: Floor) -> Iterator[Vacancy]:
    policy = Access(AnonymousUser(), floor.arena, floor)
    for case in (case for case in floor.conflicts if case.blocks):
        if not policy.awaited_in(case):
            yield Vacancy.for_a(case)


def _for_a_clerk(floor: Floor) -> Iterator[Vacancy]:
    arena, presider = floor.arena, floor.presider
    held = {hold.kind for hold in floor.holds if not hold.released_at}
    chair = floor.procedure.presiding_role
    empty = any(seat.state == Seat.State.OPEN for seat in floor.working_seats(chair.key))
    argues = bool(held and presider and Access(presider, arena, floor).argues)
    waiting = {
        f"The {chair.label.lower()}’s empty seat": empty and floor.stages and not arena.is_over,
        "The end of the pause": arena.status == Arena.Status.PAUSED and not presider,
        "The recount": Hold.Kind.RECUSAL in held and arena.is_over and not presider,
        "The dispute": Hold.Kind.DISPUTE in held and (argues or not presider),
    }
    what = next((what for what, waits in waiting.items() if waits), None)
    if what and not floor.officers(Office.Kind.CLERK):
        yield Vacancy(what, "a clerk")


def _for_groups(floor: Floor) -> Iterator[Vacancy]:
    for seat in () if floor.arena.is_over else floor.seats:
        if seat.state == Seat.State.OPEN and seat.group and not seat.group.members.exists():
            role = floor.procedure.role(seat.role).label
            yield Vacancy(f"The {role}’s seat", f"a member of {seat.group}", is_group=True)


# Upper packages add their own.
VACANCIES: list[Callable[[Floor], Iterator[Vacancy]]] = [_for_cases, _for_a_clerk, _for_groups]
