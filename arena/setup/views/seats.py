"""The invitation page, and everything that changes who sits where."""

from typing import Any

from django.contrib import messages
from django.contrib.auth.decorators import login_required
from django.http import HttpRequest, HttpResponse
from django.shortcuts import redirect, render
from django.views.decorators.http import require_POST, require_safe

from arena.base.addresses import absolute
from arena.base.forms import whole_number
from arena.people.access import member
from arena.people.actions import IssuedLink
from arena.people.views import fresh_links
from arena.process.access import Access, visible_arenas
from arena.process.models import Arena, Seat
from arena.reading.cases import cases
from arena.reading.history import open_arena
from arena.reading.invitations import places
from arena.reading.versions import history
from arena.setup.actions import seats
from arena.setup.forms.disclosure import DisclosureForm, acceptance
from arena.spec import AUDIENCE
from arena.web.forms.occupants import occupant, occupant_choices
from arena.web.views.responses import back_unless_shut_out, refusal_as_message


@require_safe
def page(request: HttpRequest, arena: int) -> HttpResponse:
    access = open_arena(request.user, arena)
    addresses = fresh_links.addresses(request)
    roles = [*access.procedure.roles, access.procedure.role(AUDIENCE)]
    context = {
        "arena": access.arena,
        "presides": access.member.manages or access.member.clerks,
        "may_list": access.member.clerks and not access.arena.is_over,
        "may_disclose": access.conflicts.why_not_disclose() is None,
        "has_cases": access.member.handles_conflicts or bool(cases(access)),
        "places": [
            (place, place.link and addresses.get(place.link.pk)) for place in places(access)
        ],
        "roomy_roles": [role for role in roles if access.seats.why_not_add(role.key) is None],
        "occupants": occupant_choices(access.person)
        if access.person and (access.member.manages or access.member.clerks)
        else [],
        "alternates": any(
            access.seats.why_not_add(r.key, Seat.Duty.ALTERNATE) is None for r in roles
        ),
        "links_are_local": fresh_links.are_local(request),
        "address": absolute(request, access.arena.get_absolute_url()),
    }
    return render(request, "setup/invitations.html", context)


@login_required
@require_safe
def conflicts(request: HttpRequest, arena: int) -> HttpResponse:
    access = open_arena(request.user, arena)
    context = {
        "arena": access.arena,
        "cases": cases(access),
        "may_report": access.conflicts.why_not_report() is None,
        "may_disclose": access.conflicts.why_not_disclose() is None,
    }
    return render(request, "setup/conflicts.html", context)


@login_required
def take(request: HttpRequest, arena: int) -> HttpResponse:
    """Shows the rules, and asks for any disclosure. In a casual arena one POST does it."""
    access = open_arena(request.user, arena)
    key = request.POST.get("seat") or request.GET.get("seat", "")
    with refusal_as_message(request):
        seat = access.state.seat(key)
        access.require(access.seats.why_not_claim(seat))
        context = offer_context(request, access, seat)
        disclosure = context["disclosure"]
        if not is_agreed(request, context):
            return render(request, "setup/join.html", context)
        agreed = acceptance(whole_number(request, "version"), disclosure)
        seats.take_seat(actor=member(request.user), arena=access.arena, seat=key, acceptance=agreed)
    return back_unless_shut_out(request, access.arena)


def is_agreed(request: HttpRequest, offer: dict[str, Any]) -> bool:
    if request.method == "POST" and offer["role"].consent and "consent" not in request.POST:
        offer["problem"] = "To take part, tick the box to say that you consent."
        return False
    return request.method == "POST" and (not offer["disclosure"] or offer["disclosure"].is_valid())


def offer_context(request: HttpRequest, access: Access, seat: Seat) -> dict[str, Any]:
    data = request.POST if request.method == "POST" else None
    asked = Access(request.user, access.arena, access.state)
    return {
        "arena": access.arena,
        "terms": access.terms,
        # A newcomer accepts both, since the amendment may yet be dropped.
        "revision": history(access)[0] if access.arena.pending_version else None,
        "seat": seat,
        "role": access.procedure.role(seat.role),
        "disclosure": DisclosureForm(data, asked) if access.seats.must_disclose(seat) else None,
    }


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
            occupant=occupant(
                request.POST.get("occupant", ""), alternate="alternate" in request.POST
            ),
        )
    return to_invitations(request, found, [issued] if issued else [])


def to_invitations(request: HttpRequest, arena: Arena, issued: list[IssuedLink]) -> HttpResponse:
    response = redirect("seats", arena.pk)
    fresh_links.keep(request, response, issued)
    return response
