from collections.abc import Callable

from django.http import HttpRequest, HttpResponse

Handler = Callable[[HttpRequest], HttpResponse]


def api_addresses(get_response: Handler) -> Handler:
    def middleware(request: HttpRequest) -> HttpResponse:
        if request.path.startswith("/api/"):
            request.urlconf = "arena.config.api_urls"  # type: ignore[attr-defined]
        return get_response(request)

    return middleware
