"""Who the viewer is in one arena: their seats, offices and recusals."""

from collections.abc import Iterable
from functools import cached_property

from arena.people.access import Viewer
from arena.people.models import User
from arena.process.models import Arena, Conflict, Office, Seat, Turn
from arena.process.state import ArenaState
from arena.spec import Role


class Membership:
    def __init__(self, viewer: Viewer, state: ArenaState) -> None:
        self.state, self.arena, self.procedure = state, state.arena, state.procedure
        known = (
            isinstance(viewer, User)
            and viewer.is_active
            and viewer.guest_of in (None, self.arena.pk)
        )
        self.account = viewer if known and isinstance(viewer, User) else None

    @cached_property
    def bar(self) -> Conflict | None:
        """The case that shuts the viewer out of the whole arena."""
        barring = [c for c in self.state.cases_of(self.account) if c.bars and c.item is None]
        return min(barring, key=lambda case: case.state != Conflict.State.RECUSED, default=None)

    @cached_property
    def person(self) -> User | None:
        """Someone who is shut out has what the signed-out have, whatever else they hold."""
        return None if self.bar or self.has_left_lab else self.account

    @property
    def has_left_lab(self) -> bool:
        return self.state.has_left_lab(self.account)

    @cached_property
    def barred_items(self) -> set[int | None]:
        return {case.item for case in self.state.cases_of(self.person) if case.bars}

    @cached_property
    def _person_id(self) -> int | None:
        return None if self.person is None else self.person.pk

    def is_viewer(self, person: int | None) -> bool:
        return person is not None and person == self._person_id

    @cached_property
    def own_seats(self) -> list[Seat]:
        """The seats that the viewer holds, or is invited to."""
        return [s for s in self.state.seats if self.is_viewer(s.meant_for) and s.is_current]

    @cached_property
    def own_roles(self) -> list[Role]:
        return [self.procedure.role(seat.role) for seat in self.own_seats if seat.is_accepted]

    @cached_property
    def own_turns(self) -> list[Turn]:
        """The viewer's turns in the open stage."""
        mine = self.state.turns_held_by(self.person) if self.person else []
        return [turn for turn in mine if turn.seat.is_accepted or not turn.is_open]

    @cached_property
    def kindred_seats(self) -> list[Seat]:
        """The current seats of the viewer, their owner and their agents."""
        principal = self.person and self.person.principal
        held = (seat for seat in self.state.seats if seat.holder and seat.is_current)
        return [seat for seat in held if seat.holder and seat.holder.principal == principal]

    @cached_property
    def own_groups(self) -> set[int]:
        if self.person and any(seat.group_id for seat in self.state.seats):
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

    @cached_property
    def argues(self) -> bool:
        """A chair who has accepted a seat that argues, or has a stake, is never neutral again."""
        seats = self.state.seats_of(self.person) if self.person else []
        roles = (self.procedure.role(seat.role) for seat in seats if seat.accepted_version)
        return any(role.argues or role.interested for role in roles)

    @property
    def manages(self) -> bool:
        """Until the arena opens, its proposer shares the presiding officer's say over it."""
        gathering = self.arena.status == Arena.Status.GATHERING
        return self.presides or (gathering and self.is_viewer(self.arena.proposer_id))

    def holds(self, office: str) -> bool:
        return self.person is not None and self.person in self.state.officers(office)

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
        if officers := self.state.officers(Office.Kind.CONFLICT_OFFICER):
            return self.person in officers
        return self.presides and self.person is not None and not self.state.is_involved(self.person)

    def handles(self, case: Conflict) -> bool:
        """Whether the viewer reads what the conflict is, and says what should be done."""
        entitled = not case.for_officers or self.holds(Office.Kind.CONFLICT_OFFICER)
        return self.handles_conflicts and entitled and not case.concerns(self.person)

    def is_among(self, roles: Iterable[str]) -> bool:
        """A judge does not come by it through some other seat."""
        named = [role for role in self.own_roles if role.key in roles]
        return bool(named) and (not self.judges or any(role.judges for role in named))
