"""One click to be someone else, or to go on with the tour."""

from typing import Any

from django.contrib.auth import login
from django.http import Http404, HttpRequest, HttpResponse
from django.shortcuts import redirect
from django.utils.http import url_has_allowed_host_and_scheme
from django.views.decorators.http import require_POST

from arena.base.addresses import is_loopback
from arena.base.forms import whole_number
from arena.demo.accounts import BY_KEY, SWITCHABLE
from arena.demo.seed import parts_left
from arena.demo.tour import stops

STOP = "stop of the tour"


def switch_bar(request: HttpRequest) -> dict[str, Any]:
    if not _is_local(request):
        return {}
    number = request.session.get(STOP, 0) if hasattr(request, "session") else 0
    path = stops() if number else []
    is_on_it = 1 <= number <= len(path)
    tour = is_on_it and {"number": number, "of": len(path), "says": path[number - 1].says}
    return {"demo_accounts": SWITCHABLE, "tour": tour, "demo_parts_left": parts_left}


@require_POST
def switch(request: HttpRequest) -> HttpResponse:
    account = BY_KEY.get(request.POST.get("account", ""))
    if account is None or not _is_local(request):
        raise Http404
    login(request, account.user())
    onward = request.POST.get("next", "")
    safe = onward.startswith("/") and url_has_allowed_host_and_scheme(onward, None)
    return redirect(onward if safe else "home")


@require_POST
def go_to_stop(request: HttpRequest) -> HttpResponse:
    """Any number that is not a stop's ends the tour."""
    if not _is_local(request):
        raise Http404
    number, path = whole_number(request, "stop") or 0, stops()
    if not 1 <= number <= len(path):
        request.session.pop(STOP, None)
        return redirect("home")
    stop = path[number - 1]
    login(request, BY_KEY[stop.account].user())
    request.session[STOP] = number
    return redirect(stop.address())


def _is_local(request: HttpRequest) -> bool:
    """A proxy on this machine would make every visitor look local."""
    forwarded = "X-Forwarded-For" in request.headers or "Forwarded" in request.headers
    return is_loopback(request.META.get("REMOTE_ADDR", "")) and not forwarded
