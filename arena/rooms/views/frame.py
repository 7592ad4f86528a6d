"""What a room's live pages share: how each is drawn, and how it answers a form."""

from collections.abc import Callable
from typing import Any

from django.contrib import messages
from django.http import HttpRequest, HttpResponse, JsonResponse
from django.shortcuts import redirect, render
from django.utils.functional import SimpleLazyObject
from django.utils.safestring import mark_safe

from arena.base import clock
from arena.base.refusals import NotFound, Refusal
from arena.engine import Access
from arena.rooms.queries import now
from arena.web.live.shared_views import message_of

GONE = "That is no longer here."


def live_page(
    request: HttpRequest, access: Access, name: str, view: str, **context: Any
) -> HttpResponse:
    message = message_of(view, access)
    context |= {
        "arena": access.arena,
        "room": now.room_of(access),
        # Only the front's pages ask for it, since it reads every seat.
        "clock": SimpleLazyObject(lambda: now.clock_of(access)),
        "view": view,
        "step": message["step"],
        "shared": {key: mark_safe(html) for key, html in message["regions"].items()},
        "now": clock.now().timestamp(),
    }
    return render(request, f"rooms/{name}.html", context)


def answer(request: HttpRequest, act: Callable[[], str | None]) -> HttpResponse:
    """A script is told what to say, and nothing is drawn. A plain form goes back to the page."""
    try:
        said, is_refused = act() or "", False
    except Refusal as refusal:
        said, is_refused = GONE if isinstance(refusal, NotFound) else refusal.message, True
    if request.headers.get("Accept") == "application/json":
        return JsonResponse({"said": said}, status=409 if is_refused else 200)
    if said:
        messages.add_message(request, messages.ERROR if is_refused else messages.SUCCESS, said)
    return redirect(request.path)
