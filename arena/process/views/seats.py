"""The invitation page, and everything that changes who sits where."""

from allauth.decorators import rate_limit
from django.contrib import messages
from django.contrib.auth import login
from django.contrib.auth.decorators import login_required
from django.http import HttpRequest, HttpResponse
from django.shortcuts import redirect, render
from django.views.decorators.http import require_POST, require_safe

from arena.base.addresses import absolute
from arena.base.refusals import Refusal
from arena.people.access import member
from arena.people.actions import IssuedLink
from arena.people.forms import SignUpForm
from arena.people.views import fresh_links
from arena.people.views.entrance import dead_link, posted
from arena.process.access import visible_arenas
from arena.process.actions import seats
from arena.process.forms.occupants import member_choices, occupant
from arena.process.models import Arena
from arena.process.procedure import AUDIENCE
from arena.process.queries.invitations import places, seat_behind
from arena.process.queries.proceedings import open_arena
from arena.process.views.requests import refusal_as_message


@require_safe
def page(request: HttpRequest, arena: int) -> HttpResponse:
    access = open_arena(request.user, arena)
    addresses = fresh_links.addresses(request)
    roles = [*access.procedure.roles, access.procedure.role(AUDIENCE)]
    context = {
        "arena": access.arena,
        "presides": access.presides,
        "places": [
            (place, place.link and addresses.get(place.link.pk)) for place in places(access)
        ],
        "roomy_roles": [role for role in roles if access.why_not_add(role.key) is None],
        "members": member_choices(access.person) if access.person and access.presides else [],
        "links_are_local": fresh_links.are_local(request),
        "address": absolute(request, access.arena.get_absolute_url()),
    }
    return render(request, "arena/invitations.html", context)


@login_required
@require_POST
def take(request: HttpRequest, arena: int) -> HttpResponse:
    found = open_arena(request.user, arena).arena
    with refusal_as_message(request):
        seats.take_seat(actor=member(request.user), arena=found, seat=request.POST.get("seat", ""))
    return redirect(found)


@login_required
@require_POST
def leave(request: HttpRequest, arena: int) -> HttpResponse:
    found = open_arena(request.user, arena).arena
    with refusal_as_message(request):
        seats.leave_seat(actor=member(request.user), arena=found, seat=request.POST.get("seat", ""))
        messages.success(request, "The seat is no longer yours.")
    return redirect(found if visible_arenas(request.user).filter(pk=arena).exists() else "home")


@login_required
@require_POST
def swap(request: HttpRequest, arena: int) -> HttpResponse:
    found, issued = open_arena(request.user, arena).arena, None
    with refusal_as_message(request):
        issued = seats.swap_seat(
            actor=member(request.user),
            arena=found,
            seat=request.POST.get("seat", ""),
            occupant=occupant(request.POST.get("occupant", "")),
            reason=request.POST.get("reason", ""),
        )
    if issued is None and "from_arena" in request.POST:
        return redirect(found)
    return to_invitations(request, found, [issued] if issued else [])


@login_required
@require_POST
def add(request: HttpRequest, arena: int) -> HttpResponse:
    found, issued = open_arena(request.user, arena).arena, None
    with refusal_as_message(request):
        issued = seats.add_seat(
            actor=member(request.user),
            arena=found,
            role=request.POST.get("role", ""),
            occupant=occupant(request.POST.get("occupant", "")),
        )
    return to_invitations(request, found, [issued] if issued else [])


def to_invitations(request: HttpRequest, arena: Arena, issued: list[IssuedLink]) -> HttpResponse:
    response = redirect("seats", arena.pk)
    fresh_links.keep(request, response, issued)
    return response


@rate_limit(action="signup")  # type: ignore[untyped-decorator]
def join(request: HttpRequest, secret: str) -> HttpResponse:
    """Following a link, signing up and accepting the seat are one form. Only its POST acts."""
    try:
        seat = seat_behind(secret)
    except Refusal as refusal:
        return dead_link(request, refusal)
    signed_in = request.user.is_authenticated
    form, problem = SignUpForm(None if signed_in else posted(request)), None
    try:
        if signed_in and request.method == "POST":
            return redirect(seats.join_by_link(actor=member(request.user), secret=secret))
        if form.is_valid():
            account, arena = seats.sign_up_and_join(details=form.details(), secret=secret)
            login(request, account)
            return redirect(arena)
    except Refusal as refusal:
        if signed_in:
            problem = refusal.message
        else:
            form.refuse(refusal)
    context = {
        "arena": seat.arena,
        "role": seat.arena.procedure.role(seat.role),
        "link": seat.link,
        "form": form,
        "problem": problem,
    }
    return render(request, "arena/join.html", context)
