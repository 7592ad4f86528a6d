"""The step at which a form asks for a code from the address that was typed in it."""

from allauth.account.decorators import reauthentication_required
from allauth.account.utils import get_next_redirect_url
from allauth.decorators import rate_limit
from django.conf import settings
from django.contrib import messages
from django.contrib.auth.decorators import login_required
from django.http import HttpRequest, HttpResponse
from django.shortcuts import redirect, render

from arena.base import clock
from arena.base.steps import sent
from arena.people import access, actions, queries
from arena.people.forms import AddressForm
from arena.people.models import User

CONFIRMED = "confirmed_address"
CONFIRMED_SECONDS = 900


def is_confirmed(request: HttpRequest, form: AddressForm) -> bool:
    """For a valid form. If not, a code is on its way and the form, shown again, asks for it."""
    if not settings.SENDS_EMAIL:
        return True
    address, typed = form.cleaned_data["email"], form.cleaned_data["code"]
    for code in (typed, request.GET.get("proof", "")):
        if queries.confirms(address, code):
            form.cleaned_data["code"] = code
            request.session[CONFIRMED] = [address, clock.now().timestamp() + CONFIRMED_SECONDS]
            return True
    if not (typed and queries.codes_for(address).exists()):
        actions.send_code(address)
    form.ask_for_code(address)
    return False


def has_just_confirmed(request: HttpRequest, account: User) -> bool:
    address, until = request.session.get(CONFIRMED, ["", 0])
    return account.email_confirmed and address == account.email and clock.now().timestamp() < until


@login_required
@reauthentication_required  # type: ignore[untyped-decorator]
@rate_limit(action="signup")  # type: ignore[untyped-decorator]
def page(request: HttpRequest) -> HttpResponse:
    actor = access.member(request.user)
    form = AddressForm(sent(request), initial={"email": actor.email if actor.has_address else ""})
    form.fields["email"].disabled = actor.email_confirmed
    if settings.SENDS_EMAIL and form.is_valid() and is_confirmed(request, form):
        with form.showing_refusal():
            actions.confirm_address(actor=actor, **form.cleaned_data)
            messages.success(request, "Your address is confirmed.")
            return redirect(get_next_redirect_url(request) or "profile")
    return render(request, "people/address.html", {"form": form})
