"""The rules of an arena: reading, amending and accepting them."""

from django.contrib import messages
from django.contrib.auth.decorators import login_required
from django.http import HttpRequest, HttpResponse
from django.shortcuts import redirect, render
from django.views.decorators.http import require_POST, require_safe

from arena.base.forms import whole_number
from arena.base.steps import sent
from arena.people.access import member
from arena.reading.history import open_arena
from arena.reading.versions import history, latest_terms
from arena.setup.actions import proposing
from arena.setup.forms.terms import AmendForm
from arena.spec.tailoring import Changes
from arena.web.queries.viewer_tasks import viewer_tasks
from arena.web.views.responses import refusal_as_message


@require_safe
def rules(request: HttpRequest, arena: int) -> HttpResponse:
    access = open_arena(request.user, arena)
    context = {
        "arena": access.arena,
        "history": history(access),
        "to_accept": viewer_tasks(access).amendment,
        "may_amend": access.lifecycle.why_not_amend() is None,
    }
    return render(request, "setup/rules.html", context)


@login_required
def amend(request: HttpRequest, arena: int) -> HttpResponse:
    access = open_arena(request.user, arena)
    access.require(access.lifecycle.why_not_amend())
    form = AmendForm(
        sent(request), latest_terms(access), member(request.user), request.FILES or None
    )
    form.initial["version"] = access.arena.latest_version
    if form.is_valid():
        with form.showing_refusal():
            proposing.amend(
                actor=member(request.user),
                arena=access.arena,
                changes=Changes(**form.choices()),
                reason=form.cleaned_data["reason"],
                version=form.cleaned_data["version"],
            )
            return redirect("rules", arena)
    context = {"arena": access.arena, "form": form, "procedure": form.procedure}
    return render(request, "setup/amend.html", context, status=422 if form.is_bound else 200)


@login_required
@require_POST
def accept_amendment(request: HttpRequest, arena: int) -> HttpResponse:
    found, version = open_arena(request.user, arena).arena, whole_number(request, "version") or 0
    with refusal_as_message(request):
        proposing.accept_amendment(actor=member(request.user), arena=found, version=version)
        messages.success(request, f"You have accepted version {version}.")
        return redirect(found)
    return redirect("rules", arena)
