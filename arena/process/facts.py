"""The things that can happen in an arena. Each is recorded as an event.

`says` is its line in the readable record, and `seen` tells the access policy who may read it.
"""

from dataclasses import dataclass
from datetime import datetime
from enum import Enum, auto
from typing import ClassVar, dataclass_transform

KINDS: dict[str, type["Fact"]] = {}


class Seen(Enum):
    BY_ALL = auto()
    WITH_THE_SEAT = auto()
    WITH_THE_TURN = auto()
    WITH_THE_OUTCOME = auto()
    WITH_THE_ASSIGNMENTS = auto()
    BY_CLERKS = auto()
    BY_CONFLICT_OFFICERS = auto()
    BY_ITS_ACTOR = auto()


NOT_DRAWN = "Not drawn."


@dataclass_transform(frozen_default=True)
@dataclass(frozen=True)
class Fact:
    """Each kind is a frozen dataclass, without having to say so."""

    kind: ClassVar[str]
    says: ClassVar[str]
    seen: ClassVar[Seen] = Seen.BY_ALL

    def __init_subclass__(cls, kind: str = "", says: str = "") -> None:
        dataclass(frozen=True)(cls)
        if kind:
            cls.kind, cls.says = kind, says
            KINDS[kind] = cls


class Reasoned(Fact):
    reason: str


# The terms


class Proposed(Fact, kind="proposed", says="{actor} proposed version {version} of the rules."):
    version: int
    digest: str


class InForce(Fact, kind="in-force", says="Version {version} of the rules came into force."):
    version: int


class Dropped(Reasoned, kind="dropped", says="{actor} dropped version {version} of the rules."):
    version: int


class Overridden(Reasoned, kind="overridden", says="{actor} overrode a warning: {warnings}."):
    warnings: str


# Seats


class SeatFact(Fact):
    role: str
    person: int | None
    seen = Seen.WITH_THE_SEAT


class SeatOffered(SeatFact, kind="seat-offered", says="{actor} invited {person}: {role}."): ...


class SeatOpened(SeatFact, kind="seat-opened", says="{actor} left a seat open: {role}."): ...


class SeatLeft(SeatFact, kind="seat-left", says="{actor} turned down or left a seat: {role}."): ...


class Promoted(
    SeatFact, kind="promoted", says="{actor} seated {person}, an alternate: {role}."
): ...


class Imported(Reasoned, kind="imported", says="{actor} invited a list of people."): ...


class Seated(SeatFact, kind="seated", says="{person} was seated: {role}."): ...


class Accepted(SeatFact, kind="accepted", says="{actor} accepted version {version} as {role}."):
    version: int


class SeatEnded(SeatFact, kind="seat-ended", says="{actor} took a seat from {person}: {role}."):
    reason: str


class LinkRevoked(SeatFact, kind="link-revoked", says="{actor} revoked the link of {person}."):
    reason: str


class LinkReissued(
    Fact, kind="link-reissued", says="{actor} issued a new personal link for one seat: {seat}."
):
    """Everyone sees that it was done, though not for whom."""

    seat: str


# Offices and conflicts. What a conflict is never enters the record.


class OfficeFact(Reasoned):
    office: str
    person: int


class Appointed(OfficeFact, kind="appointed", says="{actor} made {person} {office} here."): ...


class Relieved(OfficeFact, kind="relieved", says="{actor} relieved {person} as {office}."): ...


class Declared(SeatFact, kind="declared", says="{person} answered the question on conflicts."): ...


class CaseMoved(Fact, kind="case-moved", says="{actor} marked a case about {person} as {state}."):
    case: str
    person: int | None
    state: str
    seen = Seen.BY_CONFLICT_OFFICERS


class Recused(SeatFact, kind="recused", says="{person} was recused{on_item}."):
    item: int | None


class Replaced(SeatFact, kind="replaced", says="{actor} filled the place of {person}: {role}."):
    reason: str


class SetAside(Fact, kind="set-aside", says="{stage}: answers were taken out of the count."):
    stage: int
    batch: list[str]


class AnsweredAlone(
    Fact,
    kind="answered-alone",
    says="{stage}: only one person answered, so the answer is neither shown nor counted.",
):
    stage: int


# Stages and turns


class StageOpened(Fact, kind="phase-opened", says="{stage} opened, until {until}."):
    stage: int
    phase: str
    round: int
    until: datetime


class StageClosed(Fact, kind="phase-closed", says="{stage} closed."):
    """`batch` holds the digests of the answers that count, sorted so as to hide their order."""

    stage: int
    batch: list[str]


class Released(Fact, kind="released", says="{stage}: the answers were released."):
    stage: int


class Restarted(
    Reasoned, kind="restarted", says="{stage} was stopped, and no answer in it counts."
):
    stage: int


class WentBack(Fact, kind="went-back", says="{actor} went back to {stage}."):
    stage: int


class TimeAdded(Reasoned, kind="time-added", says="{actor} extended {stage} until {until}."):
    stage: int
    until: datetime


class TurnFact(Fact):
    stage: int
    role: str
    person: int | None
    seen = Seen.WITH_THE_TURN


class TurnOverdue(TurnFact, kind="overdue", says="{stage}: the {role}’s deadline passed."): ...


class TurnMissed(TurnFact, kind="missed", says="{stage}: the {role} missed the turn."): ...


class TurnFinished(TurnFact, kind="finished", says="{stage}: {actor} had no more to add."): ...


class SkipAsked(TurnFact, kind="skip-asked", says="{stage}: {actor} asked to skip the {role}."): ...


class SkipAgreed(TurnFact, kind="skip-agreed", says="{stage}: {actor} agreed to be skipped."): ...


class SkipRefused(TurnFact, kind="skip-refused", says="{stage}: {actor} kept the turn."): ...


class TurnSkipped(TurnFact, kind="skipped", says="{stage}: {actor} skipped the {role}."):
    reason: str


class TurnExtended(
    TurnFact, kind="turn-extended", says="{stage}: {actor} gave {person} until {until}."
):
    until: datetime
    reason: str


class Entered(TurnFact, kind="entered", says="{stage}: {actor} entered what {person} said aloud."):
    reason: str


class Reminded(Reasoned, kind="reminded", says="{actor} reminded those who still owe something."):
    seats: list[str]
    seen = Seen.BY_CLERKS


class Answered(TurnFact, kind="answered", says="{stage}: {person} answered{late}."):
    digest: str
    late: bool


class EditionFact(TurnFact):
    edition: int


class Edited(EditionFact, kind="edited", says="{stage}: {actor} wrote version {edition}."): ...


class Signed(EditionFact, kind="signed", says="{stage}: {actor} signed version {edition}."): ...


class Declined(TurnFact, kind="declined", says="{stage}: {actor} would not sign."):
    reason: str


class Assigned(Reasoned, kind="assigned", says="{actor} assigned item {item} to {person}."):
    item: int
    person: int | None
    seen = Seen.WITH_THE_ASSIGNMENTS


class SeedCommitted(
    Fact, kind="seed-committed", says="The seed for lots was fixed. Its SHA-256 is {sha256}."
):
    sha256: str


class SeedPublished(Fact, kind="seed-published", says="The seed for lots was published: {seed}."):
    seed: str


class Drawn(Fact, kind="drawn", says="The seats were drawn by lot."):
    """`pool` holds each entrant's number and group, and `order` their numbers as drawn."""

    pool: list[list[int | str]]
    equal: bool
    order: list[int]


class Frozen(Fact, kind="frozen", says="The evidence was frozen for {stage}."):
    stage: int
    digest: str


class ItemRuled(Fact, kind="item-ruled", says="{name} was {state}."):
    item: int
    name: str
    state: str


# Beside the transcript


class Commented(Fact, kind="commented", says="{actor} added a {what}."):
    what: str
    digest: str


class CommentedPrivately(Commented, kind="confided", says="{actor} added a {what}."):
    """A comment that not everyone may read, or whose author not everyone may know."""

    seen = Seen.BY_ITS_ACTOR


class Claimed(Fact, kind="claimed", says="{actor} took up a request to @{handle}."):
    handle: str
    seen = Seen.BY_ITS_ACTOR


class Signalled(Fact, kind="signalled", says="{actor} signalled."):
    item: int
    favours: bool
    seen = Seen.BY_ITS_ACTOR


class Remedy(Reasoned):
    """`of` is the digest of the row concerned."""

    of: str


class Withheld(Remedy, kind="withheld", says="{actor} withheld something that was said."): ...


class Restored(Remedy, kind="restored", says="{actor} restored what had been withheld."): ...


class Erased(Reasoned, kind="erased", says="{actor} and {person} erased something that was said."):
    """`parts` names what was destroyed, by the digest of each row."""

    person: int
    parts: dict[str, list[str]]


# Results and what follows


class OutcomeFact(Fact):
    seen = Seen.WITH_THE_OUTCOME


class Tallied(OutcomeFact, kind="tallied", says="A result was computed: {result}."):
    result: str
    digest: str


class Decided(OutcomeFact, kind="decided", says="The outcome was recorded: {decision}."):
    decision: str


class Reviewed(OutcomeFact, kind="reviewed", says="The outcome was {ruling} on appeal."):
    ruling: str
    share: int
    reason: str


class ItemWithdrawn(
    OutcomeFact, kind="item-withdrawn", says="{actor} recorded that item {item} was withdrawn."
):
    item: int
    reason: str
    # Without it, as in the earliest records, the money passed over an award that was partial.
    tops_up: bool = True
    seen = Seen.WITH_THE_ASSIGNMENTS


class Disputed(Fact, kind="disputed", says="{actor} disputed the outcome."):
    seen = Seen.BY_ITS_ACTOR


class Final(OutcomeFact, kind="final", says="The outcome became final."): ...


class Held(OutcomeFact, kind="held", says="A hold was placed."):
    hold: str
    reason: str


class HoldReleased(OutcomeFact, kind="hold-released", says="{actor} released a hold."):
    reason: str


class PayoutMoved(Reasoned, kind="payout", says="A payout of {tokens} tokens was {state}."):
    tokens: str
    state: str
    seen = Seen.WITH_THE_OUTCOME


class Repaid(OutcomeFact, kind="repaid", says="{tokens} tokens that were owed were repaid."):
    tokens: str


class ActionSet(OutcomeFact, kind="action-set", says="{actor} set an action: {title}."):
    title: str
    owner: int
    due: str
    irreversible: bool


class ActionDone(OutcomeFact, kind="action-done", says="{actor} completed an action: {title}."):
    title: str
    reason: str


class SourceFlagged(OutcomeFact, kind="source-flagged", says="A cited source, {source}, {news}."):
    source: str
    news: str


class QuotationChecked(
    OutcomeFact,
    kind="quotation-checked",
    says="A quotation of {source} was checked again: {verdict}.",
):
    # The key of the answer or reply, and a `QuotationResult`.
    said: str
    check: dict[str, str]
    source: str
    verdict: str


# The arena as a whole


class Paused(Reasoned, kind="paused", says="{actor} paused the proceedings."): ...


class Resumed(Reasoned, kind="resumed", says="{actor} resumed the proceedings."): ...


class Withdrawn(Reasoned, kind="withdrawn", says="{actor} withdrew the question."): ...


class Voided(Reasoned, kind="voided", says="{actor} declared the proceedings void."): ...


class Archived(Reasoned, kind="archived", says="{actor} archived it."): ...


# The kinds that only add to a transcript. What is cached of earlier stages outlasts them.
TAKING_TURNS = [fact.kind for fact in (Answered, StageOpened, StageClosed, Frozen, Tallied)]
ROUTINE = [*TAKING_TURNS, Commented.kind, CommentedPrivately.kind, Signalled.kind]
