"""Ways to get an account, or to get back into one."""

from allauth.account.utils import perform_login
from allauth.decorators import rate_limit
from django.conf import settings
from django.contrib import messages
from django.contrib.auth import logout
from django.http import HttpRequest, HttpResponse
from django.shortcuts import redirect, render
from django.utils.http import url_has_allowed_host_and_scheme

from arena.base.refusals import NotFound, Refusal
from arena.base.steps import sent
from arena.base.views import problem
from arena.people import actions, queries
from arena.people.forms import ResetForm, SignUpForm
from arena.people.models import Link, User
from arena.people.views.addresses import is_confirmed


def sign_in(request: HttpRequest, account: User, onward: str = "") -> HttpResponse:
    """Through allauth, which asks for the account's second factor."""
    if request.user.is_authenticated:
        logout(request)
    response: HttpResponse = perform_login(request, account, redirect_url=onward)
    return response


def dead_link(request: HttpRequest, refusal: Refusal) -> HttpResponse:
    if isinstance(refusal, NotFound):
        message = "Check that the whole link was copied, or ask whoever sent it for a new one."
        return problem(request, "This link is not recognised", message, 404)
    return problem(request, "This link no longer works", refusal.message, 410)


@rate_limit(action="signup")  # type: ignore[untyped-decorator]
def sign_up(request: HttpRequest) -> HttpResponse:
    if request.user.is_authenticated:
        return redirect("home")
    form = SignUpForm(sent(request))
    if settings.OPEN_SIGN_UP and form.is_valid() and is_confirmed(request, form):
        with form.showing_refusal():
            account = actions.sign_up(form.details())
            onward = request.GET.get("next", "")
            safe = onward.startswith("/") and url_has_allowed_host_and_scheme(onward, None)
            return sign_in(request, account, onward if safe else "")
    return render(request, "people/sign_up.html", {"form": form})


@rate_limit(action="signup")  # type: ignore[untyped-decorator]
def follow_link(request: HttpRequest, secret: str) -> HttpResponse:
    """Opening a link only shows it, so a mail scanner or chat preview cannot use it up."""
    try:
        link = queries.working_link(secret)
    except Refusal as refusal:
        return dead_link(request, refusal)
    if link.purpose == Link.Purpose.SEAT:
        return redirect("join", secret)
    if link.purpose == Link.Purpose.RESET:
        return _reset(request, link, secret)
    form = SignUpForm(sent(request), initial={"email": link.email})
    if form.is_valid() and (link.purpose == Link.Purpose.FOUNDING or is_confirmed(request, form)):
        with form.showing_refusal():
            account = actions.sign_up_by_link(secret=secret, details=form.details())
            return sign_in(request, account)
    return render(request, "people/sign_up.html", {"form": form, "link": link, "secret": secret})


def _reset(request: HttpRequest, link: Link, secret: str) -> HttpResponse:
    form = ResetForm(sent(request))
    if form.is_valid():
        with form.showing_refusal():
            account = actions.reset_password(secret=secret, **form.cleaned_data)
            messages.success(request, "Your password is changed.")
            return sign_in(request, account)
    return render(request, "people/reset.html", {"form": form, "link": link})
