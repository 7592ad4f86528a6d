"""Starting an arena."""

from django.contrib.auth.decorators import login_required
from django.http import HttpRequest, HttpResponse
from django.shortcuts import redirect, render
from django.views.decorators.http import require_safe

from arena.base.refusals import Refusal
from arena.people.access import member
from arena.people.views.entrance import posted
from arena.process.actions.proposing import propose
from arena.process.forms.start import StartForm
from arena.process.queries import listing
from arena.process.views.seats import to_invitations


@login_required
@require_safe
def choose(request: HttpRequest) -> HttpResponse:
    mechanisms = listing.mechanisms()
    if len(mechanisms) == 1:
        return redirect("start", mechanisms[0].slug)
    return render(request, "arena/choose.html", {"mechanisms": mechanisms})


@login_required
def start(request: HttpRequest, mechanism: str) -> HttpResponse:
    actor, chosen = member(request.user), listing.mechanism(mechanism)
    form = StartForm(posted(request), chosen.procedure, actor)
    if form.is_valid():
        try:
            arena, links = propose(actor=actor, mechanism=chosen, proposal=form.proposal())
        except Refusal as refusal:
            form.refuse(refusal)
        else:
            return to_invitations(request, arena, links) if links else redirect(arena)
    context = {"form": form, "procedure": chosen.procedure}
    return render(request, "arena/start.html", context, status=422 if form.is_bound else 200)
