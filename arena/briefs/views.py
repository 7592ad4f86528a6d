"""A hypothesis's page, which is its brief, and the versions of its summary."""

from functools import partial
from typing import Any

from django import forms
from django.contrib.auth.decorators import login_required
from django.http import HttpRequest, HttpResponse
from django.shortcuts import redirect, render
from django.template.loader import render_to_string
from django.urls import reverse
from django.utils.http import urlencode
from django.utils.safestring import SafeString
from django.views.decorators.http import require_safe

from arena.arguments.drawing.chart import chart_of
from arena.base.forms import Form, WhyForm, sentences
from arena.base.steps import action_step
from arena.base.text import shorten
from arena.briefs import actions
from arena.briefs.queries import brief_of, home, summaries
from arena.engine import Arena
from arena.evidence.source_cache import flagged_for
from arena.knowledge import diagrams, pathways
from arena.knowledge.access import why_not_withhold
from arena.knowledge.actions.hypotheses import why_not_promote
from arena.knowledge.actions.writing import why_not_reword
from arena.knowledge.models import Tier
from arena.knowledge.queries import artifacts, relations
from arena.knowledge.queries.evidence import SIDES, evidence
from arena.knowledge.queries.hypotheses import HypothesisView, standing
from arena.knowledge.views.hypotheses import HYPOTHESIS_LINKS, HYPOTHESIS_PANELS
from arena.people.access import member
from arena.people.models import User


@require_safe
def page(request: HttpRequest, hypothesis: int) -> HttpResponse:
    viewer, brief = request.user, brief_of(request.user, hypothesis)
    found = brief.question
    if found.id != hypothesis:
        return redirect(found.address)
    basis = found.current or next(iter(found.inquiries), None)
    context: dict[str, Any] = {
        "brief": brief,
        "it": found,
        "warnings": brief.warnings,
        "columns": SIDES.values(),
        "history": diagrams.history(found.findings),
        "claims": brief.claims,
        "pathways": pathways.pathways(brief.claims),
        "links": artifacts.linked_to(viewer, found.ids),
        "basis": basis and basis.arena_id,
        "first_debate": _first_debate(found),
        "start_anything": _start_anything(found),
        "why_not_promote": why_not_promote(found),
        "next_tier": Tier(min(found.tier + 1, Tier.VALIDATED)).label,
        "offers": [offer for offers in HYPOTHESIS_LINKS for offer in offers(request, found)],
        "panels": [html for panel in HYPOTHESIS_PANELS for html in panel(request, found)],
        "trail": found.falsified_by and evidence([found.falsified_by]),
    }
    if isinstance(viewer, User):
        context |= {
            "follows": relations.follows(viewer, found),
            "keeps": relations.keeps(viewer, found),
            "may_reword": not why_not_reword(viewer, found),
            "may_summarise": bool(summaries.reported_by(viewer, found)),
            "may_withhold": found.written
            and not (found.written.withheld or why_not_withhold(viewer)),
        }
    return render(request, "briefs/brief.html", context)


def home_lead(request: HttpRequest) -> list[SafeString]:
    viewer = request.user
    if isinstance(viewer, User) and not viewer.guest_of:
        return [render_to_string("briefs/followed.html", {"it": home.followed_by(viewer)})]
    if (best := home.best_debate(viewer)) is None:
        return []
    context = {"it": best, "chart": best.crux and chart_of(best.crux.figures)}
    return [render_to_string("briefs/featured.html", context)]


def _first_debate(found: HypothesisView) -> str:
    """The start screen, for no wider an audience than the words have."""
    chosen = {"question": found.statement, "about-hypothesis": str(found.id)}
    if found.written:
        chosen["audience"] = found.written.audience_key
    return f"{reverse('start', args=['debate'])}?{urlencode(chosen | found.start_preset)}"


def _start_anything(found: HypothesisView) -> str:
    chosen = {"about-hypothesis": str(found.id), "links.hypothesis": f"hypothesis:{found.id}"}
    return f"{reverse('choose')}?{urlencode(chosen | found.start_preset)}"


@require_safe
def versions(request: HttpRequest, hypothesis: int) -> HttpResponse:
    viewer, found = request.user, standing(request.user, hypothesis)
    every = summaries.revisions(viewer, found)
    context = {
        "it": found,
        "revisions": [(one, flagged_for(one.by)) for one in reversed(every)],
        "current": summaries.current(every),
        "may_withhold": isinstance(viewer, User) and not why_not_withhold(viewer),
    }
    return render(request, "briefs/summaries.html", context)


class SummaryForm(Form):
    summary = forms.CharField(
        help_text="About 200 words at most. Markdown. Identifiers become links.",
        widget=forms.Textarea({"rows": 8}),
    )
    reason = sentences("Why it is revised", "This is kept with it.")
    arena = forms.TypedChoiceField(
        label="The outcome that you report on",
        help_text="The summary is shown to those who can see that.",
        coerce=int,
    )

    def __init__(self, data: Any, arenas: list[Arena], **options: Any) -> None:
        super().__init__(data, **options)
        self.choose_from("arena", [(one.pk, _described(one)) for one in arenas])


def _described(arena: Arena) -> str:
    kind = arena.procedure.words.arena.capitalize()
    return f"{kind} of {arena.decided_at:%d %b %Y}: {shorten(arena.question, 50)}"


@login_required
def revise(request: HttpRequest, hypothesis: int) -> HttpResponse:
    actor, found = member(request.user), standing(request.user, hypothesis)
    own = summaries.reported_by(actor, found)
    # Words that were written for a narrower audience are not offered to a wider one.
    every = summaries.revisions(actor, found)
    last = summaries.current(
        [r for r in every if own == [r.outcome.arena] or r.outcome.arena.audience == "public"]
    )
    return action_step(
        request,
        "Revise the summary",
        f"It opens the brief of “{found.statement}”, under your name. Every version is kept.",
        partial(SummaryForm, arenas=own, initial={"summary": last and last.text}),
        partial(actions.revise_summary, actor=actor, hypothesis=hypothesis),
        found.address,
        closed=None if own else actions.not_a_report_writer(),
        done="The summary is revised.",
    )


@login_required
def withhold(request: HttpRequest, hypothesis: int, revision: int) -> HttpResponse:
    actor, found = member(request.user), standing(request.user, hypothesis)
    says = "Only its writer will be able to read it, and the version before it will stand."
    run = partial(actions.withhold_summary, actor=actor, hypothesis=hypothesis, revision=revision)
    closed = why_not_withhold(actor)
    return action_step(request, "Withhold it", says, WhyForm, run, found.address, closed=closed)
