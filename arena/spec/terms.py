"""Everything that people agree to when they accept a seat. There are no other criteria."""

from typing import Any

from pydantic import Field

from arena.base.strict import Strict
from arena.base.text import count, listing
from arena.ledger.amounts import MOST_TOKENS
from arena.spec.effects import SUBJECT
from arena.spec.fields.base import Dimension
from arena.spec.roles import Role
from arena.spec.schema import Procedure

AUDIENCES = {"invited": "Invited people", "lab": "A lab", "members": "Members", "public": "Public"}
LONGEST_APPEAL_HOURS = 90 * 24

# What the rubric editor offers beside a mechanism's own dimensions.
CATALOGUE = tuple(
    Dimension(label=label, weight=1, high=5, lower_is_better=label == "Risk")
    for label in (
        "Evidence quality",
        "Reproducibility",
        "Novelty",
        "Mission relevance",
        "Cost realism",
        "Risk",
        "Causal clarity",
        "Actionability",
        "Legitimacy",
    )
)


class Stakes(Strict):
    payout_tokens: int = Field(default=0, ge=0, le=MOST_TOKENS)
    reputation: bool = False
    sanction: bool = False
    policy_change: bool = False
    requires_senate: bool = False

    @property
    def irreversible(self) -> bool:
        return bool(self.payout_tokens or self.sanction or self.policy_change)

    def summary(self, tokens: str) -> str:
        named = {
            tokens: bool(tokens),
            "reputation": self.reputation,
            "a sanction": self.sanction,
            "a change of policy": self.policy_change,
            "the Senate’s approval": self.requires_senate,
        }
        return listing(name for name, at_stake in named.items() if at_stake)


class AppealTerms(Strict):
    window_hours: int = Field(default=72, ge=0, le=LONGEST_APPEAL_HOURS)
    route: str = Field(default="an appeals panel", max_length=120)


class LinkedSubject(Strict):
    """A subject's ref, or why there is none."""

    ref: str = Field(default="", max_length=60)
    why_none: str = Field(default="", max_length=500)


class LabTerms(Strict):
    """A lab, with its name when the terms were agreed."""

    id: int
    name: str = ""


NO_STAKES = Stakes()


class Terms(Strict):
    question: str
    audience: str
    procedure: Procedure
    # Whose work it is, where the audience is a lab or was one until the lab published it.
    lab: LabTerms | None = None
    background: str = ""
    notice: str = ""
    subjects: tuple[str, ...] = ()
    # By the keys of the mechanism's `links`.
    links: dict[str, LinkedSubject] = {}
    items: tuple[str, ...] = ()
    # The columns of each item, where the mechanism has any.
    details: tuple[dict[str, Any], ...] = ()
    basis: str = ""
    exit_criteria: str = ""
    outcome_plan: str = ""
    # The model providers whose agents may be seated, and so be sent what they can see.
    providers: tuple[str, ...] = ()
    # None leaves it to the mechanism, and is not stored, so older terms read back as they were.
    private_help: bool | None = Field(default=None, exclude_if=lambda given: given is None)
    # Whether its report may be shown to outsiders, by a link. Only a yes is stored.
    may_be_shared: bool = Field(default=False, exclude_if=lambda given: not given)
    stakes: Stakes = Stakes()
    appeal: AppealTerms = AppealTerms()
    # From the installation's policies, as they stood when the arena was proposed.
    spread_limit: int | None = None
    payout_limit: int = 0
    policies: tuple[str, ...] = ()

    @property
    def is_casual(self) -> bool:
        """Then joining is acceptance, nobody discloses, and the outcome is final at once."""
        procedure = self.procedure
        return procedure.casual and self.stakes == NO_STAKES and not procedure.spends

    @property
    def is_open_forum(self) -> bool:
        """Whether those who judge may read and join the discussion."""
        return self.is_casual or self.procedure.convened

    @property
    def is_high_stakes(self) -> bool:
        stakes = self.stakes
        large = stakes.payout_tokens > self.payout_limit
        return large or stakes.sanction or stakes.policy_change or stakes.requires_senate

    @property
    def takes_pledges(self) -> bool:
        return self.procedure.spends and self.procedure.outcome_rules[0].names_payees

    @property
    def at_stake(self) -> str:
        """As it was agreed, which is before anyone has pledged or traded."""
        tokens = count(self.stakes.payout_tokens, "token") if self.stakes.payout_tokens else ""
        said = [tokens and f"a payout of {tokens}"]
        if self.takes_pledges:
            said = [tokens and f"{tokens} from the treasury", "whatever its funders pledge"]
        elif self.procedure.spends:
            said.append("the tokens that its participants put in")
        return self.stakes.summary(", plus ".join(filter(None, said)))

    @property
    def has_prize(self) -> bool:
        """Whether tokens can go to the winners of a contest."""
        pledged = any(field.spends for field in self.procedure.places.values())
        is_contest = self.procedure.outcome_rules[0].names_payees
        return is_contest and bool(pledged or self.stakes.payout_tokens)

    def why_no_agent(self, role: Role) -> str:
        if role.people_only:
            return f"The {role.label.lower()} must be a person."
        if role.judges and self.has_prize:
            return (
                "Where there is a prize, no agent takes a judge’s seat. "
                "For AI judges, start a scored agent challenge."
            )
        return ""

    @property
    def appeal_hours(self) -> int:
        return 0 if self.is_casual else self.appeal.window_hours

    @property
    def numbered_items(self) -> dict[int, str]:
        """Where a mechanism lists no items, the question is the only one."""
        return dict(enumerate(self.items or [self.question], 1))

    def details_of(self, item: int) -> dict[str, Any]:
        return self.details[item - 1] if 0 < item <= len(self.details) else {}

    @property
    def listed_items(self) -> list[str]:
        """Each with its columns."""

        def listed(number: int, text: str) -> str:
            columns = self.procedure.items.columns if self.procedure.items else ()
            given = ((column, self.details_of(number).get(column.key)) for column in columns)
            said = "; ".join(column.shown(v) for column, v in given if v is not None)
            return f"{text} ({said})" if said else text

        return [listed(number, text) for number, text in enumerate(self.items, 1)]

    @property
    def refs(self) -> tuple[str, ...]:
        """Its subjects, with whatever it is linked to, or its items stand for."""
        linked = (link.ref for link in self.links.values() if link.ref)
        return (*self.subjects, *linked, *self.picked.values())

    @property
    def picked(self) -> dict[int, str]:
        """By item, the ref of what it stands for. One that is only words has none."""
        items = self.procedure.items
        details = enumerate(self.details if items and items.picks else (), 1)
        return {number: own[SUBJECT] for number, own in details if SUBJECT in own}

    @property
    def listed_links(self) -> dict[str, str]:
        """By label, in words."""

        def said(link: LinkedSubject) -> str:
            return link.ref.replace(":", " ") or (link.why_none and f"None: {link.why_none}")

        return {
            one.label: said(self.links.get(one.key, LinkedSubject()))
            for one in self.procedure.links
        }

    @property
    def payees(self) -> str:
        pays = self.procedure.pays
        if self.procedure.outcome_rules[0].names_payees:
            return "It goes to the winners, as the rule shares it."
        good, bad = (
            listing(self.procedure.role(key).label for key in keys) or "nobody"
            for keys in (pays.favourable, pays.unfavourable)
        )
        return (
            f"If the outcome is favourable it goes to: {good}. If not, to: {bad}. Shares are equal."
        )

    @property
    def disclosure(self) -> str:
        if not self.providers:
            return ""
        opening = "AI judges score this." if self._has_ai_judges else "AI agents may sit here."
        return f"{opening} {self.what_is_sent}"

    @property
    def what_is_sent(self) -> str:
        if not self.providers:
            return ""
        if self._has_ai_judges:
            sent = "The task, each entry and whatever a seated agent can read are sent to"
            return f"{sent} {listing(self.providers)}."
        sent = f"Whatever an agent can read is sent to {listing(self.providers, 'or')}"
        return f"{sent}, and the words of its searches may go to PubMed."

    @property
    def _has_ai_judges(self) -> bool:
        return any(rule.is_awaited for rule in self.procedure.results.values())

    @property
    def allows_private_help(self) -> bool:
        """By default, only where named speakers argue point by point."""
        usual = self.procedure.replies is not None
        return usual if self.private_help is None else self.private_help

    @property
    def private_help_in_words(self) -> str:
        if not self.allows_private_help:
            return "Not allowed." if self.procedure.replies else ""
        return (
            "Whoever writes a turn may ask Crux, in private, about their own draft. A provider "
            "that these rules do not name is sent only that draft and published passages."
        )

    @property
    def sharing_in_words(self) -> str:
        allowed = "Whoever started it or presides may show its report to outsiders, by a link."
        return allowed if self.may_be_shared else ""

    @property
    def audience_label(self) -> str:
        if self.audience == "lab" and self.lab:
            return f"Lab: {self.lab.name}"
        return AUDIENCES[self.audience]

    def as_json(self) -> dict[str, Any]:
        return self.model_dump(mode="json", by_alias=True)
