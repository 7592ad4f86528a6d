"""Filing an appeal, and carrying out its ruling."""

from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import dataclass

from django.db import transaction

from arena.base import text
from arena.base.refusals import Invalid, NotFound, Refusal
from arena.base.text import reason_given
from arena.catalogue.rules.plurality import PluralityFigures
from arena.engine import (
    Access,
    Arena,
    Hold,
    acting,
    convening,
    installed,
    outcomes,
    progress,
    results,
    ruling_on,
)
from arena.ledger import amounts, books
from arena.ledger.models import TREASURY, Transfer
from arena.notices.actions import ask_for, notify
from arena.notices.models import Notice
from arena.notices.reactions import seated
from arena.people.models import User
from arena.reading.vacancies import Vacancy
from governance import access as policy
from governance.actions import appeal_panels, sanctions
from governance.actions.sittings import HANDED_OVER, STAND_IN
from governance.matters import Matter
from governance.models import Appeal, Report, Sanction

MOST_STATEMENT = 10_000
HALVED = 50
RULINGS = {"uphold": "upheld", "modify": "modified", "remand": "remanded", "void": "voided"}
MOOT = "What it was against no longer stands."
# For each ruling: how the appellant fared, and what becomes of what they appealed against.
FARED = {
    "upheld": ("lost", "stands"),
    "modified": ("partly won", "stands in part"),
    "remanded": ("won", "is to be decided again"),
    "voided": ("won", "no longer stands"),
}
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


def move_appeals_on() -> None:
    """Ends the moot, hands an administrator's to a new Senate, and finds panels for the rest."""
    for appeal in Appeal.objects.filter(state__in=Appeal.PENDING).select_related("about", "arena"):
        stood_in = appeal.arena and appeal.arena.terms.notice == STAND_IN and policy.senate_sits()
        if not (stood_in or appeal.state == State.WAITING or policy.is_moot(appeal)):
            continue
        with _locked(appeal) as about:
            end_if_moot(appeal)
            if stood_in and appeal.arena and appeal.state == State.OPEN:
                with ruling_on(appeal.arena, catch_up=False) as hearing:
                    appeal_panels.start_again(appeal, hearing, HANDED_OVER)
            if appeal.state == State.WAITING:
                appeal_panels.convene(appeal, about)


def end_if_moot(appeal: Appeal) -> None:
    with _locked(appeal) as about:
        if appeal.state in Appeal.PENDING and policy.is_moot(appeal):
            _end(appeal, about, MOOT, forfeit=False)
            _tell(appeal, f"Your appeal has ended, since {appeal.against} no longer stands")


def _end(appeal: Appeal, about: Arena, note: str, *, forfeit: bool) -> None:
    if appeal.hold and not policy.is_moot(appeal):
        _tell_of_the_stay(appeal, about)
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
    if appeal.sanction and policy.is_moot(appeal):
        appeal.state, appeal.note = State.WITHDRAWN, MOOT
        appeal.save()
        _tell(appeal, f"Your appeal has ended, since {appeal.against} no longer stands")
        return
    figures = hearing.outcome_figures()[0]
    assert isinstance(figures, PluralityFigures)
    ruling = RULINGS[figures.option]
    share = 100 if ruling != "modified" else HALVED if figures.amount is None else figures.amount
    who = "an administrator, with no Senate" if hearing.terms.notice == STAND_IN else "the panel"
    fared, what = FARED[ruling]
    appeal.state = State.DECIDED
    appeal.note = f"The appellant {fared}: it was {ruling} by {who}, in appeal {appeal.pk}."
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
    _tell(appeal, f"You {fared} your appeal: {appeal.against} {what}")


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
        if not ombudspeople:
            ask_for(Vacancy("Your late appeal", "an ombudsperson"), about, [appeal.appellant])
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
        appeal_panels.convene(appeal, about)
        if appeal.state == State.WAITING:
            text = f"An appeal has no panel. {appeal.note}".removesuffix(".")
            _tell(appeal, text)
            notify(policy.administrators(), None, Notice.Kind.OFFICE, text, path="/senate/")
    return appeal


def _revise_outcome(about: Arena, ruling: str, share: int, note: str) -> None:
    if ruling == "voided":
        outcomes.declare_void(about, note, by=None)
    elif about.status != Arena.Status.DECIDED:
        return  # It is already being judged again.
    elif ruling == "remanded":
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
    if tokens := installed.policies()["deposit"].setting.model_dump()["appeal_tokens"]:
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


def _tell_of_the_stay(appeal: Appeal, about: Arena) -> None:
    others = about.holds.filter(kind=Hold.Kind.APPEAL, released_at=None).exclude(appeal=appeal)
    after = "Another still stays the outcome" if others else "The outcome is no longer stayed"
    owners = [action.owner for action in about.actions.filter(done_at=None, lapsed_at=None)]
    told = [*seated(about, but=appeal.appellant), *owners]
    notify(told, about, Notice.Kind.APPEAL, f"An appeal was withdrawn. {after}")


def _tell(appeal: Appeal, words: str) -> None:
    notify([appeal.appellant], None, Notice.Kind.APPEAL, words, path=appeal.get_absolute_url())
