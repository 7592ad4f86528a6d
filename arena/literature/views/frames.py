"""What the finder and the reader share: each is a page, or a panel beside the editor."""

from contextlib import suppress
from typing import Any

from django.http import HttpRequest, HttpResponse
from django.shortcuts import render
from django.utils.cache import patch_vary_headers
from django_htmx.http import reswap

from arena.base.refusals import Refusal
from arena.engine import Access
from arena.literature.access import phase_to_cite_in
from arena.people.models import User
from arena.reading.history import open_arena
from arena.reading.waiting import owed_by
from arena.web.views.responses import is_htmx

# Of someone's open turns, so many are looked at for one that takes citations.
TURNS_TRIED = 3


def access_to(request: HttpRequest, arena: int | None) -> Access | None:
    return None if arena is None else open_arena(request.user, arena)


def citing_in(access: Access | None) -> dict[str, Any]:
    """Where "Cite" puts a source, for a viewer who has a turn to write."""
    phase = phase_to_cite_in(access) if access else None
    if not (access and phase and phase.citations_field):
        return {}
    return {"cites_in": access.arena, "cites_with": phase.citations_field.key}


def shown(
    request: HttpRequest, template: str, context: dict[str, Any], status: int = 200
) -> HttpResponse:
    """A page that asks again gives the `state` that it has, and is left alone if that holds."""
    if is_htmx(request):
        response = render(request, template, context, status=status)
        if request.GET.get("state", False) == context.get("state"):
            reswap(response, "none")
    else:
        response = render(
            request, "literature/page.html", {**context, "inside": template}, status=status
        )
    patch_vary_headers(response, ["HX-Request"])
    return response


def writing_in(request: HttpRequest) -> Access | None:
    """The arena of the viewer's most urgent turn that takes citations."""
    if not isinstance(request.user, User):
        return None
    owed = owed_by(request.user).order_by("due_at").values_list("stage__arena", flat=True)
    for arena in dict.fromkeys(owed[:TURNS_TRIED]):
        with suppress(Refusal):
            if citing_in(access := open_arena(request.user, arena)):
                return access
    return None
