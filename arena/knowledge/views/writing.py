"""Writing a hypothesis down, relating and merging it, following it, and linking arenas to it."""

from functools import partial
from typing import Any

from django.contrib import messages
from django.contrib.auth.decorators import login_required
from django.http import HttpRequest, HttpResponse
from django.shortcuts import redirect, render
from django.urls import reverse
from django.views.decorators.http import require_POST, require_safe

from arena.base.forms import WhyForm
from arena.base.refusals import NotFound
from arena.base.steps import Address, action_step, sent, step
from arena.knowledge import access as policy
from arena.knowledge import forms
from arena.knowledge.actions import writing as actions
from arena.knowledge.models import Hypothesis
from arena.knowledge.queries import relations, suggesting
from arena.knowledge.queries.hypotheses import named_in, standing
from arena.people.access import member
from arena.reading.history import open_arena
from arena.web.views.responses import refusal_as_message


@login_required
def write_down(request: HttpRequest) -> HttpResponse:
    actor = member(request.user)
    initial, beside = request.GET.dict(), named_in(actor, request.GET.get("beside", ""))
    if beside and beside.narrow_audience:
        initial["audience"] = beside.narrow_audience
    form = forms.NewHypothesisForm(sent(request), actor, initial=initial)

    def run() -> Hypothesis | Address:
        key = form.cleaned_data["request_key"]
        made = actions.write_down(actor=actor, wording=form.wording(), request_key=key)
        actions.follow(actor=actor, hypothesis=made.pk)
        if beside:
            return Address(f"{reverse('relate_hypothesis', args=[beside.id])}?other={made.pk}")
        return made

    says = "It gets a brief, and needs no debate. Parts, rivals and experiments can follow."
    more: dict[str, Any] = {
        "done": "It is written down, and you follow it.",
        "button": "Write it down",
        "below": "knowledge/maybe_known.html",
    }
    return step(request, "Write a hypothesis down", says, form, run, "hypotheses", **more)


@login_required
def reword(request: HttpRequest, hypothesis: int) -> HttpResponse:
    actor, found = member(request.user), standing(request.user, hypothesis)
    initial = {
        "statement": found.statement,
        "background": found.written and found.written.background,
        "audience": found.written and found.written.audience_key,
    }
    form = forms.HypothesisForm(sent(request), actor, initial=initial)
    return step(
        request,
        "Edit the hypothesis",
        "The claim can be reworded until other work rests on it.",
        form,
        lambda: actions.reword(actor=actor, hypothesis=hypothesis, wording=form.wording()),
        found.address,
        closed=actions.why_not_reword(actor, found),
        button="Save it",
    )


@login_required
def withhold(request: HttpRequest, hypothesis: int) -> HttpResponse:
    actor = member(request.user)
    standing(actor, hypothesis)
    says = "Only its owner will be able to read it as it was written down."
    run = partial(actions.withhold, actor=actor, hypothesis=hypothesis)
    closed = policy.why_not_withhold(actor)
    return action_step(request, "Withhold it", says, WhyForm, run, "hypotheses", closed=closed)


@login_required
def relate(request: HttpRequest, hypothesis: int) -> HttpResponse:
    actor, found = member(request.user), standing(request.user, hypothesis)
    return action_step(
        request,
        "Add a part or a rival",
        f"Of “{found.statement}”. It shows, under your name, to those who can see both.",
        partial(
            forms.RelationForm,
            person=actor,
            like=found.statement,
            but=found.ids,
            chosen=request.GET.get("other", ""),
        ),
        partial(actions.relate, actor=actor, hypothesis=hypothesis),
        found.address,
        button="Add it",
        below="knowledge/write_first.html",
        beside=found.id,
    )


@login_required
def merge(request: HttpRequest, hypothesis: int) -> HttpResponse:
    actor, found = member(request.user), standing(request.user, hypothesis)
    return action_step(
        request,
        "Merge it into another",
        f"“{found.statement}” will lead to the one that you choose, which takes in its debates, "
        "evidence, experiments and followers. Nothing is rewritten, and it can be undone.",
        partial(forms.MergeForm, person=actor, like=found.statement, but=found.ids),
        partial(actions.merge, actor=actor, hypothesis=hypothesis),
        found.address,
        closed=relations.why_not_merge(actor, found),
        done="They are merged.",
        button="Merge them",
    )


@login_required
@require_POST
def undo(request: HttpRequest, hypothesis: int, relation: int) -> HttpResponse:
    with refusal_as_message(request):
        actions.undo(actor=member(request.user), hypothesis=hypothesis, relation=relation)
        messages.success(request, "That is undone.")
    return redirect("hypothesis", hypothesis)


@login_required
@require_POST
def follow(request: HttpRequest, hypothesis: int) -> HttpResponse:
    following = "stop" not in request.POST
    actions.follow(actor=member(request.user), hypothesis=hypothesis, following=following)
    said = "You will hear when it moves." if following else "You no longer follow it."
    messages.success(request, said)
    return redirect("hypothesis", hypothesis)


@require_safe
def suggest(request: HttpRequest) -> HttpResponse:
    """For a form on which a question is being typed."""
    words = request.GET.get("question") or request.GET.get("statement", "")
    field = request.GET.get("field", "")
    is_chosen = bool(request.GET.get(field))
    context = {
        "found": [] if is_chosen else suggesting.suggested(request.user, words),
        "field": field,
    }
    return render(request, "knowledge/suggested.html", context)


@login_required
def link_arena(request: HttpRequest, arena: int) -> HttpResponse:
    actor, access = member(request.user), open_arena(request.user, arena)
    if not access.visibility.sees_outcome:
        raise NotFound
    linked = [found.id for found in relations.questions_of(actor, arena)]
    form = forms.OtherHypothesisForm(sent(request), actor, access.arena.question, linked)
    form.fields["other"].label = "Which question"

    def run() -> Address:
        chosen = form.cleaned_data["other"]
        actions.link_arena(actor=actor, arena=access.arena, hypothesis=chosen)
        return Address(reverse("hypothesis", args=[chosen]) + "#work")

    says = f"“{access.arena.question}” will be on that question’s brief, for those who see both."
    more: dict[str, Any] = {
        "closed": relations.why_not_link(access),
        "below": "knowledge/write_first.html",
    }
    return step(request, "Link it to a question", says, form, run, access.arena, **more)


@login_required
@require_POST
def unlink_arena(request: HttpRequest, arena: int, hypothesis: int) -> HttpResponse:
    found = open_arena(request.user, arena).arena
    with refusal_as_message(request):
        actions.unlink_arena(actor=member(request.user), arena=found, hypothesis=hypothesis)
        messages.success(request, "It is no longer listed here.")
    return redirect("hypothesis", hypothesis)
