"""Hypotheses: finding, comparing and promoting them."""

from collections.abc import Callable

from django.contrib import messages
from django.contrib.auth.decorators import login_required
from django.http import HttpRequest, HttpResponse
from django.shortcuts import redirect, render
from django.utils.safestring import SafeString
from django.views.decorators.http import require_POST, require_safe

from arena.base.hooks import Hook
from arena.base.paging import uncounted_page
from arena.knowledge.actions import hypotheses as actions
from arena.knowledge.models import Tier
from arena.knowledge.queries import finding, hypotheses
from arena.knowledge.queries.evidence import SIDES, evidence
from arena.knowledge.queries.hypotheses import HypothesisView
from arena.people.access import member
from arena.web.views.responses import refusal_as_message

MOST_COMPARED = 4

# Upper packages add links, each as its words and its address.
HYPOTHESIS_LINKS = Hook[Callable[[HttpRequest, HypothesisView], list[tuple[str, str]]]]()
# And sections of a hypothesis's page.
HYPOTHESIS_PANELS = Hook[Callable[[HttpRequest, HypothesisView], list[SafeString]]]()


@require_safe
def listing(request: HttpRequest) -> HttpResponse:
    asked = {name: request.GET.get(name, "")[:200] for name in ("q", "tier", "status", "order")}
    followed = bool(request.GET.get("followed"))

    def found_in(part: slice) -> list[hypotheses.HypothesisView]:
        return finding.search(request.user, followed=followed, most=part.stop, **asked)[part]

    context = {
        "page": uncounted_page(request, found_in, 30),
        **{"asked": asked, "tiers": Tier.labels},
        **{"statuses": hypotheses.STATUSES, "orders": finding.ORDERS},
    }
    return render(request, "knowledge/hypotheses.html", context)


@require_safe
def compare(request: HttpRequest) -> HttpResponse:
    given = (h for h in request.GET.getlist("h") if h.isascii() and h.isdigit() and len(h) < 10)
    ids = list(dict.fromkeys(map(int, given)))
    found = hypotheses.standings(request.user, ids[:MOST_COMPARED])
    found.sort(key=lambda one: min(ids.index(pk) for pk in one.ids if pk in ids))
    scores = [dict(standing.current.scores) if standing.current else {} for standing in found]
    totals = [evidence(standing.weighed).totals for standing in found]
    context = {
        "found": found,
        "too_many": len(ids) > MOST_COMPARED,
        "scores": [
            (label, [own.get(label) for own in scores])
            for label in dict.fromkeys(label for own in scores for label in own)
        ],
        "evidence": list(zip(SIDES.values(), zip(*totals, strict=True), strict=False)),
    }
    return render(request, "knowledge/compare.html", context)


@login_required
@require_POST
def promote(request: HttpRequest, hypothesis: int) -> HttpResponse:
    with refusal_as_message(request):
        tier = actions.promote(actor=member(request.user), hypothesis=hypothesis)
        messages.success(request, f"It passed the gates, and is now {tier.label}.")
    return redirect("hypothesis", hypothesis)
