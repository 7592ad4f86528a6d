"""The treasury, payouts, and each person's wallet."""

from functools import partial
from typing import Any

from django.contrib.auth.decorators import login_required
from django.http import Http404, HttpRequest, HttpResponse
from django.shortcuts import get_object_or_404, render
from django.urls import reverse
from django.views.decorators.http import require_safe

from arena.base.forms import Form, WhyForm
from arena.base.paging import page_of
from arena.base.text import listing
from arena.browse.queries.titles import with_subjects
from arena.engine import Access, Office, scopes
from arena.ledger import books
from arena.ledger.amounts import written
from arena.ledger.models import ISSUED, TREASURY, OutsidePayment
from arena.ledger.statements import statement
from arena.people.access import administrator, member
from arena.people.models import User
from governance import access as policy
from governance.actions import debts, treasury
from governance.forms import FundingForm, OutsidePaymentForm
from governance.models import Payout
from governance.queries.duties import payouts_for
from governance.views.steps import action_step


def _account(request: HttpRequest, name: str) -> dict[str, Any]:
    page = page_of(request, statement(name), 50)
    memos = with_subjects(request.user, [e.transfer.memo for e in page])
    lines = [
        (memos[e.transfer.memo], e.transfer.at, written(e.amount), written(e.balance)) for e in page
    ]
    return {"balance": written(books.balance(name)), "page": page, "lines": lines}


def _shares(payout: Payout, access: Access) -> str:
    """A payee's name would tell which entry or answer is theirs, so it waits until it is needed."""
    blind = (seat.holder_id for seat in access.state.seats if not access.identities.sees_seat(seat))
    hidden = set(blind) - set(payout.unnamed)
    if access.outcomes.why_not_irreversible() and any(
        payee in hidden for payee, _ in payout.shares
    ):
        return f"{written(payout.amount)} to people who are named once it can be released"
    people = User.objects.in_bulk([payee for payee, _ in payout.shares])
    named = {payee: amount for payee, amount in payout.shares if payee not in payout.unnamed}
    said = [f"{written(amount)} to {people[payee]}" for payee, amount in named.items()]
    rest = payout.amount - sum(named.values())
    return listing([*said, *[f"{written(rest)} to forecasters, who are not named"] * bool(rest)])


@login_required
@require_safe
def page(request: HttpRequest) -> HttpResponse:
    person = member(request.user)
    steward = scopes.holds_site_wide(person, Office.Kind.WALLET_STEWARD)
    payouts = []
    for payout in (
        payouts_for(person).filter(state=Payout.State.PROPOSED).select_related("arena")[:50]
    ):
        access = Access(person, payout.arena)
        waits = policy.why_not_steward(access, payout) or access.outcomes.why_not_irreversible()
        payouts.append((payout, _shares(payout, access), waits))
    context = {
        **_account(request, TREASURY),
        "issued": written(-books.balance(ISSUED)),
        "payouts": payouts,
        "steward": steward,
        "outside": OutsidePayment.objects.select_related("person")[:20] if steward else [],
        "may_fund": person.is_superuser and not (policy.senate_sits() and books.balance(ISSUED)),
    }
    return render(request, "governance/treasury.html", context)


@login_required
@require_safe
def wallet(request: HttpRequest) -> HttpResponse:
    person = member(request.user)
    accounts = [person, *person.agents.all()]
    shown = next((a for a in accounts if str(a.pk) == request.GET.get("of")), person)
    context: dict[str, object] = {
        "accounts": accounts,
        "shown": shown,
        "outside": shown.outside_payments.all(),
    }
    context["owed"] = (owed := debts.owed_by(shown.pk)) and written(owed)
    return render(
        request, "governance/wallet.html", {**context, **_account(request, books.wallet(shown.pk))}
    )


@login_required
def fund(request: HttpRequest) -> HttpResponse:
    actor = administrator(request.user)
    says = "Tokens are not money. Once there is a Senate, only it can issue more."
    run = partial(treasury.fund, actor=actor)
    return action_step(request, "Fund the treasury", says, FundingForm, run, "treasury")


@login_required
def outside(request: HttpRequest) -> HttpResponse:
    actor = member(request.user)
    says = "For money that was paid elsewhere. Crux keeps the reference, and moves nothing."
    run = partial(treasury.record_outside_payment, actor=actor)
    closed = policy.why_not_record_money(actor)
    return action_step(
        request, "Record real money", says, OutsidePaymentForm, run, "treasury", closed=closed
    )


@login_required
def act(request: HttpRequest, payout: int, verb: str) -> HttpResponse:
    actor, back = member(request.user), reverse("treasury")
    found = get_object_or_404(payouts_for(actor), pk=payout)
    if verb == "release":
        paid = _shares(found, Access(actor, found.arena))
        says = f"It pays {paid}. That is taken back only if the outcome ceases to stand."
        run = partial(treasury.release, actor=actor, payout=found)
        return action_step(request, "Release the payout", says, Form, run, back, done="It is paid.")
    if verb != "decline":
        raise Http404
    says = "What was reserved goes back. The Senate can still approve a payout."
    run = partial(treasury.decline, actor=actor, payout=found)
    return action_step(request, "Decline the payout", says, WhyForm, run, back)
