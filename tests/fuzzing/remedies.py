"""What can befall an outcome, or the answers behind it."""

from contextlib import suppress
from dataclasses import replace
from datetime import timedelta

from arena.base import clock, periodic_jobs
from arena.base.refusals import Refusal
from arena.process.actions import conflicts, outcomes, progress
from arena.process.actions.acting import ruling_on
from arena.process.actions.remedies import erasable
from arena.process.actions.seating import Disclosure
from arena.spec.terms import Stakes
from governance.actions import appeals, moderation, treasury
from governance.actions.appeals import Filing
from tests.cast import officer
from tests.fuzzing.moves import WHY, Moves, Table
from tests.fuzzing.winding_up import MOST_ROUNDS, WindingUp
from tests.governance.senate import hear

PRIZE = 100


class PaidTable(Table):
    def __init__(self, mechanism, people, format=None):
        super().__init__(mechanism, people, format)
        self.steward = officer(people, "wallet-steward")

    def _proposal(self, *arguments):
        stakes = None if self.procedure.convened else Stakes(payout_tokens=PRIZE)
        return replace(super()._proposal(*arguments), stakes=stakes)


class Remedies(Moves):
    """Each is tried by someone who is entitled to it."""

    def __init__(self, table, random, jump):
        super().__init__(table, random)
        self.jump = jump

    def _do(self, action, usual, /, **arguments):
        return action(actor=usual, arena=self.arena, **arguments)

    def _appeal(self, ruling, **more):
        parties = [role.key for role in self.arena.procedure.roles if role.may_appeal]
        party = self._seat(role__in=parties, state="accepted").holder
        appeal = self._do(appeals.appeal_outcome, party, filing=Filing("procedure", WHY))
        if appeal.state == "late":
            appeals.rule_on_leave(
                actor=self.table.ombudsperson, appeal=appeal, grant=True, reason=WHY
            )
        hear(appeal, *[ruling] * 3, **more)

    def remand(self):
        """Where there is no party to appeal, the Senate can still send it back."""
        try:
            self._appeal("remand")
        except Refusal:
            if self.arena.status != "decided" or self.arena.procedure.convened:
                raise
            with ruling_on(self.arena) as arena:
                progress.remand(arena, WHY)

    def cut_the_prize(self):
        self._appeal("modify")

    def void(self):
        self._do(outcomes.void, self.table.people.administrator, reason=WHY)

    def _report(self):
        answers = self.arena.contributions.order_by("pk")
        said = self._one(answer for answer in answers if erasable(self.arena, answer))
        return self._do(moderation.report, said.author, said=said.key, reason=WHY)

    def withhold(self):
        decision = {"report": self._report(), "action": "withholding", "reason": WHY}
        moderation.decide(actor=self.table.moderator, **decision)

    def erase(self):
        said = self._report().said
        names = [name for name in erasable(self.arena, said) if self.random.random() < 0.8]
        asked = {"said": said.key, "names": names, "reason": "Personal data."}
        erasure = self._do(moderation.ask_to_erase, self.table.moderator, **asked)
        moderation.answer_erasure(actor=self.table.ombudsperson, erasure=erasure, agree=True)

    def recuse(self):
        roles = [role.key for role in self.arena.procedure.roles if not role.presides]
        seat = self._seat(role__in=roles, state="accepted", turns__state="submitted")
        self._do(conflicts.disclose, seat.holder, disclosure=Disclosure(steps_aside=True))

    def recount(self):
        self._do(outcomes.recount, self.table.clerk, hold=self._hold(), reason=WHY)

    def pay(self):
        payout = self._one(self.arena.payouts.filter(state="proposed"))
        self.jump(max(clock.now(), self.arena.outcomes.last().final_at) + timedelta(minutes=1))
        periodic_jobs.run_once()
        treasury.release(actor=self.table.steward, payout=payout)

    def set_action(self):
        due = clock.now().date() + timedelta(days=9)
        action = outcomes.NewAction("task", WHY, self.table.spares[0], due)
        self._do(outcomes.set_action, self.table.chair, action=action)

    def judge_again(self):
        """Whoever is asked answers as they please, and time does the rest."""
        self._one([self.stage] if self.stage and self.arena.decided_at else [])
        with suppress(Refusal):
            self.all_answer()
        WindingUp(self.table, self.jump).carry_on(MOST_ROUNDS)


# These must leave the decision as it was.
EDITS = ["withhold", "erase"]
RULINGS = ["remand", "cut_the_prize", "recuse"]
SEQUELS = ["recount", "judge_again"]
