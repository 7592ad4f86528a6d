"""Who still owes what. Nothing here reads an answer."""

from dataclasses import dataclass
from datetime import datetime

from arena.base.text import shorten
from arena.base.times import in_words
from arena.process import asking
from arena.process.access import Access
from arena.process.models import Arena, Seat, Stage, Turn
from arena.reading.history import history_of
from arena.reading.invitations import claimed_at
from arena.spec import AUDIENCE

State = Turn.State
WORDS = {
    State.SUBMITTED: "in",
    State.LATE: "in, late",
    State.ABSTAINED: "in",
    State.DECLINED: "will not sign",
    State.MISSED: "missed",
    State.EXCUSED: "excused",
    State.STRUCK: "not counted",
    State.SET_ASIDE: "not counted",
    State.RECUSED: "recused",
    State.UNNEEDED: "",
}


@dataclass(frozen=True)
class CompletionRow:
    seat: str
    role: str
    holder: str
    standing: str
    cells: list[str]
    due_at: datetime | None
    # The small actions that apply to this seat now.
    acts: list[str]


@dataclass(frozen=True)
class Grid:
    columns: list[str]
    lines: list[CompletionRow]
    owing: int
    # The roles that have no lines, since their seats are for the presiding officer alone.
    confidential: list[str]


def owing(access: Access) -> list[Seat]:
    """The seats whose holders have a turn, an invitation or an amendment still to answer."""
    state, pending = access.state, access.arena.pending_version
    running = access.arena.status == Arena.Status.RUNNING
    turns = (t for t in state.turns if running and t.item not in access.member.barred_items)
    owed = {turn.seat_id for turn in turns if turn.is_open}

    def owes(seat: Seat) -> bool:
        return seat.pk in owed or seat.must_accept(pending) or seat.state == Seat.State.INVITED

    held = (seat for seat in state.seats if seat.holder and seat.is_current and owes(seat))
    return [
        seat for seat in held if not any(c.bars and not c.item for c in state.cases_of(seat.holder))
    ]


def grid(access: Access) -> Grid:
    """This round's phases, with the open one item by item."""
    access.require(None if access.member.clerks else access.permissions.why_not_clerk())
    state = history_of(access)
    columns: dict[tuple[int, int | None], str] = {}
    turns: dict[tuple[int, int, int | None], list[Turn]] = {}
    for stage in (stage for stage in state.stages if stage.round == state.round):
        if (phase := access.procedure.phase(stage.phase)).optional and phase.is_secret:
            continue  # Nobody owes it, and whether someone has traded is their own affair.
        for turn in state.turns_in[stage.pk]:
            if turn.item not in access.member.barred_items and access.identities.knows_seat(
                turn.seat
            ):
                by_item = stage == state.stage and not phase.is_itemised
                item = turn.item if by_item and access.terms.items else None
                item = item if item and item <= len(access.terms.items) else None
                columns[stage.pk, item] = _heading(access, stage, item)
                turns.setdefault((turn.seat_id, stage.pk, item), []).append(turn)
    worked = {seat for seat, _, _ in turns}
    seats = [s for s in state.seats if not s.walked_in and (s.is_current or s.pk in worked)]
    lines = [
        _line(access, seat, [_word(turns.get((seat.pk, *column), [])) for column in columns])
        for seat in filter(access.identities.follows, seats)
    ]
    hidden = (
        access.procedure.role(seat.role).label
        for seat in seats
        if not access.identities.follows(seat)
    )
    return Grid(list(columns.values()), lines, len(owing(access)), list(dict.fromkeys(hidden)))


def _heading(access: Access, stage: Stage, item: int | None) -> str:
    title = stage.title(access.procedure)
    return f"{title}: {shorten(access.state.titles[item], 30)}" if item else title


def _word(turns: list[Turn]) -> str:
    if owed := [turn for turn in turns if turn.is_open]:
        return "overdue" if owed[0].overdue else "owed"
    return WORDS[State(turns[-1].state)] if turns else ""


def _line(access: Access, seat: Seat, cells: list[str]) -> CompletionRow:
    state, role = access.state, access.procedure.role(seat.role)
    turns = [
        t for t in state.turns if t.seat_id == seat.pk and t.item not in access.member.barred_items
    ]
    owed = [turn for turn in turns if turn.is_open]
    missed = any(turn.state == State.MISSED for turn in turns)
    replaceable = (
        seat.is_current and seat.role != AUDIENCE and not access.seats.why_not_reseat(seat)
    )
    acts = {
        "extend": seat.is_current and (owed or missed),
        "excuse": owed and not access.lifecycle.why_not_cut_short(),
        "spoken": owed and not access.turns.why_not_enter_for(seat),
        "alternate": replaceable and asking.alternates_for(state, seat),
        "reassign": replaceable,
        "reissue": not access.seats.why_not_reissue(seat),
    }
    standing = {Seat.State.INVITED: "has yet to accept", Seat.State.ENDED: "no longer seated"}
    if at := claimed_at(access, seat):
        standing[Seat.State.ACCEPTED] = f"link claimed on {in_words(at)}"
    by_link = seat.link and (seat.link.email or "Invited by link")
    return CompletionRow(
        seat=seat.key,
        role=role.label if seat.duty == Seat.Duty.REGULAR else f"{role.label} ({seat.duty})",
        holder=str(seat.holder or by_link or "Open seat"),
        standing=standing.get(Seat.State(seat.state), ""),
        cells=cells,
        due_at=max((turn.due_at for turn in owed), default=None),
        acts=[name for name, applies in acts.items() if applies],
    )
