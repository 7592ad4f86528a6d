"""Who may amend, open, hurry, stop or archive an arena."""

from arena.base.refusals import Refusal
from arena.process.access.part import Part
from arena.process.models import Arena


class LifecyclePermissions(Part):
    def why_not_amend(self) -> Refusal | None:
        if self.arena.decided_at:
            return Refusal("decided", "The rules cannot change after the outcome.")
        return self.access.permissions.why_convened() or self.access.permissions.why_not_manage()

    def why_not_prepare(self) -> Refusal | None:
        """Setting a task for what it lacks before it can open."""
        if self.arena.status != Arena.Status.GATHERING:
            return Refusal("moved-on", "It has opened, so there is nothing left to prepare.")
        return self.access.permissions.why_not_manage()

    def why_not_open(self) -> Refusal | None:
        if refusal := self.access.permissions.why_not_chair():
            return refusal
        if self.arena.status != Arena.Status.GATHERING:
            return Refusal("moved-on", "It has already opened, so nothing was changed.")
        return None

    def why_not_cut_short(self) -> Refusal | None:
        phase = self.state.phase
        if phase and phase.waits_for:
            return Refusal("waits", "This closes by itself, once its work is done.")
        if self.procedure.convened and phase and self.procedure.is_counted(phase):
            return Refusal("convened", "A vote closes by itself. Nobody can end it early.")
        # Nobody owes an optional answer, so there is nobody whose consent could be asked.
        has_a_stake = self.member.argues and any(role.joins_in for role in self.procedure.roles)
        if has_a_stake and phase and phase.optional and not any(f.spends for f in phase.fields):
            return Refusal("own-case", "You have a stake here, so this runs its whole time.")
        return self.access.permissions.why_not_keep_time()

    def why_not_go_back(self) -> Refusal | None:
        """What was said stays. A poll would be answered twice, so none is gone back over."""
        stage, last = self.state.stage, self.state.last_with_the_floor
        if stage is None or last is None:
            return Refusal("no-speaker", "Nobody has had the floor before this.")
        since = (one for one in self.state.stages if one.number > last.number)
        asking = [one for one in since if not self.procedure.phase(one.phase).is_ongoing]
        if any(one.contributions.exists() for one in asking):
            return Refusal("answered", "People have begun to answer, so it is too late to go back.")
        return self.why_not_cut_short()

    def why_not_add_time(self) -> Refusal | None:
        if self.state.phase and self.state.phase.waits_for:
            return self.why_not_cut_short()
        if self.state.phase and self.state.phase.until:
            return Refusal("fixed", "This closes on the day that was agreed, which cannot move.")
        return None

    def why_not_withdraw(self) -> Refusal | None:
        if self.arena.decided_at and not self.arena.is_over:
            return Refusal("decided", "There is an outcome, so this can only be voided.")
        roles = (self.procedure.role(seat.role) for seat in self.state.seats if seat.is_accepted)
        if self.member.argues and self.state.stages and any(r.joins_in and r.argues for r in roles):
            message = "You have a stake, and others have joined. An administrator can void it."
            return self.access.permissions.why_not_chair() or Refusal("own-case", message)
        return self.access.permissions.why_convened() or (
            self.access.permissions.why_not_act()
            if self.member.manages
            else self.access.permissions.why_not_chair()
        )

    def why_not_void(self) -> Refusal | None:
        """An administrator who took no part can, or a presiding officer who did not argue."""
        if (
            refusal := self.access.permissions.why_not_write()
            or self.access.permissions.why_convened()
        ):
            return refusal
        assert self.person is not None
        if self.arena.status in Arena.ENDED_EMPTY:
            return self.access.permissions.why_not_act()
        if self.member.argues:
            return Refusal(
                "own-case", "You are not neutral here, so an uninvolved administrator must."
            )
        uninvolved = self.person.is_superuser and not self.state.seats_of(self.person)
        return None if uninvolved else self.access.permissions.why_not_preside()

    def why_not_archive(self) -> Refusal | None:
        if refusal := self.access.permissions.why_not_clerk():
            return refusal
        if not self.arena.is_over:
            return Refusal("not-over", "It can be archived once it is over.")
        if self.arena.status != Arena.Status.DECIDED:
            return None
        if self.arena.actions.filter(done_at=None, lapsed_at=None).exists():
            return Refusal("actions-open", "It can be archived once its actions are done.")
        return self.access.outcomes.why_not_irreversible()
