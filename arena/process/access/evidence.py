"""Who may pass a verdict on a citation."""

from arena.base.refusals import NotFound, Refusal
from arena.evidence.citations import CHECKING, REPLICATING, RULING
from arena.people.models import CITATIONS_HANDLE, REPLICATION_HANDLE
from arena.process.access.standing import Standing
from arena.process.models import Contribution
from arena.process.procedure import RoleRef

REVIEWERS = {
    CHECKING: (RoleRef.CITATION_REVIEW, CITATIONS_HANDLE),
    REPLICATING: (RoleRef.REPLICATION_REVIEW, REPLICATION_HANDLE),
}


class EvidencePowers(Standing):
    def why_not_check(self, contribution: Contribution, verdict: str) -> Refusal | None:
        if refusal := self.why_not_write():
            return refusal
        assert self.person is not None
        if not (self.sees_content(contribution) and self.sees_words(contribution)):
            return NotFound()
        if self.floor.is_involved(self.person) or self.is_viewer(contribution.author_id):
            return Refusal("own-case", "You argue or judge here, so someone else must check this.")
        if verdict in RULING:
            return self._why_not_admit()
        ref, handle = REVIEWERS[CHECKING if verdict in CHECKING else REPLICATING]
        if any(role.ref == ref for role in self.own_roles) or handle in self.own_handles:
            return None
        return Refusal("not-reviewer", f"This is for the members of @{handle}.")

    def _why_not_admit(self) -> Refusal | None:
        if self.arena.is_over:
            return Refusal("over", "The judging is over, so it is too late to rule on evidence.")
        seats = (seat for seat in self.floor.seats if seat.role_ref == RoleRef.EVIDENCE_MASTER)
        masters = [seat.holder_id for seat in seats if seat.is_accepted]
        if not masters:
            return self.why_not_preside()
        if any(map(self.is_viewer, masters)):
            return None
        return Refusal("not-presiding", "Only the evidence master admits or rejects evidence.")
