"""Proposals about a hypothesis or an experiment. They name it by number: it may be private."""

from typing import Annotated

from django.db.models import QuerySet
from pydantic import Field

from arena.base.refusals import Invalid
from arena.base.text import count, listing, shorten
from arena.engine import Arena
from arena.experiments.access import visible_experiments
from arena.experiments.models import Experiment
from arena.knowledge.access import written_for
from arena.knowledge.actions.hypotheses import set_tier
from arena.knowledge.models import Tier
from arena.knowledge.queries.readers import any_member
from arena.ledger.amounts import MOST_TOKENS
from governance.actions import priorities
from governance.actions.journal import Mandate
from governance.effects.base import PROPOSAL_KINDS, Choices, Id, Namer, ProposalEffect, proposal_of
from governance.models import Priority
from governance.queries import backlog

TIERS = {str(tier.label): tier for tier in Tier}


MOST_OFFERED = 200


class AboutAHypothesis(ProposalEffect):
    hypothesis: Id = Field(title="The hypothesis numbered")

    # It is the same whether or not there is such a hypothesis.
    unseen = (
        "hypothesis",
        "There is no such hypothesis that the Senate may see. If it is only yours, or your "
        "lab’s, share it with all members first.",
    )

    @property
    def about(self) -> Arena | None:
        """One that members at large cannot see is voted on as privately as its first arena."""
        arenas = Arena.objects.filter(inquiry__hypothesis=self.hypothesis).order_by("pk")
        is_written = written_for(any_member()).filter(pk=self.hypothesis).exists()
        if is_written or arenas.exclude(audience__in=Arena.PRIVATE).exists():
            return None
        if (first := arenas.first()) is None:
            raise Invalid(*self.unseen)
        return first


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


def _open_experiments() -> QuerySet[Experiment]:
    """The Senate's business is open to all members, so its experiments are too."""
    states = (Experiment.State.PLANNED, Experiment.State.RUNNING)
    return visible_experiments(any_member()).filter(state__in=states)


def _experiments_on_offer() -> dict[int | str, str]:
    found = _open_experiments().values_list("pk", "title")[:MOST_OFFERED]
    return {"": "None yet", **{pk: shorten(title, 90) for pk, title in found}}


@PROPOSAL_KINDS.add
class SetPriority(ProposalEffect):
    key, label, takes_options = "priority", "Set a research priority", True

    experiment: Annotated[Id | None, Choices(_experiments_on_offer)] = Field(
        default=None,
        title="The experiment",
        description="If it is already a priority, this gives it a new budget and place.",
    )
    budget: int = Field(
        default=0,
        ge=0,
        le=MOST_TOKENS,
        title="Its budget, in tokens",
        description="The most that a bounty for it may take from the treasury.",
    )
    place: int = Field(
        default=0,
        ge=0,
        le=1000,
        title="Its place in the list",
        description="1 is first. With 0 it goes last, or keeps the place that it has.",
    )

    @property
    def offers_options(self) -> bool:
        return self.experiment is None

    def check(self) -> None:
        if self.experiment is None:
            if self.budget or self.place:
                raise Invalid("experiment", "A budget and a place are an experiment’s. Choose one.")
        elif not _open_experiments().filter(pk=self.experiment).exists():
            raise Invalid(
                "experiment", "Choose one that all members may see, and that has no result yet."
            )

    def describe(self, name: Namer) -> str:
        if self.experiment is None:
            return "It is listed as a research priority."
        place = f", in place {self.place}" * bool(self.place)
        budget = f"a budget of {count(self.budget, 'token')}" if self.budget else "no budget"
        return f"Experiment {self.experiment} is a research priority{place}, with {budget}."

    def apply(self, mandate: Mandate) -> None:
        proposal = proposal_of(mandate)
        if self.experiment:
            priorities.adopt(proposal, self.experiment, self.budget, self.place)
            return
        chosen = proposal.arena and getattr(proposal.arena.outcome_figures()[0], "winner", None)
        Priority.objects.create(proposal=proposal, text=chosen or proposal.title)


@PROPOSAL_KINDS.add
class TakeUp(ProposalEffect):
    key, label = backlog.KIND, "Make an unresolved question a research priority"
    drawn_up_at, arises_by_itself = "", True

    arena: Id = Field(title="The proceedings numbered")

    @property
    def about(self) -> Arena | None:
        return Arena.objects.filter(pk=self.arena, audience__in=Arena.PRIVATE).first()

    def describe(self, name: Namer) -> str:
        return f"What debate {self.arena} left unresolved is listed as a research priority."

    def apply(self, mandate: Mandate) -> None:
        proposal = proposal_of(mandate)
        Priority.objects.create(proposal=proposal, text=proposal.title)
