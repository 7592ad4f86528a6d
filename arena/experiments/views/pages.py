"""The list of experiments, one experiment's page, its data, and the debate that can follow."""

from collections.abc import Callable
from typing import Any

from django.contrib.auth.decorators import login_required
from django.http import FileResponse, HttpRequest, HttpResponse
from django.shortcuts import render
from django.utils.safestring import SafeString
from django.views.decorators.http import require_safe

from arena.base.hooks import Hook
from arena.base.markdown_export import escaped
from arena.base.paging import page_of
from arena.base.refusals import NotFound
from arena.base.text import shorten
from arena.engine import Arena, installed, spec, subjects
from arena.evidence.citations import refs_in
from arena.evidence.identifiers import Identifier
from arena.evidence.source_cache import flagged_for
from arena.experiments import access as policy
from arena.experiments.downloads import data_of
from arena.experiments.models import Experiment
from arena.experiments.queries import reading
from arena.knowledge.access import open_to, why_not_withhold
from arena.knowledge.queries.relations import arenas_about
from arena.people.models import User
from arena.setup.views.start import starting

# Upper packages add sections to an experiment's page.
EXPERIMENT_PANELS = Hook[Callable[[HttpRequest, reading.ExperimentView], list[SafeString]]]()


@require_safe
def listing(request: HttpRequest) -> HttpResponse:
    words, state = (request.GET.get(name, "")[:200] for name in ("q", "state"))
    page = page_of(request, reading.search(request.user, words, state), 30)
    context = {
        "page": page,
        "found": reading.experiments(request.user, [row.pk for row in page]),
        "asked": {"q": words, "state": state},
        "states": Experiment.State.values,
    }
    return render(request, "experiments/list.html", context)


@require_safe
def page(request: HttpRequest, experiment: int) -> HttpResponse:
    viewer, found = request.user, reading.experiment(request.user, experiment)
    row, result = found.row, found.result
    named = refs_in(result.data_at) if result else ()
    context: dict[str, Any] = {
        "it": found,
        "row": row,
        "flagged": flagged_for(row.owner),
        "source": Arena.objects.filter(pk=row.arena_id or 0, pk__in=open_to(viewer)).first(),
        "data_id": Identifier.from_ref(named[0]) if named else None,
        "arenas": [one.arena for one in arenas_about(viewer, [row.ref])],
        "panels": [html for panel in EXPERIMENT_PANELS for html in panel(request, found)],
    }
    if isinstance(viewer, User):
        own = found.own.row if found.own else None
        context |= {
            "manages": not policy.why_not_manage(viewer, row),
            "why_not_commit": policy.why_not_commit(viewer, row),
            "may_withhold": not (row.withheld or why_not_withhold(viewer)),
            "is_narrower": own and (own.audience, own.lab_id) != (row.audience, row.lab_id),
        }
    return render(request, "experiments/page.html", context)


@require_safe
def data(request: HttpRequest, experiment: int, result: int) -> FileResponse:
    return data_of(reading.experiment(request.user, experiment), result)


@login_required
def debate(request: HttpRequest, experiment: int) -> HttpResponse:
    """The start screen, with the result as its background, for no wider an audience."""
    found = reading.experiment(request.user, experiment)
    row, question, crux = found.row, found.question, found.crux
    if found.result is None or not (question or crux):
        raise NotFound
    claim = question.statement if question else crux.claim if crux else ""
    background = (
        f"[{escaped(row.title)}]({found.address}) has come out {found.outcome}. "
        f"A positive result was to be: {escaped(row.positive)}\n\n{found.result.summary}"
    )
    mechanism = installed.mechanism("debate")
    changes = {
        "question": shorten(claim, spec.MOST_QUESTION),
        "background": shorten(background, 4000),
        "subjects": (*[f"hypothesis:{one.id}" for one in [question] if one], row.ref),
        **_audience_for(found),
    }
    like = installed.starting_terms(mechanism).model_copy(update=changes)
    return starting(request, mechanism, like)


def _audience_for(found: reading.ExperimentView) -> dict[str, Any]:
    """The debate quotes both the experiment and its question."""
    row, question = found.row, found.question
    keys = {row.audience_key, question.narrow_audience if question else ""} - {""}
    narrow = keys - {"public", "members"}
    if not narrow:
        is_members = question and question.written and question.written.audience == "members"
        return {"audience": "members" if is_members else row.audience, "lab": None}
    if len(narrow) == 1 and (labs := subjects.ids_of("lab", narrow)):
        return {"audience": "lab", "lab": spec.LabTerms(id=labs[0])}
    return {"audience": "invited", "lab": None}
