"""Following a link to a seat, for the first time or as a guest who has come before."""

from allauth.decorators import rate_limit
from django.conf import settings
from django.contrib.auth import login
from django.contrib.auth.models import AnonymousUser
from django.http import HttpRequest, HttpResponse
from django.shortcuts import redirect, render

from arena.base.forms import whole_number
from arena.base.refusals import Refusal
from arena.base.steps import sent
from arena.base.times import in_words
from arena.base.views import problem
from arena.people.access import member
from arena.people.forms import SignUpForm
from arena.people.models import User
from arena.people.views.addresses import is_confirmed
from arena.people.views.entrance import dead_link
from arena.process.access import Access
from arena.process.models import Arena
from arena.reading.history import open_arena
from arena.reading.invitations import GuestSeat, claim_behind, reissued_at, seat_behind
from arena.setup.actions import seats
from arena.setup.forms.disclosure import acceptance
from arena.setup.views.seats import is_agreed, offer_context
from arena.web.views.responses import back_unless_shut_out

# The longest that a browser keeps a cookie.
CLAIM_SECONDS = 400 * 24 * 3600


@rate_limit(action="signup")  # type: ignore[untyped-decorator]
def join(request: HttpRequest, secret: str) -> HttpResponse:
    """Following a link, signing up and accepting the seat are one form. Only its POST acts."""
    if claim := claim_behind(secret):
        return _come_back(request, claim)
    if at := reissued_at(secret):
        message = (
            f"On {in_words(at)} a new link was issued for your seat, and this one stopped working. "
            "If you did not ask for that and have not been sent it, someone else may be answering "
            "in your place. Tell whoever oversees this work."
        )
        return problem(request, "This link was replaced", message, 410)
    try:
        seat = seat_behind(secret)
    except Refusal as refusal:
        return dead_link(request, refusal)
    context = offer_context(request, Access(AnonymousUser(), seat.arena), seat)
    signed_in, disclosure = request.user.is_authenticated, context["disclosure"]
    form = SignUpForm(None if signed_in else sent(request))
    form.initial["email"] = seat.link and seat.link.email
    if is_agreed(request, context):
        agreed = acceptance(whole_number(request, "version"), disclosure)
        try:
            if signed_in:
                actor = member(request.user)
                arena = seats.join_by_link(actor=actor, secret=secret, acceptance=agreed)
                return back_unless_shut_out(request, arena)
            if context["role"].consent:
                guest, arena = seats.join_as_guest(secret=secret, acceptance=agreed)
                return _let_in(request, guest, arena)
            if form.is_valid() and is_confirmed(request, form):
                details = form.details()
                account, arena = seats.sign_up_and_join(
                    details=details, secret=secret, acceptance=agreed
                )
                login(request, account)
                return back_unless_shut_out(request, arena)
        except Refusal as refusal:
            if signed_in or context["role"].consent:
                context["problem"] = refusal.message
            else:
                form.refuse(refusal)
    # A blind author who invites the editor or a co-author is known to them.
    return render(request, "setup/join.html", {**context, "link": seat.link, "form": form})


def _come_back(request: HttpRequest, claim: GuestSeat) -> HttpResponse:
    """Only its POST signs the guest in, since a mail scanner follows links too.

    Whoever passed the link on by hand has it too, so it works only where it was claimed.
    """
    seat, guest = claim.seat, claim.seat.holder
    assert guest is not None
    claimed_here = request.get_signed_cookie(_cookie(guest), "", salt="claim") == guest.username
    if not (claim.is_proof or claimed_here or request.user == guest):
        return render(
            request,
            "setup/claimed.html",
            {"seat": seat, "sends_email": settings.SENDS_EMAIL},
            status=403,
        )
    if request.method == "POST":
        return _let_in(request, guest, seat.arena)
    return render(request, "setup/return.html", {"seat": seat})


def _let_in(request: HttpRequest, guest: User, arena: Arena) -> HttpResponse:
    login(request, guest)
    access = open_arena(guest, arena.pk)
    phase = access.state.phase
    is_asked = phase and not access.turns.why_not_answer(phase)
    response = redirect(arena.address_for(phase.key) if phase and is_asked else arena)
    response.set_signed_cookie(
        _cookie(guest),
        guest.username,
        salt="claim",
        max_age=CLAIM_SECONDS,
        path="/join/",
        secure=settings.SESSION_COOKIE_SECURE,
        httponly=True,
        samesite="Lax",
    )
    return response


def _cookie(guest: User) -> str:
    return f"crux_claim_{guest.pk}"
