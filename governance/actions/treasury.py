"""Issuing tokens, and paying them out. An outcome only proposes: a steward releases."""

import contextlib
from decimal import Decimal

from django.db import IntegrityError, transaction

from arena.base import text
from arena.base.digests import random_key
from arena.base.refusals import Blocked, Invalid, Refusal
from arena.ledger import amounts, books
from arena.ledger.models import ISSUED, TREASURY, OutsidePayment, Transfer
from arena.notices.actions import notify
from arena.notices.models import Notice
from arena.people.access import administrator
from arena.people.models import User
from arena.process import facts
from arena.process.access import Floor
from arena.process.actions.acting import acting, reason_given
from arena.process.actions.record import record
from arena.process.models import Arena, Office
from arena.process.queries.answers import standing_figures
from governance import access as policy
from governance import checks
from governance.actions import gates
from governance.actions.journal import Mandate, lock_journal, minute
from governance.models import Payout

Kind = Transfer.Kind


@transaction.atomic
def fund(*, actor: User, tokens: Decimal | int, reason: str) -> None:
    """An administrator's: until there is a Senate, and once after if it has nothing."""
    administrator(actor)
    lock_journal()
    if policy.senate_sits() and books.balance(ISSUED):
        raise Refusal("senate", "Only the Senate can issue more tokens. Make a proposal.")
    issue(
        amounts.thousandths(tokens), Mandate(reason_given(reason, missing="Give a reason."), actor)
    )


def issue(amount: int, mandate: Mandate) -> None:
    key = f"issue:{mandate.proposal.pk if mandate.proposal else random_key()}"
    minute(f"{amounts.written(amount)} tokens were issued to the treasury.", mandate)
    books.move(key, Kind.ISSUE, ISSUED, {TREASURY: amount}, "Issued", mandate.by)


def follow_outcome(arena: Arena) -> None:
    """Each new outcome proposes afresh. The caller holds the arena's lock."""
    cancel_proposed(arena, "The outcome was superseded.")
    tokens, favourable = arena.terms.stakes.payout_tokens, standing_figures(arena)[0].favourable
    outcome = arena.outcomes.latest("pk")
    if not tokens or favourable is None or any(f.shortfall for f in standing_figures(arena)):
        return
    if arena.payouts.filter(state=Payout.State.CANCELLED).exclude(settled_by=None).exists():
        return  # A steward declined it, and only the Senate can now pay.
    pays, floor = arena.procedure.pays, Floor(arena)
    roles = pays.favourable if favourable else pays.unfavourable
    seats = [seat for role in roles for seat in floor.working_seats(role) if seat.is_accepted]
    payees = list(dict.fromkeys(seat.holder_id for seat in seats if seat.holder_id))
    propose_payout(arena, payees, amounts.thousandths(tokens) * outcome.share // 100)


def propose_payout(arena: Arena, payees: list[int], amount: int) -> None:
    """It is reserved now if the treasury has it, and otherwise when it is released."""
    if not (payees and amount) or arena.payouts.filter(state=Payout.State.RELEASED).exists():
        return
    shares = zip(payees, amounts.split(amount, len(payees)), strict=True)
    payout = arena.payouts.create(shares=[[payee, share] for payee, share in shares if share])
    record(arena, facts.PayoutMoved("", amounts.written(amount), "proposed"), by=None)
    if books.balance(TREASURY) >= amount:
        with contextlib.suppress(Refusal):
            _reserve(payout, None)


def cancel_proposed(arena: Arena, reason: str, by: User | None = None) -> None:
    for payout in arena.payouts.filter(state=Payout.State.PROPOSED):
        _settle(arena, payout, Payout.State.CANCELLED, reason, by)
        memo = f"No longer reserved, arena {arena.pk}"
        books.empty(f"unreserve:{payout.pk}", Kind.RETURN, payout.reserve, TREASURY, memo, by)


def release(*, actor: User, payout: Payout) -> None:
    """Once, after finality, with no hold open and every gate passed."""
    with acting(actor, payout.arena) as access:
        payout.refresh_from_db()
        access.require(policy.why_not_steward(access, payout) or access.why_not_irreversible())
        arena = access.arena
        payees = User.objects.filter(pk__in=[payee for payee, _ in payout.shares])
        if payees.filter(is_active=False).exists():
            message = "One of its payees has closed their account. Decline it, and ask the Senate."
            raise Refusal("closed-account", message)
        if missing := gates.run(arena, checks.PAYOUT, by=actor):
            raise Blocked("gate", " ".join(missing))
        if not books.balance(payout.reserve):
            _reserve(payout, actor)
        wallets = {books.wallet(payee): share for payee, share in payout.shares}
        books.move(
            f"payout:{arena.pk}",
            Kind.PAYOUT,
            payout.reserve,
            wallets,
            f"Payout, arena {arena.pk}",
            actor,
        )
        _settle(arena, payout, Payout.State.RELEASED, "", actor)
        notify(
            payees,
            None,
            Notice.Kind.OUTCOME,
            f"You were paid, from arena {arena.pk}",
            path="/wallet/",
        )


def decline(*, actor: User, payout: Payout, reason: str) -> None:
    with acting(actor, payout.arena) as access:
        payout.refresh_from_db()
        access.require(policy.why_not_steward(access, payout))
        cancel_proposed(access.arena, reason_given(reason, missing="Give a reason."), actor)


def record_outside_payment(
    *, actor: User, person: User, amount: str, reference: str, memo: str
) -> None:
    if not policy.holds_site_wide(actor, Office.Kind.WALLET_STEWARD):
        raise Refusal("not-presiding", "Only the site’s wallet steward records real money.")
    given = {
        name: text.checked(text.one_line(value), field=name, most=most, missing="This is needed.")
        for name, value, most in (
            ("amount", amount, 40),
            ("reference", reference, 200),
            ("memo", memo, 500),
        )
    }
    try:
        with transaction.atomic():
            OutsidePayment.objects.create(person=person, by=actor, **given)
    except IntegrityError:
        raise Invalid("reference", "A payment with this reference is already recorded.") from None


def _reserve(payout: Payout, by: User | None) -> None:
    memo, to = f"Reserved, arena {payout.arena_id}", {payout.reserve: payout.amount}
    books.move(f"reserve:{payout.pk}", Kind.RESERVATION, TREASURY, to, memo, by)


def _settle(arena: Arena, payout: Payout, state: Payout.State, note: str, by: User | None) -> None:
    payout.state, payout.note, payout.settled_by = state, note, by
    payout.save()
    record(arena, facts.PayoutMoved(note, amounts.written(payout.amount), state), by=by)
