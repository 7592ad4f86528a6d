"""A guest's link opens their own seat. On any other page they are signed out."""

from typing import Any

from django.contrib.auth.models import AnonymousUser
from django.http import HttpRequest
from django.utils.deprecation import MiddlewareMixin

IN_THEIR_ARENA = {
    *("arena", "refresh", "rules", "accept_amendment", "record", "report", "export", "long_table"),
    *("answer", "draft", "discard", "sign", "skip_request", "correct", "items", "item"),
    *("seats", "leave_seat", "discussion", "arena_evidence", "download", "figure", "add_figure"),
    "publication",
}


class GuestMiddleware(MiddlewareMixin):
    def process_view(self, request: HttpRequest, view: Any, args: Any, kwargs: Any) -> None:
        if arena := getattr(request.user, "guest_of", None):
            page = request.resolver_match and request.resolver_match.view_name
            theirs = page in IN_THEIR_ARENA and kwargs.get("arena") == arena
            if not theirs and page != "account_logout":
                request.user = AnonymousUser()
