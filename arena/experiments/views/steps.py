"""Each change to an experiment, as a form on a page of its own."""

from dataclasses import replace
from functools import partial
from typing import Any

from django.contrib import messages
from django.contrib.auth.decorators import login_required
from django.http import HttpRequest, HttpResponse
from django.shortcuts import redirect
from django.views.decorators.http import require_POST

from arena.arguments.models import Crux
from arena.base.forms import Form, WhyForm
from arena.base.refusals import Invalid, NotFound, or_not_found
from arena.base.steps import action_step, sent, step
from arena.base.text import shorten
from arena.engine import Arena
from arena.experiments import access as policy
from arena.experiments import forms
from arena.experiments.actions import planning, results
from arena.experiments.models import WITH_ITS_ARENA, Experiment
from arena.experiments.queries import origins, reading
from arena.knowledge.access import why_not_withhold
from arena.people.access import labs_of, member
from arena.people.models import User
from arena.web.views.responses import refusal_as_message


@login_required
def plan(request: HttpRequest) -> HttpResponse:
    actor, origin = member(request.user), _origin(request)
    try:
        found = origins.resolved(actor, origin)
    except Invalid:
        raise NotFound from None
    crux = found.crux.crux.said.words if found.crux else ""
    initial = {
        "title": shorten(found.suggestion.removesuffix("."), planning.MOST_TITLE),
        "positive": shorten(crux, planning.MOST_POSITIVE),
        "favours": "yes" if found.favours else "no",
        "audience": _as_narrow_as(actor, found),
    }
    form = forms.NewPlanForm(sent(request), actor, found.arena, initial=initial)
    if not (found.question or found.crux):
        form.ask_which_question(actor)

    def run() -> Experiment:
        chosen = replace(origin, hypothesis=form.cleaned_data.get("hypothesis", origin.hypothesis))
        key = form.cleaned_data["request_key"]
        return planning.propose(actor=actor, origin=chosen, plan=form.plan(), request_key=key)

    settles = crux or (found.question and found.question.statement)
    says = f"It would settle: “{settles}”. " if settles else ""
    says += "You will own it. Each side can then say what its result would do to their belief."
    back = found.question.address if found.question else "experiments"
    return step(request, "Plan an experiment", says, form, run, back, done="It is planned.")


def _origin(request: HttpRequest) -> origins.ExperimentOrigin:
    given = ((name, request.GET.get(name, "")) for name in ("hypothesis", "crux", "arena"))
    ids = {name: int(n) for name, n in given if n.isascii() and n.isdigit() and len(n) < 10}
    if label := request.GET.get("label", "")[:16]:
        ranked = Crux.objects.filter(arena=ids.get("arena", 0))
        ids["crux"] = or_not_found(next((one.pk for one in ranked if one.label == label), None))
    return origins.ExperimentOrigin(**ids, suggestion=request.GET.get("suggestion", ""))


def _as_narrow_as(person: User, found: origins.FoundOrigin) -> str:
    """The audience of where it comes from, since the form is filled in with words from there."""
    if found.arena:
        keys = [audience_key(found.arena)]
    elif found.question:
        written = [found.question.written.audience_key] if found.question.written else []
        keys = [*written, *(audience_key(one.arena) for one in found.question.inquiries)]
    elif labs_of(person).exists():
        return ""  # The question is yet to be chosen, and may be a lab's.
    else:
        keys = ["members"]
    offered = policy.audiences(person, found.arena)
    return next((key for key in reversed(offered) if key in keys), "private")


def audience_key(arena: Arena) -> str:
    if arena.audience == Arena.Audience.LAB:
        return f"lab:{arena.lab_id}"
    return WITH_ITS_ARENA if arena.audience == Arena.Audience.INVITED else arena.audience


def _own(request: HttpRequest, experiment: int) -> tuple[User, reading.ExperimentView]:
    return member(request.user), reading.experiment(request.user, experiment)


@login_required
def revise(request: HttpRequest, experiment: int) -> HttpResponse:
    actor, found = _own(request, experiment)
    row = found.row
    initial = {name: getattr(row, name) for name in forms.PlanForm.base_fields} | {
        "favours": "yes" if row.favours else "no",
        "audience": row.audience_key,
        "currency": row.currency or "USD",
    }
    form = forms.PlanForm(sent(request), actor, row.arena, initial=initial)
    says = "Changing any of the first four ends the commitments, and asks for them again."
    if row.state != Experiment.State.PLANNED:
        says = f"It is {row.state}, so its design is fixed."
        for name in planning.DESIGN:
            form.fields[name].disabled = True
    return step(
        request,
        "Change the plan",
        says,
        form,
        lambda: planning.revise(actor=actor, experiment=experiment, plan=form.plan()),
        row,
        closed=policy.why_not_manage(actor, row),
        button="Save it",
    )


@login_required
def hand_over(request: HttpRequest, experiment: int) -> HttpResponse:
    actor, found = _own(request, experiment)
    says = "They will be told. From then on, it is for them to change it and to report on it."
    run = partial(planning.hand_over, actor=actor, experiment=experiment)
    closed = policy.why_not_manage(actor, found.row)
    return action_step(
        request, "Hand it over", says, forms.NewOwnerForm, run, found.row, closed=closed
    )


@login_required
def start(request: HttpRequest, experiment: int) -> HttpResponse:
    actor, found = _own(request, experiment)
    sides = {commitment.row.side for commitment in found.commitments}
    says = "That fixes its design, and closes commitments."
    if not {"for", "against"} <= sides:
        says += " The two sides have not both said what would change their mind."
    run = partial(planning.start, actor=actor, experiment=experiment)
    more: dict[str, Any] = {
        "closed": policy.why_not_start(actor, found.row),
        "done": "It is running.",
    }
    return action_step(request, "Mark it as running", says, Form, run, found.row, **more)


@login_required
def drop(request: HttpRequest, experiment: int) -> HttpResponse:
    actor, found = _own(request, experiment)
    says = "It stays on record, with your reason. This cannot be undone."
    run = partial(planning.drop, actor=actor, experiment=experiment)
    closed = policy.why_not_drop(actor, found.row)
    return action_step(request, "Drop it", says, WhyForm, run, found.row, closed=closed)


@login_required
def withhold(request: HttpRequest, experiment: int) -> HttpResponse:
    actor, _ = _own(request, experiment)
    says = "Only its owner will be able to see it."
    run = partial(planning.withhold, actor=actor, experiment=experiment)
    closed = why_not_withhold(actor)
    return action_step(request, "Withhold it", says, WhyForm, run, "experiments", closed=closed)


@login_required
def commit(request: HttpRequest, experiment: int) -> HttpResponse:
    actor, found = _own(request, experiment)
    own = found.own.row if found.own else None
    initial = {name: getattr(own, name, None) for name in forms.CommitmentForm.base_fields}
    form = forms.CommitmentForm(sent(request), initial={**initial, "version": found.row.version})

    def run() -> None:
        given = dict(form.cleaned_data)
        version, commitment = given.pop("version"), results.NewCommitment(**given)
        results.commit(actor=actor, experiment=experiment, version=version, commitment=commitment)

    return step(
        request,
        "Say what would change your mind",
        f"It is shown under your name to {found.row.seen_by}. You can change it until the "
        "experiment runs, and its result will call it in.",
        form,
        run,
        found.row,
        closed=policy.why_not_commit(actor, found.row),
        done="It is on record.",
        button="Commit myself",
        above="experiments/at_stake.html",
        it=found,
    )


@login_required
@require_POST
def show_commitment(request: HttpRequest, experiment: int) -> HttpResponse:
    actor, found = _own(request, experiment)
    with refusal_as_message(request):
        results.show_commitment(actor=actor, experiment=experiment)
        messages.success(request, f"It is now shown to {found.row.seen_by}.")
    return redirect(found.row)


@login_required
def report(request: HttpRequest, experiment: int) -> HttpResponse:
    actor, found = _own(request, experiment)
    asks = forms.CorrectedResultForm if found.result else forms.ResultForm
    initial = {name: getattr(found.result, name, "") for name in ("finding", "summary", "data_at")}
    form = asks(sent(request), request.FILES or None, initial=initial)

    def run() -> None:
        result = results.ReportedResult(**form.cleaned_data)
        results.report(actor=actor, experiment=experiment, result=result)

    says = f"It is shown, with its data, to {found.row.seen_by}. "
    says += "The earlier report is kept." if found.result else "It can be corrected, not removed."
    return step(
        request,
        "Correct the result" if found.result else "Report the result",
        says,
        form,
        run,
        found.row,
        closed=policy.why_not_report(actor, found.row),
        done="It is reported.",
        above="experiments/at_stake.html",
        it=found,
    )


@login_required
def answer(request: HttpRequest, experiment: int) -> HttpResponse:
    actor, found = _own(request, experiment)
    own = found.own
    return action_step(
        request,
        "Say where the result leaves you",
        f"You said that it would take you from {own.belief}% to {own.promised}%." if own else "",
        partial(forms.LaterBeliefForm, initial={"belief": own and own.promised}),
        partial(results.answer, actor=actor, experiment=experiment),
        found.row,
        closed=results.why_not_answer(found),
        done="It is on record.",
        button="Record it",
        above="experiments/at_stake.html",
        it=found,
    )
