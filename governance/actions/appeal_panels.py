"""Finding those who will hear an appeal, and others when they must stand aside."""

from django.db.models import Count, Q

from arena.base import text
from arena.engine import (
    Arena,
    ArenaState,
    Contribution,
    Seat,
    answering,
    convening,
    facts,
    installed,
    seating,
    spec,
)
from arena.notices.actions import notify
from arena.notices.models import Notice
from arena.people.models import Interest, User
from arena.setup.actions.proposing import ArenaProposal as Draft
from arena.setup.actions.proposing import drawn_up
from governance import access as policy
from governance.actions.sittings import SENATOR, STAND_IN
from governance.models import Appeal

MECHANISM, PANELLIST, PANEL = "moderation_appeal", "panellist", 3
RULINGS = (facts.HoldReleased, facts.CaseMoved, facts.PayoutMoved)
MADE_UP = (
    "Senators who have voted on this matter cannot hear its appeal. So the panel is those who have "
    "not, and administrators with no part in it."
)
State = Appeal.State


def convene(appeal: Appeal, about: Arena) -> None:
    by_administrator, free = not policy.senate_sits(), _eligible(appeal)
    has_voted = bool(_prejudged(appeal) & {senator.pk for senator in policy.senators()})
    if (lacking := (1 if by_administrator or has_voted else PANEL) - len(free)) > 0:
        who = text.count(lacking, "more senator")
        if by_administrator or has_voted:
            who = f"{'a Senate' if by_administrator else 'a senator'}, or an administrator"
        appeal.note = f"It needs {who} with no part in it."
        appeal.save()
        return
    panel = free if by_administrator else free[:PANEL]
    is_short = len(panel) < PANEL or not all(map(policy.is_senator, panel))
    mechanism, state = installed.mechanism(MECHANISM), ArenaState(about)
    decider = appeal.sanction.by if appeal.sanction else state.presider
    blind = any(
        seat.blind
        for seat in state.seats
        if seat.holder
        and seat.holder.principal == appeal.appellant.principal
        and not seat.walked_in
    )
    # A senator who is passed over for a panel that is shown must have had a seat, blind or not.
    has_blind_roles = any(role.blind for role in about.procedure.roles)
    audience = Arena.Audience.MEMBERS if appeal.matter else Arena.Audience.INVITED
    draft = Draft(
        question=appeal.title,
        background=appeal.matter.explanation if appeal.matter else None,
        audience=about.audience if appeal.outcome else audience.value,
        lab=about.terms.lab,
        blinding="unnamed" if blind else "unnamed_panel" if has_blind_roles else None,
        notice=STAND_IN if by_administrator else MADE_UP if is_short else "",
    )
    terms = drawn_up(mechanism, draft)
    if by_administrator:
        minutes = terms.procedure.phases[-1].minutes
        procedure = spec.with_voting(
            terms.procedure, spec.Voting(minutes=minutes, quorum="0", by_any_one=True)
        )
        terms = terms.model_copy(update={"procedure": procedure})
    seats = {
        "appellant": [appeal.appellant],
        "decider": [decider] if decider and decider.principal != appeal.appellant.principal else [],
        "ombudsperson": [p for p in policy.ombudspeople_for(appeal) if p not in panel][:1],
        PANELLIST: panel,
    }
    convening.let_in(about, panel)
    hearing = convening.convene(mechanism, terms, seats, parent_url=appeal.get_absolute_url())
    filing = {"ground": appeal.ground, "statement": appeal.statement}
    appeal.arena, appeal.state, appeal.statement, appeal.note = hearing, State.OPEN, "", ""
    appeal.save()
    if appeal.appellant.is_active:
        answering.submit(
            actor=appeal.appellant, arena=hearing, phase="filing", given={None: filing}
        )
        hearing.notices.filter(stage__phase="filing").delete()  # That was never theirs to do.
    notify(
        panel,
        hearing,
        Notice.Kind.APPEAL,
        "You are to hear an appeal",
        path=appeal.get_absolute_url(),
    )


def replace_panellist(appeal: Appeal, hearing: Arena, recused: int | None) -> None:
    """The caller holds the hearing's lock."""
    if hearing.is_over:
        return
    appeal.stood_aside = [*appeal.stood_aside, recused]
    appeal.save(update_fields=["stood_aside"])
    state = ArenaState(hearing)
    sitting = [s for s in state.working_seats(PANELLIST) if not state.is_recused(s.holder)]
    fresh = [p for p in _eligible(appeal) if all(seat.holder != p for seat in state.seats)]
    if fresh and len(sitting) < PANEL:
        convening.let_in(appeal.about, fresh[:1])
        seating.refresh_turns(hearing, convening.seat(hearing, PANELLIST, fresh[0]))
    elif not sitting:
        start_again(appeal, hearing, "The whole panel has been recused.")


def start_again(appeal: Appeal, hearing: Arena, reason: str) -> None:
    """The stay holds while it waits for another panel."""
    filed = hearing.contributions.filter(stage__phase="filing").first()
    convening.adjourn(hearing, reason, by=None)
    appeal.arena, appeal.state, appeal.note = None, State.WAITING, reason
    appeal.statement = (filed and filed.values.get("statement")) or "As filed before."
    appeal.save()


def _eligible(appeal: Appeal) -> list[User]:
    """Whoever has heard fewest appeals comes first, and then the most senior.

    Administrators come last, and only if there is no Senate or it has voted on the matter.
    """
    senators, prejudged = policy.senators(), _prejudged(appeal)
    spare = not senators or any(senator.pk in prejudged for senator in senators)
    pool = dict.fromkeys([*senators, *(policy.administrators() if spare else [])])
    sides = {appeal.appellant.principal, *(appeal.matter.concerns if appeal.matter else ())}
    if appeal.sanction and appeal.sanction.report:
        sides |= {appeal.sanction.by_id or 0, appeal.sanction.report.by.principal}
    else:
        parties = (
            s
            for s in ArenaState(appeal.about).seats
            if appeal.about.procedure.role(s.role).may_appeal
        )
        sides |= {seat.holder.principal for seat in parties if seat.holder}
    ties = Interest.objects.filter(Q(person__in=sides) | Q(member__in=sides), ended_at=None)
    tied = {person for pair in ties.values_list("person", "member") for person in pair}
    free = [
        p
        for p in policy.uninvolved(pool, appeal.about)
        if p.pk not in {*sides, *tied, *prejudged, *appeal.stood_aside} and not p.is_suspended
    ]
    heard = dict(
        Seat.objects.filter(role_ref=spec.RoleRef.APPEALS_PANEL, holder__in=free)
        .order_by()
        .values_list("holder")
        .annotate(Count("pk"))
    )
    return sorted(free, key=lambda person: (person not in senators, heard.get(person.pk, 0)))


def _prejudged(appeal: Appeal) -> set[int]:
    """Whoever has voted on the arena, whichever way, or has ruled in it as an officer."""
    if appeal.sanction:
        return set()
    votes = Arena.objects.filter(proposal__about=appeal.about)
    cast = Contribution.objects.filter(arena__in=votes, role=SENATOR)
    ruled = appeal.about.events.filter(kind__in=[fact.kind for fact in RULINGS]).exclude(actor=None)
    return {*cast.values_list("author", flat=True), *ruled.values_list("actor", flat=True)}
