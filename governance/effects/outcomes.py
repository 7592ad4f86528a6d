"""Proposals about an arena's outcome, which is held meanwhile."""

from typing import ClassVar

from pydantic import Field

from arena.base.refusals import Refusal
from arena.engine import Arena, Hold, outcomes, progress, results, ruling_on
from governance.actions.journal import Mandate
from governance.effects.base import PROPOSAL_KINDS, Id, Namer, ProposalEffect, arena_numbered


class AboutAHold(ProposalEffect):
    drawn_up_at, arises_by_itself = "", True
    releases: ClassVar[Hold.Kind]

    arena: Id = Field(title="The proceedings numbered")

    @property
    def about(self) -> Arena:
        return arena_numbered(self.arena)

    def check(self) -> None:
        arena = self.about
        held = arena.holds.filter(kind=self.releases, released_at=None)
        if arena.status == Arena.Status.VOID or not held.exists():
            raise Refusal("moved-on", "That outcome is not being held for this.")

    def apply(self, mandate: Mandate) -> None:
        with ruling_on(self.about) as arena:
            for hold in arena.holds.filter(kind=self.releases, released_at=None):
                results.release(arena, hold, mandate.reason, by=None)


@PROPOSAL_KINDS.add
class ApproveOutcome(AboutAHold):
    key, label, releases = "outcome", "Approve an outcome", Hold.Kind.SENATE

    @property
    def needs_supermajority(self) -> bool:
        stakes = self.about.terms.stakes
        return stakes.sanction or stakes.policy_change

    def describe(self, name: Namer) -> str:
        return "That outcome may be acted on. If this is rejected, it is void."

    def reject(self, mandate: Mandate) -> None:
        with ruling_on(self.about) as arena:
            if arena.status != Arena.Status.VOID:
                outcomes.declare_void(arena, mandate.reason, by=None)


@PROPOSAL_KINDS.add
class SettleDispute(AboutAHold):
    key, label, releases = "dispute", "Settle a dispute", Hold.Kind.DISPUTE

    def describe(self, name: Namer) -> str:
        return "The disputed scores stand. If this is rejected, it is judged again."

    def reject(self, mandate: Mandate) -> None:
        self.check()
        with ruling_on(self.about) as arena:
            if arena.status == Arena.Status.DECIDED:
                progress.remand(arena, mandate.reason)
