"""What scoring adds to an arena's record."""

from dataclasses import dataclass

from arena.engine import facts


@dataclass(frozen=True)
class EntryMeasured(facts.Fact, kind="measured", says="An entry’s objective evidence was stored."):
    sha256: str


@dataclass(frozen=True)
class EntryMarked(facts.OutcomeFact, kind="marked", says="An entry’s marks were stored."):
    sha256: list[str]


@dataclass(frozen=True)
class ScoringMoved(facts.Reasoned, kind="scoring-moved", says="The scoring changed."): ...
