"""An account's ways to sign in, and its second factor."""

import re
from collections.abc import Callable

from allauth.account.decorators import reauthentication_required
from django.conf import settings
from django.contrib.auth.decorators import login_required
from django.http import HttpRequest, HttpResponse
from django.http.request import split_domain_port
from django.shortcuts import redirect, render
from django.urls import reverse
from django.utils.module_loading import import_string
from django.views.decorators.http import require_POST, require_safe

from arena.base.forms import whole_number
from arena.base.refusals import Refusal
from arena.people import access, actions, queries
from arena.people.views.addresses import has_just_confirmed, require_settled_address

View = Callable[[HttpRequest], HttpResponse]


@login_required
@require_safe
def page(request: HttpRequest) -> HttpResponse:
    actor = access.member(request.user)
    connections = queries.connections_of(actor)
    connected = {connection.issuer for connection in connections}
    context = {
        "has_second_factor": queries.has_second_factor(actor),
        "needs_second_factor": access.needs_second_factor(actor),
        "has_app": queries.has_app(actor),
        "passkeys": queries.passkeys_of(actor),
        "offers_passkeys": _offers_passkeys(request),
        "connections": connections,
        "unconnected": [one for one in settings.ISSUERS.values() if one.url not in connected],
    }
    return render(request, "people/security.html", context)


def _offers_passkeys(request: HttpRequest) -> bool:
    """Browsers tie a passkey to a host's name, and only where nobody else can use that name."""
    host = split_domain_port(request.get_host())[0]
    is_a_name = re.fullmatch(r"[\w.-]*[a-z][\w-]*", host)
    return host == "localhost" or bool(is_a_name and settings.BASE_URL.startswith("https://"))


def from_allauth(name: str) -> View:
    """These are slow to import, so they wait until someone opens one."""

    def view(request: HttpRequest) -> HttpResponse:
        found: View = import_string(f"allauth.mfa.{name}")
        try:
            return found(request)
        except KeyError:  # allauth expects every other fault in a passkey's answer.
            if "credential" not in request.POST:
                raise
            raise Refusal("invalid", "That passkey was not accepted. Try again.") from None

    return view


def ask_for_code(request: HttpRequest) -> HttpResponse:
    """allauth would take an empty form for a failed passkey."""
    if request.method == "POST" and not {"code", "credential"} & request.POST.keys():
        request.method = "GET"
    return from_allauth("base.views.authenticate")(request)


@login_required
def turn_on(request: HttpRequest, view: str) -> HttpResponse:
    """A password must not be enough to set it up, and no session without it may outlast it."""
    actor = access.member(request.user)
    had_it = queries.has_second_factor(actor)
    if settings.SENDS_EMAIL and not had_it:
        require_settled_address(actor)
        if not has_just_confirmed(request, actor):
            return redirect(reverse("confirm_address", query={"next": request.path}))
    response = from_allauth(view)(request)
    if not had_it and queries.has_second_factor(actor):
        request.session.cycle_key()
        actions.record_sign_in(request, actor)
        actions.sign_out_elsewhere(actor, keeping=request.session.session_key)
    return response


@login_required
@require_POST
@reauthentication_required  # type: ignore[untyped-decorator]
def remove_passkey(request: HttpRequest) -> HttpResponse:
    removal = import_string("allauth.mfa.webauthn.views.RemoveWebAuthnView")
    view = removal.as_view(success_url=reverse("mfa_index"))
    response: HttpResponse = view(request, pk=whole_number(request, "passkey") or 0)
    return response
