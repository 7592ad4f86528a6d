"""The list of markets, the ticket, the dashboards, and what markets add to other pages."""

from datetime import datetime
from typing import Any
from urllib.parse import urlencode

from django.contrib import messages
from django.contrib.auth.decorators import login_required
from django.db.models import F, OuterRef, Subquery
from django.db.models.functions import Coalesce
from django.http import HttpRequest, HttpResponse
from django.shortcuts import redirect, render
from django.template.loader import render_to_string
from django.urls import reverse
from django.utils.safestring import SafeString
from django.views.decorators.http import require_http_methods, require_safe

from arena.base.paging import page_of
from arena.base.refusals import Refusal
from arena.browse.queries import listing
from arena.engine import Access, scopes
from arena.knowledge.models import Inquiry
from arena.knowledge.queries.hypotheses import HypothesisView
from arena.ledger.amounts import written
from arena.markets import charts, orders
from arena.markets.actions import trading
from arena.markets.forms import ConfirmTradeForm
from arena.markets.models import Market, Trade
from arena.markets.queries import claims, prices, value
from arena.markets.rules import Settlement, SettlementFigures
from arena.people.access import member
from arena.reading.history import open_arena
from arena.web.views.blocks import Block, RenderedBlock, fingerprint

MOST_ON_A_HYPOTHESIS = 3
MOST_SYNTHESES = 5


@require_safe
def index(request: HttpRequest) -> HttpResponse:
    last = Trade.objects.filter(market=OuterRef("pk")).order_by("-number").values("price")[:1]
    found = listing.arenas(request.user).filter(market__isnull=False)
    priced = found.annotate(
        price=Coalesce(Subquery(last), "market__opening"), opened_at=F("market__opened_at")
    )
    page: Any = page_of(request, priced, 30)
    figures = {one.pk: f"{orders.percent(one.price)}%" for one in page if one.opened_at}
    context = {"page": page, "arenas": listing.lines(page), "figures": figures}
    return render(request, "markets/list.html", context)


@login_required
@require_http_methods(["GET", "HEAD", "POST"])
def ticket(request: HttpRequest, arena: int) -> HttpResponse:
    """A quote for what the address asks, and the form that accepts it."""
    access = open_arena(request.user, arena)
    context = _ticket(access)
    asked = request.POST if request.method == "POST" else request.GET
    if request.method == "POST" and (form := ConfirmTradeForm(request.POST)).is_valid():
        try:
            made = trading.bid(
                actor=member(request.user), arena=access.arena, order=form.cleaned_data
            )
        except Refusal as refusal:
            context["problem"] = refusal.message
        else:
            order = access.procedure.places[prices.settlement_of(access).orders]
            messages.success(request, f"{orders.in_words(made.values[order.key])}.")
            return redirect(access.arena)
    elif request.method == "POST":
        context["problem"] = "Give a price limit."
    if asked and not context["closed"]:
        context = {**_quoted(access, asked.dict()), **context}
    status = 422 if "problem" in context else 200
    return render(request, "markets/ticket.html", {**context, "asked": asked}, status=status)


@require_safe
def value_gap(request: HttpRequest) -> HttpResponse:
    cohorts = value.cohorts(request.user)
    reach, marks = charts.gaps(cohorts)
    return render(
        request, "markets/value.html", {"cohorts": cohorts, "reach": reach, "marks": marks}
    )


@login_required
@require_safe
def calibration(request: HttpRequest) -> HttpResponse:
    person = member(request.user)
    accounts = [person, *person.agents.all()]
    shown = next((one for one in accounts if str(one.pk) == request.GET.get("of")), person)
    own = value.calibration(shown)
    context = {"accounts": accounts, "shown": shown, "it": own, "marks": charts.calibrated(own)}
    return render(request, "markets/calibration.html", context)


def live_blocks(access: Access) -> list[Block]:
    if (market := prices.opened(access.arena)) is None:
        return []
    since = [one for one in claims.shared_syntheses(access.arena) if _is_since(one, market)]
    chart = charts.prices(prices.history(market, access.arena), _marks(since))
    return [Block("price", "markets/price.html", chart)]


def _is_since(synthesis: Inquiry, market: Market) -> bool:
    return bool(synthesis.found_at and market.opened_at and synthesis.found_at > market.opened_at)


def _marks(syntheses: list[Inquiry]) -> list[tuple[datetime, float, str]]:
    return [
        (s.found_at, float(s.probability) / 100, s.probability) for s in syntheses if s.found_at
    ]


def hypothesis_card(request: HttpRequest, access: Access) -> list[RenderedBlock]:
    if access.procedure.rule_of(Settlement) is None:
        return []
    if (link := claims.link_of(request.user, access.arena)) is None:
        return []
    market, found = prices.opened(access.arena), claims.syntheses_of(link.hypothesis)
    latest = [(one, market and _is_since(one, market)) for one in found[::-1][:MOST_SYNTHESES]]
    html = render_to_string("markets/syntheses.html", {"link": link, "syntheses": latest})
    return [RenderedBlock("syntheses", fingerprint(html), html)]


def arena_forms(request: HttpRequest, access: Access) -> list[RenderedBlock]:
    if (market := prices.opened(access.arena)) is None:
        return []
    juries = (
        market.juries.filter(arena__in=scopes.visible_arenas(request.user))
        if market.settled_at
        else []
    )
    context = {**_ticket(access), "market": market, "juries": juries, "viewer": access.person}
    outcome = access.state.outcome if market.settled_at else None
    context["changed"] = outcome and outcome.decision != SettlementFigures.said(market.answer)
    context["rate"] = prices.settlement_of(access).rate
    html = render_to_string("markets/tools.html", context)
    return [RenderedBlock("ticket", fingerprint(html), html)]


def hypothesis_panels(request: HttpRequest, found: HypothesisView) -> list[SafeString]:
    """Only markets on its very claim. Any other is listed with the rest of the work on it."""
    if not (markets := claims.markets_on(request.user, found)[:MOST_ON_A_HYPOTHESIS]):
        return []
    marks = _marks(claims.syntheses_of(found))
    drawn = [(one, charts.prices(prices.history(one, one.arena), marks)) for one in markets]
    return [render_to_string("markets/hypothesis.html", {"markets": drawn})]


def hypothesis_links(request: HttpRequest, found: HypothesisView) -> list[tuple[str, str]]:
    chosen = {"links.hypothesis": f"hypothesis:{found.id}", "question": found.statement}
    address = reverse("start", args=["prediction_market_review"])
    return [("Open a market on it", f"{address}?{urlencode(chosen | found.start_preset)}")]


def _ticket(access: Access) -> dict[str, Any]:
    phase = access.procedure.phase(prices.settlement_of(access).orders.partition(".")[0])
    counter = prices.trader_view(access)
    own = counter.position if counter else orders.Position()
    return {
        "arena": access.arena,
        "closed": access.turns.why_not_answer(phase),
        "is_trading": phase in (access.state.phase, *access.state.upcoming),
        "balance": written(counter.balance if counter else 0),
        "has_traded": own.trades,
        "held": {side: written(own.held(side)) for side in orders.SIDES},
        "spent": written(own.spent),
        "due": {answer: written(own.due(answer)) for answer in (*orders.SIDES, "void")},
    }


def _quoted(access: Access, asked: dict[str, Any]) -> dict[str, Any]:
    counter = prices.trader_view(access)
    assert counter is not None
    try:
        quote = orders.quote(counter, asked)
        access.require(orders.why_not_afford(counter, quote))
    except Refusal as refusal:
        return {"problem": refusal.message}
    initial = {
        "action": quote.action,
        "side": quote.side,
        "shares": written(abs(quote.shares)).replace(",", ""),
        "after": counter.position.trades,
        "limit": quote.limit,
    }
    return {
        "quote": quote,
        "pays": written(quote.shares),
        "form": ConfirmTradeForm(initial=initial),
    }
