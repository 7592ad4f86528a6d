"""Everything that is due, overdue, blocked or awaiting acceptance, across an officer's arenas.

It takes the same few queries for any number of arenas. Only the page that is shown reads rules.
"""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace
from datetime import UTC, datetime

from django.db.models import Exists, Max, OuterRef, Q, QuerySet

from arena.base import clock
from arena.base.times import end_of
from arena.people.models import User
from arena.process.access import blinded_in
from arena.process.access.scopes import (
    bars_of,
    cases_for,
    clerked_by,
    followed_by,
    live_actions,
    presided_by,
)
from arena.process.models import Action, Arena, Conflict, Hold, Outcome, Seat, Stage, Turn
from arena.reading.waiting import LIVE
from arena.spec import AUDIENCE

STATES = {
    "overdue": "Overdue",
    "blocked": "Blocked",
    "acceptance": "Awaiting acceptance",
    "due": "Due",
}
HOLDS: dict[str, tuple[str, str, str]] = {
    Hold.Kind.SENATE: ("The outcome waits for the Senate", "", "Look"),
    Hold.Kind.APPEAL: ("The outcome is under appeal", "", "Look"),
    Hold.Kind.GATE: ("The outcome has not passed a gate", "", "Look"),
    Hold.Kind.DISPUTE: ("The outcome is disputed, for the presiding officer", "", "Look"),
    Hold.Kind.CONFLICT: ("The outcome waits for a ruling on a conflict", "", "Look"),
    Hold.Kind.RECUSAL: ("The outcome must be counted again", "recount", "Recount"),
}


@dataclass(frozen=True)
class DocketRow:
    """`what` may name {phase} and {role}. `act` is the next action, to be taken `on` something."""

    arena: int
    state: str
    what: str
    act: str
    act_label: str
    on: str = ""
    who: str = ""
    due_at: datetime | None = None
    phase: str = ""
    role: str = ""
    # For a deadline that can be extended: its stage.
    stage: int = 0
    question: str = ""
    mechanism: str = ""

    @property
    def name(self) -> str:
        """As the forms that act on many name it, or empty if none does."""
        applies = self.stage or self.act in ("remind", "archive")
        return f"{self.arena}-{self.stage}-{self.on}" if applies else ""


def docket(person: User, narrowed: Q | None = None) -> list[DocketRow]:
    """Most pressing first. `described` makes a page of these ready to show."""
    arenas = clerked_by(person).filter(narrowed or Q(), archived_at=None).values("pk")
    decided = arenas.filter(status=Arena.Status.DECIDED).exclude(pk__in=blinded_in(person))
    rows = [
        *_turns(person, arenas),
        *_seats(person, arenas),
        *_confidential_turns(person, arenas),
        *_arenas(arenas),
        *_outcome_status(decided),
        *_cases(person, arenas, narrowed or Q()),
    ]
    order, never = list(STATES), datetime.max.replace(tzinfo=UTC)
    return sorted(rows, key=lambda row: (order.index(row.state), row.due_at or never, row.arena))


def described(rows: Sequence[DocketRow]) -> list[DocketRow]:
    arenas = Arena.objects.in_bulk({row.arena for row in rows})

    def filled(row: DocketRow) -> DocketRow:
        arena = arenas[row.arena]
        phase = arena.procedure.phase(row.phase).label if row.phase else ""
        role = arena.procedure.role(row.role).label if row.role else ""
        what = row.what.format(phase=phase, role=role) if phase or role else row.what
        row = replace(row, what=what, question=arena.question, mechanism=arena.procedure.label)
        return _unextendable(row) if row.stage and _is_fixed(arena, row.phase) else row

    return [filled(row) for row in rows]


def _is_fixed(arena: Arena, key: str) -> bool:
    phase = arena.procedure.phase(key)
    return bool(phase.until or phase.waits_for)


def _unextendable(row: DocketRow) -> DocketRow:
    """Ticked with others, it would stop them all from being extended."""
    if row.act != "extend":
        return replace(row, stage=0)
    act, label = ("remind", "Remind") if row.on else ("", "Look")
    return replace(row, stage=0, act=act, act_label=label)


def _turns(person: User, arenas: QuerySet[Arena, object]) -> Iterator[DocketRow]:
    barred = bars_of(person).filter(arena=OuterRef("stage__arena"), item=OuterRef("item"))
    turns = Turn.objects.filter(
        ~Exists(barred),
        seat__in=followed_by(person).filter(arena__in=arenas),
        stage__arena__in=arenas.filter(status=Arena.Status.RUNNING),
        stage__closed_at=None,
        state__in=[Turn.State.OPEN, Turn.State.MISSED, Turn.State.RECUSED],
        seat__state=Seat.State.ACCEPTED,
    )
    columns = ["stage__arena", "stage__number", "stage__phase", "seat__key", "seat__role"]
    grouped = turns.order_by().values_list(*columns, "seat__holder__name", "state")
    for arena, stage, phase, seat, role, who, state, due_at in grouped.annotate(Max("due_at")):
        row = DocketRow(
            arena, "due", "{phase}", "extend", "Extend", seat, who, due_at, phase, role, stage
        )
        if state == Turn.State.RECUSED:
            what = "{phase}: recused from an item. Check that enough judges are left for it"
            yield replace(row, what=what, act="", act_label="Look", stage=0)
        elif state == Turn.State.MISSED:
            yield replace(
                row, state="overdue", what="{phase}: missed", act="reassign", act_label="Replace"
            )
        else:
            yield replace(row, state="overdue") if due_at <= clock.now() else row


def _confidential_turns(person: User, arenas: QuerySet[Arena, object]) -> Iterator[DocketRow]:
    """One row for the phase, with no names."""
    running = arenas.filter(status=Arena.Status.RUNNING).exclude(pk__in=presided_by(person))
    owed = Turn.objects.filter(state=Turn.State.OPEN, seat__confidential_after__isnull=False)
    stages = Stage.objects.filter(Exists(owed.filter(stage=OuterRef("pk"))), arena__in=running)
    for arena, number, phase, due_at in stages.values_list("arena", "number", "phase", "due_at"):
        state = "overdue" if due_at <= clock.now() else "due"
        yield DocketRow(
            arena, state, "{phase}", "extend", "Extend", "", "", due_at, phase, stage=number
        )


def _seats(person: User, arenas: QuerySet[Arena, object]) -> Iterator[DocketRow]:
    unfilled = (
        followed_by(person)
        .filter(
            arena__in=arenas.filter(status__in=LIVE),
            state__in=[Seat.State.OPEN, Seat.State.INVITED],
        )
        .exclude(role=AUDIENCE)
    )
    columns = ["arena", "key", "role", "state", "holder__name", "link__email", "link__expires_at"]
    for arena, seat, role, state, name, email, expires_at in unfilled.values_list(*columns):
        row = DocketRow(
            arena, "blocked", "Nobody is seated as {role}", "reassign", "Fill it", seat, role=role
        )
        if state == Seat.State.OPEN:
            yield row
        elif name:
            yield replace(
                row,
                state="acceptance",
                what="Invited as {role}",
                who=name,
                act="remind",
                act_label="Remind",
            )
        else:
            expired = expires_at is not None and expires_at <= clock.now()
            yield replace(
                row,
                state="blocked" if expired else "acceptance",
                what="The link for {role} " + ("has expired" if expired else "is unused"),
                who=email or "",
                act_label="Invite anew",
            )


def _arenas(arenas: QuerySet[Arena, object]) -> Iterator[DocketRow]:
    seats = Seat.objects.filter(arena=OuterRef("pk")).exclude(role=AUDIENCE)
    stage = Stage.objects.filter(arena=OuterRef("pk"), closed_at=None)
    live = Arena.objects.filter(pk__in=arenas, status__in=LIVE).annotate(
        unfilled=Exists(seats.filter(state__in=[Seat.State.OPEN, Seat.State.INVITED])),
        owed=Exists(stage.filter(turns__state=Turn.State.OPEN)),
        number=stage.values("number"),
        phase=stage.values("phase"),
    )
    columns = ["pk", "status", "status_reason", "pending_version", "due_at", "unfilled", "owed"]
    for values in live.values_list(*columns, "number", "phase"):
        arena, status, reason, pending, due_at, unfilled, owed, number, phase = values
        if pending:
            yield DocketRow(
                arena, "acceptance", f"Version {pending} of the rules", "remind", "Remind"
            )
        if status == Arena.Status.PAUSED:
            yield DocketRow(arena, "blocked", f"Paused. {reason}", "resume", "Resume")
        elif status == Arena.Status.GATHERING and not (unfilled or pending):
            yield DocketRow(
                arena, "blocked", "All have accepted, and it has not been opened", "", "Look"
            )
        elif status == Arena.Status.RUNNING and not owed:
            what = "{phase}: open to the audience"
            yield DocketRow(
                arena, "due", what, "extend", "Extend", "", "", due_at, phase, stage=number
            )


def _outcome_status(decided: QuerySet[Arena, object]) -> Iterator[DocketRow]:
    holds = Hold.objects.filter(arena__in=decided, released_at=None)
    for arena, key, kind in holds.values_list("arena", "key", "kind"):
        yield DocketRow(arena, "blocked", *HOLDS[kind], key)
    actions = Action.objects.filter(arena__in=decided, done_at=None, lapsed_at=None)
    live = live_actions().filter(arena__in=decided)
    for arena, title, due_on in live.values_list("arena", "title", "due_on"):
        due_at = end_of(due_on)
        state = "overdue" if due_at <= clock.now() else "due"
        yield DocketRow(arena, state, f"Action: {title}", "", "Look", due_at=due_at)
    final = Outcome.objects.filter(arena__in=decided, state=Outcome.State.FINAL)
    done = final.exclude(arena__in=holds.values("arena")).exclude(arena__in=actions.values("arena"))
    for arena in done.values_list("arena", flat=True):
        yield DocketRow(arena, "due", "Finished, and ready for the archive", "archive", "Archive")


def _cases(person: User, arenas: QuerySet[Arena, object], narrowed: Q) -> Iterator[DocketRow]:
    theirs = cases_for(person).filter(arena__in=Arena.objects.filter(narrowed))
    columns = ["arena", "key", "state", "arena__high_stakes", "person__name"]
    for arena, key, state, high_stakes, name in theirs.values_list(*columns):
        blocks = high_stakes or state in Conflict.PENDING
        proposed = state == Conflict.State.PROPOSED
        what = "A proposal on a conflict" if proposed else f"A conflict is {state}"
        label = "Rule" if proposed else "Review"
        yield DocketRow(arena, "blocked" if blocks else "due", what, "case", label, key, name or "")
    blocking = Q(state__in=Conflict.PENDING) | Q(state__in=Conflict.OPEN, arena__high_stakes=True)
    others = Conflict.objects.filter(blocking, arena__in=arenas.filter(status__in=LIVE))
    others = others.exclude(arena__in=theirs.values("arena")).order_by().distinct()
    for arena in others.values_list("arena", flat=True):
        yield DocketRow(
            arena, "blocked", "A conflict waits for a conflict officer or a ruling", "", "Look"
        )
