"""Who may disclose a conflict, handle it and rule on it. Nobody handles their own case."""

from arena.base.refusals import Refusal
from arena.people.models import User
from arena.process.access.part import Part
from arena.process.models import Conflict, Office, Seat
from arena.spec import AUDIENCE

OWN_CASE = "Nobody handles their own case."


class ConflictPermissions(Part):
    def neutral_seats(self, person: User) -> list[Seat]:
        """A party, or anyone who joined, is expected to have an interest. Nobody else is."""
        held = (seat for seat in self.state.seats_of(person) if seat.role != AUDIENCE)
        neutral = (seat for seat in held if not self.procedure.role(seat.role).may_appeal)
        return [seat for seat in neutral if seat.is_current or seat.accepted_version]

    def why_not_disclose(self) -> Refusal | None:
        if refusal := self.access.permissions.why_not_write():
            return refusal
        assert self.person is not None
        if not (self.neutral_seats(self.person) or self.member.is_officer):
            return Refusal(
                "not-judging", "You have no seat or office here that needs a disclosure."
            )
        return None

    def why_not_report(self) -> Refusal | None:
        if self.person is not None and not self.member.handles_conflicts:
            return Refusal("not-presiding", "Only a conflict officer can open a case.")
        return self.access.permissions.why_not_write()

    def why_not_handle(self, case: Conflict) -> Refusal | None:
        if case.concerns(self.member.account):
            return Refusal("own-case", OWN_CASE)
        if refusal := self.why_not_report():
            return refusal
        if not self.member.handles(case):
            return Refusal("not-presiding", "This case is for a conflict officer.")
        return None if case.state in Conflict.OPEN else Refusal("settled", "This case is settled.")

    def why_not_rule(self, case: Conflict) -> Refusal | None:
        if case.concerns(self.member.account):
            return Refusal("own-case", OWN_CASE)
        if refusal := self.access.permissions.why_not_write():
            return refusal
        if self.person not in self.rulers_of(case):
            return Refusal("not-presiding", f"This is for {self.awaited_for(case)}.")
        if case.state != Conflict.State.PROPOSED:
            return Refusal("settled", "No proposal is waiting for a ruling.")
        return None

    def rulers_of(self, case: Conflict) -> list[User]:
        """The presiding officer, or the ombudsperson where there is none who is neutral."""
        presider = self.state.presider
        if presider and not case.concerns(presider) and not self.state.is_involved(presider):
            return [presider]
        ombudspeople = self.state.officers(Office.Kind.OMBUDSPERSON)
        return [person for person in ombudspeople if not case.concerns(person)]

    def handlers_of(self, case: Conflict) -> list[User]:
        officers, presider = self.state.officers(Office.Kind.CONFLICT_OFFICER), self.state.presider
        stands_in = not (officers or case.for_officers)
        if stands_in and presider and not self.state.is_involved(presider):
            officers = [presider]
        return [person for person in officers if not case.concerns(person)]

    def awaited_in(self, case: Conflict) -> list[User]:
        proposed = case.state == Conflict.State.PROPOSED
        return self.rulers_of(case) if proposed else self.handlers_of(case)

    def awaited_for(self, case: Conflict) -> str:
        """Who must move next on an open case, in words."""
        awaited, proposed = self.awaited_in(case), case.state == Conflict.State.PROPOSED
        if not awaited:
            officer = "an ombudsperson" if proposed else "a conflict officer"
            return f"{officer}, whom an administrator must first appoint"
        if awaited == [self.state.presider]:
            return f"the {self.procedure.presiding_role.label.lower()}"
        return "the ombudsperson" if proposed else "the conflict officer"

    def seat_lost_to(self, case: Conflict) -> Seat | None:
        """The seat that this recusal ended, while nobody has been offered its place."""
        if case.state != Conflict.State.RECUSED or case.item or not case.person:
            return None
        filled = {s.place for s in self.state.seats if s.is_current and s.state != Seat.State.OPEN}
        theirs = (s for s in reversed(self.neutral_seats(case.person)) if not s.is_current)
        return next((seat for seat in theirs if seat.place not in filled), None)

    def why_not_replace(self, case: Conflict) -> Refusal | None:
        if not self.member.handles(case):
            return self.why_not_report() or Refusal("own-case", OWN_CASE)
        if (seat := self.seat_lost_to(case)) is None:
            return Refusal("settled", "This case has left no seat to fill.")
        role, state = self.procedure.role(seat.role), self.state
        if seat.role in state.confidential_roles and not self.member.presides:
            chair = self.procedure.presiding_role.label.lower()
            return Refusal(
                "blind", f"Its answers are out under pseudonyms, so this is for the {chair}."
            )
        others = [s for s in state.working_seats(seat.role) if s.place != seat.place]
        if seat.duty == Seat.Duty.REGULAR and len(others) >= role.seats.max:
            return Refusal("full", f"There is no room for another {role.label}.")
        refusal = (
            self.access.permissions.why_not_write()
            if role.presides
            else self.access.permissions.why_not_act()
        )
        return (
            refusal
            or self.access.permissions.why_convened()
            or self.access.seats.why_drawn(seat.role)
        )

    def sees_case(self, case: Conflict) -> bool:
        """That there is one. A suggestion can name a blind party, so its person is not shown it."""
        if case.concerns(self.member.account):
            return case.source != Conflict.Source.CRUX or case.state != Conflict.State.SUGGESTED
        return self.member.handles(case) or (
            bool(case.remedy) and self.person in self.rulers_of(case)
        )
