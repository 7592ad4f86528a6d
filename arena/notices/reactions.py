"""Who is told of what."""

from collections import defaultdict

from django.db.models import Q
from django.urls import reverse

from arena.base import plain_sql
from arena.engine import (
    AUDIENCE,
    Access,
    Arena,
    ArenaState,
    Comment,
    Office,
    Seat,
    Turn,
    facts,
    models,
    reactions,
)
from arena.notices.actions import ask_for, notify, send_link, write_to
from arena.notices.letter_progress import LETTER
from arena.notices.models import Notice
from arena.panels.queries import letters
from arena.people.models import User
from arena.reading.vacancies import Vacancy, vacancies

Kind = Notice.Kind
MORE_TIME = "You have been given more time"


def seated(arena: Arena, but: User | None = None) -> list[User]:
    """Everyone who was invited to it, guests included, and whoever proposed it."""
    seats = (seat for seat in ArenaState(arena).seats if seat.is_current and not seat.walked_in)
    people = [arena.proposer, *(seat.holder for seat in seats)]
    return [person for person in people if person and person != but]


@reactions.on(facts.SeatOffered)
def invited(arena: Arena, fact: facts.SeatOffered, by: User | None) -> None:
    if fact.person:
        notify(
            User.objects.filter(pk=fact.person), arena, Kind.INVITED, _invitation(arena, fact.role)
        )


@reactions.on(reactions.LinkAddressed)
def invited_by_link(arena: Arena | None, news: reactions.LinkAddressed, by: User | None) -> None:
    text = (
        _invitation(arena, news.issued.link.seat.role) if arena else "You are invited to join Crux"
    )
    send_link(news.issued, arena, text)
    if arena:
        notify([news.issued.link.seat.offered_to], arena, Kind.INVITED, text, unlisted=True)


def _invitation(arena: Arena, role: str) -> str:
    as_what = "to follow this" if role == AUDIENCE else f"as {arena.procedure.role(role).label}"
    return f"You are invited {as_what}"


OWE_A_TURN = """id IN (
    SELECT holder_id FROM process_turn turn JOIN process_seat seat ON seat.id = turn.seat_id
    WHERE stage_id = %s AND turn.state = %s AND seat.state = %s) ORDER BY id"""


@reactions.on(reactions.TurnsDealt)
def your_turn(arena: Arena, news: reactions.TurnsDealt, by: User | None) -> None:
    if arena.procedure.in_room:  # They are there, and it would be over before they read this.
        return
    stage = news.stage
    notify(
        plain_sql.rows(User, OWE_A_TURN, stage.pk, Turn.State.OPEN, Seat.State.ACCEPTED),
        arena,
        Kind.TURN,
        f"Your turn: {stage.title(arena.procedure)}",
        path=arena.address_for(stage.phase),
        once=f"turn-{stage.number}",
        stage=stage,
    )


@reactions.on(facts.StageOpened)
def open_to_you(arena: Arena, fact: facts.StageOpened, by: User | None) -> None:
    """Nobody owes an optional answer, so no turn tells those who joined that it can be given."""
    phase = arena.procedure.phase(fact.phase)
    joined = [role.key for role in arena.procedure.roles if role.joins_in and role.key in phase.who]
    if phase.optional and joined:
        _tell_privately(
            arena, Kind.TURN, f"Open to you in arena {arena.pk}: {phase.label}", role__in=phase.who
        )


def _tell_privately(arena: Arena, kind: Notice.Kind, text: str, **seats: object) -> None:
    """It stands outside the arena, whose clerks could otherwise read who was sent it."""
    held = arena.seats.filter(state=Seat.State.ACCEPTED, **seats).exclude(role=AUDIENCE)
    people = User.objects.filter(pk__in=held.values("holder"))
    notify(people, None, kind, text, path=arena.get_absolute_url())


@reactions.on(facts.Reminded)
def reminded(arena: Arena, fact: facts.Reminded, by: User | None) -> None:
    owing = User.objects.filter(seats__key__in=fact.seats)
    notify(owing, arena, Kind.DEADLINE, "A reminder: this is still waiting on you")


@reactions.on(facts.TurnExtended)
def more_time(arena: Arena, fact: facts.TurnExtended, by: User | None) -> None:
    stage = arena.stages.get(number=fact.stage)
    people = User.objects.filter(pk=fact.person or 0)
    notify(people, arena, Kind.DEADLINE, MORE_TIME, stage=stage, until=fact.until)


@reactions.on(facts.TimeAdded, facts.Resumed)
def more_time_for_all(arena: Arena, fact: facts.Fact, by: User | None) -> None:
    """Each is given their own deadline, which may be later than the phase's."""
    owed = Turn.objects.filter(
        stage__arena=arena, state=Turn.State.OPEN, seat__state=Seat.State.ACCEPTED
    )
    due = defaultdict(list)
    for turn in owed.exclude(seat__holder=by).select_related("stage", "seat__holder"):
        due[turn.stage, turn.due_at].append(turn.seat.holder)
    for (stage, until), people in due.items():
        notify(people, arena, Kind.DEADLINE, MORE_TIME, stage=stage, until=until)


@reactions.on(facts.SeatEnded)
def replaced(arena: Arena, fact: facts.SeatEnded, by: User | None) -> None:
    """It stands outside the arena, which may now be closed to them."""
    text = f"You no longer hold your seat in arena {arena.pk}"
    if fact.reason == facts.NOT_DRAWN:
        text = f"You were not drawn to sit in arena {arena.pk}. Thank you for standing"
    notify(
        User.objects.filter(pk=fact.person or 0),
        None,
        Kind.RULES,
        text,
        path=arena.get_absolute_url(),
    )


@reactions.on(facts.Entered)
def entered(arena: Arena, fact: facts.Entered, by: User | None) -> None:
    text = "What you said aloud was entered for you. Check it, and correct it if need be"
    notify(User.objects.filter(pk=fact.person or 0), arena, Kind.TURN, text)


@reactions.on(facts.Proposed)
def amended(arena: Arena, fact: facts.Proposed, by: User | None) -> None:
    if fact.version > 1 and not arena.is_over:
        path = reverse("rules", args=[arena.pk])
        text = "It was amended. See what changed, and whether it needs anything of you"
        notify(seated(arena, but=by), arena, Kind.RULES, text, path=path)


@reactions.on(facts.Commented)
def announced(arena: Arena, fact: facts.Commented, by: User | None) -> None:
    if fact.what in Comment.OFFICIAL:
        notify(seated(arena, but=by), arena, Kind.RULES, f"A {fact.what} was recorded")


@reactions.on(facts.Decided, facts.Withdrawn, facts.Voided)
def ended(arena: Arena, fact: facts.Fact, by: User | None) -> None:
    text = f"It was {fact.kind}"
    if isinstance(fact, facts.Decided):
        *earlier, outcome = arena.outcomes.all()
        text = "A new outcome supersedes the old one" if earlier else "The outcome is in"
        if outcome.on_appeal:
            cut = f", with {outcome.share}% of any payout or sanction" * (outcome.share < 100)
            text = f"The appeal is over, and the outcome stands{cut}"
    notify(seated(arena, but=by), arena, Kind.OUTCOME, text)
    if any(role.joins_in for role in arena.procedure.roles):
        _tell_privately(arena, Kind.OUTCOME, f"Arena {arena.pk}: {text.lower()}", walked_in=True)


@reactions.on(facts.Decided)
def letters_sent(arena: Arena, fact: facts.Decided, by: User | None) -> None:
    write_to(letters.to_send(arena), arena, LETTER)


@reactions.on(facts.Edited)
def redrafted(arena: Arena, fact: facts.Edited, by: User | None) -> None:
    stage = arena.stages.get(number=fact.stage)
    others = User.objects.filter(seats__turns__stage=stage).exclude(pk=fact.person or 0)
    text = f"{stage.title(arena.procedure)} has a new version to sign"
    notify(others, arena, Kind.TURN, text, path=arena.address_for(stage.phase), stage=stage)


@reactions.on(facts.SourceFlagged)
def source_flagged(arena: Arena, fact: facts.SourceFlagged, by: User | None) -> None:
    offer = ". You can reopen the question" if arena.is_over else ""
    chair = ArenaState(arena).presider or arena.proposer
    notify([chair], arena, Kind.OUTCOME, f"A source that it cites {fact.news}{offer}")


@reactions.on(facts.Paused)
def paused_by_the_clock(arena: Arena, fact: facts.Paused, by: User | None) -> None:
    if by is None:
        state, path = ArenaState(arena), reverse("admin:arena", args=[arena.pk])
        officers = [state.presider, *state.officers(Office.Kind.CLERK)]
        notify(
            officers, arena, Kind.OFFICE, "Crux has paused this, and it needs an officer", path=path
        )


@reactions.on(reactions.Reopened)
def reopened(arena: Arena, news: reactions.Reopened, by: User | None) -> None:
    text = "The outcome was sent back to be judged again, so its actions have lapsed"
    owners = [action.owner for action in arena.actions.filter(done_at=None, lapsed_at=None)]
    notify([*seated(arena), *owners], arena, Kind.OUTCOME, text)


@reactions.on(reactions.Unseated)
def seat_emptied(arena: Arena, news: reactions.Unseated, by: User | None) -> None:
    """Whoever convened an arena fills its seats by itself."""
    state, path = ArenaState(arena), reverse("admin:arena", args=[arena.pk])
    for role in () if arena.procedure.convened else sorted(news.roles):
        clerks = [] if role in state.confidential_roles else state.officers(Office.Kind.CLERK)
        officers = (person for person in (state.presider, *clerks) if person != by)
        text = f"A recusal has emptied a seat: {arena.procedure.role(role).label}"
        notify(officers, arena, Kind.OFFICE, text, path=path)


@reactions.on(
    facts.CaseMoved,
    facts.Paused,
    facts.Held,
    facts.Relieved,
    facts.Final,
    facts.SeatOpened,
    reactions.Unseated,
)
def may_lack_an_officer(arena: Arena, news: object, by: User | None) -> None:
    for vacancy in vacancies(ArenaState(arena)):
        ask_for(vacancy, arena, held_up=seated(arena), once=f"{vacancy.key}-{arena.stages.count()}")


@reactions.on(reactions.OfficeEnded)
def office_ended(_: None, news: reactions.OfficeEnded, by: User | None) -> None:
    waiting = Q(conflicts__state__in=models.Conflict.OPEN) | Q(status=Arena.Status.PAUSED)
    for arena in Arena.objects.filter(waiting, archived_at=None).distinct():
        may_lack_an_officer(arena, news, by)


@reactions.on(facts.Appointed)
def appointed(arena: Arena, fact: facts.Appointed, by: User | None) -> None:
    holder, path = User.objects.get(pk=fact.person), reverse("admin:arena", args=[arena.pk])
    text = f"You are now {fact.office} here"
    if ArenaState(arena).is_involved(holder):
        text, path = f"You were named {fact.office} here, but cannot act, since you take part", ""
    notify([holder], arena, Kind.OFFICE, text, path=path)


@reactions.on(reactions.TieNoticed)
def tie_noticed(arena: Arena, news: reactions.TieNoticed, by: User | None) -> None:
    text = "You share work here with one of its parties. If that is a conflict, disclose it"
    path = reverse("conflicts", args=[arena.pk])
    notify([news.person], arena, Kind.OFFICE, text, path=path, once="tie")


@reactions.on(facts.CaseMoved)
def case_moved(arena: Arena, fact: facts.CaseMoved, by: User | None) -> None:
    access, case = Access(arena.proposer, arena), arena.conflicts.get(key=fact.case)
    path = reverse("conflicts", args=[arena.pk])
    if case.state in models.Conflict.OPEN:
        awaited = access.conflicts.awaited_in(case)
        if not (awaited or case.blocks):  # One that holds anyone up is a vacancy like any other.
            ask_for(Vacancy.for_a(case), arena)
        others = (person for person in awaited if person != by)
        notify(others, arena, Kind.OFFICE, "A conflict needs you", path=path)
    elif case.state == models.Conflict.State.RECUSED and case.person != by:
        # It stands outside the arena, which is now closed to them.
        text = f"You are recused from {'an item of ' * bool(case.item)}arena {arena.pk}"
        notify([case.person], None, Kind.OFFICE, text, path=arena.get_absolute_url())
    elif (
        case.state != models.Conflict.State.LAPSED
        and case.person != by
        and case.source != case.Source.CRUX
    ):
        notify([case.person], arena, Kind.OFFICE, "Your conflict is settled", path=path)
