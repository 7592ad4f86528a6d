"""The causal graph, its table, and merging its names."""

from functools import partial
from typing import Any

from django import forms
from django.contrib.auth.decorators import login_required
from django.http import HttpRequest, HttpResponse
from django.shortcuts import render
from django.views.decorators.http import require_safe

from arena.base.addresses import absolute
from arena.base.downloads import as_download
from arena.base.forms import Form, WhyForm, sentences
from arena.base.paging import page_of
from arena.base.refusals import Refusal, or_not_found
from arena.base.steps import action_step
from arena.knowledge import pathways
from arena.knowledge.actions import names as actions
from arena.knowledge.queries import graph, hypotheses, names
from arena.people.access import member
from arena.people.models import User


class NameMergeForm(Form):
    name = forms.ChoiceField(label="This name", help_text="From a debate in which you had a part.")
    kept = forms.ChoiceField(label="Means the same as", help_text="The graph will show this one.")
    reason = sentences("Why")

    def __init__(self, data: Any, own: list[str], every: list[str]) -> None:
        super().__init__(data)
        for field, offered in (("name", own), ("kept", every)):
            in_order = sorted(offered, key=str.casefold)
            self.choose_from(field, [("", "Choose one"), *zip(in_order, in_order, strict=True)])


@require_safe
def whole(request: HttpRequest) -> HttpResponse:
    words, viewer = request.GET.get("q", ""), request.user
    page = page_of(request, graph.edges(viewer, words=words), pathways.MOST_EDGES)
    merges = names.merges(viewer)
    context = {
        "page": page,
        "claims": page,
        "pathways": pathways.pathways(list(page)),
        "words": words,
        "merges": merges[::-1],
        "undoable": names.undoable_by(viewer, merges) if isinstance(viewer, User) else (),
    }
    return render(request, "knowledge/graph.html", context)


@require_safe
def table(request: HttpRequest, hypothesis: int | None = None) -> HttpResponse:
    if hypothesis is not None:
        hypotheses.standing(request.user, hypothesis)
    claims = graph.edges(request.user, hypothesis, request.GET.get("q", ""))
    written = graph.as_csv(claims, absolute(request, "/").rstrip("/"))
    return as_download(written, "text/csv", "graph.csv")


@login_required
def merge(request: HttpRequest) -> HttpResponse:
    actor = member(request.user)
    edges = names.visible_edges(actor)
    own, every = (
        [name.words for name in names.names_in(some).values()]
        for some in (edges.filter(inquiry__arena__in=names.tended_by(actor)), edges)
    )
    return action_step(
        request,
        "Merge two names",
        "Claims about either will then agree or conflict. Your name and reason are shown to "
        "whoever can see both debates, now or later. It can be undone.",
        partial(NameMergeForm, own=own, every=every),
        partial(actions.merge, actor=actor),
        "graph",
        done="They are now drawn as one.",
        closed=None if own else Refusal("not-yours", actions.NOT_YOURS),
        button="Merge them",
    )


@login_required
def undo(request: HttpRequest, merge: int) -> HttpResponse:
    actor = member(request.user)
    found = or_not_found(next((one for one in names.merges(actor) if one.row.pk == merge), None))
    why_not = "This has already been undone." if found.row.undone_at else actions.NOT_YOURS
    return action_step(
        request,
        "Undo a merge",
        f"“{found.name}” and “{found.kept}” will be two things again. The merge stays on record.",
        WhyForm,
        partial(actions.undo, actor=actor, merge=merge),
        "graph",
        closed=None if names.undoable_by(actor, [found]) else Refusal("not-yours", why_not),
        button="Undo it",
    )
