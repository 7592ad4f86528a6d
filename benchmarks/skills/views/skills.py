"""The leaderboard, and a skill's page."""

from functools import partial

from django.contrib.auth.decorators import login_required
from django.http import HttpRequest, HttpResponse
from django.shortcuts import render
from django.views.decorators.http import require_POST, require_safe

from arena.base.downloads import as_download
from arena.base.forms import WhyForm
from arena.base.paging import page_of
from arena.base.refusals import Invalid
from arena.base.steps import sent
from arena.people.access import administrator, member
from benchmarks.skills import access as policy
from benchmarks.skills import forms
from benchmarks.skills.actions import credit, dispatch, loading, skills
from benchmarks.skills.models import Skill
from benchmarks.skills.queries import families
from benchmarks.skills.queries import skills as queries
from benchmarks.skills.reading import manifests
from benchmarks.skills.views.steps import action_step, step


@require_safe
def index(request: HttpRequest) -> HttpResponse:
    words, family = request.GET.get("q", ""), request.GET.get("family", "")
    context = {
        "page": page_of(request, queries.listed(request.user, words, family)),
        "words": words,
        "family": family,
        "families": families.rubrics(),
        "in_force": queries.credit_policy(),
        "allowance": queries.allowance(),
    }
    return render(request, "skills/list.html", context)


@require_safe
def page(request: HttpRequest, skill: int) -> HttpResponse:
    found, person = queries.skill(request.user, skill), policy.as_member(request.user)
    versions, owns = list(found.versions.all()), policy.owns(request.user, found)
    shown = next(
        (one for one in versions if str(one.number) == request.GET.get("version")), versions[-1]
    )
    readable = policy.reads_instructions(request.user, found)
    context = {
        "skill": found,
        "versions": versions,
        "shown": shown,
        "source": shown.source if readable else "",
        "is_stale": found.credit is not None
        and not queries.standing_benchmarks(found).filter(version=versions[-1]).exists(),
        "page": page_of(request, found.changes.all()),
        "owns": owns,
        "owed": dispatch.owed(found.runner).filter(benchmark__version__skill=found).count()
        if owns
        else 0,
        "restricted": policy.why_not_use(found),
        "may_review": person is not None and policy.why_not_review(person, found) is None,
    }
    return render(request, "skills/skill.html", context)


@login_required
def register(request: HttpRequest) -> HttpResponse:
    actor = member(request.user)
    form = forms.SkillForm(sent(request), request.FILES or None, actor)

    def run() -> Skill | None:
        chosen = {name: form.cleaned_data[name] for name in ("family", "runner", "public")}
        chosen["public"] = chosen["public"] or None  # A box left empty hides nothing that shows.
        made = skills.register(actor=actor, given=form.read(manifests.read_upload), **chosen)
        return None if made[1:] else made[0]

    says = (
        "A SKILL.md starts with front matter that has a name and a description, and goes on with "
        "its instructions. A name that is already yours gets its next version."
    )
    return step(request, "Register a skill", says, form, run, "skills", done="That is registered.")


@login_required
def revise(request: HttpRequest, skill: int) -> HttpResponse:
    actor, form = member(request.user), forms.VersionForm(sent(request), request.FILES or None)
    found = queries.skill(actor, skill)

    def run() -> None:
        if (given := form.read(manifests.read)).name != found.name:
            raise Invalid("file", f"This is named {given.name}, and not {found.name}.")
        skills.register(actor=actor, given=[given])

    says = "Its earlier versions, and its credit, stay."
    closed = policy.why_not_change(actor, found)
    return step(request, "Add a version", says, form, run, found, closed=closed)


@login_required
def configure(request: HttpRequest, skill: int) -> HttpResponse:
    actor = member(request.user)
    found = queries.skill(actor, skill)
    now = {"runner": found.runner_id, "public": found.public}
    form = forms.SettingsForm(sent(request), None, actor, initial=now)
    return step(
        request,
        "Change its settings",
        "A benchmark that has begun keeps its runner and its audience.",
        form,
        lambda: skills.configure(actor=actor, skill=skill, **form.cleaned_data),
        found,
        closed=policy.why_not_change(actor, found),
    )


@login_required
@require_POST
def use(request: HttpRequest, skill: int) -> HttpResponse:
    source = skills.use(actor=member(request.user), skill=skill).source
    return as_download(source, "text/markdown", "SKILL.md")


@login_required
def review(request: HttpRequest, skill: int) -> HttpResponse:
    actor = member(request.user)
    found = queries.skill(actor, skill)
    says = (
        "It is then read-only until a benchmark restores its credit. Your reason goes in its "
        "history."
    )
    run = partial(credit.end_quarantine, actor=actor, skill=skill)
    closed = policy.why_not_review(actor, found)
    return action_step(request, "End its quarantine", says, WhyForm, run, found, closed=closed)


@login_required
def admit(request: HttpRequest, skill: int) -> HttpResponse:
    actor = administrator(request.user)
    found = queries.skill(actor, skill)
    form = forms.AdmissionForm(sent(request), initial={"version": found.version})

    def run() -> None:
        version = form.cleaned_data["version"] if form.cleaned_data["admitted"] else None
        loading.admit(actor=actor, skill=skill, version=version)

    says = f"Agents obey a skill, in everyone’s debates. Read version {found.version} first."
    closed = policy.why_not_admit(found)
    return step(
        request, "For the site’s agents", says, form, run, found, closed=closed, button="Save"
    )
