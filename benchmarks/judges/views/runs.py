"""A run's page and bundle, and the scoring's progress on its arena's page."""

from django.http import HttpRequest, HttpResponse
from django.shortcuts import render
from django.views.decorators.http import require_safe

from arena.base.downloads import as_download
from arena.engine import Access
from arena.reading.history import open_arena
from arena.web.views.blocks import Block
from benchmarks.judges.queries import runs, standings, trust
from benchmarks.judges.scoring import PASSING_ERROR


@require_safe
def run(request: HttpRequest, arena: int, entry: int, run: int) -> HttpResponse:
    access = open_arena(request.user, arena)
    context = {"arena": access.arena, "it": runs.shown(access, entry, run)}
    return render(request, "judges/run.html", context)


@require_safe
def bundle(request: HttpRequest, arena: int, entry: int, run: int) -> HttpResponse:
    found = runs.shown(open_arena(request.user, arena), entry, run)
    return as_download(found.bundle(), "application/zip", found.file_name)


@require_safe
def why_trust(request: HttpRequest, arena: int) -> HttpResponse:
    access = open_arena(request.user, arena)
    context = {"arena": access.arena, "it": trust.account(access), "limit": PASSING_ERROR}
    return render(request, "judges/trust.html", context)


def live_blocks(access: Access) -> list[Block]:
    progress = standings.progress(access)
    return [Block("scoring", "judges/progress.html", progress)] if progress else []
