"""Wallets, the treasury and payouts. Amounts that come back are in thousandths of a token."""

from datetime import datetime
from decimal import Decimal
from typing import Any

from django.http import HttpRequest
from django.shortcuts import get_object_or_404
from ninja import Field, Query, Schema

from arena.ledger import books
from arena.ledger.models import TREASURY
from arena.ledger.statements import statement
from arena.people.api.operations import Operations, Page, Paging, Scope, actor
from arena.web.api.shapes import ReasonIn
from governance.actions import treasury
from governance.models import Payout
from governance.queries.duties import payouts_for

operation = Operations()


class EntryOut(Schema):
    at: datetime = Field(alias="transfer.at")
    kind: str = Field(alias="transfer.kind")
    memo: str = Field(alias="transfer.memo")
    amount: int = Field(description="In thousandths of a token.")
    balance: int


class FundingIn(ReasonIn):
    tokens: Decimal
    to_each_member: bool = Field(default=False, description="To wallets, not the treasury.")


class PayoutOut(Schema):
    id: int
    arena_id: int
    amount: int = Field(description="In thousandths of a token.")
    state: str
    note: str


def _payout(request: HttpRequest, payout: int) -> Payout:
    return get_object_or_404(payouts_for(actor(request)), pk=payout)


@operation("GET /wallet", "ledger.wallet", Scope.READ, Page[EntryOut])
def wallet(request: HttpRequest, paging: Query[Paging]) -> Any:
    """Your statement, newest first. The first entry's balance is your wallet's."""
    return paging.of(statement(books.wallet(actor(request).pk)))


@operation("GET /senate/treasury", "ledger.treasury", Scope.READ, Page[EntryOut])
def treasury_statement(request: HttpRequest, paging: Query[Paging]) -> Any:
    """The treasury's statement, newest first."""
    actor(request)
    return paging.of(statement(TREASURY))


@operation("POST /senate/treasury", "ledger.fund", Scope.ADMINISTER)
def fund(request: HttpRequest, body: FundingIn) -> None:
    """Give the treasury its first tokens."""
    treasury.fund(actor=actor(request), **body.model_dump())


@operation("GET /senate/payouts", "payouts.list", Scope.READ, Page[PayoutOut])
def payouts(request: HttpRequest, paging: Query[Paging]) -> Any:
    """Those for which you are a wallet steward."""
    return paging.of(payouts_for(actor(request)))


@operation("POST /senate/payouts/{int:payout}/release", "payouts.release", Scope.MANAGE)
def release(request: HttpRequest, payout: int) -> None:
    """Pay it: once, after finality, and with no hold open."""
    treasury.release(actor=actor(request), payout=_payout(request, payout))


@operation("POST /senate/payouts/{int:payout}/decline", "payouts.decline", Scope.MANAGE)
def decline(request: HttpRequest, payout: int, body: ReasonIn) -> None:
    """Cancel it, and free what was reserved."""
    treasury.decline(actor=actor(request), payout=_payout(request, payout), reason=body.reason)
