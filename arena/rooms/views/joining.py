"""The addresses that a phone is sent to by a QR code."""

from datetime import timedelta

from django.conf import settings
from django.contrib.auth import get_user, login, logout
from django.contrib.auth.models import update_last_login
from django.http import HttpRequest, HttpResponse
from django.shortcuts import redirect, render
from django.views.decorators.http import require_http_methods, require_safe

from arena.base.digests import random_key
from arena.base.refusals import NotFound, Refusal
from arena.engine import Access, Arena
from arena.people.access import member
from arena.people.models import User
from arena.rooms import links
from arena.rooms.access import is_present, open_room
from arena.rooms.actions import joining
from arena.web.middleware import CONFINED_TO

PHONE_COOKIE, PHONE_LASTS = "crux_phone", timedelta(days=365)
REMOTE_LASTS = timedelta(hours=6)
NO_ROOM = "No room has that code. Look at the big screen again, since the chair can change it."
DEAD_LINK = "This code has been used, or is too old. The chair can show a new one."
get_or_post = require_http_methods(["GET", "HEAD", "POST"])


@require_safe
def enter_code(request: HttpRequest) -> HttpResponse:
    if typed := request.GET.get("code", "").strip():
        try:
            return redirect("join_room", joining.room_with(typed).code)
        except NotFound:
            return _asking_for_a_code(request, NO_ROOM, 404)
    return _asking_for_a_code(request)


def _asking_for_a_code(request: HttpRequest, problem: str = "", status: int = 200) -> HttpResponse:
    return render(request, "rooms/enter_code.html", {"problem": problem}, status=status)


@get_or_post
def join(request: HttpRequest, secret: str) -> HttpResponse:
    """Opening it only shows it, so that a link's preview joins nothing. Its script then posts."""
    phone = request.COOKIES.get(PHONE_COOKIE, "")
    try:
        arena = joining.room_with(secret).arena
        if request.method == "POST" and isinstance(request.user, User):
            return redirect(
                "room_phone", joining.join_as_member(actor=request.user, code=secret).pk
            )
        if request.method == "POST" and phone:
            if not _is_signed_in_to(request, arena.pk):
                login(request, joining.join_as_guest(code=secret, phone=phone))
            return redirect("room_phone", arena.pk)
    except NotFound:
        return _asking_for_a_code(request, NO_ROOM, 404)
    except Refusal as refusal:
        return _asking_for_a_code(request, refusal.message, 403)
    is_automatic = request.method == "GET" and not request.user.is_authenticated
    context = {"heading": "Join the room", "button": "Join", "is_automatic": is_automatic}
    response = render(request, "rooms/follow.html", context)
    response.set_cookie(
        PHONE_COOKIE,
        phone or random_key(),
        max_age=PHONE_LASTS,
        path="/r/",
        secure=settings.SESSION_COOKIE_SECURE,
        httponly=True,
        samesite="Lax",
    )
    return response


def _is_signed_in_to(request: HttpRequest, arena: int) -> bool:
    """So that a speaker or the chair who scans the big screen's code does not lose their seat."""
    viewer = get_user(request)
    if (
        not isinstance(viewer, User)
        or (viewer.guest_of or request.session.get(CONFINED_TO)) != arena
    ):
        return False
    return is_present(Access(viewer, Arena.objects.get(pk=arena)))


@get_or_post
def take_seat(request: HttpRequest, secret: str) -> HttpResponse:
    try:
        arena, guest = links.TO_A_SEAT.read(secret)
        seat = joining.seat_of(guest)
    except NotFound:
        return _asking_for_a_code(request, DEAD_LINK, 404)
    if request.method != "POST":
        role = seat.arena.procedure.role(seat.role)
        context = {
            "heading": f"{role.label}: {guest}",
            "says": role.summary,
            "button": "This is me",
        }
        return render(request, "rooms/follow.html", context)
    # A chair who also speaks keeps their remote.
    viewer = get_user(request) if request.session.get(CONFINED_TO) == arena else request.user
    if isinstance(viewer, User):
        joining.take_over(actor=viewer, guest=guest)
    else:
        login(request, guest)
    return redirect("room_phone", arena)


@get_or_post
def pair_remote(request: HttpRequest, secret: str) -> HttpResponse:
    """The phone is signed in as the chair, but to this room's pages alone."""
    try:
        arena, chair = links.TO_THE_REMOTE.read(secret)
        open_room(chair, arena)
    except NotFound:
        return _asking_for_a_code(request, DEAD_LINK, 404)
    if request.method != "POST":
        context = {"heading": "The chair’s remote", "button": "Use this phone"}
        return render(request, "rooms/follow.html", context)
    if request.user == chair:
        update_last_login(User, chair)  # Which uses the link up.
    else:
        logout(request)
        login(request, chair)
        request.session[CONFINED_TO] = arena
        request.session.set_expiry(REMOTE_LASTS)
    return redirect("room_remote", arena)


@get_or_post
def keep(request: HttpRequest, secret: str) -> HttpResponse:
    _, guest = links.TO_KEEP.read(secret)
    if request.method == "POST" and request.user.is_authenticated:
        return redirect("room_summary", joining.claim(actor=member(request.user), guest=guest).pk)
    context = {"guest": guest, "may_sign_up": settings.OPEN_SIGN_UP}
    return render(request, "rooms/keep.html", context)
