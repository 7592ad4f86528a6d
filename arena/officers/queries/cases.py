"""What an officer weighs in settling one conflict."""

from dataclasses import dataclass

from django.db.models import QuerySet

from arena.base.text import count
from arena.process import asking
from arena.process.access import Access
from arena.process.models import Conflict, Seat
from arena.reading.cases import ConflictCase, awaiting, cases, queue

MOST_EARLIER = 10


@dataclass(frozen=True)
class CaseFile:
    case: ConflictCase
    affiliations: list[str]
    # Their cases elsewhere that the viewer handles too.
    earlier: list[Conflict]
    # For each of their seats, what its role would be left with.
    without_them: list[str]
    others: list[ConflictCase]

    @property
    def moves(self) -> list[str]:
        """The names of the small actions that are open to the viewer."""
        case = self.case
        open_to = {
            "rule": case.may_rule,
            "replace": case.may_replace,
            "propose": case.may_handle,
            "clear": case.may_handle,
        }
        return [name for name, is_open in open_to.items() if is_open]


def file_of(access: Access, key: str = "") -> CaseFile | None:
    """Without a key that the viewer knows, that of the next case to wait for them."""
    seen = {case.key: case for case in cases(access)}
    waiting = sorted(awaiting(access), key=lambda case: not case.blocks)
    in_order = [key, *(case.key for case in waiting), *seen]
    if (chosen := next((seen[one] for one in in_order if one in seen), None)) is None:
        return None
    row = next(case for case in access.state.conflicts if case.key == chosen.key)
    person = row.person if access.member.handles(row) else None
    seats = access.identities.known_seats_of(person) if person else []
    return CaseFile(
        case=chosen,
        affiliations=person.affiliations if person else [],
        earlier=list(_elsewhere(access, row)[:MOST_EARLIER]) if person else [],
        without_them=[_without(access, seat) for seat in seats if _is_working(access, seat)],
        others=[case for case in seen.values() if case is not chosen],
    )


def _elsewhere(access: Access, case: Conflict) -> QuerySet[Conflict]:
    assert access.person is not None
    theirs = queue(access.person).filter(person=case.person).exclude(arena=access.arena)
    return theirs.select_related("arena").defer("arena__rules").order_by("-pk")


def _is_working(access: Access, seat: Seat) -> bool:
    return seat in access.state.working_seats(seat.role)


def _without(access: Access, seat: Seat) -> str:
    role, spare = access.procedure.role(seat.role), len(asking.alternates_for(access.state, seat))
    left = len(access.state.working_seats(seat.role)) - 1
    ready = f"It has {count(spare, 'alternate')}."
    short = "Someone would have to be found." if asking.is_needed(access.state, seat) else ""
    said = f"{role.label}: {left} would be left, and it takes {role.seats.min}."
    return f"{said} {ready if spare else short}".strip()
