"""Filing an appeal, finding its panel, and carrying out its ruling."""

from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import dataclass

from django.db import transaction
from django.db.models import Count, Q

from arena.base import text
from arena.base.refusals import Invalid, NotFound, Refusal
from arena.ledger import amounts, books
from arena.ledger.models import TREASURY, Transfer
from arena.notices.actions import notify
from arena.notices.models import Notice
from arena.notices.reactions import seated
from arena.people.models import Interest, User
from arena.process.access import Access, Floor
from arena.process.actions import answering, convening, outcomes, progress, results, seating
from arena.process.actions.acting import acting, reason_given, ruling_on
from arena.process.actions.proposing import Proposal as Draft
from arena.process.actions.proposing import drawn_up
from arena.process.models import Arena, Hold, Seat
from arena.process.procedure.voting import Voting, with_voting
from arena.process.queries import catalogue
from arena.process.queries.answers import standing_figures
from arena.process.rules.plurality import Chosen
from governance import access as policy
from governance.actions import escalation, sanctions, treasury
from governance.actions.sittings import HANDED_OVER, STAND_IN
from governance.matters import Matter
from governance.models import Appeal, Report, Sanction

MECHANISM, PANELLIST, PANEL = "moderation_appeal", "panellist", 3
MOST_STATEMENT = 10_000
HALVED = 50
RULINGS = {"uphold": "upheld", "modify": "modified", "remand": "remanded", "void": "voided"}
MOOT = "The outcome that it was against no longer stands."
State = Appeal.State


@dataclass(frozen=True)
class Filing:
    ground: str
    statement: str
    # For one that is late. It stays nothing unless the ombudsperson agrees.
    asks_leave: bool = False


def appeal_outcome(*, actor: User, arena: Arena, filing: Filing) -> Appeal:
    with acting(actor, arena) as access:
        appeal = _filed(actor, access.arena, filing, policy.why_not_appeal(access))
        appeal.outcome = policy.appealed_outcome(access.arena)
        appeal.save()
        if appeal.state != State.LATE:
            _take_deposit(appeal)
        return _lodge(appeal, access.arena)


def appeal_sanction(*, actor: User, sanction: Sanction, filing: Filing) -> Appeal:
    if sanction.person_id != actor.principal:
        raise NotFound
    if sanction.report is None:
        raise policy.why_not_appeal_sanction(actor, sanction) or NotFound
    with ruling_on(sanction.report.arena) as arena:
        sanction.refresh_from_db()
        appeal = _filed(actor, arena, filing, policy.why_not_appeal_sanction(actor, sanction))
        appeal.sanction = sanction
        return _lodge(appeal, arena)


def appeal_matter(*, actor: User, matter: Matter, about: Arena, filing: Filing) -> Appeal:
    """Its package has asked its own policy. `about` is the arena that the panel reads first."""
    with ruling_on(about) as arena:
        pending = actor.appeals.filter(kind=matter.key, state__in=Appeal.PENDING).exists()
        one = Refusal("duplicate", "You already have such an appeal. Wait for it, or withdraw it.")
        appeal = _filed(actor, arena, filing, one if pending else None)
        appeal.kind, appeal.values = matter.key, matter.model_dump(mode="json")
        return _lodge(appeal, arena)


def rule_on_leave(*, actor: User, appeal: Appeal, grant: bool, reason: str) -> None:
    with _locked(appeal) as about:
        Access.require(policy.why_not_grant_leave(actor, appeal))
        reason = reason_given(reason, missing="Give your reason.")
        if grant and appeal.outcome and (about.status != Arena.Status.DECIDED or about.archived_at):
            raise Refusal("not-decided", "There is no longer an outcome that can be appealed.")
        appeal.state = State.WAITING if grant else State.REFUSED
        appeal.note = f"Leave was {'granted' if grant else 'refused'}: {reason}"
        _tell(appeal, f"Leave to appeal was {'granted' if grant else 'refused'}")
        _lodge(appeal, about)


def withdraw(*, actor: User, appeal: Appeal, reason: str) -> None:
    """Once it has been answered, withdrawing costs any deposit."""
    with _locked(appeal) as about:
        if actor != appeal.appellant:
            raise Refusal("not-yours", "Only the appellant can withdraw an appeal.")
        if appeal.state not in Appeal.PENDING:
            raise Refusal("over", "This appeal is over.")
        forfeit = appeal.arena is not None and not policy.is_moot(appeal)
        _end(appeal, about, reason_given(reason, missing="Give a reason."), forfeit=forfeit)


def sweep_appeals() -> None:
    """Ends the moot, hands an administrator's to a new Senate, and finds panels for the rest."""
    for appeal in Appeal.objects.filter(state__in=Appeal.PENDING).select_related("about", "arena"):
        stood_in = appeal.arena and appeal.arena.terms.notice == STAND_IN and policy.senate_sits()
        if not (stood_in or appeal.state == State.WAITING or policy.is_moot(appeal)):
            continue
        with _locked(appeal) as about:
            if appeal.state in Appeal.PENDING and policy.is_moot(appeal):
                _end(appeal, about, MOOT, forfeit=False)
                _tell(appeal, "Your appeal has ended, since the outcome no longer stands")
            elif stood_in and appeal.arena and appeal.state == State.OPEN:
                with ruling_on(appeal.arena, catch_up=False) as hearing:
                    _start_again(appeal, hearing, HANDED_OVER)
            if appeal.state == State.WAITING:
                _convene(appeal, about)


def replace_panellist(appeal: Appeal, hearing: Arena, recused: int | None) -> None:
    """The caller holds the hearing's lock."""
    if hearing.is_over:
        return
    appeal.stood_aside = [*appeal.stood_aside, recused]
    appeal.save(update_fields=["stood_aside"])
    floor = Floor(hearing)
    sitting = [s for s in floor.working_seats(PANELLIST) if not floor.is_recused(s.holder)]
    fresh = [p for p in _eligible(appeal) if all(seat.holder != p for seat in floor.seats)]
    if fresh and len(sitting) < PANEL:
        convening.let_in(appeal.about, fresh[:1])
        seating.refresh_turns(hearing, convening.seat(hearing, PANELLIST, fresh[0]))
    elif not sitting:
        _start_again(appeal, hearing, "The whole panel has been recused.")


def _start_again(appeal: Appeal, hearing: Arena, reason: str) -> None:
    """The stay holds while it waits for another panel."""
    filed = hearing.contributions.filter(stage__phase="filing").first()
    convening.adjourn(hearing, reason, by=None)
    appeal.arena, appeal.state, appeal.note = None, State.WAITING, reason
    appeal.statement = (filed and filed.values.get("statement")) or "As filed before."
    appeal.save()


def _end(appeal: Appeal, about: Arena, note: str, *, forfeit: bool) -> None:
    appeal.state, appeal.note = State.WITHDRAWN, note
    appeal.save()
    if appeal.arena:
        with ruling_on(appeal.arena, catch_up=False) as hearing:
            convening.adjourn(hearing, note, by=None)
    _release(appeal, about, "The appeal has ended.")
    _settle_deposit(appeal, forfeit=forfeit)


def conclude(appeal: Appeal, hearing: Arena) -> None:
    """The ruling is carried out once. The caller holds the hearing's lock."""
    if appeal.state != State.OPEN:
        return
    figures = standing_figures(hearing)[0]
    assert isinstance(figures, Chosen)
    ruling = RULINGS[figures.option]
    share = 100 if ruling != "modified" else HALVED if figures.amount is None else figures.amount
    who = "an administrator, with no Senate" if hearing.terms.notice == STAND_IN else "the panel"
    appeal.state, appeal.note = (
        State.DECIDED,
        f"{ruling.capitalize()} by {who}, in appeal {appeal.pk}.",
    )
    appeal.save()
    if appeal.sanction:
        _revise_sanction(appeal.sanction, ruling, share, appeal.note)
    elif appeal.matter:
        appeal.matter.revise(0 if ruling in ("voided", "remanded") else share, appeal.note)
    else:
        with ruling_on(appeal.about) as about:
            if not policy.is_moot(appeal):
                _revise_outcome(about, ruling, share, appeal.note)
            _release(appeal, about, appeal.note)
    _settle_deposit(appeal, forfeit=ruling == "upheld" and not figures.shortfall)
    _tell(appeal, f"Your appeal was decided: {ruling}")


@contextmanager
def _locked(appeal: Appeal) -> Iterator[Arena]:
    """The hearing is locked before the arena that it comes from, as when it concludes."""
    with transaction.atomic():
        if appeal.arena:
            with ruling_on(appeal.arena):
                pass
        with ruling_on(appeal.about) as about:
            appeal.refresh_from_db()
            yield about


def _filed(actor: User, about: Arena, filing: Filing, refusal: Refusal | None) -> Appeal:
    late = refusal is not None and refusal.code == "late"
    Access.require(None if late and filing.asks_leave else refusal)
    if filing.ground not in Appeal.Ground.values:
        raise Invalid("ground", f"Choose {text.listing(Appeal.Ground.values, 'or')}.")
    statement = text.checked(
        filing.statement, field="statement", most=MOST_STATEMENT, missing="Say what went wrong."
    )
    state = State.LATE if late else State.WAITING
    return Appeal(
        appellant=actor, about=about, ground=filing.ground, statement=statement, state=state
    )


def _lodge(appeal: Appeal, about: Arena) -> Appeal:
    appeal.save()
    if appeal.state == State.LATE:
        ombudspeople = policy.ombudspeople_for(appeal)
        appeal.note = (
            "" if ombudspeople else "It needs an ombudsperson, whom an administrator must appoint."
        )
        appeal.save()
        notify(
            ombudspeople,
            None,
            Notice.Kind.APPEAL,
            "A late appeal asks for leave",
            path=appeal.get_absolute_url(),
        )
    elif appeal.state == State.WAITING:
        if appeal.outcome:
            appeal.hold = results.hold(
                about, Hold.Kind.APPEAL, "An appeal has stayed every action."
            )
            notify(
                seated(about, but=appeal.appellant),
                about,
                Notice.Kind.APPEAL,
                "The outcome is under appeal",
            )
        _convene(appeal, about)
    return appeal


def _eligible(appeal: Appeal) -> list[User]:
    """Whoever has heard fewest appeals comes first, and then the most senior."""
    pool = policy.senators() or policy.administrators()
    sides = {appeal.appellant.principal, *(appeal.matter.concerns if appeal.matter else ())}
    if appeal.sanction and appeal.sanction.report:
        sides |= {appeal.sanction.by_id or 0, appeal.sanction.report.by.principal}
    else:
        parties = (
            s for s in Floor(appeal.about).seats if appeal.about.procedure.role(s.role).may_appeal
        )
        sides |= {seat.holder.principal for seat in parties if seat.holder}
    ties = Interest.objects.filter(Q(person__in=sides) | Q(member__in=sides), ended_at=None)
    tied = {person for pair in ties.values_list("person", "member") for person in pair}
    free = [
        p
        for p in policy.uninvolved(pool, appeal.about)
        if p.pk not in {*sides, *tied, *appeal.stood_aside} and not p.is_suspended
    ]
    heard = dict(
        Seat.objects.filter(role_ref=RoleRef.APPEALS_PANEL, holder__in=free)
        .order_by()
        .values_list("holder")
        .annotate(Count("pk"))
    )
    return sorted(free, key=lambda person: heard.get(person.pk, 0))


def _convene(appeal: Appeal, about: Arena) -> None:
    by_administrator, free = not policy.senate_sits(), _eligible(appeal)
    if (lacking := (1 if by_administrator else PANEL) - len(free)) > 0:
        who = (
            "a Senate, or an administrator"
            if by_administrator
            else text.count(lacking, "more senator")
        )
        appeal.note = f"It needs {who} with no part in it."
        appeal.save()
        return
    panel = free if by_administrator else free[:PANEL]
    mechanism, floor = catalogue.mechanism(MECHANISM), Floor(about)
    decider = appeal.sanction.by if appeal.sanction else floor.presider
    blind = any(
        seat.blind
        for seat in floor.seats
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
        blinding="unnamed" if blind else "unnamed_panel" if has_blind_roles else None,
        notice=STAND_IN if by_administrator else "",
    )
    terms = drawn_up(mechanism, draft)
    if by_administrator:
        minutes = terms.procedure.phases[-1].minutes
        procedure = with_voting(
            terms.procedure, Voting(minutes=minutes, quorum="0", by_any_one=True)
        )
        terms = terms.model_copy(update={"procedure": procedure})
    seats = {
        "appellant": [appeal.appellant],
        "decider": [decider] if decider and decider.principal != appeal.appellant.principal else [],
        "ombudsperson": [p for p in policy.ombudspeople_for(appeal) if p not in panel][:1],
        PANELLIST: panel,
    }
    convening.let_in(about, panel)
    hearing = convening.convene(mechanism, terms, seats, front=appeal.get_absolute_url())
    filing = {"ground": appeal.ground, "statement": appeal.statement}
    appeal.arena, appeal.state, appeal.statement, appeal.note = hearing, State.OPEN, "", ""
    appeal.save()
    if appeal.appellant.is_active:
        answering.submit(
            actor=appeal.appellant, arena=hearing, phase="filing", given={None: filing}
        )
    notify(
        panel,
        hearing,
        Notice.Kind.APPEAL,
        "You are to hear an appeal",
        path=appeal.get_absolute_url(),
    )


def _revise_outcome(about: Arena, ruling: str, share: int, note: str) -> None:
    if ruling == "voided":
        outcomes.declare_void(about, note, by=None)
    elif about.status != Arena.Status.DECIDED:
        return  # It is already being judged again.
    elif ruling == "remanded":
        escalation.drop_pending(about, "The outcome was remanded on appeal.")
        treasury.cancel_proposed(about, "The outcome was remanded on appeal.")
        progress.remand(about, note)
    else:
        results.review(about, ruling, share, note)


def _revise_sanction(sanction: Sanction, ruling: str, share: int, note: str) -> None:
    if ruling == "modified":
        sanctions.lessen(sanction, share, note)
    elif ruling != "upheld":
        sanctions.lift(sanction, note)
    if ruling == "remanded":
        Report.objects.filter(pk=sanction.report_id or 0).update(closed_by=None, finding=note)


def _release(appeal: Appeal, about: Arena, resolution: str) -> None:
    if appeal.hold:
        results.release(about, appeal.hold, resolution, by=None)


def _take_deposit(appeal: Appeal) -> None:
    if tokens := catalogue.policies()["deposit"].setting.model_dump()["appeal_tokens"]:
        to = {books.escrow(f"appeal-{appeal.pk}"): amounts.thousandths(tokens)}
        memo, wallet = f"Deposit, appeal {appeal.pk}", books.wallet(appeal.appellant_id)
        books.move(
            f"deposit:{appeal.pk}", Transfer.Kind.DEPOSIT, wallet, to, memo, appeal.appellant
        )


def _settle_deposit(appeal: Appeal, *, forfeit: bool) -> None:
    kind = Transfer.Kind.FORFEIT if forfeit else Transfer.Kind.RETURN
    to = TREASURY if forfeit else books.wallet(appeal.appellant_id)
    memo = f"Deposit {'forfeited' if forfeit else 'returned'}, appeal {appeal.pk}"
    books.empty(f"undeposit:{appeal.pk}", kind, books.escrow(f"appeal-{appeal.pk}"), to, memo, None)


def _tell(appeal: Appeal, words: str) -> None:
    notify([appeal.appellant], None, Notice.Kind.APPEAL, words, path=appeal.get_absolute_url())
