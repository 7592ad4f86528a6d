"""Attaching a copy of a paper to an arena, fetching it, and taking it away."""

from typing import Any

from django.contrib.auth.decorators import login_required
from django.http import FileResponse, HttpRequest, HttpResponse
from django.shortcuts import redirect
from django.views.decorators.http import require_POST, require_safe

from arena.base.refusals import Invalid, NotFound, Refusal, or_not_found
from arena.evidence import copies, files
from arena.literature.access import readable_papers
from arena.literature.actions import attaching
from arena.literature.queries.sources import ReadableSource, attached_text, ref_of
from arena.literature.views.frames import shown
from arena.literature.views.reading import reader
from arena.people.access import member
from arena.reading.history import open_arena


@login_required
@require_POST
def attach(request: HttpRequest, arena: int) -> HttpResponse:
    access = open_arena(request.user, arena)
    ref = ref_of(request.POST.get("ref", ""))
    file: Any = request.FILES.get("file")
    try:
        if file is None:
            raise Invalid("file", "Choose a PDF.")
        made = attaching.attach(actor=member(request.user), arena=access.arena, ref=ref, file=file)
    except NotFound:
        raise
    except Refusal as refusal:
        context = reader(request, ReadableSource(request.user, ref, access))
        return shown(request, "literature/reader.html", context | {"problem": refusal.message}, 422)
    text = attached_text(made).short_digest
    return redirect(ReadableSource(request.user, ref, access).address(text=text))


@require_safe
def download(request: HttpRequest, arena: int, key: str) -> FileResponse:
    """Without any scripts that it held."""
    paper = or_not_found(readable_papers(open_arena(request.user, arena)).filter(key=key).first())
    cleaning = copies.cleaning_of(paper.upload.digest, blind=False)
    file = files.fetch(cleaning.copy or paper.upload.digest)
    return FileResponse(
        file, as_attachment=True, filename="paper.pdf", content_type="application/pdf"
    )


@login_required
@require_POST
def remove(request: HttpRequest, arena: int, key: str) -> HttpResponse:
    access = open_arena(request.user, arena)
    ref = attaching.remove(actor=member(request.user), arena=access.arena, key=key)
    return redirect(ReadableSource(request.user, ref, access).address())
