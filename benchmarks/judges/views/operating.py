"""The dashboard, and what an administrator does from it."""

from collections.abc import Callable
from typing import Any

from django.contrib import messages
from django.contrib.auth.decorators import login_required
from django.http import HttpRequest, HttpResponse
from django.shortcuts import redirect, render
from django.urls import reverse
from django.views.decorators.http import require_POST, require_safe

from arena.base.forms import Form
from arena.base.refusals import Refusal
from arena.base.steps import sent, step
from arena.engine import Access
from arena.people.access import in_good_standing, member
from arena.web.views.responses import refusal_as_message
from benchmarks.judges import forms, playbooks
from benchmarks.judges.access import operator
from benchmarks.judges.actions import panel, responding, runs
from benchmarks.judges.queries import dashboard


@require_safe
def index(request: HttpRequest) -> HttpResponse:
    viewer = request.user
    context = {
        "it": dashboard.dashboard(viewer),
        "incidents": [(one, playbooks.next_step(one)) for one in dashboard.incidents(viewer)],
    }
    return render(request, "judges/dashboard.html", context)


@login_required
def appoint(request: HttpRequest) -> HttpResponse:
    actor, form = operator(request.user), forms.PanelForm(sent(request))
    says = (
        "Choose four agents of four model families. A fallback sits while its judge is down, and "
        "changes nothing if it is of the same family. Each newcomer is calibrated before it marks."
    )
    offered: Any = form.fields["process"]
    none = Refusal("no-agents", "The site has no agents. Add some first, under AI agents.")
    return _step(
        request,
        "Appoint the judges",
        says,
        form,
        lambda: panel.appoint(actor=actor, agents=form.cleaned_data),
        closed=None if offered.choices[1:] else none,
    )


@login_required
def cases(request: HttpRequest) -> HttpResponse:
    actor, form = operator(request.user), forms.CasesForm(sent(request), request.FILES or None)
    says = (
        "Crux composes new cases each day, from model-written parts. Yours take their place, "
        "and every judge is calibrated again. Each has evidence, which is text by id, and the "
        "process, strategy and integrity that it deserves."
    )
    title = "Give your own calibration cases"
    return _step(
        request, title, says, form, lambda: panel.set_cases(actor=actor, given=form.cases())
    )


@login_required
def report_breach(request: HttpRequest) -> HttpResponse:
    actor, form = operator(request.user), forms.IncidentReasonForm(sent(request))
    return _step(
        request,
        "Report a breach of blindness",
        "All scoring halts at once, until the runs have been audited.",
        form,
        lambda: responding.report_breach(actor=actor, **form.cleaned_data),
    )


@login_required
@require_POST
def recalibrate(request: HttpRequest, judge: int) -> HttpResponse:
    panel.recalibrate(actor=operator(request.user), judge=judge)
    messages.success(request, "It is about to be calibrated.")
    return redirect("judges")


@login_required
@require_POST
def requeue(request: HttpRequest) -> HttpResponse:
    actor = member(request.user)
    if not dashboard.dashboard(actor).throughput.may_requeue:
        operator(actor)
    with refusal_as_message(request):
        runs.requeue(actor=actor)
    return redirect("judges")


@login_required
@require_safe
def incident(request: HttpRequest, incident: int) -> HttpResponse:
    found = dashboard.incident(member(request.user), incident)
    context = {
        "incident": found,
        "steps": playbooks.progress(found),
        "arena": found.arena
        if found.arena and Access(request.user, found.arena).visibility.sees_arena
        else None,
        "may_dismiss": responding.why_not_dismiss(found) is None,
    }
    return render(request, "judges/incident.html", context)


@login_required
def respond(request: HttpRequest, incident: int, step: str) -> HttpResponse:
    actor = in_good_standing(member(request.user))
    found, form = dashboard.incident(actor, incident), forms.ResponseForm(sent(request), step)
    taken = playbooks.step_of(found, step)
    return _step(
        request,
        taken.label,
        f"{found.summary} {taken.says}",
        form,
        lambda: responding.respond(actor=actor, incident=incident, response=form.response()),
        back=found.get_absolute_url(),
    )


def _step(
    request: HttpRequest,
    title: str,
    says: str,
    form: Form,
    run: Callable[[], Any],
    back: str = "",
    **more: Any,
) -> HttpResponse:
    return step(request, title, says, form, run, back or reverse("judges"), **more)
