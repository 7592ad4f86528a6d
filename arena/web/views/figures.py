"""Adding a figure to a draft, and showing one."""

from typing import Any

from django.http import HttpRequest, JsonResponse
from django.http.response import HttpResponseBase
from django.urls import reverse
from django.views.decorators.http import require_POST, require_safe

from arena.base.refusals import Refusal
from arena.people.access import member
from arena.process.actions import answering
from arena.reading.history import open_arena
from arena.records.downloads import shown_figure
from arena.spec.fields.figures import SHORT_DIGEST


@require_safe
def show(request: HttpRequest, arena: int, figure: str) -> HttpResponseBase:
    return shown_figure(open_arena(request.user, arena), figure)


@require_POST
def add(request: HttpRequest, arena: int) -> JsonResponse:
    """For the editor, which then writes the figure's line."""
    if not request.user.is_authenticated:
        return JsonResponse({"problem": "You are signed out. Sign in again."}, status=401)
    access = open_arena(request.user, arena)
    file: Any = request.FILES.get("file")
    if file is None:
        return JsonResponse({"problem": "Choose an image."}, status=422)
    try:
        made = answering.upload_figure(actor=member(request.user), arena=access.arena, file=file)
    except Refusal as refusal:
        return JsonResponse({"problem": refusal.message, "code": refusal.code}, status=409)
    address = reverse("figure", args=[arena, made.digest])
    return JsonResponse({"digest": made.digest[:SHORT_DIGEST], "address": address})
