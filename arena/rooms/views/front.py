"""The front of the room: starting a meeting, the big screen and the chair's remote."""

from collections import Counter
from collections.abc import Iterator
from datetime import timedelta
from urllib.parse import urlsplit

from django.contrib.auth.decorators import login_required
from django.http import HttpRequest, HttpResponse
from django.shortcuts import redirect, render
from django.urls import reverse
from django.views.decorators.http import require_http_methods, require_POST, require_safe

from arena.base.addresses import works_only_here
from arena.base.forms import whole_number
from arena.base.refusals import NotFound
from arena.base.steps import sent
from arena.base.text import listing
from arena.engine import AUDIENCE, Access, Comment, Phase, Seat, installed, spec
from arena.people.access import member
from arena.rooms import access as policy
from arena.rooms import links
from arena.rooms.actions import chairing, joining, starting
from arena.rooms.forms import MeetingForm
from arena.rooms.queries import now, phones, screens
from arena.rooms.queries.lines import every_line, own_letters
from arena.rooms.queries.results import findings_of
from arena.rooms.views import live
from arena.rooms.views.frame import answer, live_page
from arena.web.middleware import CONFINED_TO
from arena.web.views.responses import refusal_as_message

MOST_QUESTIONS = 3
OTHER_NAME = {"127.0.0.1": "localhost", "localhost": "127.0.0.1"}


@login_required
def start(request: HttpRequest) -> HttpResponse:
    actor = member(request.user)
    procedure = installed.mechanism(
        request.GET.get("mechanism", starting.USUAL_MECHANISM)
    ).procedure
    if not procedure.in_room:
        raise NotFound
    claim = request.GET.get("claim") or request.GET.get("question", "")
    initial = {"claim": claim, "audience": request.GET.get("audience", "")}
    form = MeetingForm(sent(request), procedure, actor, initial)
    if form.is_valid():
        with form.showing_refusal():
            return redirect("room", starting.start(actor=actor, plan=form.plan()).pk)
    return render(request, "rooms/start.html", {"form": form}, status=422 if form.is_bound else 200)


def _chaired(request: HttpRequest, arena: int) -> Access:
    access = policy.open_room(request.user, arena)
    access.require(access.permissions.why_not_clerk())
    return access


@require_http_methods(["GET", "HEAD", "POST"])
def prepare(request: HttpRequest, arena: int) -> HttpResponse:
    access = _chaired(request, arena)
    if request.method == "POST":
        named = {name: request.POST.get(name, "") for name in ("role", "name")}
        with refusal_as_message(request):
            starting.add_speaker(actor=member(request.user), arena=access.arena, **named)
        return redirect("room", arena)
    if access.arena.is_over:
        return redirect("room_summary", arena)
    url = _join_url(request, access)
    host, procedure = urlsplit(url).hostname or "", access.procedure
    free = (role for role in procedure.roles if not role.presides)
    context = {
        "arena": access.arena,
        "timetable": list(_timetable(access)),
        "seats": _front_seats(access),
        "roles": [role for role in free if access.seats.why_not_add(role.key) is None],
        "is_unreachable": works_only_here(url),
        # A browser keeps the two names' cookies apart, so one person can also be a guest.
        "as_a_guest": host in OTHER_NAME and url.replace(host, OTHER_NAME[host], 1),
        "is_paired": CONFINED_TO in request.session,
    }
    return render(request, "rooms/prepare.html", context)


def _join_url(request: HttpRequest, access: Access) -> str:
    return links.for_phones(request, reverse("join_room", args=[now.room_of(access).code]))


def _timetable(access: Access) -> Iterator[tuple[str, Phase]]:
    since = timedelta()
    for phase in access.procedure.phases:
        minutes, seconds = divmod(int(since.total_seconds()), 60)
        yield f"{minutes}:{seconds:02}", phase
        since += phase.length


def _front_seats(access: Access) -> list[tuple[Seat, spec.Role]]:
    held = ((seat, access.procedure.role(seat.role)) for seat in access.state.seats if seat.holder)
    return [
        (s, role) for s, role in held if s.is_current and s.role != AUDIENCE and not role.presides
    ]


@require_POST
def hand_over(request: HttpRequest, arena: int) -> HttpResponse:
    """A code for one phone: a speaker's, or with no seat, the chair's own."""
    access, actor = _chaired(request, arena), member(request.user)
    if seat := request.POST.get("seat"):
        guest = joining.release_seat(actor=actor, arena=access.arena, seat=seat)
        path, whose = links.TO_A_SEAT.path(arena, guest), str(guest)
    elif CONFINED_TO in request.session:  # Or its hours could be renewed for ever.
        raise NotFound
    else:
        path, whose = links.TO_THE_REMOTE.path(arena, actor), ""
    url = links.for_phones(request, path)
    context = {"arena": access.arena, "url": url, "qr": links.qr_code(url), "whose": whose}
    return render(request, "rooms/hand_over.html", context)


@require_safe
def screen(request: HttpRequest, arena: int) -> HttpResponse:
    """Whoever opens it, it is drawn as the audience would see it."""
    viewer = policy.open_room(request.user, arena)
    viewer.require(policy.why_not_see_the_screen(viewer))
    access = live.as_the_audience(viewer)
    room, url = now.room_of(access), _join_url(request, access)
    asked = now.questions_in(access, room)
    context = {
        "qr": links.qr_code(url),
        "address": urlsplit(url).netloc + reverse("enter_code").rstrip("/"),
        "sides": screens.sides(access),
        "questions": asked[:MOST_QUESTIONS],
        "shown": next((one for one in asked if one.label == room.shown_question), None),
        "poll": screens.poll(access),
        "findings": findings_of(access) if room.is_revealed else None,
    }
    return live_page(request, access, "screen", "front", **context)


@require_http_methods(["GET", "HEAD", "POST"])
def remote(request: HttpRequest, arena: int) -> HttpResponse:
    access = _chaired(request, arena)
    if request.method == "POST":
        pressed = {name: request.POST.get(name, "") for name in ("button", "target")}
        actor, stage = member(request.user), whole_number(request, "stage") or 0
        return answer(
            request, lambda: chairing.press(actor=actor, arena=access.arena, stage=stage, **pressed)
        )
    room = now.room_of(access)
    audience = {s.holder_id: s for s in access.state.seats if s.role == AUDIENCE and s.is_accepted}
    asked = access.arena.comments.filter(kind=Comment.Kind.QUESTION).values_list("thread", "author")
    senders = {thread.get("label"): audience.get(author) for thread, author in asked}
    context = {
        "questions": [(one, senders.get(one.label)) for one in now.questions_in(access, room)],
        "held": [(one, audience.get(one.author_id)) for one in room.held_questions.all()],
        "audience": audience.values() if "people" in request.GET else None,
        "without_phones": listing(now.without_phones(access)),
        "unconfirmed": Counter(
            line.name for line in every_line(access).values() if not line.is_confirmed
        ).most_common(),
        "is_asked": bool(own_letters(access)) and phones.card_for(access).kind in phones.ASKING,
        "cannot_go_back": access.lifecycle.why_not_go_back() or access.arena.paused_at,
    }
    return live_page(request, access, "remote", "front", **context)
