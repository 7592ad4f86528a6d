"""Which seats a phase asks, about which items, and who could take their place."""

from collections.abc import Iterable

from arena.process.models import Conflict, Item, Seat
from arena.process.state import ArenaState
from arena.spec import AUDIENCE, Phase


def alternates(state: ArenaState, roles: Iterable[str]) -> list[Seat]:
    """Those who are free to sit, in the order they were drawn or named."""
    spare = (s for s in state.seats if s.duty == Seat.Duty.ALTERNATE and s.role in roles)
    accepted = sorted((seat for seat in spare if seat.is_accepted), key=lambda s: s.drawn)
    return [s for s in accepted if not any(case.blocks for case in state.cases_of(s.holder))]


def alternates_for(state: ArenaState, seat: Seat) -> list[Seat]:
    spare = alternates(state, [seat.role]) if seat.duty == Seat.Duty.REGULAR else []
    return sorted(spare, key=lambda other: other.stratum != seat.stratum)


def is_needed(state: ArenaState, seat: Seat) -> bool:
    """Whether its role would be short without it."""
    working = state.working_seats(seat.role)
    return seat in working and len(working) <= state.procedure.role(seat.role).seats.min


def asked_in(state: ArenaState, phase: Phase) -> list[Seat]:
    """Where an optional office is empty, the presiding officer does its work."""
    if state.stage and state.stage.extra_place:
        return [s for s in state.seats if s.place == state.stage.extra_place and s.is_current]
    roles = [state.procedure.role(key) for key in phase.who if key != AUDIENCE]
    seats = [seat for role in roles for seat in state.working_seats(role.key)]
    offices = AUDIENCE not in phase.who and not any(
        r.judges or r.argues or r.joins_in for r in roles
    )
    return seats or (state.working_seats(state.procedure.presiding_role.key) if offices else [])


def items_for(state: ArenaState, phase: Phase, role: str) -> list[int | None]:
    if phase.over == "arena":
        first_run = not (state.stage and state.stage.is_rerun)
        return [] if phase.skip_if_none and first_run and not state.still_open(phase) else [None]
    if phase.is_packed:
        return [None] if state.asked_about(phase) or any(f.once for f in phase.fields) else []
    if state.stage and state.stage.extra_place:
        return list(state.stage.extra_items)
    if phase.over in ("each_item", "assigned_items"):
        return list(state.asked_about(phase))
    if phase.over == "each_admitted":
        confined = state.still_open(phase)
        admitted = (item.number for item in state.exhibits if item.state == Item.State.ADMITTED)
        return [number for number in admitted if confined is None or number in confined]
    offered = (item for item in state.exhibits if item.state == Item.State.OFFERED)
    return [
        item.number
        for item in offered
        if phase.over == "each_exhibit" or (item.contribution and item.contribution.role != role)
    ]


def deputy_for(state: ArenaState, seat: Seat, phase: Phase, item: int | None) -> Seat | None:
    """The deputy who takes this turn. Work on the whole passes to one who can see it whole."""

    def is_barred(held: Seat) -> bool:
        recusals = (c for c in state.cases_of(held.holder) if c.state == Conflict.State.RECUSED)
        return any(item is None or case.item in (None, item) for case in recusals)

    deputy = state.procedure.role(seat.role).deputy
    if not deputy or deputy in phase.who or not is_barred(seat):
        return None
    deputies = (other for other in state.working_seats(deputy) if other.is_accepted)
    return next((other for other in deputies if not is_barred(other)), None)
