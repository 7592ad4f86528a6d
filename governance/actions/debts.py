"""Taking back a payout whose outcome no longer stands."""

from django.db.models import Sum

from arena.base.refusals import Refusal
from arena.ledger import books
from arena.ledger.amounts import written
from arena.ledger.models import Entry, Transfer
from arena.methods.prizes import in_proportion
from arena.notices.actions import notify
from arena.notices.models import Notice
from arena.process import facts
from arena.process.actions.acting import ruling_on
from arena.process.actions.record import record
from arena.process.models import Arena
from governance.models import Debt, Payout


def take_back(arena: Arena, reason: str) -> None:
    """What its payees have spent, they owe. The caller holds the arena's lock."""
    for payout in arena.payouts.filter(state=Payout.State.RELEASED):
        paid = Entry.objects.filter(
            transfer__kind=Transfer.Kind.PAYOUT, transfer__entries__account__name=payout.reserve
        )
        received = dict(paid.values_list("account__name", "amount"))
        for payee, _ in payout.shares:
            if amount := received.get(books.wallet(payee)):
                debt = payout.debts.create(person_id=payee, amount=amount)
                _collect(debt)
                owed = f" You still owe {written(debt.amount)} tokens." * bool(debt.amount)
                text = f"Your payout from arena {arena.pk} was taken back. {reason}{owed}"
                notify([debt.person], None, Notice.Kind.OUTCOME, text, path="/wallet/")
        payout.state, payout.note = Payout.State.TAKEN_BACK, reason
        payout.save(update_fields=["state", "note"])
        record(arena, facts.PayoutMoved(reason, written(payout.amount), payout.state), by=None)


def collect_debts() -> None:
    """From whatever has since come into the wallets of those who owe."""
    for debt in Debt.objects.filter(amount__gt=0).select_related("payout__arena"):
        if books.balance(books.wallet(debt.person_id)):
            with ruling_on(debt.payout.arena) as arena:
                debt.refresh_from_db()
                if taken := _collect(debt):
                    record(arena, facts.Repaid(written(taken)), by=None)


def owed_by(person: int) -> int:
    return Debt.objects.filter(person=person).aggregate(sum=Sum("amount"))["sum"] or 0


def _collect(debt: Debt) -> int:
    """It goes by way of the payout's reserve, so that the payee is not taken for a funder."""
    payout, wallet = debt.payout, books.wallet(debt.person_id)
    if not (taken := min(debt.amount, books.balance(wallet))):
        return 0
    key, memo = f"debt:{debt.pk}:{debt.amount}", f"Taken back, arena {payout.arena_id}"
    try:
        books.move(key, Transfer.Kind.REVERSAL, wallet, {payout.reserve: taken}, memo, None)
    except Refusal:  # They spent it in this very instant.
        return 0
    back = in_proportion(taken, payout.sources)
    books.move(f"{key}:back", Transfer.Kind.RETURN, payout.reserve, back, memo, None)
    debt.amount -= taken
    debt.save(update_fields=["amount"])
    return taken
