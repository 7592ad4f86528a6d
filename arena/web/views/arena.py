"""Reading an arena."""

import re
from collections.abc import Hashable

from django.http import HttpRequest, HttpResponse, JsonResponse
from django.middleware.csrf import get_token
from django.shortcuts import render
from django.template.loader import render_to_string
from django.utils.safestring import SafeString
from django.views.decorators.http import require_safe

from arena.base.memo import Made, Memo
from arena.people.models import User
from arena.process import rows
from arena.process.access import Access
from arena.process.access.extent import GONE, SIGNED_OUT, extent, why_narrowed
from arena.process.models import Comment
from arena.reading.history import open_arena
from arena.reading.waiting import waiting_count
from arena.web.views.blocks import SharedRegions, as_json
from arena.web.views.viewer_regions import viewer_regions

CSRF_INPUT = '<input type="hidden" name="csrfmiddlewaretoken" value="{}">'

_pages = Memo[tuple[str, list[str]]](most_size=16_000_000)


@require_safe
def page(request: HttpRequest, arena: int) -> HttpResponse:
    question, pieces = _pages.get(_as_asked(request), lambda: _drawn(request, arena))
    token = CSRF_INPUT.format(get_token(request)) if pieces[1:] else ""
    body = SafeString(token.join(pieces))
    return render(request, "web/page.html", {"question": question, "body": body})


def _as_asked(request: HttpRequest) -> Hashable:
    """The address, and the whole row of whoever asks."""
    viewer = request.user
    row = User._meta.concrete_fields if isinstance(viewer, User) else ()
    return request.build_absolute_uri(), repr([getattr(viewer, field.attname) for field in row])


def _drawn(request: HttpRequest, arena: int) -> Made[tuple[str, list[str]]]:
    """Its question, and its HTML between the forms' tokens, which belong to one browser."""
    access = open_arena(request.user, arena)
    board = SharedRegions(access)
    context = {
        "arena": access.arena,
        "board": board,
        "extent": extent(access),
        "regions": {**board.regions(), **viewer_regions(request, access)},
        "why_not_ask": access.comments.why_not_comment(Comment.Kind.QUESTION),
    }
    html = render_to_string("web/page_body.html", context, request)
    pieces = re.split(CSRF_INPUT.format(r"\w+"), html)
    return Made((access.arena.question, pieces), len(html), until=access.arena.due_at)


@require_safe
def refresh(request: HttpRequest, arena: int) -> HttpResponse:
    """What a browser fetches when its socket says that its own view has changed."""
    if request.GET.get("only") == "access":
        return JsonResponse({"closed": _why_closed(request, arena)})
    access = open_arena(request.user, arena)
    board = SharedRegions(access)
    regions = dict(viewer_regions(request, access))
    update: dict[str, object] = {"desk": board.desk_revision}
    if request.GET.get("only") != "desk":
        regions |= board.regions()
        update["cursor"] = board.cursor
    if isinstance(request.user, User):
        update["waiting"] = waiting_count(request.user)
    return JsonResponse({**update, "regions": as_json(regions)})


def _why_closed(request: HttpRequest, arena: int) -> str:
    """A private arena and one that does not exist get the same answer."""
    if found := rows.arena(arena):
        return why_narrowed(Access(request.user, found[0]), request.GET.get("extent", ""))
    return GONE if isinstance(request.user, User) else SIGNED_OUT
