"""An arena's record, its exports and its files."""

from django.contrib.auth.models import AnonymousUser
from django.http import HttpRequest, HttpResponse
from django.http.response import HttpResponseBase
from django.shortcuts import render
from django.views.decorators.http import require_safe

from arena.base.paging import page_of
from arena.process.access import Access
from arena.reading import overview
from arena.reading.history import open_arena
from arena.reading.log import log
from arena.reading.outcome_status import outcome_status
from arena.reading.reports import table_label
from arena.records.downloads import attached_file, exported
from arena.web.views.blocks import as_html
from arena.web.views.shared_regions import SharedRegions


@require_safe
def record(request: HttpRequest, arena: int) -> HttpResponse:
    access = open_arena(request.user, arena)
    lines = page_of(request, log(access), 200)
    context = {
        "arena": access.arena,
        "page": lines,
        "sees_more": not access.visibility.is_spectator,
        "table_label": table_label(access),
    }
    return render(request, "web/record.html", context)


@require_safe
def report(request: HttpRequest, arena: int) -> HttpResponse:
    access = _reader(request, arena)
    context = {
        "arena": access.arena,
        "regions": as_html(SharedRegions(access).regions),
        "after": outcome_status(access),
        "issues": {},
        "seats": overview.seats(access),
        "references": [source.citation for source in overview.evidence(access)],
    }
    return render(request, "web/report.html", context)


@require_safe
def export(request: HttpRequest, arena: int, form: str) -> HttpResponse:
    return exported(_reader(request, arena), form)


@require_safe
def download(request: HttpRequest, arena: int, contribution: str, field: str) -> HttpResponseBase:
    return attached_file(open_arena(request.user, arena), contribution, field)


def _reader(request: HttpRequest, arena: int) -> Access:
    """A copy that is to be passed on can leave out what only its requester may see."""
    access = open_arena(request.user, arena)
    sees_all = access.visibility.sees_outcome and not access.visibility.phases_that_would_unmask
    shareable = request.GET.get("for") == "audience" and sees_all
    return Access(AnonymousUser(), access.arena) if shareable else access
