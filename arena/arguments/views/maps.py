"""The map of an argument, and its export."""

from collections import Counter

from django.http import HttpRequest, HttpResponse
from django.shortcuts import render
from django.views.decorators.http import require_safe

from arena.arguments.drawing import files
from arena.arguments.drawing import map as argument_map
from arena.arguments.queries.findings import crux_report
from arena.arguments.queries.reading import argument_of
from arena.arguments.queries.statements import ArgumentStatement
from arena.base.downloads import as_download
from arena.base.refusals import NotFound
from arena.engine import Access
from arena.methods.arguments import PointStatus
from arena.reading.history import open_arena
from arena.web.views.shared_regions import SharedRegions


@require_safe
def page(request: HttpRequest, arena: int) -> HttpResponse:
    access = arguing(open_arena(request.user, arena))
    points = argument_of(access).roots
    status, speaker = request.GET.get("status", ""), request.GET.get("speaker", "")
    theirs = [point for point in points if speaker in ("", point.speaker)]
    counts = Counter(point.status for point in theirs)
    shown = [point for point in theirs if status in ("", point.status)]
    context = {
        "arena": access.arena,
        "map": map_of(access, shown),
        "statuses": [(one.value, counts[one]) for one in PointStatus],
        "speakers": {point.speaker: point.by for point in points if point.speaker}.items(),
        "status": status,
        "speaker": speaker,
        "shown": len(shown),
        "as_outline": "outline" in request.GET,
        "cursor": SharedRegions(access).cursor,
    }
    return render(request, "arguments/map_page.html", context)


@require_safe
def argdown(request: HttpRequest, arena: int) -> HttpResponse:
    return argdown_file(open_arena(request.user, arena))


def argdown_file(access: Access) -> HttpResponse:
    content = files.as_argdown(arguing(access))
    return as_download(content, "text/plain", f"arena-{access.arena.pk}.argdown")


def arguing(access: Access) -> Access:
    if access.procedure.replies is None:
        raise NotFound
    return access


def map_of(access: Access, points: list[ArgumentStatement]) -> argument_map.ArgumentMap:
    report = crux_report(access)
    cruxes = (
        {report.best.about: "tested by the crux", report.best.label: "the crux"}
        if report and report.best
        else {}
    )
    return argument_map.drawn(argument_of(access), access.arena.question, points, cruxes)
