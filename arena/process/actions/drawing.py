"""Committing to a seed, and drawing seats by it. The caller holds the arena's lock."""

from arena.methods import lots
from arena.process import facts
from arena.process.access import ArenaState
from arena.process.actions import seating
from arena.process.actions.record import record
from arena.process.models import Arena, Seat


def commit(arena: Arena) -> None:
    if arena.procedure.has_lots:
        record(arena, facts.SeedCommitted(lots.commitment(arena.lot_seed)), by=None)


def draw(arena: Arena) -> None:
    """The pool is those who have accepted. Whoever is not drawn gives up their seat."""
    if (rules := arena.procedure.draw) is None:
        return
    seats = [
        seat for seat in ArenaState(arena).seats if seat.role == rules.role and seat.is_current
    ]
    pool = {seat.place: seat.stratum for seat in seats if seat.is_accepted}
    equal = rules.shares == "equal"
    order = lots.stratified(arena.lot_seed, pool, equal=equal)
    record(arena, facts.Drawn([[*entrant] for entrant in pool.items()], equal, order), by=None)
    for seat in seats:
        seat.drawn = order.index(seat.place) + 1 if seat.place in pool else 0
        seat.duty = Seat.Duty.REGULAR if seat.drawn <= rules.size else Seat.Duty.ALTERNATE
        seat.save(update_fields=["drawn", "duty"])
        if not 0 < seat.drawn <= rules.size + rules.alternates:
            seating.end(arena, seat)
            record(arena, facts.SeatEnded(seat.role, seat.holder_id, facts.NOT_DRAWN), by=None)
