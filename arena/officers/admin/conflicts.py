"""The conflict officer's queue."""

from typing import Any

from django.contrib import admin
from django.db.models import Case, QuerySet, When
from django.http import HttpRequest
from django.urls import reverse
from django.utils.html import format_html

from arena.base.templatetags.crux import when
from arena.base.text import shorten
from arena.officers.admin.arenas import arena_link
from arena.officers.admin.site import Listing, site
from arena.people.access import member
from arena.process.models import Conflict
from arena.reading.cases import queue


@admin.register(Conflict, site=site)
class Conflicts(Listing):
    route, title = "conflicts", "Conflicts"
    empty = "No case here. Conflict officers see the disclosures and suggestions where they serve."
    list_display = ["about", "where", "state", "what", "opened"]
    list_filter = ["state", "source"]
    search_fields = ["person__name", "details", "arena__question"]

    def get_ordering(self, request: HttpRequest) -> list[Any]:
        urgency = Case(
            When(state=Conflict.State.DISCLOSED, then=0),
            When(state=Conflict.State.SUGGESTED, then=1),
            When(state=Conflict.State.PROPOSED, then=2),
            default=3,
        )
        return [urgency.asc(), "-pk"]

    def get_queryset(self, request: HttpRequest) -> QuerySet[Conflict]:
        cases = queue(member(request.user)).select_related("person", "arena")
        return cases.defer("arena__rules")

    def about(self, case: Conflict) -> str:
        address = f"{reverse('admin:case', args=[case.arena_id])}?on={case.key}"
        return format_html('<a href="{}">{}</a>', address, case.person or "A guest")

    @admin.display(description="In")
    def where(self, case: Conflict) -> str:
        return arena_link(case.arena)

    def what(self, case: Conflict) -> str:
        return shorten(" ".join(case.details.split()), 120)

    def opened(self, case: Conflict) -> str:
        return when(case.opened_at)
