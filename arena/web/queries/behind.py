"""Who an organiser is waiting for, and when each was last reminded."""

from collections.abc import Sequence
from dataclasses import dataclass
from datetime import datetime

from arena.process import facts
from arena.process.access import Access
from arena.process.models import Arena, Seat, Turn
from arena.reading.overview import SeatLine, named_seat
from arena.spec import AUDIENCE

MOST_LISTED = 8


@dataclass(frozen=True)
class AwaitedSeat:
    seat: SeatLine
    owes: int
    is_overdue: bool
    reminded_at: datetime | None
    can_be_reminded: bool


@dataclass(frozen=True)
class WhoIsBehind:
    asked: int
    awaited: int
    # Those who are furthest behind.
    listed: list[AwaitedSeat]
    # How many of all a reminder would reach.
    reachable: int

    @property
    def done(self) -> int:
        return self.asked - self.awaited

    @property
    def more(self) -> int:
        return self.awaited - len(self.listed)


def who_is_behind(access: Access, owed: Sequence[Turn]) -> WhoIsBehind | None:
    """While it gathers, those who have yet to accept. `owed` are the turns that are waited for."""
    state, turns = access.state, dict[Seat, list[Turn]]()
    if access.arena.status == Arena.Status.GATHERING:
        asked = {s for s in state.seats if s.is_current and s.holder_id and s.role != AUDIENCE}
        turns = {s: [] for s in state.seats if s in asked and s.state == Seat.State.INVITED}
    else:
        asked = {
            turn.seat for turn in state.turns if turn.is_answered and turn.seat.role != AUDIENCE
        }
        for turn in owed:
            turns.setdefault(turn.seat, []).append(turn)
    if not turns:
        return None
    late = {seat for seat, own in turns.items() if any(turn.overdue for turn in own)}
    first = sorted(turns, key=lambda seat: (seat not in late, -len(turns[seat])))[:MOST_LISTED]
    may_remind = access.permissions.why_not_keep_time() is None
    others = (s for s in turns if not access.member.is_viewer(s.holder_id))
    reachable = {s for s in others if may_remind and s.holder and not s.holder.is_agent}
    reminded = _last_reminders(access) if reachable else {}
    listed = [
        AwaitedSeat(
            named_seat(access, s), len(turns[s]), s in late, reminded.get(s.key), s in reachable
        )
        for s in first
    ]
    return WhoIsBehind(len(asked | turns.keys()), len(turns), listed, len(reachable))


def _last_reminders(access: Access) -> dict[str, datetime]:
    """By seat, in this phase."""
    stage = access.state.stage
    since = stage.opened_at if stage else access.arena.proposed_at
    events = access.arena.events.filter(kind=facts.Reminded.kind, at__gte=since)
    return {key: at for at, values in events.values_list("at", "values") for key in values["seats"]}
