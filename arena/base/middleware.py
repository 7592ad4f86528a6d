"""What holds for every page."""

from collections.abc import Callable

from django.http import HttpRequest, HttpResponse
from django.utils.cache import add_never_cache_headers

from arena.base import rates, views
from arena.base.refusals import NotFound, Refusal


class PageMiddleware:
    """Keeps pages out of caches, and shows any refusal or outage that a view did not."""

    def __init__(self, get_response: Callable[[HttpRequest], HttpResponse]) -> None:
        self.get_response = get_response

    def __call__(self, request: HttpRequest) -> HttpResponse:
        # PostgreSQL cannot even compare a NUL, and no address or choice of ours holds one.
        if "\x00" in request.path or "%00" in request.META.get("QUERY_STRING", ""):
            return views.bad_request(request, ValueError())
        response = self.get_response(request)
        add_never_cache_headers(response)
        return response

    def process_exception(self, request: HttpRequest, error: Exception) -> HttpResponse | None:
        if isinstance(error, NotFound):
            return views.not_found(request, error)
        if isinstance(error, rates.TooMany):
            response = views.problem(request, "That is too many", error.message, 429)
            response["Retry-After"] = str(error.seconds)
            return response
        if isinstance(error, Refusal):
            return views.problem(request, "That is not open to you", error.message, 403)
        return views.unavailable(request, error)
