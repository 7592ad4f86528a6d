"""An arena's record, its exports and its files."""

from django.contrib.auth.models import AnonymousUser
from django.http import HttpRequest, HttpResponse
from django.http.response import HttpResponseBase
from django.shortcuts import render
from django.views.decorators.http import require_safe

from arena.base.paging import page_of
from arena.process.access import Access
from arena.process.audit.downloads import attached_file, exported
from arena.process.queries import board
from arena.process.queries.aftermath import aftermath
from arena.process.queries.log import log
from arena.process.queries.proceedings import open_arena
from arena.process.queries.reports import table_label
from arena.process.views.blocks import Board


@require_safe
def record(request: HttpRequest, arena: int) -> HttpResponse:
    access = open_arena(request.user, arena)
    lines = page_of(request, log(access), 200)
    context = {
        "arena": access.arena,
        "page": lines,
        "sees_more": not access.is_spectator,
        "table_label": table_label(access),
    }
    return render(request, "arena/record.html", context)


@require_safe
def report(request: HttpRequest, arena: int) -> HttpResponse:
    access = _reader(request, arena)
    context = {
        "arena": access.arena,
        "regions": Board(access).regions(),
        "after": aftermath(access),
        "issues": {},
        "seats": board.seats(access),
        "references": [source.citation for source in board.evidence(access)],
    }
    return render(request, "arena/report.html", context)


@require_safe
def export(request: HttpRequest, arena: int, form: str) -> HttpResponse:
    return exported(_reader(request, arena), form)


@require_safe
def download(request: HttpRequest, arena: int, contribution: str, field: str) -> HttpResponseBase:
    return attached_file(open_arena(request.user, arena), contribution, field)


def _reader(request: HttpRequest, arena: int) -> Access:
    """A copy that is to be passed on can leave out what only its requester may see."""
    access = open_arena(request.user, arena)
    shareable = request.GET.get("for") == "audience" and access.sees_outcome
    return Access(AnonymousUser(), access.arena) if shareable else access
