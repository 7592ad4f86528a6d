"""The box that starts a stress test, and its controls on the debate's page."""

from dataclasses import asdict
from typing import Any

from django import forms
from django.contrib.auth.decorators import login_required
from django.http import HttpRequest, HttpResponse
from django.shortcuts import redirect, render
from django.template.loader import render_to_string
from django.utils.safestring import SafeString
from django.views.decorators.http import require_POST

from arena.agents import claims, queries, research_log, stress_tests
from arena.agents.models import StressTest
from arena.base.forms import Form, request_key_field
from arena.base.refusals import Invalid, Refusal
from arena.base.steps import sent
from arena.engine import Access
from arena.evidence.papers import drafts
from arena.people.access import in_good_standing, member
from arena.reading.history import open_arena
from arena.web.views.blocks import RenderedBlock, fingerprint
from arena.web.views.responses import refusal_as_message

# Kept in the session, so that going back to the wordings asks no model again.
FOUND = "claims found"


class BoxForm(Form):
    claim = forms.CharField(
        label="A claim, or an abstract",
        required=False,
        widget=forms.Textarea({"rows": 2, "placeholder": "Such as: vitamin D prevents cancer"}),
    )
    file = forms.FileField(label="Or a draft, as PDF, Word or text", required=False)

    def text(self) -> str:
        """What is typed beside a file comes first, where a claim is looked for."""
        typed, file = self.cleaned_data["claim"], self.cleaned_data["file"]
        try:
            return "\n\n".join(filter(None, [typed, file and drafts.text_of(file.read())]))
        except Refusal as refusal:
            raise Invalid("file", refusal.message) from None


class ClaimToTestForm(Form):
    chosen = forms.CharField(required=False)
    claim = forms.CharField(label="Or in your own words", required=False)
    request_key = request_key_field()


def home_panels(request: HttpRequest) -> list[SafeString]:
    if getattr(request.user, "guest_of", None):
        return []
    context = {"form": BoxForm(), "cast": stress_tests.personas()}
    return [render_to_string("agents/box.html", context, request)]


@login_required
def box(request: HttpRequest) -> HttpResponse:
    """Sending it asks a model for wordings, and starts nothing."""
    if request.method != "POST" and "choose" in request.GET and FOUND in request.session:
        kept = request.session[FOUND]
        listed = [claims.FoundClaim(**one) for one in kept["claims"]]
        return _wordings(request, claims.FoundClaims(listed, kept["problem"]), ClaimToTestForm())
    cast = stress_tests.personas()
    form = BoxForm(sent(request), request.FILES or None, initial=request.GET.dict())
    if form.is_valid():
        with form.showing_refusal():
            agent = cast.by_role["expert"] if cast else None
            found = claims.find(in_good_standing(request.user), form.text(), agent)
            request.session[FOUND] = asdict(found)
            return redirect(f"{request.path}?choose")
    status = 422 if form.is_bound else 200
    return render(request, "agents/box_page.html", {"form": form, "cast": cast}, status=status)


@login_required
@require_POST
def start(request: HttpRequest) -> HttpResponse:
    form = ClaimToTestForm(sent(request))
    begin = stress_tests.start_alone if "alone" in request.POST else stress_tests.start
    if form.is_valid():
        with form.showing_refusal():
            given = form.cleaned_data
            claim, key = given["claim"] or given["chosen"], given["request_key"]
            return redirect(begin(actor=member(request.user), claim=claim, request_key=key))
    chosen = [claims.FoundClaim(words) for words in request.POST.getlist("chosen")[:1]]
    return _wordings(request, claims.FoundClaims(chosen), form, status=422)


def _wordings(
    request: HttpRequest, found: claims.FoundClaims, form: ClaimToTestForm, status: int = 200
) -> HttpResponse:
    context = {"found": found, "form": form, "cast": stress_tests.personas()}
    return render(request, "agents/wording.html", context, status=status)


@login_required
@require_POST
def steer(request: HttpRequest, arena: int) -> HttpResponse:
    about: dict[str, Any] = {
        "actor": member(request.user),
        "arena": open_arena(request.user, arena).arena,
    }
    with refusal_as_message(request):
        if "role" in request.POST:
            stress_tests.step_in(role=request.POST["role"], **about)
        else:
            stress_tests.set_stopped(stopped="stop" in request.POST, **about)
    return redirect(about["arena"])


def viewer_regions(request: HttpRequest, access: Access) -> dict[str, list[RenderedBlock]]:
    if not access.terms.providers:
        return {"steering": [], "research": []}

    def block(name: str, value: Any) -> list[RenderedBlock]:
        context = {"it": value, "arena": access.arena}
        html = render_to_string(f"agents/{name}.html", context, request) if value else ""
        return [RenderedBlock(f"{name}-block", fingerprint(value), html)] if value else []

    return {
        "steering": block("steering", _steering(access)),
        "research": block("research", research_log.shown_to(access)),
    }


def _steering(access: Access) -> dict[str, Any] | None:
    test = StressTest.objects.filter(arena=access.arena).first()
    if test is None or not access.member.presides:
        return None
    held = (s for s in access.state.seats if s.is_current and s.holder and s.holder.provider)
    return {
        "is_over": access.arena.is_over,
        "is_stopped": test.is_stopped,
        "roles": [(seat.role, access.procedure.role(seat.role).label) for seat in held],
        "may_reply": access.member.argues,
        "spent": queries.spent_in(access.arena),
    }
