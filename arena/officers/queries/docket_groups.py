"""The docket as a clerk reads it: by urgency, and then by arena."""

from collections import defaultdict
from collections.abc import Iterable
from dataclasses import dataclass

from arena.officers.queries.docket import STATES, DocketRow


@dataclass(frozen=True)
class DocketGroup:
    """What is equally urgent in one arena."""

    state: str
    arena: int
    question: str
    mechanism: str
    rows: list[DocketRow]

    @property
    def state_label(self) -> str:
        return STATES[self.state]

    @property
    def deadlines(self) -> list[str]:
        return [row.name for row in self.rows if row.act == "extend"]


def grouped(rows: Iterable[DocketRow]) -> list[DocketGroup]:
    """Each group takes the place of its first row."""
    together = defaultdict(list)
    for row in rows:
        together[row.state, row.arena].append(row)
    return [
        DocketGroup(state, arena, own[0].question, own[0].mechanism, own)
        for (state, arena), own in together.items()
    ]
