"""The scripted participants."""

from collections.abc import Iterator
from random import Random

from arena.base.digests import random_key
from arena.people.actions import NewAccount, create_account
from arena.people.models import User
from arena.process.access import Access
from arena.process.actions import answering, chairing, seats
from arena.process.actions.mechanisms import install
from arena.process.actions.proposing import Proposal, propose
from arena.process.actions.seating import Occupant
from arena.process.fields import Values
from arena.process.models import Arena, Mechanism, Stage
from arena.process.procedure import AUDIENCE, Phase, Procedure
from arena.process.queries.answers import field_context, item_numbers

ROUNDS = 2
MOST_PER_ROLE = 3
ITEMS = 3


class Rehearsal:
    """Everyone answers on time, and a second round is called where the mechanism allows one."""

    def __init__(self, procedure: Procedure, audience: str = Arena.Audience.MEMBERS) -> None:
        self.random = Random(procedure.slug)
        self.procedure = procedure
        self.chair = _account(procedure.presiding_role.label)
        self.spectator = _account("Spectator")
        self.cast = {
            role.key: [
                _account(f"{role.label} {number + 1}" if role.seats.max > 1 else role.label)
                for number in range(max(role.seats.min, min(role.seats.max, MOST_PER_ROLE)))
            ]
            for role in procedure.roles
            if not role.presides
        }
        items = procedure.items
        wanted = max(items.min, min(items.max, ITEMS)) if items else 0
        self.arena, _ = propose(
            actor=self.chair,
            mechanism=_as_a_new_version(procedure),
            proposal=Proposal(
                question=f"A rehearsal of “{procedure.label}”",
                audience=audience,
                seats={role: list(map(Occupant, people)) for role, people in self.cast.items()},
                items=[f"Item {number + 1}" for number in range(wanted)],
            ),
        )

    def play(self) -> None:
        for _ in self.steps():
            pass

    def steps(self) -> Iterator[User]:
        """Play to the outcome, stopping after each answer to give its author."""
        for seat in self.arena.seats.exclude(holder=self.chair):
            assert seat.holder is not None
            seats.take_seat(actor=seat.holder, arena=self.arena, seat=seat.key)
        while stage := self._open_stage():
            phase = self.procedure.phase(stage.phase)
            for person in self._asked(phase):
                self.answer(person, phase, stage.round)
                self.arena.refresh_from_db()
                yield person
            if self._open_stage() == stage:
                chairing.advance(actor=self.chair, arena=self.arena, stage=stage.number)

    def answer(self, person: User, phase: Phase, round: int) -> None:
        items = item_numbers(self.arena, phase)
        given = {item: self.values(person, phase, round, item) for item in items}
        answering.submit(actor=person, arena=self.arena, phase=phase.key, given=given, round=round)

    def values(self, person: User, phase: Phase, round: int, item: int | None) -> Values:
        context = field_context(Access(person, self.arena).floor, phase)
        values = {
            field.key: field.sample(self.random, self.words(field.label), context)
            for field in phase.fields
        }
        if phase.repeat and (when := phase.repeat.when):
            options = self.procedure.places[f"{phase.key}.{when.field}"].model_dump()["options"]
            stop = next(key for key, _ in options if key != when.equals)
            values[when.field] = when.equals if round < ROUNDS else stop
        return values

    def words(self, label: str) -> str:
        return f"Scripted text for “{label}”."

    def _asked(self, phase: Phase) -> list[User]:
        present = {AUDIENCE: [self.spectator], self.procedure.presiding_role.key: [self.chair]}
        people = [person for role in phase.who for person in (self.cast | present)[role]]
        seen = [person for person in people if Access(person, self.arena).sees_arena]
        return seen[:1] if phase.needs == "any" else seen

    def _open_stage(self) -> Stage | None:
        self.arena.refresh_from_db()
        return self.arena.stages.filter(closed_at=None).first()


def _account(label: str) -> User:
    email = f"{random_key()}@rehearsal.invalid"
    return create_account(NewAccount(f"Scripted {label}"[:120], email, password=None))


def _as_a_new_version(procedure: Procedure) -> Mechanism:
    """A file that is being edited may differ from the installed version with its number."""
    latest = Mechanism.objects.filter(slug=procedure.slug).order_by("version").last()
    if latest and latest.procedure.as_json() == procedure.as_json():
        return latest
    version = latest.version + 1 if latest else procedure.version
    return install(procedure.model_copy(update={"version": version}))
