"""The installation's named policies. An arena keeps those that stood when it was proposed."""

from typing import ClassVar

from pydantic import Field

from arena.base.strict import Strict
from arena.process.procedure.terms import LONGEST_APPEAL_HOURS, MOST_TOKENS, Appeal


class Setting(Strict):
    label: ClassVar[str]


class AppealPolicy(Setting):
    """What a proposal starts with. Its proposer may change it."""

    label = "Appeals"

    window_hours: int = Field(
        default=Appeal().window_hours, ge=0, le=LONGEST_APPEAL_HOURS, title="Hours to appeal"
    )
    route: str = Field(default=Appeal().route, min_length=1, max_length=120, title="Heard by")


class DisputePolicy(Setting):
    """Past this spread of the judges’ totals an item is flagged, and any payout is held.

    It is off by default: a limit of 15 would flag about half of real conference papers.
    """

    label = "Disputes"

    spread_limit: int | None = Field(default=None, ge=0, le=100, title="Largest spread, of 100")


class BudgetPolicy(Setting):
    """A larger payout is high stakes."""

    label = "Budget"

    payout_limit: int = Field(default=1000, ge=0, le=MOST_TOKENS, title="Largest ordinary payout")


POLICIES: dict[str, type[Setting]] = {
    "appeal": AppealPolicy,
    "dispute": DisputePolicy,
    "budget": BudgetPolicy,
}
