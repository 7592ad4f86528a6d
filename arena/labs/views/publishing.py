"""Asking to publish a lab's arena, answering, and what the arena's page says of it."""

from django.contrib.auth.decorators import login_required
from django.http import HttpRequest, HttpResponse
from django.shortcuts import redirect, render
from django.template.loader import render_to_string

from arena.base.steps import sent
from arena.engine import Access, Arena
from arena.labs import access as policy
from arena.labs import queries
from arena.labs.actions import publishing
from arena.labs.forms import PublicationForm
from arena.people.access import member
from arena.web.views.blocks import RenderedBlock, fingerprint
from arena.web.views.responses import refusal_as_message


def arena_panel(request: HttpRequest, access: Access) -> list[RenderedBlock]:
    if access.arena.lab_id is None:
        return []
    context = {
        "id": access.arena.pk,
        "lab": access.terms.lab,
        "is_own": access.arena.audience == Arena.Audience.LAB,
        "is_member": access.state.is_in_lab(access.person),
        "status": queries.publication_of(access),
        "may_ask": policy.why_not_publish(access) is None,
    }
    html = render_to_string("labs/arena_panel.html", context)
    return [RenderedBlock("lab", fingerprint(html), html)]


@login_required
def publication(request: HttpRequest, arena: int) -> HttpResponse:
    person = member(request.user)
    access, status = queries.open_publication(person, arena)
    verb = request.POST.get("do")
    form = PublicationForm(sent(request) if verb == "ask" else None)
    if form.is_valid():
        with form.showing_refusal():
            publishing.ask_to_publish(actor=person, arena=access.arena, **form.cleaned_data)
            return redirect("publication", arena)
    elif verb in ("agree", "refuse", "withdraw"):
        with refusal_as_message(request):
            if verb == "withdraw":
                publishing.withdraw(actor=person, arena=access.arena)
            else:
                publishing.answer(actor=person, arena=access.arena, agrees=verb == "agree")
        return redirect("publication", arena)
    context = {
        "work": access.arena,
        "status": status,
        "form": form,
        "closed": policy.why_not_publish(access),
        "leads": status.sees_arena and not policy.why_not_lead(person, access.arena.lab),
    }
    return render(request, "labs/publication.html", context, status=422 if form.is_bound else 200)
