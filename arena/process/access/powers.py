"""Who may do what. Each `why_not_…` gives the reason a page can show, or None if they may."""

from functools import cached_property

from arena.base import clock
from arena.base.refusals import Refusal
from arena.base.text import listing
from arena.base.times import spoken
from arena.people.models import User
from arena.process.access.sight import Sight
from arena.process.models import Arena, Contribution, Seat, Turn
from arena.process.procedure import AUDIENCE, Identity, Phase

SIGN_IN = "Sign in to take part."
DRAFT_KEPT = "Your draft is kept."


class Access(Sight):
    @staticmethod
    def require(refusal: Refusal | None) -> None:
        if refusal:
            raise refusal

    @cached_property
    def own_turns(self) -> list[Turn]:
        """The viewer's turns in the open stage."""
        mine = (turn for turn in self.floor.turns if self.is_viewer(turn.seat.holder_id))
        return [turn for turn in mine if turn.seat.is_accepted or not turn.is_open]

    @cached_property
    def argues(self) -> bool:
        seats = self._seats_that_bind(self.person) if self.person else []
        return any(self.procedure.role(seat.role).argues for seat in seats)

    def takes_part_in(self, phase: Phase) -> bool:
        if AUDIENCE in phase.who:
            return self.person is not None
        return any(seat.is_accepted and seat.role in phase.who for seat in self.own_seats)

    def why_not_act(self) -> Refusal | None:
        if self.person is None:
            return Refusal("signed-out", SIGN_IN)
        if self.arena.is_over:
            return Refusal("over", f"This {self.procedure.words.arena} is over.")
        return None

    def why_not_chair(self) -> Refusal | None:
        if self.person is not None and not self.presides:
            chair = self.procedure.presiding_role.label.lower()
            return Refusal("not-presiding", f"Only the {chair} can do that.")
        return self.why_not_act()

    def why_not_draft(self, phase: Phase) -> Refusal | None:
        if self.person is None:
            return Refusal("signed-out", SIGN_IN)
        if self.takes_part_in(phase):
            return None
        if any(seat.role in phase.who for seat in self.own_seats):
            return Refusal("not-accepted", "Accept your seat first.")
        roles = listing((self.procedure.role(key).label for key in phase.who), "or")
        return Refusal("out-of-turn", f"Only the {roles} can answer this.")

    def why_not_answer(self, phase: Phase, round: int | None = None) -> Refusal | None:
        """`round` is the one that the answer was written for, where the sender names it."""
        if refusal := self.why_not_draft(phase):
            return refusal
        stage = self.floor.stage
        if stage is None or stage.phase != phase.key or round not in (None, stage.round):
            return self._why_not_now(phase, round)
        if self.arena.status == Arena.Status.PAUSED:
            return Refusal("paused", f"The {self.procedure.words.arena} is paused. {DRAFT_KEPT}")
        turns = self.own_turns
        if not turns:
            if AUDIENCE not in phase.who:
                return Refusal("out-of-turn", "Your predecessor in this seat has had this turn.")
            if clock.now() >= stage.due_at:
                return Refusal("closed", f"This closed on {spoken(stage.due_at)}.")
            return None
        replaceable = phase.answers == "replaceable"
        if any(turn.is_open or (replaceable and turn.is_answered) for turn in turns):
            return None
        return self.why_not_again(turns[0], phase)

    def _why_not_now(self, phase: Phase, round: int | None) -> Refusal:
        if phase in self.floor.upcoming and round in (None, self.floor.round):
            now = self.floor.phase.label if self.floor.phase else "filling the seats"
            return Refusal("out-of-turn", f"It is not your turn yet. Now: {now}. {DRAFT_KEPT}")
        past = [s for s in self.floor.stages if s.phase == phase.key and round in (None, s.round)]
        if not past or past[-1].closed_at is None:
            return self.why_not_act() or Refusal("out-of-turn", f"This is not open. {DRAFT_KEPT}")
        turn = past[-1].turns.filter(seat__holder=self.person).first()
        if turn is None or (turn.is_answered and phase.answers == "replaceable"):
            return Refusal("closed", f"{phase.label} closed on {spoken(past[-1].closed_at)}.")
        return self.why_not_again(turn, phase)

    def why_not_again(self, turn: Turn, phase: Phase) -> Refusal:
        if turn.is_answered:
            message = "You have already submitted this turn, so nothing was added."
            return Refusal("already-submitted", message)
        if turn.state == Turn.State.MISSED:
            message = f"This turn was due on {spoken(turn.due_at)}, and has closed. {DRAFT_KEPT}"
            return Refusal("closed", message)
        if turn.state == Turn.State.UNNEEDED:
            return Refusal("closed", f"{phase.label} no longer needs your answer.")
        return Refusal("closed", f"This turn was skipped. {DRAFT_KEPT}")

    def why_not_correct(self, contribution: Contribution) -> Refusal | None:
        if not self.is_viewer(contribution.author_id):
            return Refusal("not-author", "Only its author can correct a contribution.")
        phase = self.procedure.phase(contribution.stage.phase)
        if phase.identity == Identity.AGGREGATE or not any(f.is_writing for f in phase.fields):
            return Refusal("not-correctable", "This answer has no text to correct.")
        return None

    def why_not_ask(self) -> Refusal | None:
        if not self.procedure.questions:
            return Refusal("no-questions", "This procedure takes no questions from the audience.")
        return self.why_not_act()

    def why_not_claim(self, seat: Seat) -> Refusal | None:
        if refusal := self.why_not_act():
            return refusal
        assert self.person is not None
        if seat.state != Seat.State.OPEN and not self.is_viewer(seat.holder_id):
            return Refusal("seat-taken", "Someone else has this seat.")
        return self.why_not_seat(self.person, seat)

    def why_not_seat(self, person: User, seat: Seat) -> Refusal | None:
        """Whether this person's other seats rule this one out."""
        role = self.procedure.role(seat.role)
        who = "You are" if self.is_viewer(person.pk) else f"{person.name} is"
        for other in self._seats_that_bind(person):
            held = self.procedure.role(other.role)
            if other.pk == seat.pk or other.walked_in:
                continue
            if held.key == role.key and other.is_current:
                return Refusal("seated", f"{who} already seated as {role.label}.")
            if held.excludes(role):
                message = f"{who} the {held.label} here, and so cannot also be the {role.label}."
                return Refusal("party-and-judge", message)
        return None

    def why_not_add(self, role: str) -> Refusal | None:
        """Guests can still be invited to read an arena that is over."""
        if not (self.presides and role == AUDIENCE) and (refusal := self.why_not_chair()):
            return refusal
        if role not in (AUDIENCE, *(known.key for known in self.procedure.roles)):
            return Refusal("invalid", "There is no such role here.")
        seats = [s for s in self.floor.seats if s.role == role and s.is_current and not s.walked_in]
        if len(seats) >= self.procedure.role(role).seats.max:
            return Refusal(
                "full", f"There is no room for another {self.procedure.role(role).label}."
            )
        return None

    def why_not_reseat(self, seat: Seat) -> Refusal | None:
        """Swapping an opponent out would be a way of skipping them without their consent."""
        if refusal := self.why_not_chair():
            return refusal
        if not self._is_protected(seat) or _is_absent(seat):
            return None
        return Refusal(
            "needs-consent",
            "You also argue here, so you can swap this seat only once its holder has left it or "
            "let a deadline pass.",
        )

    def needs_consent_to_skip(self, turn: Turn) -> bool:
        return self._is_protected(turn.seat) and not turn.overdue

    def _is_protected(self, seat: Seat) -> bool:
        someone_else = seat.is_accepted and not self.is_viewer(seat.holder_id)
        return self.argues and someone_else and seat.role != AUDIENCE

    def _seats_that_bind(self, person: User) -> list[Seat]:
        """Leaving a seat does not undo having spoken from it."""
        seats = (seat for seat in self.floor.seats if seat.holder_id == person.pk)
        return [seat for seat in seats if seat.is_current or seat.has_spoken]


def _is_absent(seat: Seat) -> bool:
    """Whether the holder has let a deadline pass, and answered nothing since."""
    for turn in seat.turns.order_by("-pk"):
        if turn.is_answered:
            return False
        if turn.overdue or turn.state == Turn.State.MISSED:
            return True
    return False
