"""The gates, and each arena's runs through them."""

from django.contrib import messages
from django.http import HttpRequest, HttpResponse
from django.shortcuts import redirect, render

from arena.base.paging import page_of
from arena.people.access import member
from arena.reading.history import open_arena
from arena.web.views.responses import refusal_as_message
from governance.actions import proposals
from governance.actions.gates import enforce
from governance.checks import OPENING, OUTCOME
from governance.effects.rules import DefineGate
from governance.forms import GateForm
from governance.queries import gates
from governance.views.steps import sent


def listing(request: HttpRequest) -> HttpResponse:
    form = GateForm(sent(request))
    if form.is_valid():
        with form.showing_refusal():
            referred = proposals.define_gate(actor=member(request.user), values=form.values())
            messages.success(request, "It is now a proposal." if referred else "It is defined.")
            return redirect(referred.path if referred else "gates")
    described = [
        (
            gate,
            DefineGate(
                name=gate.name,
                transition=gate.transition,
                mechanism=gate.mechanism,
                checks=gate.checks,
            ).describe(str),
        )
        for gate in gates.gates()
    ]
    page = page_of(request, gates.runs(request.user), 30)
    context = {"gates": described, "form": form, "page": page}
    return render(request, "governance/gates.html", context, status=422 if form.is_bound else 200)


def of_an_arena(request: HttpRequest, arena: int) -> HttpResponse:
    access = open_arena(request.user, arena)
    if request.method == "POST":
        with refusal_as_message(request):
            transition = OUTCOME if access.arena.decided_at else OPENING
            missing = enforce(actor=member(request.user), arena=access.arena, transition=transition)
            messages.info(request, " ".join(missing) or "Every gate is passed.")
        return redirect(request.path)
    page = page_of(request, gates.runs(request.user).filter(arena=arena), 30)
    context = {
        "arena": access.arena,
        "page": page,
        "may_run": access.member.manages or access.member.is_officer,
    }
    return render(request, "governance/arena_gates.html", context)
