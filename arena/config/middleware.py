from django.http import HttpRequest, HttpResponse

from arena.base.views import wrong_method
from arena.people.middleware import Handler


def api_addresses(get_response: Handler) -> Handler:
    def middleware(request: HttpRequest) -> HttpResponse:
        if not request.path.startswith("/api/"):
            return get_response(request)
        request.urlconf = "arena.config.api_urls"  # type: ignore[attr-defined]
        response = get_response(request)
        return wrong_method(response["Allow"]) if response.status_code == 405 else response

    return middleware
