"""A draw of seats, laid out so that anyone can repeat it."""

from collections import Counter
from dataclasses import dataclass

from arena.base.refusals import or_not_found
from arena.methods import lots
from arena.process import facts
from arena.process.access import Access
from arena.process.models import Seat

NO_GROUP = "No group"


@dataclass(frozen=True)
class Entrant:
    number: int
    group: str
    result: str
    ticket: str
    own: bool


@dataclass(frozen=True)
class SeatDraw:
    commitment: str
    # Empty until the outcome.
    seed: str
    equal: bool
    entrants: list[Entrant]
    # Each group, its size, and how many of it were seated.
    groups: list[tuple[str, int, int]]


def drawing(access: Access) -> SeatDraw:
    rules = or_not_found(access.procedure.draw)
    kinds = [facts.SeedCommitted.kind, facts.Drawn.kind, facts.SeedPublished.kind]
    events = dict(access.arena.events.filter(kind__in=kinds).values_list("kind", "values"))
    committed, drawn, published = (events.get(kind, {}) for kind in kinds)
    pool, seed = dict(drawn.get("pool", [])), published.get("seed", "")
    seats = {seat.drawn - 1: seat for seat in access.state.seats if seat.drawn}

    def entrant(position: int, number: int) -> Entrant:
        spare = "Alternate" if position < rules.size + rules.alternates else "Not drawn"
        result, seat = "Seated" if position < rules.size else spare, seats[position]
        if result == "Alternate" and seat.duty == Seat.Duty.REGULAR:
            result += ", then seated"
        if result != "Not drawn" and not seat.is_current:
            result += ", then left"
        return Entrant(
            number,
            pool[number] or NO_GROUP,
            result,
            seed and lots.ticket(seed, number),
            access.member.is_viewer(seat.holder_id),
        )

    entrants = [entrant(position, number) for position, number in enumerate(drawn.get("order", []))]
    sizes = Counter(e.group for e in entrants)
    seated = Counter(e.group for e in entrants[: rules.size])
    groups = [(group, size, seated[group]) for group, size in sorted(sizes.items())]
    return SeatDraw(committed["sha256"], seed, rules.shares == "equal", entrants, groups)
