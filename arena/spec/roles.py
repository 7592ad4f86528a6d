"""Roles. A mechanism gives each its own label, and a ref that carries its powers."""

from enum import StrEnum
from typing import Literal, Self

from pydantic import Field, model_validator

from arena.base.settings import Settable, setting
from arena.base.strict import Key, Label, Strict

# In a phase's `who`: anyone who can see the arena, seated on first use.
AUDIENCE = "audience"

Colour = Literal["grey", "indigo", "rust", "teal", "plum"]


class RoleRef(StrEnum):
    PROPOSER = "role:proposer"
    PARTICIPANT = "role:participant"
    PROPONENT = "role:proponent"
    OPPONENT = "role:opponent"
    SUBMITTER = "role:submitter"
    REVIEWER = "role:reviewer"
    PRESIDING_OFFICER = "role:presiding-officer"
    CLERK = "role:clerk"
    PARLIAMENTARIAN = "role:parliamentarian"
    PROCEDURE_GUARDIAN = "role:procedure-guardian"
    EVIDENCE_MASTER = "role:evidence-master"
    CITATION_REVIEW = "role:citation-review"
    REPLICATION_REVIEW = "role:replication-review"
    CONFLICT_OFFICER = "role:conflict-officer"
    JUDGE = "role:judge"
    JUROR = "role:juror"
    SCORING_PANELIST = "role:scoring-panelist"
    METHODOLOGIST = "role:methodologist"
    MODERATOR = "role:moderator"
    OMBUDSPERSON = "role:ombudsperson"
    WALLET_STEWARD = "role:wallet-steward"
    APPEALS_PANEL = "role:appeals-panel"
    REPORT_WRITER = "role:report-writer"
    AUDIENCE = "role:audience"


PARTIES = {RoleRef.PROPONENT, RoleRef.OPPONENT, RoleRef.SUBMITTER}
JUDGES = {
    RoleRef.JUDGE,
    RoleRef.JUROR,
    RoleRef.SCORING_PANELIST,
    RoleRef.REVIEWER,
    RoleRef.APPEALS_PANEL,
}
# Whoever holds one of these in an arena has no use of an office there.
INVOLVED = {*PARTIES, *JUDGES, RoleRef.PARTICIPANT}
SEPARATE_OFFICES = {RoleRef.PRESIDING_OFFICER, RoleRef.CONFLICT_OFFICER, RoleRef.WALLET_STEWARD}


class Range(Strict):
    min: int = Field(default=1, ge=0, le=500)
    max: int = Field(default=1, ge=1, le=500)

    @model_validator(mode="after")
    def _in_order(self) -> Self:
        if self.min > self.max:
            raise ValueError(f"min ({self.min}) is above max ({self.max})")
        return self


class Role(Settable):
    key: Key
    label: Label
    ref: RoleRef
    summary: str = ""
    seats: Range = Range()
    colour: Colour = "grey"
    blind: bool = False
    # It is filled from a list. The arena opens without waiting for all of them to accept.
    by_list: bool = False
    # What its holders consent to. Its links then need no account, and open only that seat.
    consent: str = setting("", "The words of consent", max_length=5000)
    # The role that takes its turns on whatever its holder is recused from.
    deputy: Key | None = None
    # A phase in which anyone who can see the arena takes one of its seats, by answering.
    joins_in: Key | None = None
    # The roles that its holder cannot also have.
    not_with: tuple[Key, ...] = ()
    # No agent can hold it.
    people_only: bool = False
    # Its holder has tokens at stake, and so presides under the limits of one who argues.
    interested: bool = False
    # Though blind, its holders are named once the outcome is final.
    named_at_last: bool = False

    @property
    def presides(self) -> bool:
        return self.ref == RoleRef.PRESIDING_OFFICER

    @property
    def judges(self) -> bool:
        return self.ref in JUDGES

    @property
    def is_party(self) -> bool:
        return self.ref in PARTIES

    @property
    def may_appeal(self) -> bool:
        return self.is_party or self.joins_in is not None

    @property
    def power(self) -> str | None:
        """Which of the powers that high stakes keep apart this role has."""
        if self.judges:
            return "judge"
        return self.ref if self.is_party or self.ref in SEPARATE_OFFICES else None

    @property
    def argues(self) -> bool:
        return self.ref in PARTIES or self.ref == RoleRef.PARTICIPANT

    def excludes(self, other: "Role") -> bool:
        """Nobody is both party and judge."""
        refs = {self.ref, other.ref}
        return bool(refs & PARTIES and refs & JUDGES)

    def stays_apart_from(self, other: "Role") -> bool:
        return other.key in self.not_with or self.key in other.not_with


AUDIENCE_ROLE = Role(
    key=AUDIENCE,
    label="Audience",
    ref=RoleRef.AUDIENCE,
    summary="Follows the proceedings, and answers whatever is put to the audience.",
    seats=Range(min=0, max=500),
    blind=True,
)
