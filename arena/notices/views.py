"""The inbox, a person's choice of emails, unsubscribing, the calendar feed, and letters sent."""

from functools import partial

from django.contrib import messages
from django.contrib.auth.decorators import login_required
from django.http import HttpRequest, HttpResponse
from django.shortcuts import get_object_or_404, redirect, render
from django.template.loader import render_to_string
from django.urls import reverse
from django.views.decorators.csrf import csrf_exempt
from django.views.decorators.http import require_safe

from arena.base.addresses import absolute
from arena.base.forms import whole_number
from arena.base.paging import page_of
from arena.browse.queries.titles import with_subjects
from arena.engine import Access
from arena.notices import actions, calendar, queries
from arena.notices.letter_progress import letter_progress
from arena.notices.models import Notice
from arena.people.access import member
from arena.people.queries import members
from arena.reading.history import open_arena
from arena.web.views.blocks import RenderedBlock, fingerprint
from arena.web.views.responses import is_htmx


@login_required
def inbox(request: HttpRequest) -> HttpResponse:
    person = member(request.user)
    if "open" in request.POST:
        notice = get_object_or_404(queries.inbox(person), pk=whole_number(request, "open"))
        actions.mark_read(actor=person, notices=[notice.pk])
        return redirect(notice.path)
    if request.method == "POST":
        actions.mark_read(actor=person)
        return redirect("inbox")
    notices = queries.inbox(person).select_related("arena").defer("arena__rules")
    page = page_of(request, notices, 50)
    texts = with_subjects(person, [notice.text for notice in page])
    return render(request, "notices/inbox.html", {"page": page, "texts": texts})


@login_required
def preferences(request: HttpRequest) -> HttpResponse:
    person = member(request.user)
    if "renew" in request.POST:
        actions.renew_calendar(actor=person)
        messages.success(request, "The old address of your calendar no longer works.")
    elif request.method == "POST":
        actions.choose_emails(actor=person, kinds=request.POST.getlist("kinds"))
        messages.success(request, "Your choice is saved.")
    if request.method == "POST":
        return redirect("notice_settings")
    own = actions.preferences_of(person.email)
    context = {
        "kinds": [(kind, label, kind not in own.muted) for kind, label in Notice.Kind.choices],
        "address": absolute(request, reverse("calendar", args=[own.calendar_key])),
    }
    return render(request, "notices/preferences.html", context)


@csrf_exempt
def unsubscribe(request: HttpRequest, secret: str) -> HttpResponse:
    """A mail program posts here in one click. Opening it only asks, since scanners open links."""
    queries.preferences_behind("unsubscribe", secret)
    if request.method == "POST":
        actions.unsubscribe(secret=secret)
    return render(request, "notices/unsubscribe.html", {"done": request.method == "POST"})


@require_safe
def feed(request: HttpRequest, secret: str) -> HttpResponse:
    own = queries.preferences_behind("calendar", secret)
    person = get_object_or_404(members(), email=own.address)
    content = calendar.feed(person, own, partial(absolute, request))
    return HttpResponse(content, content_type="text/calendar; charset=utf-8")


@login_required
@require_safe
def letters_sent(request: HttpRequest, arena: int) -> HttpResponse:
    access = open_arena(request.user, arena)
    access.require(access.items.why_no_letters())
    progress = letter_progress(access)
    context = {"arena": access.arena, "progress": progress}
    if not is_htmx(request):
        return render(request, "notices/letters_sent.html", context)
    was_waiting = request.headers.get("HX-Trigger") == "letter-progress"
    ended = {"has_just_ended": was_waiting and progress and not progress.waiting}
    return render(request, "notices/letter_progress.html", context | ended)


def letters_panel(request: HttpRequest, access: Access) -> list[RenderedBlock]:
    if (progress := letter_progress(access)) is None:
        return []
    context = {"arena": access.arena, "progress": progress}
    html = render_to_string("notices/letters_panel.html", context)
    return [RenderedBlock("letters-panel", fingerprint(html), html)]
