"""Who may answer, correct, comment and signal."""

from functools import cached_property

from arena.base import clock
from arena.base.refusals import Refusal
from arena.base.text import listing
from arena.base.times import spoken
from arena.process.access.seats import SeatPowers
from arena.process.models import Arena, Comment, Contribution, Seat, Turn
from arena.process.procedure import AUDIENCE, Identity, Phase, RoleRef

DRAFT_KEPT = "Your draft is kept."
RULE_ON_PROCEDURE = {RoleRef.PARLIAMENTARIAN, RoleRef.PROCEDURE_GUARDIAN}


class TurnPowers(SeatPowers):
    @cached_property
    def own_turns(self) -> list[Turn]:
        """The viewer's turns in the open stage."""
        mine = self.floor.turns_held_by(self.person) if self.person else []
        return [turn for turn in mine if turn.seat.is_accepted or not turn.is_open]

    def takes_part_in(self, phase: Phase) -> bool:
        if AUDIENCE in phase.who:
            return self.person is not None
        if self.floor.phase == phase and self.own_turns:
            return any(turn.seat.is_current for turn in self.own_turns)
        asked, role = self.floor.asked_in(phase), self.procedure.joined_in(phase)
        seated = any(seat.is_accepted and seat in asked for seat in self.own_seats)
        return seated or (role is not None and self.why_not_join(role) is None)

    def asked_items(self, phase: Phase) -> dict[int | None, str]:
        """What the viewer is asked about in this phase, by item number."""
        numbers: list[int | None] = []
        is_open = self.floor.stage is not None and self.floor.stage.phase == phase.key
        if phase.is_packed:
            numbers = [*self.floor.asked_about(phase), *{None for f in phase.fields if f.once}]
        elif is_open:
            numbers = [t.item for t in self.own_turns if t.is_open or not phase.is_permanent]
        elif phase.assigned_in:
            held = (turn for turn in self.floor.assignments(phase) if turn.seat in self.own_seats)
            numbers = [turn.item for turn in held]
        if not numbers and phase.pace == "together" and phase.over != "assigned_items":
            role = next((seat.role for seat in self.own_seats if seat.role in phase.who), "")
            hidden = {item.number for item in self.floor.exhibits if not self.sees_item(item)}
            numbers = [n for n in self.floor.items_for(phase, role) if n not in hidden]
        return {n: self.floor.titles.get(n, "") for n in numbers if n not in self.barred_items}

    def why_not_draft(self, phase: Phase) -> Refusal | None:
        if refusal := self.why_not_write():
            return refusal
        if self.takes_part_in(phase):
            return None
        for seat in self.own_seats:
            if seat.role in phase.who and not seat.is_accepted:
                return Refusal("not-accepted", "Accept your seat first.")
            if seat.role in phase.who:
                return Refusal("out-of-turn", "Your seat is not being asked now.")
        if (role := self.procedure.joined_in(phase)) and (refusal := self.why_not_join(role)):
            return refusal
        roles = listing((self.procedure.role(key).label for key in phase.who), "or")
        if self.procedure.convened and self.procedure.is_counted(phase):
            return Refusal("off-the-roll", "You are not on the roll, which froze as voting opened.")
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
        if refusal := self.why_blocked():
            return Refusal(refusal.code, f"{refusal.message} {DRAFT_KEPT}")
        turns = self.own_turns
        if not turns:
            return self._why_not_volunteer(phase)
        again = phase.is_ongoing or not phase.is_permanent
        if any(t.is_open or (t.is_answered and again) for t in turns):
            return None
        if phase.is_joint and (turns[0].is_answered or turns[0].state == Turn.State.DECLINED):
            return None
        return self.why_not_again(turns[0], phase)

    def _why_not_volunteer(self, phase: Phase) -> Refusal | None:
        assert self.person and self.floor.stage
        if not phase.is_voluntary:
            return Refusal("out-of-turn", "There is nothing for your seat to answer in this phase.")
        if clock.now() >= self.floor.stage.due_at and not phase.waits_for:
            return Refusal("closed", f"This closed on {spoken(self.floor.stage.due_at)}.")
        kindred = [seat for seat in self.seats_of(self.person) if seat.holder != self.person]
        if any(turn.seat in kindred for turn in self.floor.turns):
            return Refusal("one-voice", "An owner and their agents have one answer between them.")
        return None

    def _why_not_now(self, phase: Phase, round: int | None) -> Refusal:
        if phase in self.floor.upcoming and round in (None, self.floor.round):
            now = self.floor.phase.label if self.floor.phase else "filling the seats"
            return Refusal("out-of-turn", f"It is not your turn yet. Now: {now}. {DRAFT_KEPT}")
        past = [s for s in self.floor.stages if s.phase == phase.key and round in (None, s.round)]
        if not past or past[-1].closed_at is None:
            return self.why_not_act() or Refusal("out-of-turn", f"This is not open. {DRAFT_KEPT}")
        turn = past[-1].turns.filter(seat__holder=self.person).first()
        if turn is None or phase.is_ongoing or (turn.is_answered and not phase.is_permanent):
            return Refusal("closed", f"{phase.label} closed on {spoken(past[-1].closed_at)}.")
        return self.why_not_again(turn, phase)

    def why_not_again(self, turn: Turn, phase: Phase) -> Refusal:
        if turn.is_answered:
            message = "You have already submitted this turn, so nothing was added."
            return Refusal("already-submitted", message)
        if turn.state == Turn.State.MISSED:
            message = f"This turn was due on {spoken(turn.due_at)}, and has closed. {DRAFT_KEPT}"
            return Refusal("closed", message)
        if turn.state == Turn.State.EXCUSED:
            return Refusal("closed", f"This turn was skipped. {DRAFT_KEPT}")
        return Refusal("closed", f"{phase.label} no longer needs your answer.")

    def why_not_enter_for(self, seat: Seat) -> Refusal | None:
        """Typing in what someone said aloud. A vote or a score comes from its own giver alone."""
        if refusal := self.why_not_keep_time():
            return refusal
        phase = self.floor.phase
        if phase is None or not any(t.is_open and t.seat == seat for t in self.floor.turns):
            return Refusal("nothing-owed", "That seat has no open turn.")
        if self.argues:
            return Refusal("own-case", "You argue here, so you cannot speak for anyone else.")
        judged = self.procedure.role(seat.role).judges or self.procedure.is_counted(phase)
        if judged or any(field.required and not field.may_be_spoken for field in phase.fields):
            return Refusal("not-spoken", "Nobody enters a vote or a score for someone else.")
        if phase.is_joint or phase.is_itemised:
            return Refusal(
                "not-spoken", "Nobody signs, or works through the items, for someone else."
            )
        if phase.is_anonymous:
            return Refusal("not-spoken", "This answer is anonymous, so its author must give it.")
        if not seat.is_accepted:
            return Refusal("not-accepted", "Nobody has accepted that seat.")
        return None

    def why_not_upload(self) -> Refusal | None:
        asking = (p for p in self.procedure.phases if any(f.takes_file for f in p.fields))
        if self.person and not any(self.takes_part_in(phase) for phase in asking):
            return Refusal("no-uploads", "None of your turns here takes a file.")
        return self.why_not_act()

    def sees_editions(self, phase: Phase) -> bool:
        """Until it is signed, a joint draft is for its signatories and whoever presides."""
        return self.takes_part_in(phase) or (self.presides and self.is_privy_to(phase))

    def why_not_correct(self, contribution: Contribution) -> Refusal | None:
        if not self.is_viewer(contribution.author_id):
            return Refusal("not-author", "Only its author can correct a contribution.")
        phase = self.procedure.phase(contribution.stage.phase)
        if self.floor.is_withheld(contribution):
            return Refusal("not-correctable", "This is withheld, so it cannot be corrected.")
        if phase.identity == Identity.AGGREGATE or not any(f.is_writing for f in phase.fields):
            return Refusal("not-correctable", "This answer has no text to correct.")
        return self.why_not_write()

    def why_not_comment(self, kind: str) -> Refusal | None:
        if kind == Comment.Kind.RULING:
            guardian = any(role.ref in RULE_ON_PROCEDURE for role in self.own_roles)
            return self.why_not_act() if guardian else self.why_not_chair()
        if kind == Comment.Kind.NOTICE:
            return self.why_not_clerk()
        if kind == Comment.Kind.QUESTION:
            none = Refusal("no-questions", "This procedure takes no questions from the audience.")
            return self.why_not_act() if self.procedure.questions else none
        judging = self.floor.stages and not (self.arena.is_over or self.sees_the_audience)
        if self.judges and judging and not self.terms.is_open_forum:
            return Refusal("judging", "Until the outcome, a judge speaks only through a scorecard.")
        return self.why_not_write()

    def why_not_signal(self) -> Refusal | None:
        if not self.procedure.signals:
            return Refusal("no-signals", "This procedure takes no signals from the audience.")
        if self.arena.decided_at:
            return Refusal("closed", "Signals closed with the outcome.")
        if any(seat.role != AUDIENCE for seat in self.kindred_seats):
            return Refusal("seated", "Signals are for the audience, and you have a seat here.")
        return self.why_not_act()
