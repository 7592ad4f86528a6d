"""The presiding officer's controls."""

from typing import Any

from django.contrib import messages
from django.contrib.auth.decorators import login_required
from django.http import Http404, HttpRequest, HttpResponse
from django.shortcuts import redirect
from django.views.decorators.http import require_POST

from arena.base.forms import whole_number
from arena.base.text import listing
from arena.people.access import member
from arena.process.actions import chairing
from arena.process.models import Seat
from arena.reading.history import open_arena
from arena.web.views.responses import refusal_as_message


@login_required
@require_POST
def control(request: HttpRequest, arena: int, verb: str) -> HttpResponse:
    actor, found = member(request.user), open_arena(request.user, arena).arena
    stage, reason = whole_number(request, "stage") or 0, request.POST.get("reason", "")
    on_stage: dict[str, Any] = {"actor": actor, "arena": found, "stage": stage, "reason": reason}
    awaited: list[Seat] = []
    with refusal_as_message(request):
        match verb:
            case "advance":
                awaited = chairing.advance(**on_stage)
            case "skip":
                seat = request.POST.get("seat", "")
                awaited = chairing.skip(seat=seat, **on_stage)
            case "add-time":
                minutes = whole_number(request, "minutes") or 0
                chairing.add_time(minutes=minutes, **on_stage)
            case "pause":
                chairing.pause(actor=actor, arena=found, reason=reason)
            case "resume":
                chairing.resume(actor=actor, arena=found)
            case _:
                raise Http404
    if awaited:
        names = listing(str(seat.holder) for seat in awaited)
        messages.info(request, f"You also argue here, so {names} must agree, and has been asked.")
    return redirect(found)


@login_required
@require_POST
def answer_skip_request(request: HttpRequest, arena: int) -> HttpResponse:
    found, agree = open_arena(request.user, arena).arena, request.POST.get("agree") == "yes"
    with refusal_as_message(request):
        chairing.answer_skip_request(actor=member(request.user), arena=found, agree=agree)
    return redirect(found)
