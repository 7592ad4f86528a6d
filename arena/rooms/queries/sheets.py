"""As much of a meeting as prints on one page."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass

from arena.engine import Access
from arena.rooms.queries.lines import HeardLine, HeardPoint
from arena.rooms.queries.now import RoomQuestion
from arena.rooms.queries.results import RoomFindings

# In characters: what a page holds in its usual type and in small type, and what else a line takes.
USUAL, SMALL, AROUND_A_LINE = 2800, 5200, 130


@dataclass(frozen=True)
class SummarySheet:
    is_dense: bool
    # The ids of the lines that are only on the screen.
    left_out: set[str]


def laid_out(
    access: Access,
    points: list[HeardPoint],
    questions: list[RoomQuestion],
    findings: RoomFindings | None,
    cited: Mapping[str, Sequence[object]],
) -> SummarySheet:
    """The points that persuaded most are kept, each with its replies."""
    marks = findings.marks if findings else {}
    cruxes = findings.crux.ranked if findings and findings.crux else ()
    used = 3 * len(access.arena.question) + len(access.terms.background)
    used += sum(3 * len(one.said.words) // 2 for one in cruxes)
    used += sum(len(one.words) + AROUND_A_LINE for one in questions)

    def size(line: HeardLine) -> int:
        return len(line.words) + AROUND_A_LINE * (1 + len(cited.get(line.id, ())))

    left_out = set()
    for point in sorted(points, key=lambda one: -max(marks.get(x.id, 0) for x in one.lines)):
        for line in point.lines:
            if line.to in left_out or used + size(line) > SMALL:
                left_out.add(line.id)
            else:
                used += size(line)
    return SummarySheet(used > USUAL, left_out)
