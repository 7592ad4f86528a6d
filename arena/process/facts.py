"""The things that can happen in an arena. Each is recorded as an event.

`says` is the line in the readable record. `role` and `stage` also tell the access policy who may
read that line, so any fact about a seat or a turn must carry them.
"""

from dataclasses import dataclass
from datetime import datetime
from typing import Any, ClassVar

KINDS: dict[str, type["Fact"]] = {}


@dataclass(frozen=True)
class Fact:
    kind: ClassVar[str]
    says: ClassVar[str]

    def __init_subclass__(cls, kind: str = "", says: str = "") -> None:
        if kind:
            cls.kind, cls.says = kind, says
            KINDS[kind] = cls


@dataclass(frozen=True)
class Proposed(Fact, kind="proposed", says="{actor} proposed the question and its rules."):
    terms: dict[str, Any]


@dataclass(frozen=True)
class SeatFact(Fact):
    role: str
    person: int | None


class SeatOffered(SeatFact, kind="seat-offered", says="{actor} invited {person}: {role}."): ...


class SeatOpened(SeatFact, kind="seat-opened", says="{actor} left a seat open: {role}."): ...


class SeatTaken(SeatFact, kind="seat-taken", says="{actor} accepted a seat: {role}."): ...


class SeatLeft(SeatFact, kind="seat-left", says="{actor} turned down or left a seat: {role}."): ...


@dataclass(frozen=True)
class SeatEnded(SeatFact, kind="seat-ended", says="{actor} took a seat from {person}: {role}."):
    reason: str


@dataclass(frozen=True)
class StageOpened(Fact, kind="phase-opened", says="{stage} opened, until {until}."):
    stage: int
    phase: str
    round: int
    until: datetime


@dataclass(frozen=True)
class StageClosed(Fact, kind="phase-closed", says="{stage} closed."):
    """`batch` holds the digests of the answers that count, sorted so as to hide their order."""

    stage: int
    batch: list[str]


@dataclass(frozen=True)
class TimeAdded(Fact, kind="time-added", says="{actor} extended {stage} until {until}."):
    stage: int
    until: datetime
    reason: str


@dataclass(frozen=True)
class TurnFact(Fact):
    stage: int
    role: str
    person: int | None


class TurnOverdue(TurnFact, kind="turn-overdue", says="{stage}: the {role}’s deadline passed."): ...


class TurnMissed(TurnFact, kind="turn-missed", says="{stage}: the {role} missed the turn."): ...


class SkipAsked(TurnFact, kind="skip-asked", says="{stage}: {actor} asked to skip the {role}."): ...


class SkipAgreed(TurnFact, kind="skip-agreed", says="{stage}: {actor} agreed to be skipped."): ...


class SkipRefused(TurnFact, kind="skip-refused", says="{stage}: {actor} kept the turn."): ...


@dataclass(frozen=True)
class TurnSkipped(TurnFact, kind="turn-skipped", says="{stage}: {actor} skipped the {role}."):
    reason: str


@dataclass(frozen=True)
class Answered(TurnFact, kind="answered", says="{stage}: {actor} answered{late}."):
    digest: str
    late: bool


@dataclass(frozen=True)
class Corrected(TurnFact, kind="corrected", says="{stage}: {actor} added a correction."):
    digest: str


@dataclass(frozen=True)
class Asked(Fact, kind="asked", says="{actor} asked a question."):
    digest: str


@dataclass(frozen=True)
class Frozen(Fact, kind="frozen", says="The evidence was frozen for {stage}."):
    stage: int
    digest: str


@dataclass(frozen=True)
class Tallied(Fact, kind="tallied", says="A result was computed: {result}."):
    result: str
    digest: str


@dataclass(frozen=True)
class Paused(Fact, kind="paused", says="{actor} paused the proceedings."):
    reason: str


class Resumed(Fact, kind="resumed", says="{actor} resumed the proceedings."): ...


@dataclass(frozen=True)
class Withdrawn(Fact, kind="withdrawn", says="{actor} withdrew the question."):
    reason: str


@dataclass(frozen=True)
class Decided(Fact, kind="decided", says="The outcome was recorded: {decision}."):
    decision: str
