"""Taking back a payout, or a market's settlement, whose outcome no longer stands."""

from django.db.models import Sum

from arena.base.refusals import Refusal
from arena.engine import Arena, facts, reactions, record, ruling_on
from arena.ledger import books
from arena.ledger.amounts import written
from arena.ledger.models import Entry, Transfer
from arena.markets.actions.trading import Resettled
from arena.methods.prizes import in_proportion
from arena.notices.actions import notify
from arena.notices.models import Notice
from arena.people.models import User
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
                owed = _charge(Debt(payout=payout, person_id=payee, amount=amount))
                text = f"Your payout from arena {arena.pk} was taken back. {reason}{owed}"
                _tell(User.objects.get(pk=payee), text)
        payout.state, payout.note = Payout.State.TAKEN_BACK, reason
        payout.save(update_fields=["state", "note"])
        record(arena, facts.PayoutMoved(reason, written(payout.amount), payout.state), by=None)


@reactions.on(Resettled)
def take_back_from_traders(arena: Arena, news: Resettled, by: User | None) -> None:
    """These take the place of any earlier debts to the market, which pays on what comes in."""
    Debt.objects.filter(market=arena.pk).update(amount=0)
    for person in User.objects.filter(pk__in=[pk for pk, over in news.overpaid.items() if over]):
        if (amount := news.overpaid[person.pk]) > 0:
            owed = _charge(Debt(market_id=arena.pk, person=person, amount=amount))
            said = f"{written(amount)} tokens that it paid you are taken back.{owed}"
        else:
            said = f"You are due {written(-amount)} tokens, which are paid as it recovers them."
        _tell(person, f"The outcome of market {arena.pk} has changed. {said}")


def _charge(debt: Debt) -> str:
    """Store it, and collect what there is. Returns a sentence about any rest."""
    debt.save()
    _collect(debt)
    return f" You still owe {written(debt.amount)} tokens." * bool(debt.amount)


def _tell(person: User, text: str) -> None:
    notify([person], None, Notice.Kind.OUTCOME, text, path="/wallet/")


def collect_debts() -> None:
    """From whatever has since come into the wallets of those who owe."""
    for debt in Debt.objects.filter(amount__gt=0).select_related("payout__arena", "market__arena"):
        if books.balance(books.wallet(debt.person_id)):
            with ruling_on(debt.arena) as arena:
                debt.refresh_from_db()
                if taken := _collect(debt):
                    record(arena, facts.Repaid(written(taken)), by=None)


def owed_by(person: int) -> int:
    return Debt.objects.filter(person=person).aggregate(sum=Sum("amount"))["sum"] or 0


def _collect(debt: Debt) -> int:
    """It goes by way of an escrow, so that the payee is not taken for a funder."""
    payout, wallet = debt.payout, books.wallet(debt.person_id)
    if not (taken := min(debt.amount, books.balance(wallet))):
        return 0
    key, memo = f"debt:{debt.pk}:{debt.amount}", f"Taken back, arena {debt.arena.pk}"
    escrow = payout.reserve if payout else debt.arena.market.escrow
    try:
        books.move(key, Transfer.Kind.REVERSAL, wallet, {escrow: taken}, memo, None)
    except Refusal:  # They spent it in this very instant.
        return 0
    if payout:
        back = in_proportion(taken, payout.sources)
        books.move(f"{key}:back", Transfer.Kind.RETURN, escrow, back, memo, None)
    debt.amount -= taken
    debt.save(update_fields=["amount"])
    return taken
