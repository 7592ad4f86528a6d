"""Proposals about a hypothesis. They name it by number, since its words may be private."""

from typing import Annotated

from pydantic import Field

from arena.base.refusals import Invalid
from arena.base.text import listing
from arena.engine import Arena
from arena.knowledge.actions.hypotheses import set_tier
from arena.knowledge.models import Tier
from governance.actions.journal import Mandate
from governance.effects.base import PROPOSAL_KINDS, Choices, Id, Namer, ProposalEffect, proposal_of
from governance.models import Priority
from governance.queries import backlog

TIERS = {str(tier.label): tier for tier in Tier}


class AboutAHypothesis(ProposalEffect):
    hypothesis: Id = Field(title="The hypothesis numbered")

    @property
    def about(self) -> Arena | None:
        """One that members at large cannot see is voted on as privately as its first arena."""
        arenas = Arena.objects.filter(inquiry__hypothesis=self.hypothesis).order_by("pk")
        if not arenas.exists():
            raise Invalid("arena", "There is no such arena that you may see.")
        return None if arenas.exclude(audience__in=Arena.PRIVATE).exists() else arenas.first()


@PROPOSAL_KINDS.add
class SetTier(AboutAHypothesis):
    key, label = "tier", "Promote or demote a hypothesis"

    tier: Annotated[str, Choices(lambda: {name: name.capitalize() for name in TIERS})] = Field(
        title="Its tier"
    )

    def check(self) -> None:
        if self.tier not in TIERS:
            raise Invalid("tier", f"Choose {listing(TIERS, 'or')}.")

    def describe(self, name: Namer) -> str:
        return f"Hypothesis {self.hypothesis} counts as {self.tier}, whatever the gates say."

    def apply(self, mandate: Mandate) -> None:
        set_tier(self.hypothesis, TIERS[self.tier], mandate.reason, seen_with=self.about)


@PROPOSAL_KINDS.add
class TakeUp(ProposalEffect):
    key, label = backlog.KIND, "Make an unresolved question a research priority"
    drawn_up_at, arises_by_itself = "", True

    arena: Id = Field(title="The arena numbered")

    @property
    def about(self) -> Arena | None:
        return Arena.objects.filter(pk=self.arena, audience__in=Arena.PRIVATE).first()

    def describe(self, name: Namer) -> str:
        return f"What arena {self.arena} left unresolved is listed as a research priority."

    def apply(self, mandate: Mandate) -> None:
        proposal = proposal_of(mandate)
        Priority.objects.create(proposal=proposal, text=proposal.title)
