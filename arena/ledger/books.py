"""The only code that writes to the books. The caller has asked its own policy."""

from collections.abc import Mapping

from django.db import transaction
from django.db.models import F, Sum
from django.db.models.functions import Coalesce

from arena.base.refusals import Refusal
from arena.ledger.amounts import written
from arena.ledger.models import CREDIT, DIVIDENDS, ISSUED, TREASURY, Account, Entry, Transfer
from arena.people.models import User


def wallet(person: int) -> str:
    return f"wallet:{person}"


def escrow(key: str) -> str:
    """Holds a deposit or a reservation until it is returned, forfeited or paid out."""
    return f"escrow:{key}"


def pledges(arena: int) -> str:
    """Holds what funders have pledged to an arena, until a payout claims it or it is refunded."""
    return escrow(f"pledges-{arena}")


def book_of(account: str) -> str:
    """What the names of that book's accounts start with. For tokens, nothing."""
    return next((book for book in (DIVIDENDS, CREDIT) if account.startswith(book)), "")


def balance(account: str) -> int:
    return Account.objects.filter(name=account).values_list("balance", flat=True).first() or 0


def move(
    key: str, kind: Transfer.Kind, source: str, to: Mapping[str, int], memo: str, by: User | None
) -> Transfer:
    """From one account to any others. A key that has been posted before is refused."""
    if source in to or not to or min(to.values()) <= 0:
        raise Refusal("invalid", "A transfer moves some tokens to other accounts.")
    if any(book_of(name) != book_of(source) for name in to):
        raise Refusal("invalid", "Nothing moves between tokens, dividends and skill credit.")
    legs = {source: -sum(to.values()), **to}
    with transaction.atomic():
        names = sorted(legs)  # Always locked in one order, so that two transfers cannot deadlock.
        Account.objects.bulk_create((Account(name=name) for name in names), ignore_conflicts=True)
        accounts = list(Account.objects.select_for_update().filter(name__in=names).order_by("name"))
        if Transfer.objects.filter(key=key).exists():
            raise Refusal("already-posted", "This has already been done.")
        transfer = Transfer.objects.create(key=key, kind=kind, memo=memo, by=by)
        for account in accounts:
            _post(transfer, account, legs[account.name])
        return transfer


def adjust(
    key: str, kind: Transfer.Kind, account: str, amount: int, memo: str, by: User | None = None
) -> None:
    """Up or down, against what its book has issued."""
    source, target = (book_of(account) + ISSUED, account)[:: 1 if amount > 0 else -1]
    if amount:
        move(key, kind, source, {target: abs(amount)}, memo, by)


def empty(key: str, kind: Transfer.Kind, source: str, to: str, memo: str, by: User | None) -> None:
    """Move whatever an escrow holds."""
    if held := balance(source):
        move(key, kind, source, {to: held}, memo, by)


def findings() -> list[str]:
    unbalanced = Transfer.objects.annotate(total=Sum("entries__amount")).exclude(total=0)
    accounts = Account.objects.annotate(total=Coalesce(Sum("entries__amount"), 0))
    return [
        *(f"The transfer {transfer.key} does not add up to zero." for transfer in unbalanced),
        *(
            f"The balance of {account.name} is not the sum of its entries."
            for account in accounts.exclude(balance=F("total"))
        ),
    ]


def _post(transfer: Transfer, account: Account, amount: int) -> None:
    if account.balance + amount < 0 and not account.may_be_negative:
        whose = "The treasury" if account.name == TREASURY else "The wallet"
        message = (
            f"{whose} holds {written(account.balance)} tokens, and {written(-amount)} are needed."
        )
        raise Refusal("insufficient", message)
    account.balance += amount
    account.save(update_fields=["balance"])
    Entry.objects.create(transfer=transfer, account=account, amount=amount, balance=account.balance)
