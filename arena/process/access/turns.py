"""Who may answer, and when."""

from arena.base import clock
from arena.base.refusals import Refusal
from arena.base.text import listing
from arena.base.times import in_words
from arena.process import asking
from arena.process.access.part import Part
from arena.process.models import Arena, Seat, Turn
from arena.spec import AUDIENCE, Phase

DRAFT_KEPT = "Your draft is kept."


class TurnPermissions(Part):
    def takes_part_in(self, phase: Phase) -> bool:
        if AUDIENCE in phase.who:
            return self.person is not None
        if self.state.phase == phase and self.member.own_turns:
            return any(turn.seat.is_current for turn in self.member.own_turns)
        asked, role = asking.asked_in(self.state, phase), self.procedure.joined_in(phase)
        seated = any(seat.is_accepted and seat in asked for seat in self.member.own_seats)
        return seated or (role is not None and self.access.seats.why_not_join(role) is None)

    def asked_items(self, phase: Phase) -> dict[int | None, str]:
        """What the viewer is asked about in this phase, by item number."""
        numbers: list[int | None] = []
        is_open = self.state.stage is not None and self.state.stage.phase == phase.key
        if phase.is_packed:
            numbers = [*self.state.asked_about(phase), *{None for f in phase.fields if f.once}]
        elif is_open:
            numbers = [t.item for t in self.member.own_turns if t.is_open or not phase.is_permanent]
        elif phase.assigned_in:
            held = (
                turn for turn in self.state.assignments(phase) if turn.seat in self.member.own_seats
            )
            numbers = [turn.item for turn in held]
        if not numbers and phase.pace == "together" and phase.over == "arena":
            numbers = asking.items_for(self.state, phase, AUDIENCE)
        elif not numbers and phase.pace == "together" and phase.over != "assigned_items":
            role = next((seat.role for seat in self.member.own_seats if seat.role in phase.who), "")
            hidden = {
                item.number
                for item in self.state.exhibits
                if not self.access.visibility.sees_item(item)
            }
            numbers = [n for n in asking.items_for(self.state, phase, role) if n not in hidden]
        return {
            n: self.state.titles.get(n, "") if n else ""
            for n in numbers
            if n not in self.member.barred_items
        }

    def why_not_draft(self, phase: Phase) -> Refusal | None:
        if refusal := self.access.permissions.why_not_write():
            return refusal
        if self.takes_part_in(phase):
            return None
        for seat in self.member.own_seats:
            if seat.role in phase.who and not seat.is_accepted:
                return Refusal("not-accepted", "Accept your seat first.")
            if seat.role in phase.who:
                return Refusal("out-of-turn", "Your seat is not being asked now.")
        if (role := self.procedure.joined_in(phase)) and (
            refusal := self.access.seats.why_not_join(role)
        ):
            return refusal
        roles = listing((self.procedure.role(key).label for key in phase.who), "or")
        if self.procedure.convened and self.procedure.is_counted(phase):
            return Refusal("off-the-roll", "You are not on the roll, which froze as voting opened.")
        return Refusal("out-of-turn", f"Only the {roles} can answer this.")

    def why_not_answer(self, phase: Phase, round: int | None = None) -> Refusal | None:
        """`round` is the one that the answer was written for, where the sender names it."""
        if refusal := self.why_not_draft(phase):
            return refusal
        stage = self.state.stage
        if stage is None or stage.phase != phase.key or round not in (None, stage.round):
            return self._why_not_now(phase, round)
        # In a room, the chair stops a poll's clock so that everyone can answer.
        stays_open = self.procedure.in_room and not phase.is_ongoing
        if self.arena.status == Arena.Status.PAUSED and not stays_open:
            return Refusal("paused", f"The {self.procedure.words.arena} is paused. {DRAFT_KEPT}")
        if refusal := self.access.permissions.why_blocked():
            return Refusal(refusal.code, f"{refusal.message} {DRAFT_KEPT}")
        turns = self.member.own_turns
        if not turns:
            return self._why_not_volunteer(phase)
        again = phase.is_ongoing or not phase.is_permanent
        if any(t.is_open or (t.is_answered and again) for t in turns):
            return None
        if phase.is_joint and (turns[0].is_answered or turns[0].state == Turn.State.DECLINED):
            return None
        return self.why_not_again(turns[0], phase)

    def _why_not_volunteer(self, phase: Phase) -> Refusal | None:
        assert self.person and self.state.stage
        if not phase.is_voluntary:
            return Refusal("out-of-turn", "There is nothing for your seat to answer in this phase.")
        now = self.arena.paused_at or clock.now()
        if now >= self.state.stage.due_at and not phase.waits_for:
            return Refusal("closed", f"This closed on {in_words(self.state.stage.due_at)}.")
        if self.terms.is_casual:  # Each then counts as themself.
            return None
        kindred = [seat for seat in self.state.seats_of(self.person) if seat.holder != self.person]
        if any(turn.seat in kindred for turn in self.state.turns):
            return Refusal("one-voice", "An owner and their agents have one answer between them.")
        return None

    def _why_not_now(self, phase: Phase, round: int | None) -> Refusal:
        if phase in self.state.upcoming and round in (None, self.state.round):
            now = self.state.phase.label if self.state.phase else "waiting to begin"
            return Refusal("out-of-turn", f"It is not your turn yet. Now: {now}. {DRAFT_KEPT}")
        past = [s for s in self.state.stages if s.phase == phase.key and round in (None, s.round)]
        if not past or past[-1].closed_at is None:
            return self.access.permissions.why_not_act() or Refusal(
                "out-of-turn", f"This is not open. {DRAFT_KEPT}"
            )
        turn = past[-1].turns.filter(seat__holder=self.person).first()
        if turn is None or phase.is_ongoing or (turn.is_answered and not phase.is_permanent):
            return Refusal("closed", f"{phase.label} closed on {in_words(past[-1].closed_at)}.")
        return self.why_not_again(turn, phase)

    def why_not_again(self, turn: Turn, phase: Phase) -> Refusal:
        if turn.is_answered:
            message = "You have already submitted this turn, so nothing was added."
            return Refusal("already-submitted", message)
        if turn.state == Turn.State.MISSED:
            message = f"This turn was due on {in_words(turn.due_at)}, and has closed. {DRAFT_KEPT}"
            return Refusal("closed", message)
        if turn.state == Turn.State.EXCUSED:
            return Refusal("closed", f"This turn was skipped. {DRAFT_KEPT}")
        return Refusal("closed", f"{phase.label} no longer needs your answer.")

    def why_not_enter_for(self, seat: Seat) -> Refusal | None:
        """Typing in what someone said aloud. A vote or a score comes from its own giver alone."""
        if refusal := self.access.permissions.why_not_keep_time():
            return refusal
        phase = self.state.phase
        if phase is None or not any(t.is_open and t.seat == seat for t in self.state.turns):
            return Refusal("nothing-owed", "That seat has no open turn.")
        if self.member.argues:
            return Refusal("own-case", "You argue here, so you cannot speak for anyone else.")
        judged = self.procedure.role(seat.role).judges or self.procedure.is_counted(phase)
        if judged or any(field.required and not field.clerk_may_enter for field in phase.fields):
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
        asking = (p for p in self.procedure.phases if p.takes_uploads)
        if self.person and not any(self.takes_part_in(phase) for phase in asking):
            return Refusal("no-uploads", "None of your turns here takes a file.")
        return self.access.permissions.why_not_act()

    def sees_editions(self, phase: Phase) -> bool:
        """Until it is signed, a joint draft is for its signatories and whoever presides."""
        return self.takes_part_in(phase) or (
            self.member.presides and self.access.visibility.is_privy_to(phase)
        )
