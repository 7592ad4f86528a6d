"""As much of the map as can be read from the back of a room."""

from dataclasses import dataclass
from math import ceil

from arena.engine import Access
from arena.rooms.queries.lines import HeardLine, HeardPoint, heard
from arena.rooms.queries.now import is_poll
from arena.rooms.queries.phones import has_nothing_to_mark, on_offer_in

# What one side has room for: rows of text, of so many characters. Longer lines are cut short.
ROWS, CHARACTERS, MOST_ROWS_EACH = 12, 32, 3


@dataclass(frozen=True)
class ScreenSide:
    points: list[HeardPoint]
    # Of lines: how many there are, and the ids of those here, in the order in which they give way.
    total: int
    giving_way: list[str]

    @property
    def is_whole(self) -> bool:
        return len(self.giving_way) == self.total


@dataclass(frozen=True)
class ScreenPoll:
    question: str
    cruxes: tuple[str, ...] = ()


def poll(access: Access) -> ScreenPoll | None:
    if (phase := access.state.phase) is None or not is_poll(access):
        return None
    now = on_offer_in(access, phase)
    if has_nothing_to_mark(phase, now):
        return ScreenPoll("No points were confirmed, so there is nothing to mark.")
    if phase.asks:
        return ScreenPoll("", tuple(one.words for one in now.statements))
    return ScreenPoll(phase.fields[0].label)


def sides(access: Access) -> list[ScreenSide]:
    """The first party's points, and everyone else's. Empty until something has been said."""
    first = next((role.colour for role in access.procedure.roles if role.is_party), "")
    points = heard(access)
    both = (
        [one for one in points if (one.point.colour == first) == is_first]
        for is_first in (True, False)
    )
    return list(map(_latest, both)) if points else []


def _latest(points: list[HeardPoint]) -> ScreenSide:
    """Those that were last made or answered, each with its latest replies."""
    kept, wanted, rows = [], [], ROWS
    for one in sorted(points, key=lambda one: one.latest, reverse=True):
        if (rows := rows - _rows(one.point)) < 0:
            break
        replies = []
        for reply in sorted(one.replies, key=lambda reply: reply.order, reverse=True):
            if _rows(reply) > rows:
                break
            replies.append(reply)
            rows -= _rows(reply)
        kept.append(HeardPoint(one.point, tuple(r for r in one.replies if r in replies)))
        wanted += [line.id for line in (one.point, *replies)]
    total = sum(len(one.lines) for one in points)
    return ScreenSide(sorted(kept, key=lambda one: one.point.order), total, wanted[::-1])


def _rows(line: HeardLine) -> int:
    """With one for its speaker's name."""
    return 1 + min(MOST_ROWS_EACH, ceil(len(line.words) / CHARACTERS))
