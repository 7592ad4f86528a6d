"""The installation's named policies. An arena keeps those that stood when it was proposed."""

from typing import ClassVar

from pydantic import Field

from arena.base.strict import Strict
from arena.ledger.amounts import MOST_TOKENS
from arena.spec.rules.ballots import Quorum, Share
from arena.spec.terms import LONGEST_APPEAL_HOURS, AppealTerms


class PolicyValues(Strict):
    label: ClassVar[str]


class AppealPolicy(PolicyValues):
    """What a proposal starts with. Its proposer may change it."""

    label = "Appeals"

    window_hours: int = Field(
        default=AppealTerms().window_hours, ge=0, le=LONGEST_APPEAL_HOURS, title="Hours to appeal"
    )
    route: str = Field(default=AppealTerms().route, min_length=1, max_length=120, title="Heard by")


class DisputePolicy(PolicyValues):
    """Past this spread of the judges’ totals an item is flagged, and any payout is held.

    It is off by default: a limit of 15 would flag about half of real conference papers.
    """

    label = "Disputes"

    spread_limit: int | None = Field(default=None, ge=0, le=100, title="Largest spread, of 100")


class BudgetPolicy(PolicyValues):
    """A larger payout is high stakes."""

    label = "Budget"

    payout_limit: int = Field(default=1000, ge=0, le=MOST_TOKENS, title="Largest ordinary payout")


class VotingPolicy(PolicyValues):
    """How the Senate votes. Fractions are written as 2/3. A vote keeps the rule it opened with."""

    label = "Senate votes"
    quorum: Quorum = Field(default="1/2", title="Quorum: more than this share of the roll")
    threshold: Share = Field(default="1/2", title="Share of yes that approves, if more than no")
    supermajority: Share = Field(default="2/3", title="The same, for rule changes and sanctions")
    discussion_hours: int = Field(
        default=48, ge=1, le=LONGEST_APPEAL_HOURS, title="Hours to discuss"
    )
    voting_hours: int = Field(default=72, ge=1, le=LONGEST_APPEAL_HOURS, title="Hours to vote")


class DepositPolicy(PolicyValues):
    """What an appeal against an outcome costs if it fails. It is returned otherwise."""

    label = "Deposits"
    appeal_tokens: int = Field(
        default=0, ge=0, le=MOST_TOKENS, title="Deposit to appeal, in tokens"
    )


POLICIES: dict[str, type[PolicyValues]] = {
    "appeal": AppealPolicy,
    "dispute": DisputePolicy,
    "budget": BudgetPolicy,
    "voting": VotingPolicy,
    "deposit": DepositPolicy,
}
