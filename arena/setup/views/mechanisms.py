"""Mechanisms and policies. Anyone can read them, and an administrator can change them."""

from typing import Any

from django.contrib import messages
from django.http import HttpRequest, HttpResponse
from django.shortcuts import redirect, render
from django.views.decorators.http import require_safe

from arena.base import text
from arena.base.downloads import as_download
from arena.base.refusals import Refusal
from arena.people.access import member
from arena.process.queries import installed
from arena.setup.actions import mechanisms
from arena.setup.diagram import diagram
from arena.spec.files import MOST_BYTES
from arena.web.forms.acts import MechanismForm, PolicyForm


def listing(request: HttpRequest) -> HttpResponse:
    form = (
        MechanismForm(request.POST, request.FILES) if request.method == "POST" else MechanismForm()
    )
    faults = []
    if form.is_valid():
        try:
            source = text.with_newlines(
                text.decode(form.cleaned_data["file"].read(2 * MOST_BYTES + 4))
            )
            made = mechanisms.publish(actor=member(request.user), source=source)
        except Refusal as refusal:
            faults = refusal.message.splitlines()
        else:
            if isinstance(made, mechanisms.Referred):
                return _proposed(request, made)
            messages.success(request, f"New proposals now use version {made.version}.")
            return redirect("mechanism", made.slug)
    context = {"mechanisms": installed.mechanisms(), "form": form, "faults": faults}
    return render(request, "setup/mechanisms.html", context, status=422 if form.is_bound else 200)


@require_safe
def mechanism(request: HttpRequest, mechanism: str) -> HttpResponse:
    chosen = installed.mechanism(mechanism)
    if "source" in request.GET:
        return as_download(chosen.source, "text/plain", f"{chosen.slug}.toml")
    procedure = installed.starting_terms(chosen, request.GET.get("format")).procedure
    context = {
        "procedure": procedure,
        "formats": chosen.procedure.formats,
        "diagram": diagram(procedure),
    }
    return render(request, "setup/mechanism.html", context)


def policies(request: HttpRequest) -> HttpResponse:
    shown: list[dict[str, Any]] = []
    for name, policy in installed.policies().items():
        editing = request.POST.get("policy") == name
        form = PolicyForm(request.POST if editing else None, policy.setting, prefix=name)
        if form.is_valid():
            with form.showing_refusal():
                referred = mechanisms.set_policy(
                    actor=member(request.user), name=name, values=form.cleaned_data
                )
                if referred:
                    return _proposed(request, referred)
                messages.success(request, "Saved. What has been proposed keeps the version it has.")
                return redirect("policies")
        shown.append({"policy": policy, "form": form, "about": type(policy.setting).__doc__})
    return render(request, "setup/policies.html", {"policies": shown})


def _proposed(request: HttpRequest, referred: mechanisms.Referred) -> HttpResponse:
    messages.info(request, "Nothing has changed yet. It is now a proposal to the Senate.")
    return redirect(referred.path)
