"""Signing in with a provider, signing up with one, and connecting one to an account."""

import logging
from dataclasses import asdict
from typing import Any

from allauth.account.decorators import reauthentication_required
from allauth.account.utils import get_next_redirect_url
from allauth.decorators import rate_limit
from django.conf import settings
from django.contrib import messages
from django.contrib.auth.decorators import login_required
from django.http import HttpRequest, HttpResponse
from django.shortcuts import redirect, render
from django.views.decorators.http import require_GET, require_POST

from arena.base import clock
from arena.base.forms import whole_number
from arena.base.refusals import NotFound, Refusal
from arena.base.steps import sent
from arena.base.views import problem
from arena.people import access, actions, queries
from arena.people.forms import ProviderSignUpForm
from arena.people.issuers import Issuer, VouchedIdentity
from arena.people.models import Link
from arena.people.views.addresses import is_confirmed
from arena.people.views.entrance import dead_link, sign_in

logger = logging.getLogger(__name__)

NEWCOMER = "newcomer"
NEWCOMER_SECONDS = 900


@require_POST
@rate_limit(action="login")  # type: ignore[untyped-decorator]
def start(request: HttpRequest, name: str) -> HttpResponse:
    """An invitation goes along as its id, so that its secret is not stored."""
    try:
        link = queries.working_link(request.POST["link"]).pk if "link" in request.POST else None
    except Refusal as refusal:
        return dead_link(request, refusal)
    onward = get_next_redirect_url(request)
    return _leave_for(request, _issuer(name), "login", next_url=onward, data=link)


@login_required
@require_POST
@reauthentication_required  # type: ignore[untyped-decorator]
def connect(request: HttpRequest, name: str) -> HttpResponse:
    return _leave_for(request, _issuer(name), "connect")


@login_required
@require_POST
@reauthentication_required  # type: ignore[untyped-decorator]
def disconnect(request: HttpRequest) -> HttpResponse:
    connection = whole_number(request, "connection") or 0
    try:
        actions.disconnect(actor=access.member(request.user), connection=connection)
    except Refusal as refusal:
        messages.error(request, refusal.message)
    else:
        messages.success(request, "It is disconnected.")
    return redirect("mfa_index")


@require_GET
def callback(request: HttpRequest, name: str) -> HttpResponse:
    """allauth checks the answer, and `ProviderAdapter` chooses what follows."""
    issuer = _issuer(name)
    from arena.people import openid

    try:
        return openid.OpenIdProvider(request, issuer).callback(request)
    except openid.FAILURES as fault:
        return failed(request, issuer, fault)


@rate_limit(action="signup")  # type: ignore[untyped-decorator]
def sign_up(request: HttpRequest) -> HttpResponse:
    newcomer = request.session.get(NEWCOMER)
    if not newcomer or newcomer["until"] < clock.now().timestamp():
        return redirect("account_login")
    identity = VouchedIdentity(**newcomer["identity"])
    link = Link.objects.get(pk=newcomer["link"]) if newcomer["link"] else None
    initial = {"name": identity.name, "email": (link and link.email) or identity.email}
    form = ProviderSignUpForm(sent(request), initial=initial)
    is_founder = link is not None and link.purpose == Link.Purpose.FOUNDING
    if form.is_valid() and (is_founder or is_confirmed(request, form)):
        with form.showing_refusal():
            details = form.details()
            account = actions.sign_up_by_provider(identity=identity, details=details, link=link)
            del request.session[NEWCOMER]
            return sign_in(request, account, newcomer["next"])
    context = {"form": form, "label": queries.label_of(identity.issuer)}
    return render(request, "people/provider_sign_up.html", context)


def connected(request: HttpRequest, identity: VouchedIdentity) -> HttpResponse:
    try:
        actions.connect(actor=access.member(request.user), identity=identity)
    except Refusal as refusal:
        messages.error(request, refusal.message)
    else:
        messages.success(request, f"You can now sign in with {queries.label_of(identity.issuer)}.")
    return redirect("mfa_index")


def unknown(
    request: HttpRequest, identity: VouchedIdentity, link: int | None, onward: str
) -> HttpResponse:
    if not (link or settings.OPEN_SIGN_UP):
        context = {"label": queries.label_of(identity.issuer)}
        return render(request, "people/provider_unknown.html", context, status=403)
    request.session[NEWCOMER] = {
        "identity": asdict(identity),
        "link": link,
        "next": onward,
        "until": clock.now().timestamp() + NEWCOMER_SECONDS,
    }
    return redirect("provider_sign_up")


def cancelled(request: HttpRequest, issuer: Issuer) -> HttpResponse:
    messages.info(request, f"{issuer.label} did not sign you in, so nothing has changed.")
    return redirect("mfa_index" if request.user.is_authenticated else "account_login")


def stale(request: HttpRequest, issuer: Issuer) -> HttpResponse:
    message = f"Signing in with {issuer.label} took too long, or began in another browser."
    return problem(request, "Start again", message, 400)


def failed(request: HttpRequest, issuer: Issuer, fault: Exception | str) -> HttpResponse:
    logger.warning("Signing in with %s at %s failed: %r", issuer.name, issuer.url, fault)
    message = (
        f"{issuer.label} could not be reached, or its answer could not be used. "
        "Try again, or sign in another way. The site’s log has the cause."
    )
    return problem(request, f"Signing in with {issuer.label} failed", message, 502)


def _issuer(name: str) -> Issuer:
    if name not in settings.ISSUERS:
        raise NotFound
    return settings.ISSUERS[name]


def _leave_for(request: HttpRequest, issuer: Issuer, process: str, **state: Any) -> HttpResponse:
    """A page that moves on by itself, since `form-action` forbids a redirect to another site."""
    from arena.people import openid

    try:
        address = openid.OpenIdProvider(request, issuer).redirect(request, process, **state)[
            "Location"
        ]
    except openid.FAILURES as fault:
        return failed(request, issuer, fault)
    response = render(request, "people/leaving.html", {"issuer": issuer, "address": address})
    response["Refresh"] = f"0; url={address}"
    return response
