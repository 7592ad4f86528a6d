"""One click to be someone else."""

from typing import Any

from django.contrib.auth import login
from django.http import Http404, HttpRequest, HttpResponse
from django.shortcuts import redirect
from django.utils.http import url_has_allowed_host_and_scheme
from django.views.decorators.http import require_POST

from arena.base.addresses import is_loopback
from arena.demo.accounts import BY_KEY, SWITCHABLE


def switch_bar(request: HttpRequest) -> dict[str, Any]:
    return {"demo_accounts": SWITCHABLE if _is_local(request) else []}


@require_POST
def switch(request: HttpRequest) -> HttpResponse:
    account = BY_KEY.get(request.POST.get("account", ""))
    if account is None or not _is_local(request):
        raise Http404
    login(request, account.user())
    onward = request.POST.get("next", "")
    safe = onward.startswith("/") and url_has_allowed_host_and_scheme(onward, None)
    return redirect(onward if safe else "home")


def _is_local(request: HttpRequest) -> bool:
    """A proxy on this machine would make every visitor look local."""
    forwarded = "X-Forwarded-For" in request.headers or "Forwarded" in request.headers
    return is_loopback(request.META.get("REMOTE_ADDR", "")) and not forwarded
