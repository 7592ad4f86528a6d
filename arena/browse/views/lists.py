"""The home page, the list of arenas and the search of everything."""

from collections.abc import Callable
from dataclasses import replace

from django.http import HttpRequest, HttpResponse
from django.shortcuts import render
from django.utils.safestring import SafeString
from django.views.decorators.http import require_safe

from arena.base.hooks import Hook
from arena.base.paging import uncounted_page
from arena.browse.filters import ArenaFilter
from arena.browse.queries import listing, search, sections, titles
from arena.people.models import User
from arena.reading.waiting import Duty, waiting_on

ON_HOME = 5
PAGE_SIZE = 25
# Upper packages add ways in.
HOME_PANELS = Hook[Callable[[HttpRequest], list[SafeString]]]()
# And what there is to read, which follows what waits on the viewer.
HOME_LEADS = Hook[Callable[[HttpRequest], list[SafeString]]]()


@require_safe
def home(request: HttpRequest) -> HttpResponse:
    viewer = request.user
    visible = listing.arenas(viewer)
    added = {
        "leads": [html for lead in HOME_LEADS for html in lead(request)],
        "panels": [html for panel in HOME_PANELS for html in panel(request)],
    }
    if not isinstance(viewer, User):
        public = listing.lines(listing.proposed_by_people(visible)[:ON_HOME])
        return render(request, "browse/welcome.html", {"arenas": public, **added})
    own = listing.involving(visible, viewer)
    others = listing.proposed_by_people(visible).exclude(pk__in=own.values("pk"))
    context = {
        "duties": _duties(viewer),
        "own": listing.titled_lines(viewer, own[:ON_HOME]),
        "others": listing.lines(others[:ON_HOME]),
    }
    return render(request, "browse/home.html", context | added)


def _duties(person: User) -> list[Duty]:
    duties = waiting_on(person)
    titled = titles.by_subject(person, {one.arena: one.question for one in duties if one.arena})
    return [replace(one, question=titled.get(one.arena, one.question)) for one in duties]


@require_safe
def arenas(request: HttpRequest) -> HttpResponse:
    filters = ArenaFilter(request.GET, request.user)
    page = uncounted_page(request, lambda part: filters.qs[part], PAGE_SIZE)
    context = {
        "filters": filters.form,
        "page": page,
        "arenas": listing.titled_lines(request.user, page.rows),
    }
    return render(request, "browse/list.html", context)


@require_safe
def everything(request: HttpRequest) -> HttpResponse:
    words = search.sought(request.GET.get("q", ""))
    context = {
        "sought": words,
        "results": search.everything(request.user, words),
        "sections": sections.open_to(request.user),
    }
    return render(request, "browse/search.html", context)
