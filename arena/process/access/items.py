"""Who may open an item, move its reviews, and write to its owner."""

from arena.base.refusals import NotFound, Refusal
from arena.process.access.part import Part
from arena.process.models import Arena, Hold


class ItemPermissions(Part):
    def why_not_open_item(self, item: int) -> Refusal | None:
        if item not in self.state.current_items:
            return NotFound()
        if item in self.member.barred_items:
            return Refusal("recused", "You have a conflict on this one, so it is closed to you.")
        return None

    def why_not_lead(self) -> Refusal | None:
        if self.member.leads:
            return None
        chair = self.procedure.presiding_role.label.lower()
        return Refusal("not-presiding", f"This is for the {chair}, a deputy or a clerk.")

    def why_no_assignments(self) -> Refusal | None:
        """They show which items are still in, so a clerk from outside a closed panel sees none."""
        if self.member.leads and all(
            self.access.visibility.is_privy_to(p) for p in self.procedure.phases if p.assign
        ):
            return None
        chair = self.procedure.presiding_role.label.lower()
        return Refusal("not-presiding", f"Assignments are for the {chair} or a deputy.")

    def why_no_preview(self) -> Refusal | None:
        """A form, too, shows which items are still in."""
        dropping = (phase for phase in self.procedure.phases if phase.drops)
        if self.member.manages:
            return None
        if self.member.leads and not all(map(self.access.visibility.is_privy_to, dropping)):
            return Refusal(
                "not-presiding", "Previews are for those who lead this panel from inside it."
            )
        return self.why_not_lead()

    def why_not_assign(self) -> Refusal | None:
        if refusal := self.access.permissions.why_not_act() or self.why_no_assignments():
            return refusal
        if not (self.state.phase and self.state.phase.assign):
            return Refusal("moved-on", "Assignments can change only while their phase is open.")
        return None

    def why_no_letters(self) -> Refusal | None:
        """They hold what the result does, so they are for those who lead and may see that."""
        if self.procedure.letters is None:
            return NotFound()
        if not (
            self.member.leads and self.access.visibility.sees_result(self.procedure.letters.result)
        ):
            chair = self.procedure.presiding_role.label.lower()
            return Refusal("not-presiding", f"The letters are for the {chair} or a deputy to send.")
        if self.arena.status != Arena.Status.DECIDED:
            return Refusal("embargoed", "There are no letters until the results are released.")
        return None

    def why_not_withdraw_item(self) -> Refusal | None:
        if not any("withdrawn" in rule.wants for rule in self.procedure.outcome_rules):
            return Refusal("invalid", "Nothing is awarded here, so nothing can be declined.")
        if refusal := self.access.permissions.why_not_write() or self.why_not_lead():
            return refusal
        if self.arena.status != Arena.Status.DECIDED:
            return Refusal("not-decided", "That needs a standing outcome.")
        first = (*Hold.BEFORE_FINALITY, Hold.Kind.RECUSAL)
        if any(hold.kind in first and not hold.released_at for hold in self.state.holds):
            return Refusal("held", "An appeal, a gate or a recount must be settled first.")
        return None
