"""Signing a joint draft, or saying why not."""

from django.contrib import messages
from django.contrib.auth.decorators import login_required
from django.http import HttpRequest, HttpResponse
from django.shortcuts import redirect
from django.views.decorators.http import require_POST

from arena.base.forms import whole_number
from arena.people.access import member
from arena.process.actions import answering
from arena.reading.history import open_arena
from arena.web.views.responses import refusal_as_message


@login_required
@require_POST
def sign(request: HttpRequest, arena: int, phase: str) -> HttpResponse:
    actor, found = member(request.user), open_arena(request.user, arena).arena
    with refusal_as_message(request):
        if "decline" in request.POST:
            answering.decline(
                actor=actor, arena=found, phase=phase, reason=request.POST.get("reason", "")
            )
            messages.success(request, "It is on the record that you will not sign.")
        else:
            edition = whole_number(request, "edition") or 0
            answering.sign(actor=actor, arena=found, phase=phase, edition=edition)
            messages.success(request, f"You have signed version {edition}.")
    return redirect(found)
