"""What is needed from one viewer in one arena, and what they may do there."""

from dataclasses import dataclass
from datetime import datetime

from arena.base.text import listing
from arena.process.access import Access
from arena.process.fields import Context, answers
from arena.process.models import Arena, Draft, Seat
from arena.process.procedure import AUDIENCE, Phase
from arena.process.queries.board import SeatLine, seat_line
from arena.process.queries.proceedings import proceedings_of


@dataclass(frozen=True)
class Task:
    """A form that the viewer can fill in: now, or ahead of their turn."""

    phase: str
    label: str
    colour: str
    round: int
    is_open: bool
    owed: bool
    due_at: datetime | None
    overdue: bool
    why_not: str
    given: str
    permanent: bool


@dataclass(frozen=True)
class Offer:
    seat: str
    role: str
    summary: str
    invited: bool
    why_not: str


@dataclass(frozen=True)
class Chair:
    title: str
    stage: int
    status: str
    phase: str
    owing: list[SeatLine]
    asked: list[str]
    all_in: bool
    unfilled: int
    swappable: list[SeatLine]
    argues: bool


@dataclass(frozen=True)
class Desk:
    tasks: list[Task]
    offers: list[Offer]
    skip_request: str | None
    chair: Chair | None


def desk(access: Access) -> Desk:
    if access.person is None or access.arena.is_over:
        return Desk([], [], None, None)
    asked = [turn.skip_reason for turn in access.own_turns if turn.is_open and turn.skip_asked]
    return Desk(
        tasks=_tasks(access),
        offers=_offers(access),
        skip_request=asked[0] if asked else None,
        chair=_chair(access) if access.presides else None,
    )


def task(access: Access, phase: Phase) -> Task:
    floor = access.floor
    is_open = floor.phase == phase
    turns = access.own_turns if is_open else []
    owed = [turn for turn in turns if turn.is_open]
    due_at = None
    if floor.stage and is_open and access.arena.status == Arena.Status.RUNNING:
        due_at = floor.stage.due_at
        if owed:
            due_at = owed[0].last_moment(phase) if owed[0].overdue else owed[0].due_at
    refusal = access.why_not_answer(phase)
    return Task(
        phase=phase.key,
        label=phase.label,
        colour=access.procedure.colour(phase),
        round=floor.round,
        is_open=is_open,
        owed=bool(owed),
        due_at=due_at,
        overdue=any(turn.overdue for turn in owed),
        why_not=refusal.message if refusal else "",
        given=_given(access, phase) if is_open else "",
        permanent=phase.answers == "once",
    )


def _tasks(access: Access) -> list[Task]:
    floor, phases = access.floor, []
    if floor.phase:
        refusal = access.why_not_answer(floor.phase)
        finished = access.own_turns and not any(turn.is_open for turn in access.own_turns)
        if refusal is None or (refusal.code == "paused" and not finished):
            phases.append(floor.phase)
    ahead = [phase for phase in floor.upcoming if phase.takes_writing]
    phases += [phase for phase in ahead if access.takes_part_in(phase)][:1]
    return [task(access, phase) for phase in phases]


def _given(access: Access, phase: Phase) -> str:
    """The viewer's own standing answer, where they can still change it."""
    stage = access.floor.stage
    if stage is None or phase.answers == "once":
        return ""
    own = (
        c
        for c in proceedings_of(access).contributions_in[stage.pk]
        if access.is_viewer(c.author_id)
    )
    context = Context(rubric=access.procedure.rubric)
    return listing(part.text for c in own for part in answers.show(phase.fields, c.values, context))


def _offers(access: Access) -> list[Offer]:
    offers = {}
    for seat in access.floor.seats:
        invited = seat.state == Seat.State.INVITED and access.is_viewer(seat.holder_id)
        if invited or seat.state == Seat.State.OPEN:
            role, refusal = access.procedure.role(seat.role), access.why_not_claim(seat)
            why_not = refusal.message if refusal else ""
            offers[role.key, invited] = Offer(seat.key, role.label, role.summary, invited, why_not)
    return sorted(offers.values(), key=lambda offer: not offer.invited)


def _chair(access: Access) -> Chair:
    floor, procedure = access.floor, access.procedure
    owed = [turn for turn in floor.turns if turn.is_open]
    seats = [seat for seat in floor.seats if seat.is_current and seat.role != AUDIENCE]
    return Chair(
        title=procedure.presiding_role.label,
        stage=floor.stage.number if floor.stage else 0,
        status=access.arena.status,
        phase=floor.phase.label if floor.phase else "",
        owing=[seat_line(access, seat) for seat in dict.fromkeys(turn.seat for turn in owed)],
        asked=list(dict.fromkeys(turn.seat.key for turn in owed if turn.skip_asked)),
        all_in=floor.stage is not None and not owed,
        unfilled=sum(not seat.is_accepted for seat in seats),
        swappable=[seat_line(access, s) for s in seats if not procedure.role(s.role).presides],
        argues=access.argues,
    )


def own_drafts(access: Access) -> dict[str, Draft]:
    drafts = access.arena.drafts.filter(author=access.person) if access.person else []
    return {draft.phase: draft for draft in drafts}
