"""An officer's arenas: the list, each one's completion grid and history, and its actions."""

from typing import Any

from django.contrib import admin
from django.db.models import Q, QuerySet
from django.http import Http404, HttpRequest, HttpResponse
from django.shortcuts import render
from django.urls import reverse
from django.utils.html import format_html
from django.utils.http import urlencode

from arena.base import fulltext
from arena.base.paging import page_of
from arena.base.templatetags.crux import when
from arena.browse.queries import listing
from arena.officers.admin.site import FRAME, Listing, in_office, site
from arena.officers.queries.completion import grid
from arena.officers.queries.docket import described, docket
from arena.officers.views.acts import ACTS
from arena.officers.views.officers_acts import ON_A_CASE
from arena.people.access import member
from arena.people.views import fresh_links
from arena.process.access.scopes import run_by
from arena.process.models import Arena
from arena.reading import overview
from arena.reading.cases import cases
from arena.reading.log import log
from arena.reading.outcome_status import outcome_status
from arena.web.views.acting import perform


def arena_link(arena: Arena | None) -> str:
    if arena is None:
        return "The whole installation"
    return format_html('<a href="{}">{}</a>', reverse("admin:arena", args=[arena.pk]), arena)


@admin.register(Arena, site=site)
class Arenas(Listing):
    route, title = "arenas", "Proceedings"
    empty = "Nothing here. You see the proceedings in which you hold an office and take no part."
    list_display = ["arena", "procedure", "status", "audience", "next_deadline"]
    list_filter = ["status", "audience"]
    search_fields = ["question"]
    ordering = ["-pk"]

    def get_queryset(self, request: HttpRequest) -> QuerySet[Arena]:
        return run_by(member(request.user))

    def get_search_results(self, request: HttpRequest, queryset: Any, search_term: str) -> Any:
        return listing.containing(queryset, request.user, search_term[:200]), False

    @admin.display(description="Question")
    def arena(self, arena: Arena) -> str:
        return arena_link(arena)

    def procedure(self, arena: Arena) -> str:
        return arena.procedure.label

    def next_deadline(self, arena: Arena) -> str:
        return when(arena.due_at) if arena.due_at and not arena.is_over else ""


@site.page("arenas/<int:arena>/", "arena")
def page(request: HttpRequest, arena: int) -> HttpResponse:
    access = in_office(request, arena)
    state, addresses = access.state, fresh_links.addresses(request)
    running = access.arena.status == Arena.Status.RUNNING
    offered = {
        "remind": not access.arena.is_over,
        "pause": running,
        "resume": access.arena.status == Arena.Status.PAUSED,
        "close": running,
        "notice": True,
        "archive": True,
        "report": True,
        "disclose": True,
    }
    unused = [seat for seat in state.seats if seat.link and not seat.link.ended]
    rows = docket(member(request.user), Q(pk=arena))
    context = {
        "arena": access.arena,
        "status": overview.status(access),
        "steps": overview.steps(access),
        "stage": state.stage if access.member.clerks else None,
        "grid": grid(access) if access.member.clerks else None,
        "rows": [row for row in described(rows) if not row.on and row.state != "due"],
        "acts": [(n, ACTS[n]) for n, due in offered.items() if due and not ACTS[n].why_not(access)],
        "may_amend": access.lifecycle.why_not_amend() is None,
        "may_invite": access.permissions.why_not_clerk() is None,
        "may_appoint": access.seats.why_not_appoint() is None,
        "after": outcome_status(access),
        "cases": cases(access),
        "offices": state.offices,
        "links": [addresses[seat.link_id] for seat in unused if seat.link_id in addresses],
    }
    return render(request, "admin/arena.html", context)


@site.page("arenas/<int:arena>/history/", "history")
def history(request: HttpRequest, arena: int) -> HttpResponse:
    access, words = in_office(request, arena), request.GET.get("q", "").strip()
    lines = [
        line
        for line in log(access)
        if not words or fulltext.matches(f"{line.text} {line.reason}", words)
    ]
    page = page_of(request, lines[::-1], 200)
    return render(request, "admin/history.html", {"arena": access.arena, "page": page})


@site.page("arenas/<int:arena>/do/<slug:act>/", "act")
def act(request: HttpRequest, arena: int, act: str) -> HttpResponse:
    access = in_office(request, arena)
    if act not in ACTS:
        raise Http404
    back = reverse("admin:case" if act in ON_A_CASE else "admin:arena", args=[arena])
    if act in ON_A_CASE and (on := request.GET.get("on")):
        back += f"?{urlencode({'on': on})}"
    return perform(request, access, ACTS[act], back, FRAME)
