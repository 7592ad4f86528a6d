"""The state of an arena that the policy judges by. It is loaded once, for any number of viewers."""

from functools import cached_property

from arena.base.refusals import NotFound
from arena.process.models import Arena, Seat, Stage, Turn
from arena.process.procedure import Phase


class Floor:
    def __init__(self, arena: Arena) -> None:
        self.arena = arena
        self.procedure = arena.procedure

    @cached_property
    def seats(self) -> list[Seat]:
        return list(self.arena.seats.select_related("holder", "link"))

    @cached_property
    def stages(self) -> list[Stage]:
        return list(self.arena.stages.all())

    @cached_property
    def turns(self) -> list[Turn]:
        """The turns of the open stage."""
        if self.stage is None:
            return []
        return list(self.stage.turns.select_related("seat__holder"))

    @property
    def stage(self) -> Stage | None:
        """The stage that is open."""
        if self.arena.is_over or not self.stages or self.stages[-1].closed_at:
            return None
        return self.stages[-1]

    @property
    def phase(self) -> Phase | None:
        return self.procedure.phase(self.stage.phase) if self.stage else None

    @property
    def round(self) -> int:
        return self.stages[-1].round if self.stages else 1

    @property
    def upcoming(self) -> list[Phase]:
        if self.arena.is_over:
            return []
        return self.procedure.following(self.stages[-1].phase if self.stages else None, self.round)

    def seat(self, key: str) -> Seat:
        for seat in self.seats:
            if seat.key == key and seat.is_current:
                return seat
        raise NotFound

    def named_phase(self, key: str) -> Phase:
        """The phase that a request names, which may not exist."""
        for phase in self.procedure.phases:
            if phase.key == key:
                return phase
        raise NotFound
