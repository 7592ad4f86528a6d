"""An account's addresses, and the step at which a form asks for a code from one."""

from allauth.account import views as allauth
from allauth.account.decorators import reauthentication_required
from allauth.account.utils import get_next_redirect_url
from allauth.decorators import rate_limit
from django.conf import settings
from django.contrib.auth.decorators import login_required
from django.db import transaction
from django.http import HttpRequest, HttpResponse
from django.shortcuts import redirect, render

from arena.base import clock
from arena.base.refusals import Refusal
from arena.base.steps import sent
from arena.base.times import in_words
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
            remember_confirmed(request, address)
            return True
    if not (typed and queries.codes_for(address).exists()):
        actions.send_code(address)
    form.ask_for_code(address)
    return False


def remember_confirmed(request: HttpRequest, address: str) -> None:
    request.session[CONFIRMED] = [address, clock.now().timestamp() + CONFIRMED_SECONDS]


def has_just_confirmed(request: HttpRequest, account: User) -> bool:
    address, until = request.session.get(CONFIRMED, ["", 0])
    return account.email_confirmed and address == account.email and clock.now().timestamp() < until


@login_required
def page(request: HttpRequest) -> HttpResponse:
    actor = access.member(request.user)
    if request.method == "POST" and not settings.SENDS_EMAIL:
        raise Refusal("no-email", "This site sends no email, so it cannot confirm an address.")
    if "action_primary" in request.POST and not actor.email_confirmed:
        raise Refusal("unconfirmed", "Confirm an address first.")
    response: HttpResponse
    if {"action_primary", "action_remove"} & request.POST.keys():
        with transaction.atomic():  # allauth takes several steps, and no lock.
            actor.refresh_from_db(from_queryset=User.objects.select_for_update(no_key=True))
            response = allauth.email(request)
    else:
        response = allauth.email(request)
    return response


def require_settled_address(account: User) -> None:
    """Or a stolen password could change the address, and have the code sent there.

    Someone who must have a second factor can do nothing while they wait, and so does not.
    """
    settles_at = account.address_settles_at
    if settles_at and clock.now() < settles_at and not access.needs_second_factor(account):
        message = (
            "Your main address has just changed. In case that was not you, "
            f"two-factor sign-in cannot be set up until {in_words(settles_at)}."
        )
        raise Refusal("address-new", message)


@login_required
@reauthentication_required  # type: ignore[untyped-decorator]
@rate_limit(action="signup")  # type: ignore[untyped-decorator]
def prove(request: HttpRequest) -> HttpResponse:
    """A code from the main address, before the first second factor."""
    actor = access.member(request.user)
    if not (settings.SENDS_EMAIL and actor.email_confirmed):
        return redirect("account_email")
    form = AddressForm(sent(request), initial={"email": actor.email})
    form.fields["email"].disabled = True
    if form.is_valid() and is_confirmed(request, form):
        with form.showing_refusal():
            actions.use_code(actor.email, form.cleaned_data["code"])
            return redirect(get_next_redirect_url(request) or "mfa_index")
    return render(request, "people/address.html", {"form": form})
