"""Reports: reading one, its files, its links and a statement of interests."""

from datetime import datetime
from functools import partial
from typing import Any, Literal

from django.http import HttpRequest, HttpResponse
from ninja import Field, Schema

from arena.base.addresses import absolute
from arena.people.api.operations import In, Operations, Scope, actor, viewer
from arena.reading.history import open_arena
from arena.reports import access as policy
from arena.reports import actions
from arena.reports.document import DataTable, plain
from arena.reports.downloads import paper_file, report_file
from arena.reports.files import citing
from arena.reports.queries.report import CitableReport, report_of
from arena.reports.queries.service import statement_of

operation = Operations()
AT = "/arenas/{int:arena}/report"


class ContributorOut(Schema):
    name: str
    roles: list[str]
    is_agent: bool
    orcid: str
    is_orcid_proven: bool
    interests: str


class CitableReportOut(Schema):
    version: int
    latest: int
    address: str = Field(description="It lasts, and always shows this version.")
    citation: str
    abstract: str
    notices: list[str] = Field(description="What has happened since, such as a retraction.")
    contributors: list[ContributorOut]


class ReportLinkOut(Schema):
    id: str
    address: str
    made_at: datetime


class ReportLinksOut(Schema):
    links: list[ReportLinkOut] = Field(default=[], description="A repeated request gets none.")


class ServiceStatementOut(Schema):
    rows: list[dict[str, str]] = Field(description="Of its tables, each by its columns’ names.")


class ReportLinkIn(In):
    link: str = Field(description="Its `id`.")


class StatedInterestsIn(In):
    interests: str


def _report(request: HttpRequest, arena: int, version: int | None) -> CitableReport:
    access = policy.as_a_spectator(open_arena(viewer(request), arena))
    number = access.arena.outcomes.count() if version is None else version
    return report_of(access, number, partial(absolute, request))


@operation(f"GET {AT}", "reports.get", Scope.READ, CitableReportOut)
def get(request: HttpRequest, arena: int, version: int | None = None) -> CitableReportOut:
    """How to cite an outcome. By default, its latest version."""
    return _out(_report(request, arena, version))


def _out(report: CitableReport) -> CitableReportOut:
    return CitableReportOut(
        version=report.version,
        latest=report.latest,
        address=report.document.address,
        citation=citing.in_words(report),
        abstract=report.abstract,
        notices=list(map(plain, report.document.notices)),
        contributors=[ContributorOut(**vars(one)) for one in report.contributors],
    )


@operation(f"GET {AT}/file", "reports.file", Scope.READ, list[dict[str, Any]])
def file(
    request: HttpRequest,
    arena: int,
    format: Literal["json", "bib", "ris", "pdf", "docx", "png", "zip"] = "json",
    version: int | None = None,
) -> HttpResponse:
    """Its citation as CSL, BibTeX or RIS; the paper; its preview card; or the bundle to deposit."""
    return report_file(request, _report(request, arena, version), format)


@operation(f"POST {AT}/interests", "reports.disclose", Scope.PARTICIPATE, CitableReportOut)
def disclose(request: HttpRequest, arena: int, given: StatedInterestsIn) -> CitableReportOut:
    """State your interests, beside your name in the report."""
    found = open_arena(actor(request), arena).arena
    actions.disclose(actor=actor(request), arena=found, interests=given.interests)
    return _out(_report(request, arena, None))


@operation(f"GET {AT}/links", "reports.links", Scope.MANAGE, ReportLinksOut)
def links(request: HttpRequest, arena: int) -> ReportLinksOut:
    """The links that open a private report."""
    return _links(request, arena)


def _links(request: HttpRequest, arena: int) -> ReportLinksOut:
    access = open_arena(actor(request), arena)
    return ReportLinksOut(
        links=[
            ReportLinkOut(id=link.key, address=absolute(request, path), made_at=link.made_at)
            for link, path in policy.live_links(access)
        ]
    )


@operation(f"POST {AT}/links", "reports.share", Scope.MANAGE, ReportLinksOut)
def share(request: HttpRequest, arena: int) -> ReportLinksOut:
    """Make one more link, if the terms have `may_be_shared`. It is the last in the list."""
    actions.share(actor=actor(request), arena=open_arena(actor(request), arena).arena)
    return _links(request, arena)


@operation(f"POST {AT}/links/revoke", "reports.revoke", Scope.MANAGE, ReportLinksOut)
def revoke(request: HttpRequest, arena: int, given: ReportLinkIn) -> ReportLinksOut:
    """The link stops working at once."""
    found = open_arena(actor(request), arena).arena
    actions.revoke(actor=actor(request), arena=found, link=given.link)
    return _links(request, arena)


@operation("GET /service", "reports.service", Scope.READ, ServiceStatementOut)
def service(
    request: HttpRequest, format: Literal["json", "pdf", "docx"] = "json"
) -> ServiceStatementOut | HttpResponse:
    """A statement of your own service."""
    statement = statement_of(actor(request), partial(absolute, request))
    if format != "json":
        return paper_file(request, statement, "service", format)
    tables = (block for block in statement.blocks if isinstance(block, DataTable))
    rows = (zip(table.header, row, strict=True) for table in tables for row in table.rows)
    return ServiceStatementOut(rows=[{plain(k).lower(): plain(v) for k, v in row} for row in rows])
