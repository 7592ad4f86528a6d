"""An arena's evidence, and passing a verdict on one citation."""

from typing import Any

from django import forms
from django.contrib.auth.decorators import login_required
from django.http import HttpRequest, HttpResponse
from django.shortcuts import render
from django.urls import reverse
from django.views.decorators.http import require_safe

from arena.base.forms import Form, sentences
from arena.base.refusals import NotFound
from arena.base.steps import sent, step
from arena.evidence.citations import VERDICTS
from arena.people.access import member
from arena.process.actions import comments
from arena.process.queries.answers import visible_contribution
from arena.reading import evidence
from arena.reading.history import open_arena

MEANINGS = {
    "verified": "it exists, is not retracted, and says what it is cited for",
    "disputed": "it does not bear out what it is cited for",
    "rejected": "it stays out of any evidence that is frozen from now on",
}


@require_safe
def page(request: HttpRequest, arena: int) -> HttpResponse:
    access = open_arena(request.user, arena)
    context = {
        "arena": access.arena,
        "citations": evidence.citations(access),
        "files": evidence.files(access),
        "snapshots": evidence.snapshots(access),
    }
    return render(request, "web/citations.html", context)


@login_required
def check(request: HttpRequest, arena: int, contribution: str) -> HttpResponse:
    access, source = open_arena(request.user, arena), request.GET.get("source", "")
    turn = visible_contribution(access, contribution)
    listed = (c for c in evidence.citations(access) if c.contribution == turn.key)
    cited = next((c for c in listed if c.citation.ref == source), None)
    if cited is None:
        raise NotFound
    form = Form(sent(request))
    form.fields["verdict"] = forms.ChoiceField(
        choices=[(verdict, _offered(verdict)) for verdict in cited.open_to or VERDICTS],
        widget=forms.RadioSelect,
    )
    form.fields["text"] = sentences("What you found", required=False)
    about: dict[str, Any] = {"arena": access.arena, "contribution": turn.key, "source": source}
    return step(
        request,
        "Check a citation",
        "Your verdict is shown with the citation, under your name.",
        form,
        lambda: comments.check_citation(actor=member(request.user), **about, **form.cleaned_data),
        reverse("arena_evidence", args=[arena]),
        done="Your verdict is on the record.",
        closed=None if cited.open_to else access.comments.why_not_check(turn, "verified"),
        button="Record it",
        above="web/citation.html",
        cited=cited,
        arena=access.arena,
    )


def _offered(verdict: str) -> str:
    return ": ".join(filter(None, [VERDICTS[verdict][0].capitalize(), MEANINGS.get(verdict)]))
