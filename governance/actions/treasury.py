"""Issuing tokens, and paying them out. An outcome only proposes: a steward releases."""

import contextlib
from collections.abc import Collection, Mapping
from decimal import Decimal

from django.db import IntegrityError, transaction

from arena.base import text
from arena.base.digests import random_key
from arena.base.refusals import Blocked, Invalid, Refusal
from arena.base.text import reason_given
from arena.engine import Arena, ArenaState, Figures, acting, facts, record, results
from arena.ledger import amounts, books
from arena.ledger.models import ISSUED, TREASURY, OutsidePayment, Transfer
from arena.methods.prizes import in_proportion
from arena.notices.actions import notify
from arena.notices.models import Notice
from arena.people.access import administrator
from arena.people.models import User
from arena.people.queries import members
from governance import access as policy
from governance import checks
from governance.actions import debts, gates
from governance.actions.journal import Mandate, lock_journal, minute
from governance.models import Payout

Kind = Transfer.Kind


@transaction.atomic
def fund(*, actor: User, tokens: Decimal | int, reason: str, to_each_member: bool = False) -> None:
    """An administrator's: until there is a Senate, and once after if nothing was ever issued."""
    administrator(actor)
    lock_journal()
    if policy.senate_sits() and books.balance(ISSUED):
        raise Refusal("senate", "Only the Senate can issue more tokens. Make a proposal.")
    (allow if to_each_member else issue)(
        amounts.thousandths(tokens), Mandate(reason_given(reason, missing="Give a reason."), actor)
    )


def issue(amount: int, mandate: Mandate) -> None:
    key = f"issue:{mandate.proposal.pk if mandate.proposal else random_key()}"
    minute(f"{amounts.written(amount)} tokens were issued to the treasury.", mandate)
    books.move(key, Kind.ISSUE, ISSUED, {TREASURY: amount}, "Issued", mandate.by)


def follow_outcome(arena: Arena) -> None:
    """Each new outcome proposes afresh. The caller holds the arena's lock."""
    cancel_proposed(arena, "The outcome was superseded.")
    if not _pays_as_before(arena):
        debts.take_back(arena, "The outcome was superseded.")
    figures, pledged = arena.outcome_figures(), books.balance(books.pledges(arena.pk))
    stake = arena.terms.stakes.payout_tokens * amounts.PER_TOKEN
    if not stake + pledged or figures[0].favourable is None or any(f.shortfall for f in figures):
        return
    if arena.payouts.filter(state=Payout.State.CANCELLED).exclude(settled_by=None).exists():
        return  # A steward declined it, and only the Senate can now pay.
    shares = _shares(
        arena, figures[0], (stake + pledged) * arena.outcomes.latest("pk").share // 100
    )
    from_funders = -(-sum(shares.values()) * pledged // (stake + pledged))
    propose_payout(arena, shares, pledged=from_funders)


def _pays_as_before(arena: Arena) -> bool:
    last_two = arena.outcomes.order_by("-pk").values_list("decision", "share")[:2]
    return len(set(last_two)) == 1


def undo(arena: Arena, reason: str) -> None:
    """Its outcome is void or sent back. The caller holds the arena's lock."""
    cancel_proposed(arena, reason)
    debts.take_back(arena, reason)


def _shares(arena: Arena, figures: Figures, amount: int) -> dict[int, int]:
    if arena.procedure.outcome_rules[0].names_payees:
        winners = dict(
            arena.contributions.counted()
            .filter(voice__in=figures.shares)
            .values_list("voice", "author")
        )
        return {payee: int(amount * figures.shares[voice]) for voice, payee in winners.items()}
    pays, state = arena.procedure.pays, ArenaState(arena)
    roles = pays.favourable if figures.favourable else pays.unfavourable
    seats = [seat for role in roles for seat in state.working_seats(role) if seat.is_accepted]
    payees = list(dict.fromkeys(seat.holder_id for seat in seats if seat.holder_id))
    return dict(zip(payees, amounts.split(amount, len(payees)), strict=True)) if payees else {}


def propose_payout(
    arena: Arena, shares: Mapping[int, int], *, pledged: int = 0, unnamed: Collection[int] = ()
) -> None:
    """The treasury's part is reserved now if it has that much, and otherwise on release.

    Pledges and credit can pass the limit on payouts after the terms were agreed, which then
    takes the Senate.
    """
    paid = [[payee, share] for payee, share in shares.items() if share]
    if not paid or arena.payouts.filter(state=Payout.State.RELEASED).exists():
        return
    payout = arena.payouts.create(shares=paid, pledged=pledged, unnamed=sorted(unnamed))
    if pledged:
        source, memo = books.pledges(arena.pk), f"Reserved, arena {arena.pk}"
        to = {payout.reserve: pledged}
        books.move(f"claim:{payout.pk}", Kind.RESERVATION, source, to, memo, None)
    record(arena, facts.PayoutMoved("", amounts.written(payout.amount), "proposed"), by=None)
    if books.balance(TREASURY) >= payout.amount - pledged:
        with contextlib.suppress(Refusal):
            _reserve(payout, None)
    if payout.amount > arena.terms.payout_limit * amounts.PER_TOKEN:
        results.refer(arena)


def cancel_proposed(arena: Arena, reason: str, by: User | None = None) -> None:
    for payout in arena.payouts.filter(state=Payout.State.PROPOSED):
        rest = books.balance(payout.reserve) - payout.pledged
        sources = {books.pledges(arena.pk): payout.pledged, TREASURY: rest}
        if back := {source: amount for source, amount in sources.items() if amount}:
            memo = f"No longer reserved, arena {arena.pk}"
            books.move(f"unreserve:{payout.pk}", Kind.RETURN, payout.reserve, back, memo, by)
        _settle(arena, payout, Payout.State.CANCELLED, reason, by)


def allow(amount: int, mandate: Mandate) -> None:
    """The same to every person. An agent gets none, or more agents would mean more tokens."""
    people = (person for person in members() if not person.is_agent)
    wallets = {books.wallet(person.pk): amount for person in people}
    key = f"allowance:{mandate.proposal.pk if mandate.proposal else random_key()}"
    minute(f"Each member was given {amounts.written(amount)} tokens.", mandate)
    books.move(key, Kind.ISSUE, ISSUED, wallets, "An allowance", mandate.by)


def release(*, actor: User, payout: Payout) -> None:
    """Once, after finality, with no hold open and every gate passed."""
    with acting(actor, payout.arena) as access:
        payout.refresh_from_db()
        access.require(
            policy.why_not_steward(access, payout) or access.outcomes.why_not_irreversible()
        )
        arena = access.arena
        payees = User.objects.filter(pk__in=dict(payout.shares), is_active=True)
        if not payees.exists():
            message = "Its payees have closed their accounts. Decline it, and ask the Senate."
            raise Refusal("closed-account", message)
        if missing := gates.run(arena, checks.PAYOUT, by=actor):
            raise Blocked("gate", " ".join(missing))
        _reserve(payout, actor)
        undone = arena.payouts.filter(state=Payout.State.TAKEN_BACK).count()
        wallets = _destinations(payout, {payee.pk for payee in payees})
        books.move(
            f"payout:{arena.pk}" + (f":{undone}" if undone else ""),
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
    if refusal := policy.why_not_record_money(actor):
        raise refusal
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


def _destinations(payout: Payout, active: Collection[int]) -> dict[str, int]:
    """The share of someone who has closed their account goes back to where it came from."""
    wallets = {books.wallet(payee): share for payee, share in payout.shares if payee in active}
    return wallets | in_proportion(payout.amount - sum(wallets.values()), payout.sources)


def _reserve(payout: Payout, by: User | None) -> None:
    if lacking := payout.amount - books.balance(payout.reserve):
        memo, to = f"Reserved, arena {payout.arena_id}", {payout.reserve: lacking}
        books.move(f"reserve:{payout.pk}", Kind.RESERVATION, TREASURY, to, memo, by)


def _settle(arena: Arena, payout: Payout, state: Payout.State, note: str, by: User | None) -> None:
    payout.state, payout.note, payout.settled_by = state, note, by
    payout.save()
    record(arena, facts.PayoutMoved(note, amounts.written(payout.amount), state), by=by)
