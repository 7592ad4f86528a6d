"""Who may dispute an outcome, settle its holds and carry out its actions."""

from arena.base.refusals import Refusal
from arena.base.text import listing
from arena.base.times import in_words
from arena.process import facts
from arena.process.access.membership import Membership
from arena.process.access.part import Part
from arena.process.models import Action, Arena, Hold, Outcome
from arena.spec import AUDIENCE, Phase, RoleRef


class OutcomePermissions(Part):
    def why_not_follow_up(self) -> Refusal | None:
        """Setting actions and settling disputes."""
        return self.access.permissions.why_not_preside() or self._why_undecided()

    def _why_undecided(self) -> Refusal | None:
        if self.arena.status != Arena.Status.DECIDED:
            return Refusal(
                "not-decided", "That needs a standing outcome, with no judging under way."
            )
        return None

    def why_not_report(self) -> Refusal | None:
        """To write, under one's name, in other people's pages what follows from the outcome.

        That is for its report-writer. Without one, it is for whoever assessed its hypothesis, or
        else for whoever presides. Two other people must have been heard.
        """
        if refusal := self.access.permissions.why_not_write() or self._why_undecided():
            return refusal
        writers = self._report_writers()
        if not any(role.key in writers for role in self.member.own_roles):
            who = listing((self.procedure.role(key).label for key in writers), "or")
            return Refusal("not-report-writer", f"That is for this outcome’s {who}.")
        own = [seat for seat in self.member.own_seats if seat.role != AUDIENCE]
        if self.member.argues or any(seat.blind for seat in own):
            return Refusal("own-case", "A report’s writer is neutral, and is named.")
        spoke = (s for s in self.state.seats if s.has_spoken and s.role != AUDIENCE)
        heard = {seat.holder.principal for seat in spoke if seat.holder}
        if len(heard - {self.person and self.person.principal}) < 2:
            return Refusal("unheard", "This outcome heard fewer than two people besides you.")
        return None

    def _report_writers(self) -> list[str]:
        procedure = self.procedure
        roles = {role.key for role in procedure.roles if role.ref == RoleRef.REPORT_WRITER}
        if seated := {s.role for s in self.state.seats if s.is_accepted and s.role in roles}:
            return sorted(seated)
        if procedure.hypothesis:
            place = min(procedure.rule(procedure.hypothesis).inputs())
            return list(procedure.phase(place.partition(".")[0]).who)
        return [procedure.presiding_role.key]

    def why_not_dispute(self) -> Refusal | None:
        if refusal := self.access.permissions.why_not_write():
            return refusal
        if not self.procedure.disputable:
            return Refusal("no-disputes", "This procedure takes appeals, and no disputes.")
        if not any(seat.has_spoken and seat.role != AUDIENCE for seat in self.member.own_seats):
            return Refusal("not-seated", "Only someone who took part can dispute the outcome.")
        outcome = self.state.outcome if self.arena.status == Arena.Status.DECIDED else None
        if outcome is None or outcome.state != Outcome.State.PROVISIONAL:
            return Refusal("closed", "An outcome can be disputed only while it is provisional.")
        raised = self.arena.events.filter(kind=facts.Disputed.kind, at__gte=outcome.at)
        if raised.filter(actor=self.person).exists():
            return Refusal("done", "You have already disputed this outcome.")
        return None

    def why_not_settle(self, hold: Hold) -> Refusal | None:
        if hold.kind in (Hold.Kind.SENATE, *Hold.BEFORE_FINALITY):
            return Refusal("senate", "Only the Senate can release this hold.")
        if hold.kind == Hold.Kind.CONFLICT:
            return Refusal("conflict", "This hold ends when the conflict is ruled on.")
        if hold.released_at:
            return Refusal("released", "This has been resolved.")
        if hold.kind == Hold.Kind.RECUSAL and self.arena.status == Arena.Status.DECIDED:
            return self.access.permissions.why_not_clerk()
        if self.member.presides and (self.member.argues or self.member.barred_items):
            return Refusal("own-case", "You are not neutral here, so you cannot resolve this.")
        presider = self.state.presider
        if self.member.clerks and presider and Membership(presider, self.state).argues:
            return self.access.permissions.why_not_clerk() or self._why_undecided()
        return self.why_not_follow_up()

    def phase_for_extra_judge(self, hold: Hold) -> Phase | None:
        """None where nobody judges, or where each judge's work is dealt out by a rule."""
        rule = self.procedure.rule(hold.result)
        places = rule.judged_in[:1] or sorted(rule.inputs())
        phases = [self.procedure.phase(place.partition(".")[0]) for place in places]
        if any(role.joins_in for role in self.procedure.roles):
            phases = [phase for phase in phases if self.procedure.role(phase.who[0]).judges]
        return next((p for p in phases if not any(field.is_timely for field in p.fields)), None)

    def why_not_complete(self, action: Action) -> Refusal | None:
        if refusal := self.access.permissions.why_not_write():
            return refusal
        if not (self.member.presides or self.member.is_viewer(action.owner_id)):
            return Refusal("not-yours", "Only its owner can complete an action.")
        if action.done_at:
            return Refusal("done", "This action is done.")
        return self.why_action_waits(action)

    def why_action_waits(self, action: Action) -> Refusal | None:
        """`scopes.live_actions` says the same of many."""
        if self.arena.status == Arena.Status.VOID:
            return Refusal("void", "The outcome is void.")
        if action.lapsed_at:
            return Refusal("lapsed", "This has lapsed: what it followed from no longer stands.")
        if self.arena.decided_at and self.arena.status != Arena.Status.DECIDED:
            return Refusal("held", "The outcome is being judged again.")
        if any(h.kind == Hold.Kind.APPEAL and not h.released_at for h in self.state.holds):
            return Refusal("held", "An appeal has stayed every action.")
        return self.why_not_irreversible() if action.irreversible else None

    def why_not_irreversible(self) -> Refusal | None:
        """Nothing that cannot be undone happens before finality, or under a hold."""
        outcome = self.state.outcome
        if outcome is None or outcome.state in (Outcome.State.VOID, Outcome.State.SUPERSEDED):
            return Refusal("no-outcome", "There is no standing outcome.")
        if held := {h.get_kind_display().lower() for h in self.state.holds if not h.released_at}:
            message = f"This waits until every hold is released: {listing(sorted(held))}."
            return Refusal("held", message)
        if outcome.state != Outcome.State.FINAL:
            message = f"This waits until the outcome is final, on {in_words(outcome.final_at)}."
            return Refusal("provisional", message)
        return None
