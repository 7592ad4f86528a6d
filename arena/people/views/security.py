"""An account's ways to sign in, and its second factor."""

from collections.abc import Callable

from django.conf import settings
from django.contrib.auth.decorators import login_required
from django.http import HttpRequest, HttpResponse
from django.shortcuts import redirect, render
from django.urls import reverse
from django.utils.module_loading import import_string
from django.views.decorators.http import require_safe

from arena.people import access, actions, queries
from arena.people.views.addresses import has_just_confirmed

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
        "connections": connections,
        "unconnected": [one for one in settings.ISSUERS.values() if one.url not in connected],
    }
    return render(request, "people/security.html", context)


def from_allauth(name: str) -> View:
    """These are slow to import, so they wait until someone opens one."""

    def view(request: HttpRequest) -> HttpResponse:
        found: View = import_string(f"allauth.mfa.{name}")
        return found(request)

    return view


def ask_for_code(request: HttpRequest) -> HttpResponse:
    """allauth would take a form with no code for a security key's, which Crux does not offer."""
    if request.method == "POST" and "code" not in request.POST:
        request.method = "GET"
    return from_allauth("base.views.authenticate")(request)


@login_required
def turn_on(request: HttpRequest) -> HttpResponse:
    """A password must not be enough to set it up, and no session without it may outlast it."""
    actor = access.member(request.user)
    had_it = queries.has_second_factor(actor)
    if settings.SENDS_EMAIL and not (had_it or has_just_confirmed(request, actor)):
        return redirect(reverse("confirm_address", query={"next": request.path}))
    response = from_allauth("totp.views.activate_totp")(request)
    if not had_it and queries.has_second_factor(actor):
        request.session.cycle_key()
        actions.sign_out_elsewhere(actor, keeping=request.session.session_key)
    return response
