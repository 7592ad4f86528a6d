"""Who the viewer is in one arena: their seats, offices and recusals."""

from functools import cached_property

from arena.people.access import Viewer
from arena.people.models import User
from arena.process.access.floor import Floor
from arena.process.models import Arena, Conflict, Office, Seat
from arena.process.procedure import Role


class Footing:
    def __init__(self, viewer: Viewer, arena: Arena, floor: Floor | None = None) -> None:
        known = (
            isinstance(viewer, User) and viewer.is_active and viewer.guest_of in (None, arena.pk)
        )
        self.account = viewer if known and isinstance(viewer, User) else None
        self.arena = arena
        self.terms = arena.terms
        self.procedure = arena.procedure
        self.floor = floor or Floor(arena)

    @cached_property
    def bar(self) -> Conflict | None:
        """The case that shuts the viewer out of the whole arena."""
        barring = [c for c in self.floor.cases_of(self.account) if c.bars and c.item is None]
        return min(barring, key=lambda case: case.state != Conflict.State.RECUSED, default=None)

    @cached_property
    def person(self) -> User | None:
        """Someone who is shut out has what the signed-out have, whatever else they hold."""
        return None if self.bar else self.account

    @cached_property
    def barred_items(self) -> set[int | None]:
        return {case.item for case in self.floor.cases_of(self.person) if case.bars}

    def is_viewer(self, person: int | None) -> bool:
        return self.person is not None and self.person.pk == person

    @cached_property
    def own_seats(self) -> list[Seat]:
        """The seats that the viewer holds, or is invited to."""
        return [s for s in self.floor.seats if self.is_viewer(s.meant_for) and s.is_current]

    @cached_property
    def own_roles(self) -> list[Role]:
        return [self.procedure.role(seat.role) for seat in self.own_seats if seat.is_accepted]

    @cached_property
    def kindred_seats(self) -> list[Seat]:
        """The current seats of the viewer, their owner and their agents."""
        principal = self.person and self.person.principal
        held = (seat for seat in self.floor.seats if seat.holder and seat.is_current)
        return [seat for seat in held if seat.holder and seat.holder.principal == principal]

    @cached_property
    def own_groups(self) -> set[int]:
        if self.person and any(seat.group_id for seat in self.floor.seats):
            return {group.pk for group in self.person.handles.all()}
        return set()

    @cached_property
    def own_handles(self) -> set[str]:
        return {group.handle for group in self.person.handles.all()} if self.person else set()

    @cached_property
    def presides(self) -> bool:
        return any(role.presides for role in self.own_roles)

    @cached_property
    def judges(self) -> bool:
        return any(self.procedure.role(seat.role).judges for seat in self.kindred_seats)

    def holds(self, office: str) -> bool:
        return self.person is not None and self.person in self.floor.officers(office)

    @cached_property
    def clerks(self) -> bool:
        return self.presides or self.holds(Office.Kind.CLERK)

    @cached_property
    def leads(self) -> bool:
        """Whether the viewer clerks, or is the presiding officer's deputy."""
        deputy = self.procedure.presiding_role.deputy
        return self.clerks or any(role.key == deputy for role in self.own_roles)

    @cached_property
    def is_officer(self) -> bool:
        return self.presides or any(map(self.holds, Office.Kind.values))

    @cached_property
    def handles_conflicts(self) -> bool:
        """With no conflict officer, the presiding officer does that work, unless they argue."""
        if officers := self.floor.officers(Office.Kind.CONFLICT_OFFICER):
            return self.person in officers
        return self.presides and self.person is not None and not self.floor.is_involved(self.person)
