"""The scripted participants."""

from collections.abc import Callable, Iterable, Iterator, Mapping
from dataclasses import dataclass, field, replace
from itertools import chain
from random import Random
from typing import Any

from django.core.files.uploadedfile import SimpleUploadedFile

from arena.base.digests import random_key
from arena.base.hooks import Hook
from arena.ledger import books
from arena.ledger.amounts import thousandths
from arena.ledger.models import ISSUED, Transfer
from arena.people.actions import NewAccount, create_account
from arena.people.models import User
from arena.process import hooks
from arena.process.access import Access
from arena.process.actions import answering, chairing, progress
from arena.process.actions.acting import ruling_on
from arena.process.actions.convening import convene
from arena.process.actions.seating import WITH_NO_CONFLICT, Occupant
from arena.process.models import Arena, Mechanism, Seat, Stage
from arena.process.queries.answers import field_context
from arena.process.queries.installed import starting_terms
from arena.setup.actions import seats
from arena.setup.actions.proposing import ArenaProposal, drawn_up, open_arena, propose
from arena.spec import AUDIENCE, Phase, Procedure, Role
from arena.spec.effects import Condition
from arena.spec.fields import FieldContext, Values
from arena.spec.fields.attachments import File
from arena.spec.fields.choice import Choice
from arena.spec.terms import LinkedSubject

MOST_PER_ROLE = 3
TOKENS_EACH = 1000
REHEARSING = "This is a rehearsal."


@dataclass(frozen=True)
class Size:
    # By role. The others get a few, or as many as they need.
    people: Mapping[str, int] = field(default_factory=dict)
    items: int = 3
    rounds: int = 2
    # In an answer over all items, the share of them that get an optional comment.
    comments: float = 1
    # The seats to draw by lot, where that is not as the mechanism has it.
    drawn: int | None = None


SMALL = Size()
# Upper packages add what a scripted participant does between turns.
AFTER_EACH_ANSWER = Hook[Callable[["Rehearsal", User], None]]()


class Rehearsal:
    """Everyone answers on time. A second round is called, and every second exhibit rejected."""

    def __init__(
        self,
        mechanism: Mechanism,
        audience: str = "members",
        blinding: str | None = None,
        size: Size = SMALL,
        format: str | None = None,
    ) -> None:
        self.size = size
        self.procedure = procedure = starting_terms(mechanism, format).procedure
        self.answered_in = 0
        self.random = Random(procedure.slug)
        self.chair = _account(procedure.presiding_role.label)
        self.spectator = _account("Spectator")
        # A room's result is how its audience moved, which is not shown of fewer than three.
        more = range(2, MOST_PER_ROLE + 1) if procedure.in_room else ()
        self.audience = [self.spectator, *(_account(f"Spectator {number}") for number in more)]
        self.cast = {
            role.key: [
                _account(f"{role.label} {number + 1}" if role.seats.max > 1 else role.label)
                for number in range(size.people.get(role.key) or _wanted(procedure, role, size))
            ]
            for role in procedure.roles
            if not role.presides
        }
        if procedure.spends:
            _give_tokens([self.chair, self.spectator, *chain.from_iterable(self.cast.values())])
        for work in hooks.awaited_in(procedure):
            work.stand_in()
        proposal = self._proposal(audience, blinding, format)
        if procedure.convened:
            seated = {procedure.presiding_role.key: [self.chair], **self.cast}
            self.arena = convene(mechanism, drawn_up(mechanism, proposal), seated)
        else:
            self.arena, _ = propose(actor=self.chair, mechanism=mechanism, proposal=proposal)

    def _proposal(self, audience: str, blinding: str | None, format: str | None) -> ArenaProposal:
        procedure, size, items = self.procedure, self.size, self.procedure.items
        wanted = max(items.min, min(items.max, size.items)) if items else 0
        return ArenaProposal(
            question=f"A rehearsal of “{procedure.label}”",
            audience=audience,
            format=format,
            blinding=blinding,
            links={link.key: LinkedSubject(why_none=REHEARSING) for link in procedure.links},
            seats={role: list(map(Occupant, people)) for role, people in self.cast.items()},
            items=[f"Item {number + 1}" for number in range(wanted)],
            details=[_details(procedure, number) for number in range(wanted)],
            settings={
                k: v for rule in procedure.results.values() for k, v in rule.rehearsed().items()
            }
            | ({"size": size.drawn} if procedure.draw and size.drawn else {}),
            outcome_plan=procedure.outcome_plan or REHEARSING,
            override=REHEARSING,
        )

    def play(self) -> None:
        for _ in self.steps():
            pass

    def steps(self) -> Iterator[User]:
        """Play to the outcome, stopping after each answer to give its author."""
        self.gather()
        while stage := self._open_stage():
            phase = self.arena.procedure.phase(stage.phase)
            for work in hooks.awaited_in(self.procedure) if phase.waits_for else []:
                work.rehearse(self.arena)
            for person in self._asked(phase):
                if self._open_stage() == stage:
                    self._resume()
                    self._answer(person, phase, stage.round)
                    self.arena.refresh_from_db()
                    self.answered_in = stage.number
                    for follow in AFTER_EACH_ANSWER:
                        follow(self, person)
                    yield person
            if self._open_stage() == stage and not phase.waits_for:
                self._resume()
                self._close(stage)

    def words(self, label: str) -> str:
        return f"Scripted text for “{label}”."

    def gather(self) -> None:
        accept_all(self.arena)
        if self._open_stage() is None and self.arena.status == Arena.Status.GATHERING:
            open_arena(actor=self.chair, arena=self.arena, override=REHEARSING)

    def _close(self, stage: Stage) -> None:
        if not self.procedure.convened:
            chairing.advance(actor=self.chair, arena=self.arena, stage=stage.number)
            return
        with ruling_on(self.arena) as arena:  # As its deadline would, since no person can.
            progress.close_stage(arena, stage, by=None)

    def _resume(self) -> None:
        if self.arena.status == Arena.Status.PAUSED:
            chairing.resume(actor=self.chair, arena=self.arena)

    def _answer(self, person: User, phase: Phase, round: int) -> None:
        if not (phase.is_joint and self.arena.editions.filter(phase=phase.key, round=round)):
            self._submit(person, phase, round)
        if phase.is_joint:
            answering.sign(actor=person, arena=self.arena, phase=phase.key, edition=1)

    def _submit(self, person: User, phase: Phase, round: int) -> None:
        for asked in (asked for asked in phase.fields if isinstance(asked, File)):
            context = field_context(Access(person, self.arena), phase)
            written = asked.sample_file(self.random, self.words("File"), context)
            file = SimpleUploadedFile(f"{asked.key}.txt", written.encode())
            answering.upload(actor=person, arena=self.arena, file=file)
        access = Access(person, self.arena)
        context = field_context(access, phase)
        given = {
            n: self._values(access, phase, n, context) for n in access.turns.asked_items(phase)
        }
        answering.submit(actor=person, arena=self.arena, phase=phase.key, given=given, round=round)
        if phase.answers == "repeatable" and not phase.is_ongoing:
            answering.finish(actor=person, arena=self.arena, phase=phase.key)

    def _values(
        self, access: Access, phase: Phase, item: int | None, context: FieldContext
    ) -> Values:
        details = access.state.details_of(item)
        context = replace(context, item=item, details=details)
        fields = phase.fields_for(item, details)
        if phase.is_packed and self.random.random() >= self.size.comments:
            fields = tuple(asked for asked in fields if not asked.may_fold)
        values = {f.key: f.sample(self.random, self.words(f.label), context) for f in fields}
        for kept in (phase.drops, phase.recuses):
            if kept and kept.field in values:
                values[kept.field] = _option(phase, kept, False)
        if phase.rewords in values and item != 1:
            values[phase.rewords] = None
        if phase.repeat and (when := phase.repeat.when) and when.field in values:
            again = access.state.round < min(self.size.rounds, phase.repeat.max)
            values[when.field] = _option(phase, when, again)
        if phase.stops and phase.stops.field in values:
            values[phase.stops.field] = _option(phase, phase.stops, False)
        if phase.admits:
            values[phase.admits.field] = _option(phase, phase.admits, (item or 0) % 2 == 0)
        return values

    def _asked(self, phase: Phase) -> list[User]:
        owed = (turn for turn in Access(self.chair, self.arena).state.turns if turn.is_open)
        people = list(dict.fromkeys(turn.seat.holder for turn in owed if turn.seat.holder))
        if phase.optional:
            some = None if any(self.procedure.role(key).joins_in for key in phase.who) else 1
            people = [person for role in phase.who for person in self.cast.get(role, [])[:some]]
        if AUDIENCE in phase.who and Access(self.spectator, self.arena).visibility.sees_arena:
            people += self.audience
        return people

    def _open_stage(self) -> Stage | None:
        self.arena.refresh_from_db()
        return self.arena.stages.filter(closed_at=None).first()


def accept_all(arena: Arena, but: Iterable[User] = ()) -> None:
    """Everyone who is invited takes their seat, and has no conflict."""
    for seat in arena.seats.filter(state=Seat.State.INVITED).exclude(holder__in=list(but)):
        assert seat.holder is not None
        seats.take_seat(actor=seat.holder, arena=arena, seat=seat.key, acceptance=WITH_NO_CONFLICT)


def _wanted(procedure: Procedure, role: Role, size: Size) -> int:
    draw = procedure.draw
    least = (size.drawn or draw.size) + 1 if draw and draw.role == role.key else 0
    rules = procedure.results.values()
    least = max(least, *(rule.fewest_entries for rule in rules)) if role.is_party else least
    least = max(
        [least, *(p.assign.per_item for p in procedure.phases if p.assign and role.key in p.who)]
    )
    return max(role.seats.min, min(role.seats.max, max(least, MOST_PER_ROLE)))


def _details(procedure: Procedure, number: int) -> dict[str, Any]:
    """Every second item has the columns that it need not have."""
    columns = procedure.items.columns if procedure.items else ()
    filled = (column for column in columns if column.required or number % 2)
    return {
        c.key: 2000 * (number + 2) if c.type == "amount" else f"Scripted {c.key}" for c in filled
    }


def _option(phase: Phase, condition: Condition, holds: bool) -> str:
    choice = next(f for f in phase.fields if f.key == condition.field)
    assert isinstance(choice, Choice)
    return next((k for k in choice.labels if (k in condition.equals) == holds), condition.equals[0])


def _give_tokens(people: list[User]) -> None:
    wallets = {books.wallet(person.pk): thousandths(TOKENS_EACH) for person in people}
    books.move(f"rehearsal:{random_key()}", Transfer.Kind.ISSUE, ISSUED, wallets, REHEARSING, None)


def _account(label: str) -> User:
    email = f"{random_key()}@rehearsal.invalid"
    return create_account(NewAccount(f"Scripted {label}"[:120], email, password=None))
