"""The state of an arena that the policy judges by. It is loaded once, for any number of viewers."""

from collections.abc import Iterable
from functools import cached_property

from django.db.models import Q

from arena.base.refusals import NotFound
from arena.evidence.shelf import Shelf
from arena.people.models import User
from arena.process.models import (
    Arena,
    Comment,
    Conflict,
    Contribution,
    Hold,
    Item,
    Office,
    Outcome,
    Seat,
    Stage,
    Tombstone,
    Turn,
)
from arena.process.procedure import AUDIENCE, Phase
from arena.process.procedure.roles import INVOLVED


class Floor:
    def __init__(self, arena: Arena) -> None:
        self.arena = arena
        self.procedure = arena.procedure

    @cached_property
    def seats(self) -> list[Seat]:
        return list(self.arena.seats.select_related("holder", "link", "group"))

    @cached_property
    def shelf(self) -> Shelf:
        return Shelf()

    @cached_property
    def conflicts(self) -> list[Conflict]:
        return list(self.arena.conflicts.select_related("person"))

    @cached_property
    def offices(self) -> list[Office]:
        here = Office.objects.filter(Q(arena=None) | Q(arena=self.arena), ended_at=None)
        return list(here.filter(holder__is_active=True).select_related("holder"))

    def officers(self, kind: str) -> list[User]:
        """Those who hold this office here, by appointment or by a seat, and are free to use it."""
        appointed = (office.holder for office in self.offices if office.kind == kind)
        seated = (s.holder for s in self.seats if s.role_ref == kind and s.is_accepted and s.holder)
        return [p for p in dict.fromkeys([*appointed, *seated]) if not self.is_involved(p)]

    def is_involved(self, person: User) -> bool:
        """Nobody is an officer in their own case, and a recusal outranks every office."""
        held = (s for s in self.seats if s.holder and s.holder.principal == person.principal)
        took_part = (s.role_ref in INVOLVED and (s.is_current or s.accepted_version) for s in held)
        return any(took_part) or any(case.bars for case in self.cases_of(person))

    def cases_of(self, person: User | None) -> list[Conflict]:
        return [case for case in self.conflicts if case.concerns(person)] if person else []

    def is_recused(self, person: User | None, item: int | None = None) -> bool:
        recusals = (c for c in self.cases_of(person) if c.state == Conflict.State.RECUSED)
        return any(case.item in (None, item) for case in recusals)

    @property
    def presider(self) -> User | None:
        seats = self.working_seats(self.procedure.presiding_role.key)
        return next((seat.holder for seat in seats if seat.is_accepted), None)

    @cached_property
    def items(self) -> list[Item]:
        items = list(self.arena.items.select_related("contribution"))
        for item in items:
            if item.is_exhibit and item.contribution and self.is_withheld(item.contribution):
                item.text = "Withheld"
        return items

    @cached_property
    def tombstones(self) -> list[Tombstone]:
        standing = self.arena.tombstones.filter(lifted_at=None).select_related(
            "contribution__stage"
        )
        return list(standing) if self.arena.has_tombstones else []

    def is_withheld(self, said: Contribution | Comment) -> bool:
        return any(stone.covers(said) and not stone.erased for stone in self.tombstones)

    @cached_property
    def titles(self) -> dict[int | None, str]:
        """What each item is called, by its number."""
        exhibits = [(item.number, item.title) for item in self.exhibits]
        return dict([*self.arena.terms.numbered_items.items(), *exhibits])

    @property
    def exhibits(self) -> list[Item]:
        return [i for i in self.items if i.is_exhibit] if self.procedure.has_exhibits else []

    @cached_property
    def outcome(self) -> Outcome | None:
        return self.arena.outcomes.last() if self.arena.decided_at else None

    @cached_property
    def holds(self) -> list[Hold]:
        return list(self.arena.holds.all()) if self.arena.decided_at else []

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
        if self.arena.is_over or self.arena.decided_at or (self.stage and self.stage.is_rerun):
            return []
        return self.procedure.following(self.stages[-1].phase if self.stages else None, self.round)

    def working_seats(self, role: str) -> list[Seat]:
        """The seats that this role's turns go to."""
        seats = (seat for seat in self.seats if seat.role == role and seat.is_current)
        return [seat for seat in seats if seat.duty == Seat.Duty.REGULAR]

    def alternates(self, roles: Iterable[str]) -> list[Seat]:
        """Those who are free to sit, in the order they were named."""
        spare = (s for s in self.seats if s.duty == Seat.Duty.ALTERNATE and s.role in roles)
        accepted = (seat for seat in spare if seat.is_accepted)
        return [s for s in accepted if not any(case.blocks for case in self.cases_of(s.holder))]

    def alternates_for(self, seat: Seat) -> list[Seat]:
        return self.alternates([seat.role]) if seat.duty == Seat.Duty.REGULAR else []

    def is_needed(self, seat: Seat) -> bool:
        """Whether its role would be short without it."""
        working = self.working_seats(seat.role)
        return seat in working and len(working) <= self.procedure.role(seat.role).seats.min

    def asked_in(self, phase: Phase) -> list[Seat]:
        """Where an optional office is empty, the presiding officer does its work."""
        if self.stage and self.stage.extra_place:
            return [s for s in self.seats if s.place == self.stage.extra_place and s.is_current]
        roles = [self.procedure.role(key) for key in phase.who if key != AUDIENCE]
        seats = [seat for role in roles for seat in self.working_seats(role.key)]
        offices = AUDIENCE not in phase.who and not any(r.judges or r.argues for r in roles)
        return seats or (self.working_seats(self.procedure.presiding_role.key) if offices else [])

    def items_for(self, phase: Phase, role: str) -> list[int | None]:
        if phase.over == "arena":
            return [None]
        if self.stage and self.stage.extra_place:
            return list(self.stage.extra_items)
        if phase.over == "each_item":
            return list(self.arena.terms.numbered_items)
        offered = (item for item in self.exhibits if item.state == Item.State.OFFERED)
        return [
            item.number
            for item in offered
            if phase.over == "each_exhibit"
            or (item.contribution and item.contribution.role != role)
        ]

    def seat(self, key: str) -> Seat:
        for seat in self.seats:
            if seat.key == key and seat.is_current:
                return seat
        raise NotFound

    def roll(self, phase: Phase) -> list[Seat]:
        """A recusal ends a seat, so these are the voters after recusals."""
        return [seat for role in phase.who for seat in self.working_seats(role)]

    def named_phase(self, key: str) -> Phase:
        """The phase that a request names, which may not exist."""
        for phase in self.procedure.phases:
            if phase.key == key:
                return phase
        raise NotFound
