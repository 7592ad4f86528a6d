"""Starting an arena, from a mechanism or from another arena."""

from dataclasses import replace
from urllib.parse import urlencode

from django.contrib.auth.decorators import login_required
from django.http import HttpRequest, HttpResponse
from django.shortcuts import redirect, render
from django.urls import reverse
from django.views.decorators.http import require_safe

from arena.base.refusals import Refusal
from arena.base.steps import sent
from arena.base.text import shorten
from arena.people.access import member
from arena.people.models import User
from arena.process.models import Mechanism
from arena.process.queries import installed, readiness
from arena.process.subjects import for_a_copy, pickable
from arena.reading.history import open_arena
from arena.setup.actions.proposing import CONVENED, drawn_up, propose
from arena.setup.forms.start import StartForm
from arena.setup.views.seats import to_invitations
from arena.spec import Terms
from arena.spec.effects import SUBJECT
from arena.spec.item_tables import MOST_LINE

# What a link to the form may choose in it.
PRESET = ("links.", "about-", "seat-", "audience")
OVERRIDDEN = "The proposer read the warning, and chose to start."


@require_safe
def choose(request: HttpRequest) -> HttpResponse:
    deciding = request.GET.get("deciding", "")[:500].strip()
    preset = {name: value for name, value in request.GET.items() if name.startswith(PRESET)}
    context = {
        "preset": preset,
        "chosen": urlencode(preset),
        "mechanisms": installed.startable(),
        "deciding": deciding,
        "recommended": installed.recommended(deciding) if deciding else None,
    }
    return render(request, "setup/choose.html", context)


@login_required
def start(request: HttpRequest, mechanism: str) -> HttpResponse:
    return starting(request, installed.mechanism(mechanism), like=None)


@login_required
def clone(request: HttpRequest, arena: int) -> HttpResponse:
    """The terms are copied, and nothing else: no people, and nothing that was said."""
    original = open_arena(request.user, arena).arena
    return starting(request, original.mechanism, like=for_a_copy(original.terms))


def starting(
    request: HttpRequest,
    mechanism: Mechanism,
    like: Terms | None,
    preset: dict[str, int] | None = None,
    says: str = "",
) -> HttpResponse:
    """`says` tells the proposer where the terms come from, if not from another arena."""
    if mechanism.procedure.convened:
        raise Refusal("convened", CONVENED)
    if mechanism.procedure.in_room:
        asked = {"mechanism": mechanism.slug, "claim": like.question if like else ""}
        return redirect(reverse("start_room", query=asked | request.GET.dict()))
    actor = member(request.user)
    start = like or installed.starting_terms(mechanism, request.GET.get("format"))
    start = _with_options(start, actor, request.GET.getlist("option"))
    form = StartForm(sent(request), start, actor, request.FILES or None, linked=request.GET)
    form.initial.update(preset or {})
    form.initial.update(pair for pair in request.GET.items() if pair[0].startswith(PRESET))
    form.initial["question"] = request.GET.get("question", form.initial["question"])
    warnings: list[readiness.Concern] = []
    if form.is_valid():
        with form.showing_refusal():
            proposal = form.proposal()
            terms = drawn_up(mechanism, proposal, like)
            # A casual arena opens by itself, so this is the one moment at which to warn.
            if "anyway" in request.POST:
                proposal = replace(proposal, override=proposal.override or OVERRIDDEN)
            elif terms.is_casual:
                warnings = readiness.warnings_for(actor, terms, proposal.request_key)
            if not warnings:
                arena, links = propose(
                    actor=actor, mechanism=mechanism, proposal=proposal, like=like
                )
                return to_invitations(request, arena, links) if links else redirect(arena)
    context: dict[str, object] = {
        "form": form,
        "procedure": form.procedure,
        "warnings": warnings,
        "cloning": like,
        "says": says,
        "testing": preset is not None,
    }
    context["formats"] = () if like else mechanism.procedure.formats
    return render(request, "setup/start.html", context, status=422 if form.is_bound else 200)


def _with_options(terms: Terms, actor: User, refs: list[str]) -> Terms:
    """With the items that the link to the form picks, of those that the proposer may see."""
    items = terms.procedure.items
    if not (items and items.picks and refs):
        return terms
    found = (pickable(actor, items.picks, ref) for ref in filter(None, refs[: items.max]))
    titles = {ref: shorten(title, MOST_LINE) for one in found for ref, title in one.items()}
    details = tuple({SUBJECT: ref} for ref in titles)
    return terms.model_copy(update={"items": tuple(titles.values()), "details": details})
