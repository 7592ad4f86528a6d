"""The docket, and acting on the rows that are ticked."""

import re
from collections import defaultdict
from dataclasses import replace
from datetime import datetime
from functools import partial

from django.contrib import messages
from django.db.models import Q
from django.http import HttpRequest, HttpResponse
from django.shortcuts import redirect, render
from django.urls import reverse

from arena.base import fulltext, heartbeat
from arena.base.paging import page_of
from arena.base.text import count
from arena.base.views import problem
from arena.browse.queries.titles import by_subject
from arena.officers.actions.clerking import Deadline, extend_deadlines
from arena.officers.actions.many import act_on_many
from arena.officers.admin.site import in_office, site
from arena.officers.forms.clerking import ExtensionForm, ManyForm
from arena.officers.queries.docket import STATES, described, docket
from arena.officers.queries.docket_groups import grouped
from arena.people.access import member
from arena.process.access import Access
from arena.process.access.scopes import run_by
from arena.process.models import Arena
from arena.process.queries import installed

PAGE_SIZE = 50
PREVIEW = "A preview, which is undone."
# An arena, its stage if the row has a deadline, and a seat if it is about one.
ROW = re.compile(r"([0-9]{1,18})-([0-9]{1,9})-([0-9a-f]{32}|)")


@site.page("", "index")
def index(request: HttpRequest) -> HttpResponse:
    person = member(request.user)
    state, words, slug = (request.GET.get(name, "")[:200] for name in ("state", "q", "mechanism"))
    named = (
        Q(pk__in=fulltext.among(Arena.objects.all(), words, "question")) if words.strip() else Q()
    )
    rows = docket(
        person,
        named & Q(**({"mechanism__slug": slug} if slug else {})),
    )
    chosen = [row for one in grouped(rows) if state in ("", one.state) for row in one.rows]
    page = page_of(request, chosen, PAGE_SIZE)
    shown = described(list(page))
    last_run = heartbeat.last()
    context = {
        "page": page,
        "rows": shown,
        "titles": by_subject(person, {row.arena: row.question for row in shown}),
        "groups": grouped(shown),
        "total": len(rows),
        "states": [
            (key, label, sum(r.state == key for r in rows)) for key, label in STATES.items()
        ],
        "mechanisms": installed.mechanisms(),
        "last_run": last_run,
        "no_worker": not heartbeat.is_recent(last_run),
        "has_arenas": run_by(person).exists(),
    }
    return render(request, "admin/docket.html", context)


@site.page("extend/", "extend")
def extend(request: HttpRequest) -> HttpResponse:
    named = [match for match in _ticked(request) if int(match[2])]
    if not named:
        return problem(request, "Nothing to extend", "Go back, and tick some deadlines first.", 400)
    arenas = {pk: in_office(request, pk) for pk in {int(match[1]) for match in named}}
    deadlines = [Deadline(arenas[int(m[1])].arena, int(m[2]), m[3]) for m in named]
    only = arenas[deadlines[0].arena.pk] if len(arenas) == 1 else None
    back = reverse("admin:arena", args=[only.arena.pk]) if only else reverse("admin:index")
    current = _current(only, deadlines[0]) if only and len(deadlines) == 1 else None
    form, extensions = ExtensionForm(request.POST or None, current), []
    if not any(deadline.seat for deadline in deadlines):
        del form.fields["whole_phase"]
    if form.is_valid():
        data, confirmed = form.cleaned_data, "confirm" in request.POST
        wanted = [replace(d, seat="") if data.get("whole_phase") else d for d in deadlines]
        with form.showing_refusal(gone="A seat has changed hands. Go back and look again."):
            extensions = extend_deadlines(
                actor=member(request.user),
                deadlines=wanted,
                later=data["later"],
                reason=data["reason"],
                preview=not confirmed,
            )
            if confirmed:
                messages.success(request, f"{count(len(extensions), 'deadline')} extended.")
                return redirect(back)
    context = {
        "form": form,
        "extensions": extensions,
        "deadlines": deadlines,
        "back": back,
        "current": current,
    }
    return render(request, "admin/extend.html", context, status=422 if form.errors else 200)


@site.page("remind/", "remind_many")
def remind(request: HttpRequest) -> HttpResponse:
    return _on_many(request, "remind", "Remind")


@site.page("archive/", "archive_many")
def archive(request: HttpRequest) -> HttpResponse:
    return _on_many(request, "archive", "Archive")


def _on_many(request: HttpRequest, verb: str, title: str) -> HttpResponse:
    seats = defaultdict(set)
    for match in _ticked(request):
        seats[int(match[1])].add(match[3])
    if not seats:
        return problem(request, f"Nothing to {verb}", "Go back, and tick some rows first.", 400)
    rows = {in_office(request, pk).arena: keys for pk, keys in seats.items()}
    run = partial(act_on_many, actor=member(request.user), verb=verb, rows=rows)
    form = ManyForm(request.POST or None)
    if form.is_valid():
        with form.showing_refusal():
            steps = run(reason=form.cleaned_data["reason"], preview=False)
            messages.success(request, f"Done for {sum(s.is_done for s in steps)} of {len(steps)}.")
            return redirect("admin:index")
    steps = run(reason=PREVIEW, preview=True)
    context = {
        "title": title,
        "form": form,
        "titles": by_subject(member(request.user), {s.arena: s.question for s in steps}),
        "possible": [step for step in steps if step.is_done],
        "left_out": [step for step in steps if not step.is_done],
    }
    return render(request, "admin/many.html", context, status=422 if form.errors else 200)


def _ticked(request: HttpRequest) -> list[re.Match[str]]:
    return [match for value in request.GET.getlist("row") if (match := ROW.fullmatch(value))]


def _current(access: Access, deadline: Deadline) -> datetime | None:
    stage = access.state.stage
    turns = (turn.due_at for turn in access.state.turns if turn.seat.key == deadline.seat)
    return max(turns, default=stage.due_at if stage else None)
