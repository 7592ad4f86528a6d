"""The state of an arena that the policy judges by. It is loaded once, for any number of viewers."""

from collections.abc import Collection, Iterable, Mapping, Sequence
from dataclasses import replace
from datetime import datetime
from functools import cached_property
from operator import attrgetter
from typing import Any

from django.db.models import prefetch_related_objects

from arena.base.plain_sql import Row, relate
from arena.base.refusals import NotFound
from arena.evidence.citations import Citation
from arena.evidence.quotations import QuotationResult, quotations_at, with_later
from arena.evidence.source_cache import SourceCache
from arena.people.models import LabMember, User
from arena.process import item_lists, rows, stand_ins
from arena.process.facts import QuotationChecked
from arena.process.models import (
    Arena,
    Comment,
    Conflict,
    Contribution,
    Hold,
    Item,
    Office,
    Outcome,
    Result,
    Seat,
    Stage,
    Tombstone,
    Turn,
)
from arena.spec import Phase
from arena.spec.current_items import CurrentItems
from arena.spec.roles import INVOLVED


class ArenaState:
    def __init__(self, arena: Arena) -> None:
        self.arena = arena
        self.procedure = arena.procedure
        # The turns that were read singly, by id, so that each turn is one object.
        self._held: dict[int, Turn] = {}
        self._by_holder: dict[int, list[Seat]] = {}
        self.people_read: dict[int, User] = {}
        # Set by an action that is about these items alone. See `rows.held_by`.
        self.only_items: Collection[int] = ()

    def read_people(self, ids: Iterable[int | None]) -> None:
        if wanted := set(filter(None, ids)) - self.people_read.keys():
            self.people_read |= {person.pk: person for person in rows.people(wanted)}

    def with_people(self, found: list[Row], field: str) -> list[Row]:
        """Fills in a field that names a person. Nobody is read twice."""
        self.read_people(map(attrgetter(f"{field}_id"), found))
        return relate(found, field, self.people_read)

    @cached_property
    def seats(self) -> list[Seat]:
        seats = self.with_people(rows.of(self.arena, Seat, "place, id"), "holder")
        prefetch_related_objects([seat for seat in seats if seat.link_id], "link")
        prefetch_related_objects([seat for seat in seats if seat.group_id], "group")
        return seats

    @cached_property
    def source_cache(self) -> SourceCache:
        return SourceCache(self.arena.pk)

    @cached_property
    def conflicts(self) -> list[Conflict]:
        return self.with_people(rows.of(self.arena, Conflict), "person")

    @cached_property
    def offices(self) -> list[Office]:
        offices = self.with_people(rows.offices(self.arena), "holder")
        return [office for office in offices if office.holder.is_active]

    @cached_property
    def _lab_members(self) -> dict[int, datetime | None]:
        """While it is a lab's own: everyone who has joined that lab, and when they left."""
        if self.arena.audience != Arena.Audience.LAB or self.arena.lab_id is None:
            return {}
        joined = LabMember.objects.filter(lab=self.arena.lab_id, joined_at__isnull=False)
        return dict(joined.values_list("person", "ended_at"))

    def is_in_lab(self, person: User | None) -> bool:
        members = self._lab_members
        return person is not None and person.pk in members and members[person.pk] is None

    def has_left_lab(self, person: User | None) -> bool:
        """Their agents leave with them."""
        return person is not None and self._lab_members.get(person.principal) is not None

    def officers(self, kind: str) -> list[User]:
        """Those who hold this office here, by appointment or by a seat, and are free to use it."""
        appointed = (office.holder for office in self.offices if office.kind == kind)
        seated = (s.holder for s in self.seats if s.role_ref == kind and s.is_accepted and s.holder)
        return [p for p in dict.fromkeys([*appointed, *seated]) if not self.is_involved(p)]

    def is_involved(self, person: User) -> bool:
        """Nobody is an officer in their own case, and a recusal outranks every office."""
        held = (s for s in self.seats if s.holder and s.holder.principal == person.principal)
        took_part = (s.role_ref in INVOLVED and (s.is_current or s.accepted_version) for s in held)
        barred = any(case.bars for case in self.cases_of(person)) or self.has_left_lab(person)
        return any(took_part) or barred

    def cases_of(self, person: User | None) -> list[Conflict]:
        return self._cases.get(person.principal, []) if person else []

    @cached_property
    def _cases(self) -> dict[int, list[Conflict]]:
        cases: dict[int, list[Conflict]] = {}
        for case in self.conflicts:
            if case.person:
                cases.setdefault(case.person.principal, []).append(case)
        return cases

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
        if not self.arena.has_tombstones:
            return []
        standing = self.arena.tombstones.filter(lifted_at=None)
        return list(standing.select_related("contribution__stage"))

    def is_withheld(self, said: Contribution | Comment) -> bool:
        """Correcting or narrowing something says it again, so those go with it."""
        if not (withheld := [stone for stone in self.tombstones if not stone.erased]):
            return False
        if any(stone.covers(said) and not stone.point for stone in withheld):
            return True
        restates = said.restates if isinstance(said, Comment) else ""
        return bool(restates) and any(restates == stone.label for stone in withheld)

    def withheld_points(self, answer: Contribution) -> set[str]:
        return {s.point for s in self.tombstones if s.covers(answer) and s.point and not s.erased}

    def checks_in(
        self, said: str, sealed: Sequence[QuotationResult]
    ) -> tuple[QuotationResult, ...]:
        """Those that were sealed with the answer or reply of this key, with any made since."""
        may_change = any(check.may_change for check in sealed)
        return with_later(sealed, self._later_checks.get(said, []) if may_change else [])

    def as_checked(self, said: str, cited: Citation) -> Citation:
        """With where its quotations open in their papers."""
        if not (cited.checks or cited.quote):
            return cited
        checks = self.checks_in(said, cited.checks or [cited.quote_check])
        return replace(cited, checks=checks, quoted_at=quotations_at(self.arena.pk, said))

    @cached_property
    def _later_checks(self) -> dict[str, list[QuotationResult]]:
        found: dict[str, list[QuotationResult]] = {}
        for event in self.arena.events.filter(kind=QuotationChecked.kind).only("arena", "values"):
            result = QuotationResult.of(event.values["check"])
            found.setdefault(event.values["said"], []).append(result)
        return found

    @cached_property
    def titles(self) -> dict[int | None, str]:
        """What each item is called, by its number."""
        exhibits: dict[int | None, str] = {item.number: item.title for item in self.exhibits}
        return {**self._listed.titles, **exhibits} if exhibits else self._listed.titles

    @property
    def current_items(self) -> CurrentItems:
        return self._listed.items

    @cached_property
    def _listed(self) -> item_lists.ListedItems:
        changing = [phase.key for phase in self.procedure.phases if phase.changes_items]
        given = self.answers_in(changing) if changing else []
        return item_lists.listed(self.arena, given, self.tombstones)

    def title_in(self, stage: Stage, item: int | None) -> str:
        """As it was worded when that stage asked about it."""
        if item and item in self.current_items:
            return self.current_items[item].worded_in(stage.round)
        return self.titles.get(item, "")

    def details_of(self, item: int | None) -> Mapping[str, Any]:
        return self.current_items[item].details if item and item in self.current_items else {}

    def answers_in(self, phases: Collection[str]) -> list[Contribution]:
        """Those that count, of the stages that have closed."""
        # By the arena's key, SQLite would go through every answer that it has.
        stages = self.arena.stages.filter(phase__in=phases, closed_at__isnull=False)
        closed = Contribution.objects.filter(stage__in=stages.values("pk"))
        counted = closed.filter(replacement=None).exclude(turn__state__in=Turn.UNCOUNTED)
        return rows.knowing(
            self.arena, list(counted.select_related("stage", "author").defer(*rows.SEALS))
        )

    @cached_property
    def stand_ins(self) -> dict[tuple[int, str], str]:
        return stand_ins.stand_ins(self.arena, self.stages)

    def shown_voice(self, answer: Contribution) -> str:
        return self.stand_ins.get((answer.stage_id, answer.voice), answer.voice)

    @cached_property
    def confidential_roles(self) -> dict[str, int]:
        """Each with the sequence of the last event about its seats that officers may read."""
        return {s.role: s.confidential_after for s in self.seats if s.confidential_after}

    @cached_property
    def roles_that_lost_a_voice(self) -> set[str]:
        """A list of those who are left would show whose answers have stopped."""
        ended = (seat for seat in self.seats if seat.has_spoken and not seat.is_current)
        return {seat.role for seat in ended if seat.confidential_after}

    @cached_property
    def results(self) -> list[Result]:
        return rows.of(self.arena, Result, without=rows.SEALS)

    def latest(self, key: str) -> Result | None:
        return next((result for result in reversed(self.results) if result.key == key), None)

    def still_open(self, phase: Phase) -> Sequence[int | str] | None:
        """What the phase is confined to, or None if it is not."""
        return self.open_in(phase.asks) if phase.asks else None

    def open_in(self, key: str) -> Sequence[int | str] | None:
        result, kind = self.latest(key), self.procedure.rule(key).figures
        return kind.model_validate(result.figures).still_open if result else None

    def asked_about(self, phase: Phase) -> list[int]:
        confined = self.still_open(phase)
        live = (number for number, entry in self.current_items.items() if not entry.dropped_in)
        return [number for number in live if confined is None or number in confined]

    def assignments(self, phase: Phase) -> list[Turn]:
        """The turns that say who has which item in a phase over assigned items."""
        stages = [s for s in self.stages if s.phase == (phase.assigned_in or phase.key)]
        turns = self.turns_of(stages[-1]) if stages else []
        return [turn for turn in turns if turn.is_answered or (turn.is_owed and phase.assign)]

    def turns_of(self, stage: Stage) -> list[Turn]:
        return rows.turns_with_seats(stage)

    @property
    def exhibits(self) -> list[Item]:
        return [i for i in self.items if i.is_exhibit] if self.procedure.has_exhibits else []

    @cached_property
    def outcome(self) -> Outcome | None:
        return rows.of(self.arena, Outcome)[-1] if self.arena.decided_at else None

    @cached_property
    def holds(self) -> list[Hold]:
        return rows.of(self.arena, Hold) if self.arena.decided_at else []

    @cached_property
    def stages(self) -> list[Stage]:
        found = self._read_stages()
        # If the last was read singly, it stays the last, and the same object.
        last = vars(self).setdefault("last_stage", found[-1] if found else None)
        return [*found[: last.number - 1], last] if last else []

    def _read_stages(self) -> list[Stage]:
        return rows.of(self.arena, Stage, "number")

    @cached_property
    def last_stage(self) -> Stage | None:
        """Open or not. With many rounds there are dozens, and most actions need only this one."""
        return next(iter(rows.of(self.arena, Stage, "number DESC LIMIT 1")), None)

    @cached_property
    def turns(self) -> list[Turn]:
        """The turns of the open stage."""
        if self.stage is None:
            return []
        return [self._held.get(turn.pk, turn) for turn in self.turns_of(self.stage)]

    def seats_held_by(self, person: User) -> list[Seat]:
        """The current ones, to be read only. One answer must not cost a read of the whole room."""
        self.read_seats_of([person])
        return [seat for seat in self._by_holder[person.pk] if seat.is_current]

    def read_seats_of(self, people: Iterable[User]) -> None:
        if unread := {person.pk for person in people} - self._by_holder.keys():
            self._by_holder |= {person: [] for person in unread}
            for seat in self.seats if "seats" in vars(self) else rows.seats_of(unread, self.arena):
                if seat.holder_id in unread:
                    self._by_holder[seat.holder_id].append(seat)

    def turns_held_by(self, person: User) -> list[Turn]:
        """In the open stage. Casting one vote must not cost a read of the whole roll."""
        if self.stage is None or self.__dict__.keys() & {"seats", "turns"}:
            return [turn for turn in self.turns if turn.seat.holder_id == person.pk]
        held = rows.held_by(person, self.stage, self.only_items)
        return [self._held.setdefault(turn.pk, turn) for turn in held]

    @property
    def stage(self) -> Stage | None:
        """The stage that is open."""
        last = None if self.arena.is_over else self.last_stage
        return None if last is None or last.closed_at else last

    @property
    def phase(self) -> Phase | None:
        return self.procedure.phase(self.stage.phase) if self.stage else None

    @property
    def last_with_the_floor(self) -> Stage | None:
        """The latest run of the nearest phase before the open one in which someone spoke aloud."""
        earlier = self.procedure.phases[
            : self.procedure.position(self.phase.key) if self.phase else 0
        ]
        latest = {stage.phase: stage for stage in self.stages}
        return next((latest[p.key] for p in reversed(earlier) if p.floor and p.key in latest), None)

    @property
    def round(self) -> int:
        return self.last_stage.round if self.last_stage else 1

    @cached_property
    def stages_of_round(self) -> list[Stage]:
        round = self.round
        return [stage for stage in self.stages if stage.round == round]

    @property
    def upcoming(self) -> list[Phase]:
        if self.arena.is_over or self.arena.decided_at or (self.stage and self.stage.is_rerun):
            return []
        last = self.last_stage
        return self.procedure.following(last.phase if last else None, self.round)

    def seats_of(self, person: User) -> list[Seat]:
        """Every seat, past or present, of whoever counts as this person."""
        who = self.arena.counts_as(person)
        return [s for s in self.seats if s.holder and self.arena.counts_as(s.holder) == who]

    def working_seats(self, role: str) -> list[Seat]:
        """The seats that this role's turns go to."""
        seats = (seat for seat in self.seats if seat.role == role and seat.is_current)
        return [seat for seat in seats if seat.duty == Seat.Duty.REGULAR]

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
