"""What scoring adds to an arena's record."""

from arena.engine import facts


class EntryMeasured(facts.Fact, kind="measured", says="An entry’s objective evidence was stored."):
    sha256: str


class EntryMarked(facts.OutcomeFact, kind="marked", says="An entry’s marks were stored."):
    sha256: list[str]


class ScoringMoved(facts.Reasoned, kind="scoring-moved", says="The scoring changed."): ...
