"""Who may do what. Each `why_not_…` gives the reason a page can show, or None if they may."""

from arena.base.refusals import Refusal
from arena.base.text import listing
from arena.base.times import spoken
from arena.process import facts
from arena.process.access.conflicts import ConflictPowers
from arena.process.access.evidence import EvidencePowers
from arena.process.access.items import ItemPowers
from arena.process.access.standing import Standing
from arena.process.access.turns import TurnPowers
from arena.process.models import Action, Arena, Hold, Outcome
from arena.process.procedure import AUDIENCE, Phase


class Access(TurnPowers, ConflictPowers, EvidencePowers, ItemPowers):
    """The whole policy, for one viewer in one arena. This part is about its lifecycle."""

    def why_not_amend(self) -> Refusal | None:
        if self.arena.decided_at:
            return Refusal("decided", "The rules cannot change after the outcome.")
        return self.why_convened() or self.why_not_manage()

    def why_not_open(self) -> Refusal | None:
        if refusal := self.why_not_chair():
            return refusal
        if self.arena.status != Arena.Status.GATHERING:
            return Refusal("moved-on", "It has already opened, so nothing was changed.")
        return None

    def why_not_withdraw(self) -> Refusal | None:
        if self.arena.decided_at and not self.arena.is_over:
            return Refusal("decided", "There is an outcome, so this can only be voided.")
        roles = (self.procedure.role(seat.role) for seat in self.floor.seats if seat.is_accepted)
        if self.argues and self.floor.stages and any(r.joins_in and r.argues for r in roles):
            message = "You have a stake, and others have joined. An administrator can void it."
            return self.why_not_chair() or Refusal("own-case", message)
        return self.why_convened() or (self.why_not_act() if self.manages else self.why_not_chair())

    def why_not_void(self) -> Refusal | None:
        """An administrator who took no part can, or a presiding officer who did not argue."""
        if refusal := self.why_not_write() or self.why_convened():
            return refusal
        assert self.person is not None
        if self.arena.status in Arena.ENDED_EMPTY:
            return self.why_not_act()
        if self.argues:
            return Refusal(
                "own-case", "You are not neutral here, so an uninvolved administrator must."
            )
        uninvolved = self.person.is_superuser and not self.seats_of(self.person)
        return None if uninvolved else self.why_not_preside()

    def why_not_archive(self) -> Refusal | None:
        if refusal := self.why_not_clerk():
            return refusal
        if not self.arena.is_over:
            return Refusal("not-over", "It can be archived once it is over.")
        if self.arena.status != Arena.Status.DECIDED:
            return None
        if self.arena.actions.filter(done_at=None, lapsed_at=None).exists():
            return Refusal("actions-open", "It can be archived once its actions are done.")
        return self.why_not_irreversible()

    def why_not_follow_up(self) -> Refusal | None:
        """Setting actions and settling disputes."""
        return self.why_not_preside() or self._why_undecided()

    def _why_undecided(self) -> Refusal | None:
        if self.arena.status != Arena.Status.DECIDED:
            return Refusal(
                "not-decided", "That needs a standing outcome, with no judging under way."
            )
        return None

    def why_not_prepare(self) -> Refusal | None:
        """Setting a task for what it lacks before it can open."""
        if self.arena.status != Arena.Status.GATHERING:
            return Refusal("moved-on", "It has opened, so there is nothing left to prepare.")
        return self.why_not_manage()

    def why_not_dispute(self) -> Refusal | None:
        if refusal := self.why_not_write():
            return refusal
        if not self.procedure.disputable:
            return Refusal("no-disputes", "This procedure takes appeals, and no disputes.")
        if not any(seat.has_spoken and seat.role != AUDIENCE for seat in self.own_seats):
            return Refusal("not-seated", "Only someone who took part can dispute the outcome.")
        outcome = self.floor.outcome if self.arena.status == Arena.Status.DECIDED else None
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
            return self.why_not_clerk()
        if self.presides and (self.argues or self.barred_items):
            return Refusal("own-case", "You are not neutral here, so you cannot resolve this.")
        presider = self.floor.presider
        if self.clerks and presider and Standing(presider, self.arena, self.floor).argues:
            return self.why_not_clerk() or self._why_undecided()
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
        if refusal := self.why_not_write():
            return refusal
        if not (self.presides or self.is_viewer(action.owner_id)):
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
        if any(h.kind == Hold.Kind.APPEAL and not h.released_at for h in self.floor.holds):
            return Refusal("held", "An appeal has stayed every action.")
        return self.why_not_irreversible() if action.irreversible else None

    def why_not_irreversible(self) -> Refusal | None:
        """Nothing that cannot be undone happens before finality, or under a hold."""
        outcome = self.floor.outcome
        if outcome is None or outcome.state in (Outcome.State.VOID, Outcome.State.SUPERSEDED):
            return Refusal("no-outcome", "There is no standing outcome.")
        if held := {h.get_kind_display().lower() for h in self.floor.holds if not h.released_at}:
            message = f"This waits until every hold is released: {listing(sorted(held))}."
            return Refusal("held", message)
        if outcome.state != Outcome.State.FINAL:
            message = f"This waits until the outcome is final, on {spoken(outcome.final_at)}."
            return Refusal("provisional", message)
        return None
