"""Every error has one shape, and names the field at fault."""

from django.core.exceptions import RequestDataTooBig
from django.http import Http404, HttpRequest, HttpResponse, JsonResponse
from ninja import NinjaAPI
from ninja.errors import HttpError, ValidationError

from arena.base.rates import TooMany
from arena.base.refusals import NotFound, Refusal

STATUSES = {
    401: {"signed-out"},
    403: {
        "scope",
        "not-presiding",
        "not-administrator",
        "not-author",
        "not-reviewer",
        "not-senator",
        "not-yours",
        "own-case",
        "recused",
        "suspended",
    },
    404: {"not-found"},
    422: {"invalid", "faulty-mechanism", "not-toml", "too-big"},
    429: {"too-many"},
}
# Any other refusal that names no field is about the state that things are in.
CONFLICT = 409


def install(api: NinjaAPI) -> None:
    for kind in (Refusal, ValidationError, HttpError, Http404, RequestDataTooBig):
        api.add_exception_handler(kind, _answer)  # type: ignore[arg-type]


def _answer(request: HttpRequest, error: Exception) -> HttpResponse:
    refusal = _as_refusal(error)
    other = 422 if refusal.fields else CONFLICT
    status = next((status for status, codes in STATUSES.items() if refusal.code in codes), other)
    body = {"code": refusal.code, "message": refusal.message, "fields": refusal.fields}
    wait = {"Retry-After": refusal.seconds} if isinstance(refusal, TooMany) else {}
    return JsonResponse(body, status=status, headers=wait)


def _as_refusal(error: Exception) -> Refusal:
    if isinstance(error, Refusal):
        return error
    if isinstance(error, ValidationError):
        fields = {}
        for fault in error.errors:
            source, *place = map(str, fault["loc"])
            name = ".".join(place[1:] if source == "body" else place) or source
            fields[name] = f"{fault['msg']}."
        return Refusal("invalid", " ".join(f"{n}: {text}" for n, text in fields.items()), fields)
    if isinstance(error, RequestDataTooBig):
        return Refusal("too-big", "The request is too large.")
    return NotFound() if isinstance(error, Http404) else Refusal("invalid", f"{error}.")
