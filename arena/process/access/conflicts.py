"""Who may disclose a conflict, handle it and rule on it. Nobody handles their own case."""

from arena.base.refusals import Refusal
from arena.people.models import User
from arena.process.access.seats import SeatPowers
from arena.process.models import Conflict, Seat
from arena.process.procedure import AUDIENCE

OWN_CASE = "Nobody handles their own case."


class ConflictPowers(SeatPowers):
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

    def why_not_rule(self, case: Conflict) -> Refusal | None:
        if case.concerns(self.account):
            return Refusal("own-case", OWN_CASE)
        if refusal := self.why_not_write():
            return refusal
        if self.person not in self.rulers_of(case):
            return Refusal("not-presiding", f"This is for {self.awaited_for(case)}.")
        if case.state != Conflict.State.PROPOSED:
            return Refusal("settled", "No proposal is waiting for a ruling.")
        return None

    def seat_lost_to(self, case: Conflict) -> Seat | None:
        """The seat that this recusal ended, while nobody has been offered its place."""
        if case.state != Conflict.State.RECUSED or case.item or not case.person:
            return None
        filled = {s.place for s in self.floor.seats if s.is_current and s.state != Seat.State.OPEN}
        theirs = (s for s in reversed(self.neutral_seats(case.person)) if not s.is_current)
        return next((seat for seat in theirs if seat.place not in filled), None)

    def why_not_replace(self, case: Conflict) -> Refusal | None:
        if not self.handles(case):
            return self.why_not_report() or Refusal("own-case", OWN_CASE)
        if (seat := self.seat_lost_to(case)) is None:
            return Refusal("settled", "This case has left no seat to fill.")
        role, floor = self.procedure.role(seat.role), self.floor
        if seat.role in floor.confidential_roles and not self.presides:
            chair = self.procedure.presiding_role.label.lower()
            return Refusal(
                "blind", f"Its answers are out under pseudonyms, so this is for the {chair}."
            )
        others = [s for s in floor.working_seats(seat.role) if s.place != seat.place]
        if seat.duty == Seat.Duty.REGULAR and len(others) >= role.seats.max:
            return Refusal("full", f"There is no room for another {role.label}.")
        refusal = self.why_not_write() if role.presides else self.why_not_act()
        return refusal or self.why_convened() or self.why_drawn(seat.role)

    def sees_case(self, case: Conflict) -> bool:
        """That there is one. A suggestion can name a blind party, so its person is not shown it."""
        if case.concerns(self.account):
            return case.source != Conflict.Source.CRUX or case.state != Conflict.State.SUGGESTED
        return self.handles(case) or (bool(case.remedy) and self.person in self.rulers_of(case))
