"""Where the Senate and hypotheses meet."""

from urllib.parse import urlencode

from django.contrib.auth.decorators import login_required
from django.http import HttpRequest, HttpResponse
from django.shortcuts import redirect, render
from django.urls import reverse
from django.views.decorators.http import require_POST, require_safe

from arena.arguments.queries.consequences import open_cruxes
from arena.base.paging import page_of
from arena.knowledge.queries.hypotheses import HypothesisView
from arena.people.access import member
from arena.web.views.responses import refusal_as_message
from governance import access as policy
from governance.actions import backlog as actions
from governance.effects.knowledge import SetTier
from governance.queries.backlog import backlog

MOST_CRUXES = 10


@require_safe
def listing(request: HttpRequest) -> HttpResponse:
    page = page_of(request, backlog(request.user), 30)
    cruxes = open_cruxes(request.user, None, MOST_CRUXES)
    context = {"page": page, "cruxes": cruxes, "is_senator": policy.is_senator(request.user)}
    return render(request, "governance/backlog.html", context)


@login_required
@require_POST
def sponsor(request: HttpRequest, arena: int) -> HttpResponse:
    with refusal_as_message(request):
        return redirect(actions.sponsor(actor=member(request.user), arena=arena))
    return redirect("backlog")


def offers(request: HttpRequest, found: HypothesisView) -> list[tuple[str, str]]:
    links = []
    if found.current:
        links.append(("See its gates", reverse("arena_gates", args=[found.current.arena_id])))
    if request.user.is_authenticated and policy.senate_sits():
        query = urlencode({"kind": SetTier.key, "hypothesis": found.id})
        links.append(("Ask the Senate to promote or demote it", f"{reverse('propose')}?{query}"))
    return links
