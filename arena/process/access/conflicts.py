"""Who may disclose a conflict, handle it and rule on it. Nobody handles their own case."""

from arena.base.refusals import Refusal
from arena.people.models import User
from arena.process.access.standing import Standing
from arena.process.models import Conflict, Office, Seat
from arena.process.procedure import AUDIENCE

OWN_CASE = "Nobody handles their own case."


class ConflictPowers(Standing):
    def neutral_seats(self, person: User) -> list[Seat]:
        """A party, or anyone who joined, is expected to have an interest. Nobody else is."""
        held = (seat for seat in self.seats_of(person) if seat.role != AUDIENCE)
        neutral = (seat for seat in held if not self.procedure.role(seat.role).may_appeal)
        return [seat for seat in neutral if seat.is_current or seat.accepted_version]

    def why_not_disclose(self) -> Refusal | None:
        if refusal := self.why_not_write():
            return refusal
        assert self.person is not None
        if not (self.neutral_seats(self.person) or self.is_officer):
            return Refusal(
                "not-judging", "You have no seat or office here that needs a disclosure."
            )
        return None

    def why_not_report(self) -> Refusal | None:
        if self.person is not None and not self.handles_conflicts:
            return Refusal("not-presiding", "Only a conflict officer can open a case.")
        return self.why_not_write()

    def why_not_handle(self, case: Conflict) -> Refusal | None:
        if case.concerns(self.account):
            return Refusal("own-case", OWN_CASE)
        if refusal := self.why_not_report():
            return refusal
        if not self.handles(case):
            return Refusal("not-presiding", "This case is for a conflict officer.")
        return None if case.state in Conflict.OPEN else Refusal("settled", "This case is settled.")

    def rulers_of(self, case: Conflict) -> list[User]:
        """The presiding officer, or the ombudsperson where there is none who is neutral."""
        presider = self.floor.presider
        if presider and not case.concerns(presider) and not self.floor.is_involved(presider):
            return [presider]
        ombudspeople = self.floor.officers(Office.Kind.OMBUDSPERSON)
        return [person for person in ombudspeople if not case.concerns(person)]

    def why_not_rule(self, case: Conflict) -> Refusal | None:
        if case.concerns(self.account):
            return Refusal("own-case", OWN_CASE)
        if refusal := self.why_not_write():
            return refusal
        if self.person not in self.rulers_of(case):
            return Refusal("not-presiding", f"This is for {self.awaited_for_ruling(case)}.")
        if case.state != Conflict.State.PROPOSED:
            return Refusal("settled", "No proposal is waiting for a ruling.")
        return None

    def awaited_for_ruling(self, case: Conflict) -> str:
        rulers = self.rulers_of(case)
        if not rulers:
            return "an ombudsperson, whom an administrator must first appoint"
        chair = self.procedure.presiding_role.label.lower()
        return f"the {chair}" if rulers == [self.floor.presider] else "the ombudsperson"

    def handlers_of(self, case: Conflict) -> list[User]:
        officers, presider = self.floor.officers(Office.Kind.CONFLICT_OFFICER), self.floor.presider
        stands_in = not (officers or case.for_officers)
        if stands_in and presider and not self.floor.is_involved(presider):
            officers = [presider]
        return [person for person in officers if not case.concerns(person)]

    def sees_case(self, case: Conflict) -> bool:
        """That there is one. A suggestion can name a blind party, so its person is not shown it."""
        if case.concerns(self.account):
            return case.source != Conflict.Source.CRUX or case.state != Conflict.State.SUGGESTED
        return self.handles(case) or (bool(case.remedy) and self.person in self.rulers_of(case))
