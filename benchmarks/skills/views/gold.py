"""Gold sets. Only a page that says so shows a task, since each exposure is logged."""

from functools import partial

from django.contrib.auth.decorators import login_required
from django.http import HttpRequest, HttpResponse
from django.shortcuts import get_object_or_404, render
from django.views.decorators.http import require_safe

from arena.base.forms import Form
from arena.base.paging import page_of
from arena.base.steps import sent
from arena.engine import Access
from arena.people.access import administrator, member
from benchmarks.skills import access as policy
from benchmarks.skills import forms
from benchmarks.skills.actions import gold as actions
from benchmarks.skills.models import Task
from benchmarks.skills.queries import gold as queries
from benchmarks.skills.reading import gold as reading
from benchmarks.skills.views.steps import action_step, step


@login_required
@require_safe
def index(request: HttpRequest) -> HttpResponse:
    return render(
        request, "skills/gold_sets.html", {"page": page_of(request, queries.sets(request.user))}
    )


@login_required
@require_safe
def page(request: HttpRequest, gold: int) -> HttpResponse:
    actor = member(request.user)
    found = queries.gold_set(actor, gold)
    curates = actor == found.curator
    context = {
        "gold": found,
        "reads": policy.reads_gold(actor, found),
        "may_change": policy.why_not_curate(actor, found) is None,
        "review": found.review
        if found.review and Access(actor, found.review).visibility.sees_arena
        else None,
        "drafts": found.tasks.filter(state=Task.State.PROPOSED).values("pk", "perturbation")
        if curates
        else [],
        "page": page_of(request, queries.exposures(actor, found)) if curates else None,
    }
    return render(request, "skills/gold_set.html", context)


@login_required
@require_safe
def tasks(request: HttpRequest, gold: int) -> HttpResponse:
    actor = member(request.user)
    found = queries.gold_set(actor, gold)
    shown = page_of(request, found.tasks.filter(state=Task.State.LIVE), 20)
    context = {
        "gold": found,
        "page": shown,
        "tasks": actions.read(actor=actor, gold=found, tasks=shown),
        "may_change": policy.why_not_curate(actor, found) is None,
    }
    return render(request, "skills/tasks.html", context)


@login_required
def new(request: HttpRequest) -> HttpResponse:
    actor = member(request.user)
    form = forms.GoldForm(sent(request), request.FILES or None, actor)
    return step(
        request,
        "Import gold tasks",
        "You are their curator, so no skill of yours is sent them. Others’ skills are, and "
        "so are the "
        "providers of their models, though never the answers. This first batch needs a peer "
        "review and a Senate vote.",
        form,
        lambda: actions.create(actor=actor, given=form.new_set(), tasks=form.read(reading.read)),
        "gold_sets",
        done="They are imported. Take your seat in their peer review.",
    )


@login_required
def add(request: HttpRequest, gold: int) -> HttpResponse:
    actor, form = member(request.user), forms.TaskFileForm(sent(request), request.FILES or None)
    found = queries.gold_set(actor, gold)
    return step(
        request,
        "Add a batch",
        "It can be sent to skills at once.",
        form,
        lambda: actions.add_batch(actor=actor, gold=gold, tasks=form.read(reading.read)),
        found,
        closed=policy.why_not_curate(actor, found),
    )


@login_required
def confirm(request: HttpRequest, gold: int, task: int) -> HttpResponse:
    actor = member(request.user)
    found = queries.gold_set(actor, gold)
    Access.require(policy.why_not_curate(actor, found))
    draft = get_object_or_404(found.tasks.exclude(parent=None), pk=task)
    actions.read(actor=actor, gold=found, tasks=filter(None, [draft, draft.parent]))
    form = forms.ConfirmTaskForm(
        sent(request), initial={"prompt": draft.prompt, "answer": draft.answer}
    )
    return step(
        request,
        "Confirm a perturbed task",
        f"Crux drafted this, as: {draft.perturbation}. Mend it as you like. It takes the "
        "original’s place.",
        form,
        lambda: actions.confirm(actor=actor, gold=gold, task=task, **form.cleaned_data),
        found,
        above="skills/task.html",
        task=draft.parent,
    )


@login_required
def retire(request: HttpRequest, gold: int, task: int) -> HttpResponse:
    actor = member(request.user)
    found = queries.gold_set(actor, gold)
    says = "No skill will be sent it. That cannot be undone."
    run = partial(actions.retire, actor=actor, gold=gold, task=task)
    closed = policy.why_not_curate(actor, found)
    return action_step(request, f"Retire task {task}", says, Form, run, found, closed=closed)


@login_required
def change_curator(request: HttpRequest, gold: int) -> HttpResponse:
    actor = administrator(request.user)
    says = "No skill of theirs will be sent its tasks. This goes in the Senate’s journal."
    run = partial(actions.change_curator, actor=actor, gold=gold)
    return action_step(
        request, "Change its curator", says, forms.CuratorForm, run, queries.gold_set(actor, gold)
    )
