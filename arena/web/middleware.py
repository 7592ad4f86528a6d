"""A guest's link opens their own seat. On any other page they are signed out."""

from typing import Any

from django.contrib.auth.models import AnonymousUser
from django.http import HttpRequest
from django.utils.deprecation import MiddlewareMixin

from arena.base.hooks import Hook

IN_THEIR_ARENA = {
    *("arena", "refresh", "rules", "accept_amendment", "record", "report", "export", "long_table"),
    *("answer", "draft", "discard", "sign", "skip_request", "correct", "items", "item"),
    *("seats", "leave_seat", "discussion", "arena_evidence", "download", "figure", "add_figure"),
    *("publication", "latest_report", "cited_report", "report_file", "report_interests"),
}
# The names of more of an arena's pages. A sign-in that is confined to it opens only these.
PAGES_ON_THE_SPOT = Hook[str]()
CONFINED_TO = "confined_to"


class GuestMiddleware(MiddlewareMixin):
    def process_view(self, request: HttpRequest, view: Any, args: Any, kwargs: Any) -> None:
        guest_of = getattr(request.user, "guest_of", None)
        if arena := guest_of or request.session.get(CONFINED_TO):
            page = request.resolver_match and request.resolver_match.view_name
            is_open = page in PAGES_ON_THE_SPOT or (guest_of and page in IN_THEIR_ARENA)
            if not (is_open and kwargs.get("arena") == arena) and page != "account_logout":
                request.user = AnonymousUser()
