"""What the policy's other parts share: who the viewer is here, and whether anything is open."""

from functools import cached_property

from arena.base.refusals import Refusal
from arena.people.access import why_suspended
from arena.people.models import User
from arena.process.access.sight import Sight
from arena.process.models import Arena, Conflict, Office, Seat
from arena.process.procedure import AUDIENCE

SIGN_IN = "Sign in to take part."


class Standing(Sight):
    @staticmethod
    def require(refusal: Refusal | None) -> None:
        if refusal:
            raise refusal

    @cached_property
    def argues(self) -> bool:
        """A chair who has accepted a seat that argues, or has a stake, is never neutral again."""
        seats = self.seats_of(self.person) if self.person else []
        roles = (self.procedure.role(seat.role) for seat in seats if seat.accepted_version)
        return any(role.argues or role.interested for role in roles)

    @property
    def manages(self) -> bool:
        """Until the arena opens, its proposer shares the presiding officer's say over it."""
        gathering = self.arena.status == Arena.Status.GATHERING
        return self.presides or (gathering and self.is_viewer(self.arena.proposer_id))

    def seats_of(self, person: User) -> list[Seat]:
        """Every seat, past or present, of whoever counts as this person."""
        who = self.arena.counts_as(person)
        return [s for s in self.floor.seats if s.holder and self.arena.counts_as(s.holder) == who]

    def known_seats_of(self, person: User) -> list[Seat]:
        """People know their own seats, and those of their owner and their agents."""
        own = self.account is not None and self.account.principal == person.principal
        return [seat for seat in self.seats_of(person) if own or self.knows_seat(seat)]

    def knows_all_seats_of(self, person: User) -> bool:
        unknown = set(self.seats_of(person)) - set(self.known_seats_of(person))
        return all(seat.role == AUDIENCE for seat in unknown)

    def rulers_of(self, case: Conflict) -> list[User]:
        """The presiding officer, or the ombudsperson where there is none who is neutral."""
        presider = self.floor.presider
        if presider and not case.concerns(presider) and not self.floor.is_involved(presider):
            return [presider]
        ombudspeople = self.floor.officers(Office.Kind.OMBUDSPERSON)
        return [person for person in ombudspeople if not case.concerns(person)]

    def handlers_of(self, case: Conflict) -> list[User]:
        officers, presider = self.floor.officers(Office.Kind.CONFLICT_OFFICER), self.floor.presider
        stands_in = not (officers or case.for_officers)
        if stands_in and presider and not self.floor.is_involved(presider):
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
        if awaited == [self.floor.presider]:
            return f"the {self.procedure.presiding_role.label.lower()}"
        return "the ombudsperson" if proposed else "the conflict officer"

    def why_blocked(self) -> Refusal | None:
        for case in (case for case in self.floor.cases_of(self.person) if case.blocks):
            waits = f"It waits for {self.awaited_for(case)}."
            return Refusal(
                "conflict", f"A possible conflict of yours must first be ruled on. {waits}"
            )
        return None

    def why_shut_out(self) -> Refusal | None:
        if self.bar is None:
            return None
        if self.bar.state == Conflict.State.RECUSED:
            return Refusal("recused", "You are recused from this, so it is closed to you.")
        message = "The stakes are high, so this is closed to you until your conflict is ruled on."
        return Refusal("suspended", f"{message} It waits for {self.awaited_for(self.bar)}.")

    def why_not_write(self) -> Refusal | None:
        if self.person is None:
            return self.why_shut_out() or Refusal("signed-out", SIGN_IN)
        if self.arena.archived_at:
            return Refusal("archived", "This is archived, so nothing in it can change.")
        return None if self.procedure.open_to_suspended else why_suspended(self.person)

    def why_convened(self) -> Refusal | None:
        if self.procedure.convened:
            return Refusal("convened", "This was convened, so nobody here can change or stop it.")
        return None

    def why_not_act(self) -> Refusal | None:
        if self.person is not None and self.arena.is_over:
            return Refusal("over", f"This {self.procedure.words.arena} is over.")
        return self.why_not_write()

    def why_not_preside(self) -> Refusal | None:
        if self.person is not None and not self.presides:
            chair = self.procedure.presiding_role.label.lower()
            return Refusal("not-presiding", f"Only the {chair} can do that.")
        return self.why_not_write()

    def why_not_chair(self) -> Refusal | None:
        return self.why_not_preside() or self.why_not_act()

    def why_not_clerk(self) -> Refusal | None:
        """What a clerk may do, the presiding officer may too."""
        if self.person is not None and not self.clerks:
            chair = self.procedure.presiding_role.label.lower()
            return Refusal("not-presiding", f"Only the {chair} or a clerk can do that.")
        return self.why_not_write()

    def why_not_keep_time(self) -> Refusal | None:
        return self.why_not_clerk() or self.why_not_act()

    def why_not_manage(self) -> Refusal | None:
        return self.why_not_act() if self.manages else self.why_not_keep_time()
