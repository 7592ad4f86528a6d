"""Reading an arena."""

from django.http import HttpRequest, HttpResponse, JsonResponse
from django.shortcuts import render
from django.views.decorators.http import require_safe

from arena.people.models import User
from arena.process.models import Comment
from arena.process.queries.proceedings import open_arena
from arena.process.queries.waiting import waiting_count
from arena.process.views.blocks import Board, as_json
from arena.process.views.desk import desk_regions


@require_safe
def page(request: HttpRequest, arena: int) -> HttpResponse:
    access = open_arena(request.user, arena)
    board = Board(access)
    context = {
        "arena": access.arena,
        "board": board,
        "regions": {**board.regions(), **desk_regions(request, access)},
        "why_not_ask": access.why_not_comment(Comment.Kind.QUESTION),
    }
    return render(request, "arena/page.html", context)


@require_safe
def refresh(request: HttpRequest, arena: int) -> HttpResponse:
    """What a browser fetches when its socket says that its own view has changed."""
    access = open_arena(request.user, arena)
    board = Board(access)
    regions = dict(desk_regions(request, access))
    update: dict[str, object] = {"desk": board.desk_revision}
    if request.GET.get("only") != "desk":
        regions |= board.regions()
        update["cursor"] = board.cursor
    if isinstance(request.user, User):
        update["waiting"] = waiting_count(request.user)
    return JsonResponse({**update, "regions": as_json(regions)})
