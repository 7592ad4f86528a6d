"""A report at its own address or behind a shared link, and a statement of service."""

from functools import partial

from django.contrib.auth.decorators import login_required
from django.http import HttpRequest, HttpResponse
from django.shortcuts import redirect, render
from django.urls import reverse
from django.views.decorators.http import require_http_methods, require_safe

from arena.base.addresses import absolute
from arena.base.refusals import NotFound
from arena.base.steps import action_step
from arena.engine import Access, Arena
from arena.people.access import member
from arena.reading.history import open_arena
from arena.reports import access as policy
from arena.reports import actions
from arena.reports.downloads import paper_file, report_file
from arena.reports.files import citing
from arena.reports.forms import InterestsForm
from arena.reports.queries.report import CitableReport, report_of
from arena.reports.queries.service import statement_of
from arena.web.views.responses import refusal_as_message


@require_safe
def latest(request: HttpRequest, arena: int) -> HttpResponse:
    access = policy.as_a_spectator(open_arena(request.user, arena))
    return redirect("cited_report", arena, access.arena.outcomes.count())


@require_safe
def page(request: HttpRequest, arena: int, version: int) -> HttpResponse:
    viewer = open_arena(request.user, arena)
    report = _report(request, policy.as_a_spectator(viewer), version)
    is_private = viewer.arena.audience != Arena.Audience.PUBLIC
    return _page(
        request,
        report,
        arena=viewer.arena,
        versions=range(1, report.latest + 1),
        is_private=is_private,
        may_disclose=policy.why_not_disclose(viewer) is None,
        keeps_links=is_private and policy.keeps_links(viewer),
    )


@require_safe
def file(request: HttpRequest, arena: int, version: int, form: str) -> HttpResponse:
    access = policy.as_a_spectator(open_arena(request.user, arena))
    return report_file(request, _report(request, access, version), form)


@require_safe
def shared(request: HttpRequest, secret: str, form: str = "") -> HttpResponse:
    """The latest version. The bundle holds the whole record, which the link does not open."""
    access = policy.opened_by(secret)
    if form == "zip":
        raise NotFound
    report = _report(request, access, access.arena.outcomes.count())
    response = (
        report_file(request, report, form) if form else _page(request, report, is_private=True)
    )
    response["X-Robots-Tag"], response["Cache-Control"] = "noindex", "no-store"
    return response


def _report(request: HttpRequest, access: Access, version: int) -> CitableReport:
    return report_of(access, version, partial(absolute, request))


def _page(request: HttpRequest, report: CitableReport, **context: object) -> HttpResponse:
    context |= {
        "report": report,
        "paper": report.document,
        "here": absolute(request, request.path),
        "citation": citing.in_words(report),
        "issued": citing.issued(report),
    }
    return render(request, "reports/report.html", context)


@login_required
@require_http_methods(["GET", "HEAD", "POST"])
def sharing(request: HttpRequest, arena: int) -> HttpResponse:
    access = open_arena(request.user, arena)
    links = [(link, absolute(request, path)) for link, path in policy.live_links(access)]
    if request.method == "POST":
        with refusal_as_message(request):
            if link := request.POST.get("revoke"):
                actions.revoke(actor=member(request.user), arena=access.arena, link=link)
            else:
                actions.share(actor=member(request.user), arena=access.arena)
        return redirect("share_report", arena)
    context = {"arena": access.arena, "links": links, "closed": policy.why_not_share(access)}
    return render(request, "reports/sharing.html", context)


@login_required
def interests(request: HttpRequest, arena: int) -> HttpResponse:
    access = open_arena(request.user, arena)
    return action_step(
        request,
        "State your interests",
        "They will stand beside your name, for everyone who reads the report. A later statement "
        "replaces this one there, and the record keeps both.",
        InterestsForm,
        partial(actions.disclose, actor=member(request.user), arena=access.arena),
        reverse("latest_report", args=[arena]),
        done="Your statement is in the report.",
        closed=policy.why_not_disclose(access),
    )


@login_required
@require_safe
def service(request: HttpRequest, form: str = "") -> HttpResponse:
    paper = statement_of(member(request.user), partial(absolute, request))
    if form:
        return paper_file(request, paper, "service", form)
    return render(request, "reports/service.html", {"paper": paper})
