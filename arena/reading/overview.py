"""What surrounds the transcript: status, phases, seats, evidence and questions."""

from dataclasses import dataclass
from datetime import datetime

from django.utils.safestring import SafeString

from arena.base.text import count
from arena.evidence.citations import Citation, with_entries
from arena.evidence.prose import render_cited
from arena.process.access import Access
from arena.process.access.visibility import is_revealed
from arena.process.models import Arena, Contribution, Seat, Stage, Turn
from arena.process.queries.answers import grouped, merged, refs_in_reply
from arena.process.queries.readiness import needs_an_opener
from arena.process.subjects import is_ref
from arena.reading.history import history_of
from arena.reading.stakes import at_stake
from arena.reading.transcript import readable_outlines
from arena.spec import AUDIENCE, Identity, Phase, Reveal

MOST_LISTED = 12
SEAT_WORDS = {
    Turn.State.DECLINED: "will not sign",
    Turn.State.MISSED: "missed",
    Turn.State.EXCUSED: "skipped",
    Turn.State.LATE: "late",
}


@dataclass(frozen=True)
class PhaseStep:
    label: str
    colour: str
    state: str
    note: str = ""
    at: datetime | None = None
    due_at: datetime | None = None


@dataclass(frozen=True)
class StatusLine:
    state: str
    label: str
    reason: str
    round: str
    announcement: str
    over: bool
    # Who must open it, unless it opens by itself.
    opener: str


@dataclass(frozen=True)
class SeatLine:
    key: str
    role: str
    colour: str
    state: str
    holder: str
    person: int | None
    progress: str
    # Where the holder is "You": what they are called, for a paper that others will read.
    own_name: str = ""

    @property
    def name(self) -> str:
        return self.own_name or self.holder


@dataclass(frozen=True)
class EvidenceLine:
    citation: Citation
    stances: list[Citation]
    designs: list[str]
    cited_by: list[str]


@dataclass(frozen=True)
class Heading:
    """What can be amended, of what stands above the transcript."""

    arena: int
    question: str
    version: int
    pending: int | None
    audience: str
    stakes: str
    high_stakes: bool
    notice: str
    disclosure: str
    # What its items are called, if they have pages of their own.
    items: str
    has_draw: bool


@dataclass(frozen=True)
class Brief:
    background: SafeString
    subjects: list[SafeString]
    # The settings that are written in words.
    terms: list[tuple[str, str]]
    items_label: str
    items: tuple[str, ...]


def heading(access: Access) -> Heading:
    arena, terms = access.arena, access.terms
    return Heading(
        arena=arena.pk,
        question=terms.question,
        version=arena.version,
        pending=arena.pending_version,
        audience=terms.audience_label,
        stakes=at_stake(arena),
        high_stakes=terms.is_high_stakes,
        # Where it is labelled as having agents, one note says both.
        notice=f"{arena.notice} {terms.what_is_sent}".rstrip() if arena.agents else arena.notice,
        disclosure="" if arena.agents else terms.disclosure,
        items=items_label(access) if access.procedure.is_itemised else "",
        has_draw=access.procedure.draw is not None,
    )


def items_label(access: Access) -> str:
    procedure = access.procedure
    adding = (f.label for phase in procedure.phases for f in phase.fields if f.key == phase.adds)
    return procedure.items.label if procedure.items else next(adding, "Items")


def brief(access: Access) -> Brief:
    terms, items = access.terms, access.procedure.items
    flagged_sources = access.state.source_cache.flagged_sources
    plain = (subject for subject in terms.subjects if not is_ref(subject))
    subjects = [render_cited(subject, (), flagged_sources, inline=True) for subject in plain]
    background = render_cited(terms.background, (), flagged_sources)
    listed = items and not access.procedure.is_itemised
    worded = (s for s in access.procedure.settings_in_force if s.kind and s.value)
    return Brief(
        background,
        subjects,
        [(s.label, s.value) for s in worded],
        items.label if items and listed else "",
        terms.items if listed else (),
    )


def status(access: Access) -> StatusLine:
    arena, state, procedure = access.arena, access.state, access.procedure
    round = ""
    looping = any(procedure.repeats(p) for p in (state.phase, *state.upcoming[:1]) if p)
    if procedure.most_rounds > 1 and not arena.is_over and (looping or state.round > 1):
        by_rule = any(phase.repeat and phase.repeat.while_open for phase in procedure.phases)
        most = "" if by_rule else f" of at most {procedure.most_rounds}"
        round = f"{procedure.words.round} {state.round}{most}"
    label = arena.get_status_display() + (", archived" if arena.archived_at else "")
    running = state.stage if arena.status == Arena.Status.RUNNING else None
    now = running.title(procedure) if running else label
    opener = procedure.presiding_role.label.lower() if needs_an_opener(access.terms) else ""
    said = f"Now: {now}"
    return StatusLine(arena.status, label, arena.status_reason, round, said, arena.is_over, opener)


def steps(access: Access) -> list[PhaseStep]:
    """Each phase, as it stands in this round, or at the end as it was last answered."""
    state, procedure = access.state, access.procedure
    stages: dict[str, Stage] = {}
    round = state.round
    for stage in state.stages:
        if access.arena.is_over:
            turns = history_of(access).turns_in[stage.pk]
            shown = stage.phase not in stages or any(turn.is_answered for turn in turns)
        else:
            shown = stage.round == round or not procedure.repeats(procedure.phase(stage.phase))
        if shown:
            stages[stage.phase] = stage
    return [
        _step(access, phase, stages.get(phase.key))
        for phase in procedure.phases
        if phase.key in stages or procedure.runs(phase, round)
    ]


def _step(access: Access, phase: Phase, stage: Stage | None) -> PhaseStep:
    colour = access.procedure.colour(phase)
    if stage is None:
        return PhaseStep(
            phase.label, colour, "ahead", "evidence freezes first" if phase.freeze else ""
        )
    turns = [
        t for t in history_of(access).turns_in[stage.pk] if t.item not in access.member.barred_items
    ]
    answered = {
        turn.seat.holder_id
        for turn in turns
        if turn.is_answered or turn.state == Turn.State.SET_ASIDE
    }
    if phase.waits_for:
        state = "current" if stage == access.state.stage else "done"
        return PhaseStep(phase.label, colour, state, "" if stage.closed_at else "under way")
    if not (turns or phase.optional) and stage.closed_at:
        return PhaseStep(phase.label, colour, "empty", "not needed")
    turnout = ""
    if phase.reveal != Reveal.AT_ONCE:
        sealed = not (
            (phase.identity == Identity.AGGREGATE and access.arena.decided_at)
            or is_revealed(access.arena, stage)
        )
        on_a_roll = access.procedure.convened and access.procedure.is_counted(phase)
        roll = f" of {len(access.state.roll(phase))}" if on_a_roll else ""
        many = sum(t.is_answered for t in turns) if phase.pace != "together" else len(answered)
        turnout = f"{many}{roll} in{', sealed' if sealed else ''}"
        turnout = count(many, "person", "people") if phase.is_ongoing else turnout
    if stage != access.state.stage:
        if not answered:
            return PhaseStep(phase.label, colour, "empty", "no answer")
        return PhaseStep(
            phase.label, colour, "done", turnout, at=None if turnout else stage.closed_at
        )
    if access.arena.status == Arena.Status.PAUSED:
        return PhaseStep(
            phase.label, colour, "current", ", ".join(filter(None, [turnout, "paused"]))
        )
    return _open_step(access, phase, stage, [turn for turn in turns if turn.is_open], turnout)


def _open_step(
    access: Access, phase: Phase, stage: Stage, owed: list[Turn], turnout: str
) -> PhaseStep:
    """Whoever owes a turn is shown their own deadline, and anyone else the last of all."""
    own = [turn for turn in owed if access.member.is_viewer(turn.seat.holder_id)]
    ends = [turn.last_moment(phase) if turn.overdue else turn.due_at for turn in own or owed]
    overdue = bool(owed) and all(turn.overdue for turn in own or owed)
    due_at, colour = max(ends if own else [stage.due_at, *ends]), access.procedure.colour(phase)
    return PhaseStep(
        phase.label, colour, "current", "overdue" if overdue else turnout, due_at=due_at
    )


def seats(access: Access, *, in_brief: bool = False) -> list[SeatLine]:
    """A blind role shows as one line, with no names and no count of who has done what.

    `in_brief`, so does any large role, beside the viewer's own seat in it.
    """
    lines = []
    for role in access.procedure.roles:
        held = [seat for seat in access.state.seats if seat.role == role.key and seat.is_current]
        shown = [s for s in held if access.identities.sees_seat(s) or s.state == Seat.State.OPEN]
        is_brief = in_brief or role.joins_in or (role.by_list and role.blind)
        if is_brief and len(shown) > MOST_LISTED:
            lines += [seat_line(access, s) for s in access.member.own_seats if s.role == role.key]
            seated = sum(seat.is_accepted for seat in shown)
            accepted = f"{seated} of {len(shown)} have accepted"
            accepted = f"{seated} people" if seated == len(shown) else accepted
            lines.append(SeatLine("", role.label, role.colour, "hidden", accepted, None, ""))
        else:
            lines += [seat_line(access, seat) for seat in shown]
        if len(shown) < len(held):
            lines.append(
                SeatLine("", role.label, role.colour, "hidden", "Names withheld", None, "")
            )
    return lines


def seat_line(access: Access, seat: Seat) -> SeatLine:
    progress = _progress(access, seat) if seat.is_accepted else "invited" if seat.holder else ""
    return named_seat(access, seat, progress)


def named_seat(access: Access, seat: Seat, progress: str = "") -> SeatLine:
    """No turn is read for it."""
    role = access.procedure.role(seat.role)
    holder = "Open seat" if seat.state == Seat.State.OPEN else "Invited by link"
    if seat.group and seat.state == Seat.State.OPEN:
        holder = f"One of {seat.group}"
    label = role.label if seat.duty == Seat.Duty.REGULAR else f"{role.label} ({seat.duty})"
    if (
        seat.link
        and (named := seat.link.note or seat.link.email)
        and role.by_list
        and access.member.presides
    ):
        holder = named
    own_name = str(seat.holder) if access.member.is_viewer(seat.holder_id) else ""
    if seat.holder:
        holder = "You" if own_name else str(seat.holder)
    return SeatLine(
        seat.key, label, role.colour, seat.state, holder, seat.holder_id, progress, own_name
    )


def _progress(access: Access, seat: Seat) -> str:
    """How the seat stands in this round's phases, leaving out polls of the audience."""

    def concerns(phase: Phase) -> bool:
        asked = AUDIENCE not in phase.who and phase.needs != "any" and not phase.is_ongoing
        privy = (
            access.visibility.is_privy_to(phase)
            or not phase.is_itemised
            or access.member.is_viewer(seat.holder_id)
        )
        return asked and privy and access.identities.sees_progress(phase, seat.holder_id)

    state = history_of(access)
    if access.arena.is_over or seat.duty == Seat.Duty.ALTERNATE:
        return ""
    turns = [
        turn
        for stage in state.stages_of_round
        for turn in state.turns_at.get((stage.pk, seat.place), ())
        if turn.item not in access.member.barred_items
        if concerns(access.procedure.phase(stage.phase))
    ]
    if owed := [turn for turn in turns if turn.is_open]:
        return "overdue" if owed[0].overdue else "now"
    if any(seat.role in phase.who and concerns(phase) for phase in state.upcoming[:1]):
        return "next"
    if not turns or turns[-1].state == Turn.State.UNNEEDED:
        return ""
    return SEAT_WORDS.get(Turn.State(turns[-1].state), "done")


def cited_turns(access: Access) -> list[tuple[Contribution, Citation]]:
    history, given = history_of(access), readable_outlines(access).values()
    turns = [turn for group in given for turn in group if access.visibility.sees_words(turn)]
    history.citations.read(turns)
    return [(turn, citation) for turn in turns for citation in history.citations.of(turn)]


def evidence(access: Access) -> list[EvidenceLine]:
    in_turns = [(role_of(access, turn), cited) for turn, cited in cited_turns(access)]
    return evidence_in([*in_turns, *cited_in_replies(access)])


def cited_in_replies(access: Access) -> list[tuple[str, Citation]]:
    """They have no stance or design."""
    history = history_of(access)
    groups = history.comments_on.values() if history.has_replies else []
    citing = [(c, refs_in_reply(access.procedure, c)) for group in groups for c in group if c.link]
    return [
        (history.speakers[reply.thread["speaker"]].role.label, citation)
        for reply, refs in citing
        if refs and access.visibility.sees_comment(reply) and access.visibility.sees_words(reply)
        for citation in with_entries(map(Citation, refs), history.source_cache)
    ]


def role_of(access: Access, turn: Contribution) -> str:
    return access.procedure.role(turn.role).label


def evidence_in(cited: list[tuple[str, Citation]]) -> list[EvidenceLine]:
    """Each source once. Where those who cite it disagree about it, every reading shows."""
    roles = dict.fromkeys((citation.same, role) for role, citation in cited)
    return [
        EvidenceLine(
            citation=merged(group),
            stances=list({one.stance: one for one in group if one.stance}.values()),
            designs=list(
                dict.fromkeys(c.design_label for c in group if c.design and not c.is_missing)
            ),
            cited_by=[role for same, role in roles if same == group[0].same],
        )
        for group in grouped(citation for _, citation in cited)
    ]
