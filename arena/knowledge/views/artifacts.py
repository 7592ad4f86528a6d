"""Artifacts: their list, one of them, and each change to it."""

from functools import partial

from django.contrib.auth.decorators import login_required
from django.http import HttpRequest, HttpResponse
from django.shortcuts import redirect, render
from django.urls import reverse
from django.views.decorators.http import require_POST, require_safe

from arena.base.forms import WhyForm
from arena.base.paging import page_of
from arena.base.steps import Address, action_step, sent, step
from arena.evidence.citations import VERDICTS, CitationBadge
from arena.evidence.prose import render_cited
from arena.evidence.source_cache import flagged_for
from arena.knowledge import access as policy
from arena.knowledge import forms
from arena.knowledge.actions import artifacts as actions
from arena.knowledge.models import Artifact, Replication
from arena.knowledge.queries import artifacts
from arena.knowledge.queries.hypotheses import named_in
from arena.people.access import member
from arena.people.models import User
from arena.web.views.responses import refusal_as_message


@require_safe
def listing(request: HttpRequest) -> HttpResponse:
    asked = {name: request.GET.get(name, "") for name in ("q", "kind")}
    page = page_of(request, artifacts.search(request.user, **asked), 30)
    context = {"page": page, "asked": asked, "kinds": Artifact.Kind.choices}
    return render(request, "knowledge/artifacts.html", context)


@require_safe
def page(request: HttpRequest, artifact: int) -> HttpResponse:
    viewer, found = request.user, artifacts.artifact(request.user, artifact)
    versions = list(found.versions.select_related("by"))
    shown = next((v for v in versions if str(v.number) == request.GET.get("version")), versions[-1])
    reports = Replication.objects.filter(version__artifact=found).select_related("by", "version")
    context = {
        "artifact": found,
        "shown": shown,
        "html": render_cited(shown.text, flagged_sources=flagged_for(found.owner)),
        "versions": versions[::-1],
        "links": artifacts.links(viewer, found),
        "reports": [(report, CitationBadge(*VERDICTS[report.verdict])) for report in reports],
        "abouts": artifacts.arenas_about(viewer, found),
    }
    if isinstance(viewer, User):
        context["owns"] = not policy.why_not_revise(viewer, found)
        context["revises"] = context["owns"] or artifacts.reported_on_by(viewer, found)
        context["why_not_replicate"] = policy.why_not_replicate(viewer, found)
        context["may_withhold"] = not (found.withheld or policy.why_not_withhold(viewer))
    return render(request, "knowledge/artifact.html", context)


@login_required
def new(request: HttpRequest) -> HttpResponse:
    actor, initial = member(request.user), request.GET.dict()
    about = named_in(actor, request.GET.get("hypothesis", ""))
    if about and about.narrow_audience:
        initial["audience"] = about.narrow_audience
    form = forms.NewArtifactForm(sent(request), actor, initial=initial)

    def create() -> Artifact | Address:
        given = {name: form.cleaned_data[name] for name in ("kind", "request_key")}
        made = actions.create(actor=actor, content=form.content(), **given)
        if about:
            return Address(f"{reverse('link_artifact', args=[made.pk])}?to=hypothesis:{about.id}")
        return made

    says = "Each change to it is a new version. You can link it to others once it is saved."
    back = reverse("artifacts")
    return step(
        request, "Add an artifact", says, form, create, back, done="It is saved.", button="Save it"
    )


@login_required
def revise(request: HttpRequest, artifact: int) -> HttpResponse:
    actor, found = member(request.user), artifacts.artifact(request.user, artifact)
    latest = found.versions.get(number=found.version)
    initial = {"title": latest.title, "text": latest.text, "audience": found.audience_key}
    form = forms.RevisionForm(sent(request), actor, initial={**initial, "version": found.version})
    says, closed = (
        "The earlier versions stay, for the same audience.",
        policy.why_not_revise(actor, found),
    )
    if closed and (arena := artifacts.reported_on_by(actor, found)):
        says, closed = f"You write the report of “{arena.question}”. {says}", None
        form.fields["audience"].disabled = form.fields["note"].required = True

    def run() -> Artifact:
        given = {name: form.cleaned_data[name] for name in ("note", "version")}
        return actions.revise(actor=actor, artifact=artifact, content=form.content(), **given)

    return step(request, "Revise it", says, form, run, found, closed=closed)


@login_required
def link(request: HttpRequest, artifact: int) -> HttpResponse:
    actor, found = member(request.user), artifacts.artifact(request.user, artifact)
    form = forms.LinkForm(sent(request), actor, found, request.GET.get("to", ""))
    return step(
        request,
        "Add a link",
        f"From “{found.title}”. It shows to those who can see both ends.",
        form,
        lambda: actions.link(actor=actor, artifact=artifact, **form.cleaned_data),
        found,
        closed=policy.why_not_revise(actor, found),
    )


@login_required
@require_POST
def unlink(request: HttpRequest, artifact: int, link: int) -> HttpResponse:
    with refusal_as_message(request):
        actions.unlink(actor=member(request.user), artifact=artifact, link=link)
    return redirect("artifact", artifact)


@login_required
def replicate(request: HttpRequest, artifact: int) -> HttpResponse:
    actor, found = member(request.user), artifacts.artifact(request.user, artifact)
    form = partial(forms.ReplicationForm, initial={"version": found.version})
    says = f"Of version {found.version} of “{found.title}”. It is shown under your name."
    run = partial(actions.report_replication, actor=actor, artifact=artifact)
    more = {"closed": policy.why_not_replicate(actor, found), "button": "Record it"}
    return action_step(request, "Report on a replication", says, form, run, found, **more)


@login_required
def withhold(request: HttpRequest, artifact: int) -> HttpResponse:
    actor = member(request.user)
    artifacts.artifact(actor, artifact)
    says = "Only its owner will be able to see it."
    run = partial(actions.withhold, actor=actor, artifact=artifact)
    closed = policy.why_not_withhold(actor)
    return action_step(request, "Withhold it", says, WhyForm, run, "artifacts", closed=closed)
