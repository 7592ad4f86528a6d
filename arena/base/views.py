"""The health check, and the pages that say what went wrong."""

import logging
import sys

from django.conf import settings
from django.core.exceptions import DisallowedHost, RequestDataTooBig, TooManyFieldsSent
from django.db import Error
from django.http import HttpRequest, HttpResponse, JsonResponse
from django.shortcuts import render
from django.template.loader import render_to_string
from django.views.decorators.http import require_safe

from arena.base import heartbeat, outages
from arena.base.rates import TooMany
from arena.base.text import one_line

RETRY_SECONDS = 5

logger = logging.getLogger(__name__)


@require_safe
def health(request: HttpRequest) -> HttpResponse:
    """Pages work without a worker, so its absence is no reason to stop sending people here."""
    try:
        last = heartbeat.last()
    except Error:
        return JsonResponse({"database": "unreachable", "worker": "unknown"}, status=503)
    return JsonResponse(
        {"database": "ok", "worker": "ok" if heartbeat.is_recent(last) else "stopped"}
    )


def problem(request: HttpRequest, title: str, message: str, status: int) -> HttpResponse:
    return render(request, "problem.html", {"title": title, "message": message}, status=status)


def bad_request(request: HttpRequest, exception: Exception) -> HttpResponse:
    if response := unavailable(request, exception):  # The session could not be saved.
        return response
    if isinstance(exception, DisallowedHost):
        message = "Crux does not answer at this address. Its operator sets it in CRUX_BASE_URL."
    elif isinstance(exception, RequestDataTooBig | TooManyFieldsSent):
        limit = (settings.DATA_UPLOAD_MAX_MEMORY_SIZE or 0) // 1_000_000
        message = (
            f"That is more than Crux takes in one form ({limit} MB). "
            "Go back and shorten it: your last saved draft is intact."
        )
    else:
        message = "Crux could not read that request. Go back and try again."
    return _for_programs(request, "invalid", message, 400) or _bare_problem(
        "That could not be accepted", message, 400
    )


def forbidden(request: HttpRequest, exception: Exception) -> HttpResponse:
    return problem(request, "That is not open to you", str(exception), 403)


def not_found(request: HttpRequest, exception: Exception) -> HttpResponse:
    message = "This page does not exist, or it is private and you have not been invited."
    unknown = _for_programs(request, "not-found", "There is no such operation.", 404)
    return unknown or problem(request, "Nothing here", message, 404)


def wrong_method(allowed: str) -> HttpResponse:
    """For a program."""
    response = _as_json("wrong-method", f"This address takes {allowed}.", 405)
    response["Allow"] = allowed
    return response


def stale_form(request: HttpRequest, reason: str = "") -> HttpResponse:
    message = (
        "You may have signed in again since the page was opened, or cookies may be blocked. "
        "Go back, reload the page and send it again. Saved drafts are intact."
    )
    return problem(request, "That form has expired", message, 403)


def server_error(request: HttpRequest) -> HttpResponse:
    """An outage comes here if middleware met it, as in loading the session."""
    message = "The fault is ours, and it has been logged. Saved drafts are intact. Try again."
    return (
        unavailable(request, sys.exception())
        or _for_programs(request, "server-error", message, 500)
        or _bare_problem("Something went wrong", message, 500)
    )


def unavailable(request: HttpRequest, error: BaseException | None) -> HttpResponse | None:
    """The answer to an error that an outage caused."""
    if not (outage := outages.behind(error)):
        return None
    logger.error("%s: %s", outage.title, one_line(str(error)))
    return outage_response(request, outage)


def outage_response(request: HttpRequest, outage: outages.Outage) -> HttpResponse:
    response = _for_programs(request, outage.code, outage.message, outage.status)
    response = response or _bare_problem(outage.title, outage.message, outage.status)
    response["Retry-After"] = RETRY_SECONDS
    return response


def too_many(request: HttpRequest, refusal: TooMany) -> HttpResponse:
    response = _for_programs(request, refusal.code, refusal.message, 429)
    response = response or _bare_problem("Too many requests", refusal.message, 429)
    response["Retry-After"] = refusal.seconds
    return response


def too_large(limit: int, *, for_program: bool) -> HttpResponse:
    """For a request that is still arriving. The statuses are those of one that has arrived."""
    message = f"The request is too large. The limit is {limit // 10**6} MB."
    if for_program:
        return JsonResponse({"code": "too-big", "message": message, "fields": {}}, status=422)
    advice = "Go back and send less at a time: your last saved draft is intact."
    return _bare_problem("That could not be accepted", f"{message} {advice}", 400)


def _for_programs(
    request: HttpRequest, code: str, message: str, status: int
) -> HttpResponse | None:
    return _as_json(code, message, status) if request.path.startswith("/api/") else None


def _as_json(code: str, message: str, status: int) -> HttpResponse:
    return JsonResponse({"code": code, "message": message, "fields": {}}, status=status)


def _bare_problem(title: str, message: str, status: int) -> HttpResponse:
    """A page that needs neither the request nor the database, since either may be the fault."""
    context = {"title": title, "message": message, "bare": True}
    return HttpResponse(render_to_string("problem.html", context), status=status)
