"""Who may correct, comment, signal and pass a verdict on a citation."""

from arena.base.refusals import NotFound, Refusal
from arena.evidence.citations import CHECKING, REPLICATING, RULING
from arena.people.models import CITATIONS_HANDLE, REPLICATION_HANDLE
from arena.process.access.part import Part
from arena.process.models import Comment, Contribution
from arena.spec import AUDIENCE, Identity, RoleRef

RULE_ON_PROCEDURE = {RoleRef.PARLIAMENTARIAN, RoleRef.PROCEDURE_GUARDIAN}

REVIEWERS = {
    CHECKING: (RoleRef.CITATION_REVIEW, CITATIONS_HANDLE),
    REPLICATING: (RoleRef.REPLICATION_REVIEW, REPLICATION_HANDLE),
}


class CommentPermissions(Part):
    def why_not_correct(self, contribution: Contribution) -> Refusal | None:
        if not self.member.is_viewer(contribution.author_id):
            return Refusal("not-author", "Only its author can correct a contribution.")
        phase = self.procedure.phase(contribution.stage.phase)
        if self.state.is_withheld(contribution):
            return Refusal("not-correctable", "This is withheld, so it cannot be corrected.")
        if phase.identity == Identity.AGGREGATE or not any(f.is_writing for f in phase.fields):
            return Refusal("not-correctable", "This answer has no text to correct.")
        return self.access.permissions.why_not_write()

    def why_not_comment(self, kind: str) -> Refusal | None:
        if kind == Comment.Kind.RULING:
            guardian = any(role.ref in RULE_ON_PROCEDURE for role in self.member.own_roles)
            return (
                self.access.permissions.why_not_act()
                if guardian
                else self.access.permissions.why_not_chair()
            )
        if kind == Comment.Kind.NOTICE:
            return self.access.permissions.why_not_clerk()
        if kind == Comment.Kind.QUESTION:
            none = Refusal("no-questions", "This procedure takes no questions from the audience.")
            return self.access.permissions.why_not_act() if self.procedure.questions else none
        if self.procedure.in_room and self.person and self.person.guest_of:
            return Refusal("guest", "This takes an account. Ask a question from the room’s page.")
        judging = self.state.stages and not (
            self.arena.is_over or self.access.visibility.sees_the_audience
        )
        if self.member.judges and judging and not self.terms.is_open_forum:
            return Refusal("judging", "Until the outcome, a judge speaks only through a scorecard.")
        return self.access.permissions.why_not_write()

    def why_not_signal(self) -> Refusal | None:
        if not self.procedure.signals:
            return Refusal("no-signals", "This procedure takes no signals from the audience.")
        if self.arena.decided_at:
            return Refusal("closed", "Signals closed with the outcome.")
        if any(seat.role != AUDIENCE for seat in self.member.kindred_seats):
            return Refusal("seated", "Signals are for the audience, and you have a seat here.")
        return self.access.permissions.why_not_act()

    def why_not_check(self, contribution: Contribution, verdict: str) -> Refusal | None:
        if refusal := self.access.permissions.why_not_write():
            return refusal
        assert self.person is not None
        if not (
            self.access.visibility.sees_content(contribution)
            and self.access.visibility.sees_words(contribution)
        ):
            return NotFound()
        if self.state.is_involved(self.person) or self.member.is_viewer(contribution.author_id):
            return Refusal("own-case", "You argue or judge here, so someone else must check this.")
        if verdict in RULING:
            return self._why_not_admit()
        ref, handle = REVIEWERS[CHECKING if verdict in CHECKING else REPLICATING]
        if (
            any(role.ref == ref for role in self.member.own_roles)
            or handle in self.member.own_handles
        ):
            return None
        return Refusal("not-reviewer", f"This is for the members of @{handle}.")

    def _why_not_admit(self) -> Refusal | None:
        if self.arena.is_over:
            return Refusal("over", "The judging is over, so it is too late to rule on evidence.")
        seats = (seat for seat in self.state.seats if seat.role_ref == RoleRef.EVIDENCE_MASTER)
        masters = [seat.holder_id for seat in seats if seat.is_accepted]
        if not masters:
            return self.access.permissions.why_not_preside()
        if any(map(self.member.is_viewer, masters)):
            return None
        return Refusal("not-presiding", "Only the evidence master admits or rejects evidence.")
