"""Starting a benchmark, its jury's evidence, its record, and an appeal against it."""

from django.contrib.auth.decorators import login_required
from django.http import HttpRequest, HttpResponse
from django.shortcuts import render
from django.views.decorators.http import require_safe

from arena.base.addresses import absolute
from arena.base.forms import Form
from arena.base.steps import sent
from arena.engine import Access
from arena.markets import charts
from arena.people.access import administrator, member
from arena.reading.history import open_arena
from arena.web.views.blocks import Block, RenderedBlock
from benchmarks.skills import access as policy
from benchmarks.skills import forms, senate
from benchmarks.skills.actions import dispatch, juries, reviews
from benchmarks.skills.queries import evidence, records
from benchmarks.skills.views.steps import step
from governance.actions.appeals import Filing
from governance.models import Appeal


def arena_panel(request: HttpRequest, access: Access) -> list[RenderedBlock]:
    if (benchmark := evidence.benchmark_of(access.arena)) is None:
        return []
    skill, named = benchmark.version.skill, policy.sees_record(access, benchmark)
    shown = {
        "arena": access.arena.pk,
        "is_blind": benchmark.is_blind,
        "problem": benchmark.problem,
        "has_evidence": policy.why_no_evidence(access) is None,
        "skill": (skill.name, skill.get_absolute_url(), benchmark.get_absolute_url())
        if named
        else None,
    }
    return [Block("benchmark", "skills/arena_panel.html", shown).rendered()]


@login_required
def start(request: HttpRequest) -> HttpResponse:
    actor, form = administrator(request.user), forms.BudgetForm(sent(request))
    return step(
        request,
        "Benchmark the next skill",
        "Crux draws one of those that have gone longest unvalidated, and does not say which.",
        form,
        lambda: dispatch.start(actor=actor, budget=dispatch.Budget(**form.cleaned_data)).arena,
        "skills",
        done="Its tasks are on their way.",
    )


@login_required
@require_safe
def exhibit(request: HttpRequest, arena: int) -> HttpResponse:
    access = open_arena(request.user, arena)
    found = juries.exhibit(access)
    marks = charts.calibrated(found.performance.calibration) if found.performance else []
    context = {"arena": access.arena, "it": found.performance, "reuse": found.reuse, "marks": marks}
    return render(request, "skills/exhibit.html", {**context, "facts": found.facts})


@require_safe
def record(request: HttpRequest, arena: int) -> HttpResponse:
    found = records.visible_benchmark(open_arena(request.user, arena))
    owns = policy.owns(request.user, found.version.skill)
    context = {
        "it": records.record(found),
        "address": absolute(request, found.get_absolute_url()),
        "may_adopt": owns and not found.patched and records.accepted_patch(found),
    }
    return render(request, "skills/record.html", context)


@login_required
def adopt(request: HttpRequest, arena: int) -> HttpResponse:
    actor = member(request.user)
    found = records.visible_benchmark(open_arena(actor, arena))
    Access.require(policy.why_not_change(actor, found.version.skill))
    return step(
        request,
        "Adopt the patch",
        "These become its instructions, in a new version. Its front matter stays.",
        Form(sent(request)),
        lambda: reviews.adopt_patch(actor=actor, benchmark=arena),
        found,
        above="skills/source.html",
        source=records.accepted_patch(found),
    )


@login_required
def appeal(request: HttpRequest) -> HttpResponse:
    actor = member(request.user)
    form = forms.WindowForm(sent(request), actor)

    def run() -> Appeal:
        given = dict(form.cleaned_data)
        filing = Filing(given.pop("ground"), given.pop("statement"))
        return senate.appeal_window(actor=actor, filing=filing, **given)

    says = (
        "Senators with no part in them hear it, and can have their credit reversed. A senator can "
        "appeal against any, and an owner against those of their own skills."
    )
    return step(
        request,
        "Appeal against benchmarks",
        says,
        form,
        run,
        "skills",
        done="Your appeal is filed.",
    )
