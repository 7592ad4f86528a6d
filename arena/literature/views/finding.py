"""Finding a source, in the library and then outside it, and citing it."""

import re
from dataclasses import replace
from typing import Any

from django.conf import settings
from django.contrib import messages
from django.contrib.auth.decorators import login_required
from django.http import HttpRequest, HttpResponse, QueryDict
from django.shortcuts import redirect
from django.urls import reverse
from django.views.decorators.http import require_POST, require_safe

from arena.base.forms import whole_number
from arena.base.paging import page_of
from arena.base.refusals import Invalid, NotFound, Refusal
from arena.base.text import listing
from arena.engine import Access
from arena.evidence.designs import DESIGNS
from arena.evidence.identifiers import Identifier, find_in_entry
from arena.evidence.models import Import
from arena.evidence.services.pacing import LABELS
from arena.evidence.services.queries import LiteratureQuery, SearchKind
from arena.evidence.works import Publication
from arena.knowledge.queries import library
from arena.literature.actions import citing, searching
from arena.literature.queries import finding
from arena.literature.queries.sources import ref_of
from arena.literature.views.frames import access_to, citing_in, shown, writing_in
from arena.people.access import member
from arena.reading.history import open_arena
from arena.web.views.blocks import fingerprint
from arena.web.views.responses import refusal_as_message

PAGE = 50
SHOWS = {"": "All", "cited": "Cited here", "flagged": "Flagged"}


@require_safe
def find(request: HttpRequest, arena: int | None = None) -> HttpResponse:
    return _finder(request, access_to(request, arena), request.GET)


@login_required
@require_POST
def search_outside(request: HttpRequest) -> HttpResponse:
    access = access_to(request, whole_number(request, "arena"))
    try:
        ref = ref_of(request.POST["ref"]) if request.POST.get("ref") else ""
        search = searching.start(actor=member(request.user), query=_query(request.POST), ref=ref)
    except Refusal as refusal:
        return _finder(request, access, request.POST, refusal.message)
    return redirect(f"{_address(access)}?search={search.key}")


@login_required
@require_POST
def cite(request: HttpRequest, arena: int) -> HttpResponse:
    found, said = open_arena(request.user, arena).arena, request.POST
    with refusal_as_message(request):
        ref = ref_of(said.get("ref", ""))
        quoted = {name: said.get(name, "") for name in ("quote", "locator")}
        phase = citing.cite(actor=member(request.user), arena=found, ref=ref, **quoted)
        messages.success(request, f"{Identifier.from_ref(ref).label} is in your draft.")
        return redirect("answer", arena, phase.key)
    return redirect(found)


def _finder(
    request: HttpRequest, access: Access | None, asked: QueryDict, problem: str = ""
) -> HttpResponse:
    context: dict[str, Any] = {"typed": asked.dict(), "works": []}
    try:
        if key := asked.get("search"):
            context |= _outside(request, key)
        else:
            context |= _inside(
                request, access, searching.valid(_query(asked)), asked.get("only", "")
            )
    except NotFound:
        problem = "That search is no longer kept. Search again."
    except Refusal as refusal:
        problem = problem or refusal.message
    query = context.get("query", LiteratureQuery())
    context |= {
        **citing_in(access or writing_in(request)),
        "title": "Find evidence" if access else "Evidence",
        "arena": access and access.arena,
        "address": _address(access),
        "read_at": reverse("read_in_arena", args=[access.arena.pk]) if access else reverse("read"),
        "designs": DESIGNS,
        "problem": problem,
        "looks_up": settings.LOOKUPS,
        "goes_to": listing(LABELS[service] for service in query.services),
    }
    return shown(
        request,
        "literature/finder.html",
        context,
        422 if problem and asked is request.POST else 200,
    )


def _inside(
    request: HttpRequest, access: Access | None, query: LiteratureQuery, only: str
) -> dict[str, Any]:
    """With nothing typed, an arena's finder offers what has been cited in it."""
    viewer, is_blank = request.user, not (query.words or query.years or query.design)
    found = library.search(viewer, query.words, only, query)
    if access and is_blank:
        found = library.cited_in(viewer, found, access.arena.pk)
    page = page_of(request, found, PAGE)
    works = finding.in_library(viewer, page)
    if viewer.is_authenticated and not works and len(query.words) > 4:
        typed = find_in_entry(query.words)[:1]
        works = [finding.FoundWork(Publication(one.label, refs=(one.ref,))) for one in typed]
    imports = [] if access else Import.objects.filter(by=viewer.pk or 0).defer("faults")[:3]
    about = {"query": query, "only": only, "shows": SHOWS, "is_blank": is_blank}
    return {**about, "page": page, "works": works, "imports": imports}


def _outside(request: HttpRequest, key: str) -> dict[str, Any]:
    outcome = finding.outcome_of(request.user, key)
    query = outcome.query
    typed = {"q": "" if query.pmid else query.words, "design": query.design, "kind": query.kind}
    typed |= {"from": str(query.first_year or ""), "to": str(query.last_year or "")}
    typed |= {"ref": f"pmid:{query.pmid}"} if query.pmid else {}
    if not query.pmid and query.kind == SearchKind.SIMILAR:
        query = replace(query, kind=SearchKind.WORDS.value)
    about = {
        "query": query,
        "typed": typed | {"kind": query.kind},
        "state": fingerprint(outcome.services),
    }
    return {**about, "outside": outcome, "works": outcome.works}


def _query(asked: QueryDict) -> LiteratureQuery:
    def year(name: str) -> int | None:
        if (written := asked.get(name, "").strip()) and not re.fullmatch("[0-9]{4}", written):
            raise Invalid(name, "Give a year of four digits.")
        return int(written) if written else None

    kind = asked.get("kind") or SearchKind.WORDS.value
    return LiteratureQuery(
        asked.get("q", ""), year("from"), year("to"), asked.get("design", ""), kind
    )


def _address(access: Access | None) -> str:
    return reverse("find_in_arena", args=[access.arena.pk]) if access else reverse("library")
