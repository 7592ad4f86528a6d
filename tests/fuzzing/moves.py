"""What anyone might try in an arena, mostly by someone with a claim to, and sometimes not."""

from contextlib import suppress
from dataclasses import replace
from datetime import timedelta

from arena.base import clock
from arena.base.refusals import Refusal
from arena.officers.actions import clerking
from arena.panels import actions
from arena.process import hooks
from arena.process.access import Access
from arena.process.actions import answering, chairing, comments, conflicts, outcomes
from arena.process.actions.seating import WITH_NO_CONFLICT, Disclosure, Occupant
from arena.process.models import Comment, Conflict
from arena.setup.actions import proposing, seats
from arena.spec.tailoring import Changes
from arena.tools.rehearsal import Rehearsal
from governance.actions import moderation
from governance.models import Sanction
from tests.cast import account, officer
from tests.fuzzing.mutations import spoil_value

WHY = "A test."


class Table(Rehearsal):
    """A rehearsal with every officer, and with people to put in empty seats."""

    def __init__(self, mechanism, people, format=None):
        super().__init__(mechanism, format=format)
        self.people = people
        self.clerk, self.conflict_officer, self.ombudsperson, self.moderator = (
            officer(people, kind)
            for kind in ("clerk", "conflict-officer", "ombudsperson", "moderator")
        )
        self.spares = [account(f"Test Spare {number}") for number in range(3)]
        self.seated = [person for group in self.cast.values() for person in group]
        self.everyone = [
            *(self.chair, self.clerk, self.conflict_officer, self.spectator, people.administrator),
            *self.spares,
            *self.seated,
        ]
        self.change_answer = None

    def _values(self, access, phase, item, context):
        values = super()._values(access, phase, item, context)
        if not self.change_answer:
            return values
        details = access.state.details_of(item)
        context = replace(context, item=item, details=details)
        return self.change_answer(values, phase.fields_for(item, details), context)


class Moves:
    """Each public method is one move."""

    def __init__(self, table, random):
        table.random = random
        self.table, self.random, self.arena = table, random, table.arena
        self.stage = table._open_stage()
        self.phase = self.stage and self.arena.procedure.phase(self.stage.phase)
        self.number = self.stage.number if self.stage else 0

    def _do(self, action, usual, /, **arguments):
        actor = usual if usual and self.random.random() < 0.85 else self._one(self.table.everyone)
        return action(actor=actor, arena=self.arena, **arguments)

    def _lead(self, action, /, **arguments):
        return self._do(action, self._one([self.table.chair, self.table.clerk]), **arguments)

    def _one(self, choices):
        if not (choices := list(choices)):
            raise Refusal("nothing", "There is nothing to try this on.")
        return self.random.choice(choices)

    def _seat(self, **which):
        return self._one(self.arena.seats.filter(**which).order_by("pk"))

    def _item(self):
        return self._one([1, *self.arena.items.values_list("number", flat=True)])

    def _said(self):
        return self._one(self.arena.contributions.order_by("pk"))

    def _hold(self):
        return self._one(self.arena.holds.filter(released_at=None).order_by("pk")).key

    def _case(self, *states):
        return self._one(self.arena.conflicts.filter(state__in=states)).key

    def _newcomer(self):
        return Occupant(self._one([*self.table.spares, self._one(self.table.everyone)]))

    def _asked(self):
        phase = self._one([self.phase] if self.phase else self.arena.procedure.phases)
        return phase, self.table._asked(phase) or self.table.everyone

    def _answer(self, change, everyone=False):
        phase, asked = self._asked()
        self.table.change_answer = change
        try:
            for person in asked if everyone else [self._one([*asked * 9, *self.table.spares])]:
                if self.stage and not Access(person, self.arena).turns.why_not_answer(phase):
                    self.table._answer(person, phase, self.stage.round)
                else:  # The script has no answer for someone who is not asked.
                    given = {None: {field.key: WHY for field in phase.fields}}
                    answering.submit(actor=person, arena=self.arena, phase=phase.key, given=given)
        finally:
            self.table.change_answer = None

    def _freely(self, values, fields, context):
        """Any option, and not the script's. What is optional may be left out."""
        given = (field for field in fields if field.required or self.random.random() < 0.7)
        return {field.key: field.sample(self.random, WHY, context) for field in given}

    def answer(self):
        self._answer(self._freely)

    def answer_wrongly(self):
        self._answer(lambda values, *_: spoilt(self.random, values))

    def all_answer(self):
        self._answer(self._freely, everyone=True)

    def finish(self):
        phase, asked = self._asked()
        self._do(answering.finish, self._one(asked), phase=phase.key)

    def decline_to_sign(self):
        phase, asked = self._asked()
        self._do(answering.decline, self._one(asked), phase=phase.key, reason=WHY)

    def do_awaited_work(self):
        waits = self.phase and self.phase.waits_for and self.arena.status == "running"
        self._one(hooks.awaited_in(self.arena.procedure) if waits else []).rehearse(self.arena)

    def open(self):
        self._lead(proposing.open_arena, override=WHY)

    def advance(self):
        self._lead(chairing.advance, stage=self.number, reason=WHY)

    def skip(self):
        self._lead(chairing.skip, stage=self.number, seat=self._seat().key, reason=WHY)

    def answer_skip_request(self):
        agree = self.random.random() < 0.5
        self._do(chairing.answer_skip_request, self._one(self._asked()[1]), agree=agree)

    def add_time(self):
        self._lead(chairing.add_time, stage=self.number, minutes=self._one([1, 999]), reason=WHY)

    def extend_one(self):
        deadline = clerking.Deadline(self.arena, self.number, self._seat().key)
        clerking.extend_deadlines(
            actor=self.table.clerk, deadlines=[deadline], later=timedelta(days=2), reason=WHY
        )

    def remind(self):
        self._lead(clerking.remind, reason=WHY)

    def pause_or_resume(self):
        self._lead(chairing.resume if self.arena.paused_at else chairing.pause, reason=WHY)

    def end(self):
        ending = self._one([chairing.withdraw, outcomes.void, outcomes.archive])
        self._do(ending, self._one([self.table.chair, *self.table.everyone]), reason=WHY)

    def amend(self):
        phase = self._one(self.arena.procedure.phases).key
        changes = [
            Changes(question="Another question"),
            Changes(audience=self._one(["invited", "public"])),
            Changes(minutes={phase: 5}),
            Changes(most_rounds=self._one([1, 3])),
            Changes(items=["One", "Another"]),
        ]
        version = self.arena.versions.count()
        self._lead(proposing.amend, changes=self._one(changes), reason=WHY, version=version)

    def all_accept_amendment(self):
        version = self.arena.versions.count()
        for seat in self.arena.seats.filter(state="accepted").order_by("pk"):
            with suppress(Refusal):
                proposing.accept_amendment(actor=seat.holder, arena=self.arena, version=version)

    def drop_amendment(self):
        self._lead(proposing.drop_amendment, reason=WHY)

    def take_seat(self):
        seat = self._seat(state="invited")
        self._do(seats.take_seat, seat.holder, seat=seat.key, acceptance=WITH_NO_CONFLICT)

    def leave_seat(self):
        seat = self._seat()
        self._do(seats.leave_seat, seat.holder, seat=seat.key)

    def replace_someone(self):
        action = self._one([seats.swap_seat, seats.reassign])
        self._lead(action, seat=self._seat().key, occupant=self._newcomer(), reason=WHY)

    def add_seat(self):
        occupant = replace(self._newcomer(), alternate=self.random.random() < 0.5)
        role = self._one(self.arena.procedure.roles).key
        self._lead(seats.add_seat, role=role, occupant=occupant)

    def seat_alternate(self):
        alternate = self._seat(duty="alternate").key
        self._lead(seats.seat_alternate, seat=self._seat().key, alternate=alternate, reason=WHY)

    def assign(self):
        self._lead(actions.assign, item=self._item(), seat=self._seat().key, reason=WHY)

    def withdraw_item(self):
        self._lead(actions.withdraw_item, item=self._item(), reason=WHY)

    def disclose(self):
        disclosure = Disclosure(WHY, item=self._one([None, None, self._item()]))
        self._do(conflicts.disclose, self._seat().holder, disclosure=disclosure)

    def step_aside(self):
        disclosure = Disclosure(item=self._one([None, None, self._item()]), steps_aside=True)
        self._do(conflicts.disclose, self._seat().holder, disclosure=disclosure)

    def report_conflict(self):
        about = {"person": self._one(self.table.everyone), "details": WHY}
        direct = self.random.random() < 0.5
        self._do(conflicts.report, self.table.conflict_officer, direct_benefit=direct, **about)

    def handle_conflict(self):
        case, officer = self._case(*Conflict.OPEN), self.table.conflict_officer
        if remedy := self._one([None, *Conflict.Remedy.values]):
            self._do(conflicts.propose, officer, case=case, remedy=remedy, reason=WHY)
            ruler = self._one([self.table.chair, self.table.ombudsperson])
            self._do(conflicts.rule, ruler, case=case, agree=self.random.random() < 0.8, reason=WHY)
        else:
            self._do(conflicts.clear, officer, case=case, reason=WHY)

    def comment(self):
        self._do(comments.comment, None, kind=self._one(Comment.Kind.values), text=WHY)

    def correct(self):
        said = self._said()
        self._do(comments.correct, said.author, contribution=said.key, text=WHY)

    def signal(self):
        self._do(comments.signal, None, item=self._item(), favours=self.random.random() < 0.5)

    def withhold(self):
        report = self._do(moderation.report, self.table.chair, said=self._said().key, reason=WHY)
        action = self._one(Sanction.Kind.values)
        moderation.decide(
            actor=self.table.moderator, report=report, action=action, reason=WHY, days=1
        )

    def dispute(self):
        self._do(outcomes.dispute, self._seat().holder, reason=WHY)

    def resolve_dispute(self):
        self._lead(outcomes.resolve_dispute, hold=self._hold(), resolution=WHY)

    def recount(self):
        self._lead(outcomes.recount, hold=self._hold(), reason=WHY)

    def call_extra_judge(self):
        self._lead(outcomes.call_extra_judge, hold=self._hold(), occupant=self._newcomer())

    def set_action(self):
        due = clock.now().date() + timedelta(days=9)
        action = outcomes.NewAction("task", WHY, self._one(self.table.everyone), due)
        self._lead(outcomes.set_action, action=action)


def spoilt(random, values):
    changed = spoil_value(random, values)
    return changed if isinstance(changed, dict) else {}


NAMES = [name for name in vars(Moves) if not name.startswith("_")]
