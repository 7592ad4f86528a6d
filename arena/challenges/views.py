"""The list of challenges, and what they add to an arena's page."""

from django.http import HttpRequest, HttpResponse
from django.shortcuts import render
from django.views.decorators.http import require_safe

from arena.base import tables
from arena.base.downloads import as_download
from arena.base.paging import page_of
from arena.browse.queries import listing
from arena.challenges import queries
from arena.engine import Access
from arena.reading.history import open_arena
from arena.web.views.blocks import Block


@require_safe
def index(request: HttpRequest) -> HttpResponse:
    found = listing.arenas(request.user).filter(challenge__isnull=False)
    page = page_of(request, found, 30)
    return render(request, "challenges/list.html", {"page": page, "arenas": listing.lines(page)})


@require_safe
def blank_predictions(request: HttpRequest, arena: int) -> HttpResponse:
    ids = queries.ids_to_predict(open_arena(request.user, arena))
    table = tables.write(["id", "prediction"], ([id, ""] for id in ids))
    return as_download(table, "text/csv", f"predictions-{arena}.csv")


@require_safe
def submission(request: HttpRequest, arena: int, contribution: str) -> HttpResponse:
    access = open_arena(request.user, arena)
    context = {"arena": access.arena, "found": queries.submission(access, contribution)}
    return render(request, "challenges/submission.html", context)


def live_blocks(access: Access) -> list[Block]:
    found = {"pot": queries.pot(access), "leaderboard": queries.leaderboard(access)}
    return [Block(name, f"challenges/{name}.html", value) for name, value in found.items() if value]
