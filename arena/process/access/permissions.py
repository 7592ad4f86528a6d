"""Whether the viewer may act here at all, and in which capacity.

Each `why_not_…`, here and in the other parts, gives the reason to show, or None if they may.
"""

from arena.base.refusals import Refusal
from arena.people.access import why_suspended
from arena.process.access.part import Part
from arena.process.models import Conflict

SIGN_IN = "Sign in to take part."
LEFT_THE_LAB = "You are no longer in the lab whose work this is, so it is closed to you."


class Permissions(Part):
    def why_blocked(self) -> Refusal | None:
        for case in (case for case in self.state.cases_of(self.person) if case.blocks):
            waits = f"It waits for {self.access.conflicts.awaited_for(case)}."
            return Refusal(
                "conflict", f"A possible conflict of yours must first be ruled on. {waits}"
            )
        return None

    def why_shut_out(self) -> Refusal | None:
        if self.member.bar is None:
            return None
        if self.member.bar.state == Conflict.State.RECUSED:
            return Refusal("recused", "You are recused from this, so it is closed to you.")
        message = "The stakes are high, so this is closed to you until your conflict is ruled on."
        return Refusal(
            "suspended",
            f"{message} It waits for {self.access.conflicts.awaited_for(self.member.bar)}.",
        )

    def why_not_write(self) -> Refusal | None:
        if self.member.has_left_lab:
            return Refusal("left-lab", LEFT_THE_LAB)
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
        if self.person is not None and not self.member.presides:
            chair = self.procedure.presiding_role.label.lower()
            return Refusal("not-presiding", f"Only the {chair} can do that.")
        return self.why_not_write()

    def why_not_chair(self) -> Refusal | None:
        return self.why_not_preside() or self.why_not_act()

    def why_not_clerk(self) -> Refusal | None:
        """What a clerk may do, the presiding officer may too."""
        if self.person is not None and not self.member.clerks:
            chair = self.procedure.presiding_role.label.lower()
            return Refusal("not-presiding", f"Only the {chair} or a clerk can do that.")
        return self.why_not_write()

    def why_not_keep_time(self) -> Refusal | None:
        return self.why_not_clerk() or self.why_not_act()

    def why_not_manage(self) -> Refusal | None:
        return self.why_not_act() if self.member.manages else self.why_not_keep_time()
