"""What is needed from one viewer in one arena, and what they may do there."""

from dataclasses import dataclass, field
from datetime import datetime

from arena.base import plain_sql
from arena.base.text import listing
from arena.process.access import Access
from arena.process.models import Arena, Contribution, Draft, Seat
from arena.process.queries import readiness
from arena.process.queries.answers import field_context
from arena.process.queries.editions import JointDraft, joint
from arena.reading.cases import awaiting
from arena.reading.history import history_of
from arena.reading.items import ItemInHand, step
from arena.reading.overview import SeatLine, named_seat
from arena.reading.vacancies import vacancies
from arena.spec import AUDIENCE, Phase
from arena.spec.fields import FieldContext
from arena.web.queries.behind import WhoIsBehind, who_is_behind

MOST_QUEUED = 30


@dataclass(frozen=True)
class ViewerTask:
    """A form that the viewer can fill in: now, or ahead of their turn."""

    phase: str
    label: str
    colour: str
    round: int
    is_open: bool
    owed: bool
    # Whether it is open now, to anyone who likes.
    invites: bool
    due_at: datetime | None
    overdue: bool
    why_not: str
    given: str
    given_at: datetime | None
    used: int
    # Where the items have pages of their own: the number and title of the first, if each is done,
    # and how many there are.
    queue: list[tuple[int | None, str, bool]]
    queued: int


@dataclass(frozen=True)
class SeatOffer:
    seat: str
    role: str
    summary: str
    invited: bool
    why_not: str


@dataclass(frozen=True)
class ChairControls:
    title: str
    presides: bool
    stage: int
    status: str
    phase: str
    owing: list[SeatLine]
    behind: WhoIsBehind | None
    asked: list[str]
    # Why those who owe a turn are not what it is waiting for.
    instead: str
    all_in: bool
    is_optional: bool
    has_deadline: bool
    cannot_close: str
    unfilled: int
    unreachable: bool
    swappable: list[SeatLine]
    concerns: list[readiness.Concern]
    argues: bool
    # Whether it has a role that is filled from a list.
    by_list: bool

    @property
    def lacks_terms(self) -> bool:
        return any(concern.code == "settings" for concern in self.concerns)


@dataclass(frozen=True)
class ViewerTasks:
    version: int = 0
    # Changes when a phase opens or closes, for what upper packages put on the page.
    stage: int = 0
    tasks: list[ViewerTask] = field(default_factory=list)
    offers: list[SeatOffer] = field(default_factory=list)
    skip_request: str | None = None
    amendment: bool = False
    undisclosed: bool = False
    replaced: str = ""
    cases: int = 0
    chair: ChairControls | None = None
    joint: JointDraft | None = None
    step: ItemInHand | None = None
    # Why the viewer cannot answer a phase that is open to anyone.
    cannot_join: str = ""
    # What it waits for that the viewer could not otherwise know.
    held_up: list[str] = field(default_factory=list)


def viewer_tasks(access: Access) -> ViewerTasks:
    if access.person is None or access.arena.is_over:
        return ViewerTasks(cases=len(awaiting(access)), held_up=_held_up(access))
    pending = access.arena.pending_version
    held = [seat for seat in access.member.own_seats if seat.is_accepted and seat.role != AUDIENCE]
    asked = [
        turn.skip_reason for turn in access.member.own_turns if turn.is_open and turn.skip_asked
    ]
    former = [
        s for s in access.state.seats if access.member.is_viewer(s.holder_id) and s.accepted_version
    ]
    return ViewerTasks(
        version=access.arena.latest_version,
        stage=access.state.stage.number if access.state.stage and access.arena.parent_url else 0,
        tasks=_tasks(access),
        offers=_offers(access),
        skip_request=asked[0] if asked else None,
        amendment=bool(pending) and any(seat.accepted_version != pending for seat in held),
        undisclosed=any(access.seats.must_disclose(seat) and not seat.declared for seat in held),
        replaced=access.procedure.role(former[-1].role).label if former and not held else "",
        cases=len(awaiting(access)),
        chair=_chair(access) if access.member.manages else None,
        joint=joint(access),
        step=step(access),
        cannot_join=_cannot_join(access),
        held_up=_held_up(access),
    )


def task(access: Access, phase: Phase) -> ViewerTask:
    state = access.state
    is_open = state.phase == phase
    owed = [turn for turn in access.member.own_turns if is_open and turn.is_open]
    due_at = None
    if state.stage and is_open and access.arena.status == Arena.Status.RUNNING:
        due_at = None if phase.waits_for else state.stage.due_at
        if owed:
            due_at = owed[0].last_moment(phase) if owed[0].overdue else owed[0].due_at
    refusal = access.turns.why_not_answer(phase)
    is_queued = is_open and phase.pace != "together"
    own = _own_answers(access, phase) if is_open and not (is_queued and phase.is_permanent) else []
    queued = [t for t in access.member.own_turns if is_queued and (t.is_open or t.is_answered)]
    # What is still to do comes first.
    queued.sort(key=lambda turn: (turn.is_answered, turn.item or 0))
    # Their standing answer, where they can still change it.
    changeable = [] if phase.is_permanent else own
    context = FieldContext(rubric=access.procedure.rubric)
    return ViewerTask(
        phase=phase.key,
        label=phase.label,
        colour=access.procedure.colour(phase),
        round=state.round,
        is_open=is_open,
        owed=bool(owed) and not (refusal and refusal.code == "conflict"),
        invites=bool(due_at and access.procedure.joined_in(phase)),
        due_at=due_at,
        overdue=any(turn.overdue for turn in owed),
        why_not=refusal.message if refusal else "",
        given=listing(
            p.text for c in changeable for p in phase.show(access.visibility.unbarred(c), context)
        ),
        given_at=max((contribution.at for contribution in changeable), default=None),
        used=sum(turn.is_answered for turn in queued) if is_queued else len(own),
        queue=[(t.item, state.titles[t.item], t.is_answered) for t in queued[:MOST_QUEUED]],
        queued=len(queued),
    )


def own_drafts(access: Access) -> dict[str, Draft]:
    where, person = "arena_id = %s AND author_id = %s", access.person
    drafts = plain_sql.rows(Draft, where, access.arena.pk, person.pk) if person else []
    return {draft.phase: draft for draft in drafts}


def _tasks(access: Access) -> list[ViewerTask]:
    state, phases = access.state, []
    if state.phase:
        refusal = access.turns.why_not_answer(state.phase)
        finished = access.member.own_turns and not any(
            turn.is_open for turn in access.member.own_turns
        )
        if refusal is None or (refusal.code in ("paused", "conflict") and not finished):
            phases.append(state.phase)
    # A form is offered early where nobody else has to act before it can be filled in.
    ahead = state.upcoming if access.terms.is_casual else [] if phases else state.upcoming[:1]
    early = (p for p in ahead if p.takes_writing and p.may_be_drafted)
    phases += [phase for phase in early if access.turns.takes_part_in(phase)][:1]
    usual = (p for p in phases if not (p.has_own_page or access.arena.has_own_ballot(p.key)))
    # A phase that waits for other work has a form only while that work has left a question.
    return [task(access, p) for p in usual if not p.waits_for or field_context(access, p).now]


def _held_up(access: Access) -> list[str]:
    if access.person is None or (access.visibility.is_spectator and not access.member.is_officer):
        return []
    own = access.permissions.why_blocked() if not access.arena.is_over else None
    return [*([own.message] if own else []), *(one.words for one in vacancies(access.state))]


def _cannot_join(access: Access) -> str:
    phase = access.state.phase
    if not (phase and access.procedure.joined_in(phase)) or phase.has_own_page:
        return ""
    refusal = access.turns.why_not_draft(phase)
    return f"{phase.label}: {refusal.message}" if refusal else ""


def _own_answers(access: Access, phase: Phase) -> list[Contribution]:
    assert access.state.stage is not None
    has_none = phase.quota == 1 and all(turn.is_open for turn in access.member.own_turns)
    if has_none or access.person is None:
        return []
    history = history_of(access)
    own = history.outlines([access.state.stage], author_id=access.person.pk)
    return own if phase.is_permanent else history.with_text(own)


def _offers(access: Access) -> list[SeatOffer]:
    offers = {}
    for seat in access.state.seats:
        invited = seat.state == Seat.State.INVITED and access.member.is_viewer(seat.meant_for)
        if invited or seat.state == Seat.State.OPEN:
            role, refusal = access.procedure.role(seat.role), access.seats.why_not_claim(seat)
            label, why_not = named_seat(access, seat).role, refusal.message if refusal else ""
            if (label, invited) not in offers or not why_not:
                offers[label, invited] = SeatOffer(seat.key, label, role.summary, invited, why_not)
    return sorted(offers.values(), key=lambda offer: not offer.invited)


def _chair(access: Access) -> ChairControls:
    state, arena = access.state, access.arena
    open_turns = [turn for turn in state.turns if turn.is_open]
    if state.phase and state.phase.pace == "in_order":  # Only the item in hand is waited for.
        now = min((turn.item or 0 for turn in open_turns), default=0)
        open_turns = [turn for turn in open_turns if turn.item == now]
    owed = [turn for turn in open_turns if turn.item not in access.member.barred_items]
    blocked = [t for t in owed if any(case.blocks for case in state.cases_of(t.seat.holder))]
    instead = ""
    if open_turns and not owed:
        instead = "Others are dealing with an item on which you have a conflict."
    elif owed and blocked == owed:
        instead = "This waits for a ruling on a possible conflict."
    seats = [seat for seat in state.seats if seat.is_current and seat.role != AUDIENCE]
    known = [seat for seat in seats if access.identities.sees_seat(seat)]
    gathering = arena.status == Arena.Status.GATHERING
    open_to_all = any(seat.state == Seat.State.OPEN and not seat.group_id for seat in seats)
    asked = (t for t in owed if t.skip_asked and access.seats.needs_consent_to_skip(t))
    return ChairControls(
        title=access.procedure.presiding_role.label if access.member.presides else "proposer",
        presides=access.member.presides,
        stage=state.stage.number if state.stage else 0,
        status=arena.status,
        phase=state.phase.label if state.phase else "",
        owing=[named_seat(access, seat) for seat in dict.fromkeys(turn.seat for turn in owed)],
        behind=who_is_behind(access, owed),
        asked=list(dict.fromkeys(turn.seat.key for turn in asked)),
        instead=instead,
        all_in=state.stage is not None and not owed,
        is_optional=state.phase is not None and state.phase.optional and not owed,
        has_deadline=not (state.phase and state.phase.waits_for),
        cannot_close=getattr(access.lifecycle.why_not_cut_short(), "message", ""),
        unfilled=sum(not seat.is_accepted for seat in seats),
        unreachable=open_to_all and arena.audience == Arena.Audience.INVITED,
        swappable=[
            named_seat(access, seat)
            for seat in known
            if gathering or not access.procedure.role(seat.role).presides
        ],
        concerns=readiness.concerns(access) if gathering else [],
        argues=access.member.argues,
        by_list=any(role.by_list for role in access.procedure.roles),
    )
