"""What scoring adds to an arena's record."""

from dataclasses import dataclass

from arena.process.facts import Fact, OutcomeFact, Reasoned


@dataclass(frozen=True)
class EntryMeasured(Fact, kind="measured", says="An entry’s objective evidence was stored."):
    sha256: str


@dataclass(frozen=True)
class EntryMarked(OutcomeFact, kind="marked", says="An entry’s marks were stored."):
    sha256: list[str]


@dataclass(frozen=True)
class ScoringMoved(Reasoned, kind="scoring-moved", says="The scoring changed."): ...
