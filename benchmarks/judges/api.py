"""AI judges, their incidents and runs, and the jobs of a runner."""

from dataclasses import asdict
from datetime import datetime
from typing import Any

from django.http import HttpRequest
from ninja import Field, Query, Schema

from arena.base.downloads import as_download
from arena.people.api.operations import In, Operations, Page, Paging, Scope, actor, viewer
from arena.web.api.shapes import entering
from benchmarks.judges import playbooks
from benchmarks.judges.access import operator
from benchmarks.judges.actions import measuring, panel, responding, runs
from benchmarks.judges.fields import content_of
from benchmarks.judges.models import Incident
from benchmarks.judges.queries import dashboard, trust
from benchmarks.judges.queries.runs import shown
from benchmarks.judges.runner.protocol import Results, RunnerJob

operation = Operations()
RUN = "/arenas/{int:arena}/runs/{int:entry}/{int:run}"
JOB = "/runner/jobs/{slug:key}"


class PanelIn(In):
    agents: dict[str, int | None] = Field(
        description="An agent's id by place, such as `process` or `audit_fallback`. Null for none."
    )


class CasesIn(In):
    cases: list[dict[str, Any]]


class BreachIn(In):
    reason: str


class IncidentOut(Schema):
    id: int
    kind: str
    summary: str
    at: datetime
    closed_at: datetime | None
    log: dict[str, Any]
    next_step: str | None


class ClaimedJobOut(Schema):
    job: RunnerJob | None


@operation("GET /judges", "judges.dashboard", Scope.READ, dashboard.Dashboard)
def overview(request: HttpRequest) -> Any:
    """The state of the judging, and the six panels of its dashboard."""
    return asdict(dashboard.dashboard(viewer(request)))


@operation("POST /judges", "judges.appoint", Scope.ADMINISTER)
def appoint(request: HttpRequest, body: PanelIn) -> None:
    """Put agents in the places that are named. Each is calibrated before it marks."""
    panel.appoint(actor=actor(request), agents=body.agents)


@operation("POST /judges/{int:judge}/recalibrate", "judges.recalibrate", Scope.ADMINISTER)
def recalibrate(request: HttpRequest, judge: int) -> None:
    """Calibrate a judge now."""
    panel.recalibrate(actor=actor(request), judge=judge)


@operation("POST /judges/cases", "judges.set_cases", Scope.ADMINISTER)
def set_cases(request: HttpRequest, body: CasesIn) -> None:
    """Replace the calibration cases, and calibrate every judge on them."""
    panel.set_cases(actor=actor(request), given=body.cases)


@operation("POST /judges/requeue", "judges.requeue", Scope.ADMINISTER)
def requeue(request: HttpRequest) -> None:
    """Queue the unscored runs again."""
    runs.requeue(actor=actor(request))


@operation("GET /judges/incidents", "judges.incidents", Scope.READ, Page[IncidentOut])
def incidents(request: HttpRequest, paging: Query[Paging]) -> Any:
    """For an administrator, or a private challenge's referee: the open ones, then the latest."""
    if not (found := dashboard.incidents(actor(request))):
        operator(actor(request))
    return paging.of([_out(one) for one in found])


@operation("POST /judges/incidents", "judges.report_breach", Scope.ADMINISTER, IncidentOut)
def report_breach(request: HttpRequest, body: BreachIn) -> IncidentOut:
    """Report a breach of blindness. All scoring halts."""
    return _out(responding.report_breach(actor=actor(request), reason=body.reason))


@operation("POST /judges/incidents/{int:incident}", "judges.respond", Scope.ADMINISTER)
def respond(request: HttpRequest, incident: int, body: responding.IncidentResponse) -> None:
    """Take an incident's next step, or dismiss it."""
    responding.respond(actor=actor(request), incident=incident, response=body)


@operation(f"GET {RUN}", "judges.run", Scope.READ, dict[str, Any])
def run(request: HttpRequest, arena: int, entry: int, run: int) -> Any:
    """One run's evidence, checks and marks. A result's lines give `item` and `run`."""
    return shown(entering(request, arena), entry, run).as_json()


@operation(f"GET {RUN}/bundle", "judges.bundle", Scope.READ, bytes)
def bundle(request: HttpRequest, arena: int, entry: int, run: int) -> Any:
    """The same as a zip archive, with its files and every call to a model."""
    found = shown(entering(request, arena), entry, run)
    return as_download(found.bundle(), "application/zip", found.file_name)


@operation("GET /arenas/{int:arena}/runs", "judges.trust", Scope.READ, dict[str, Any])
def why_trust(request: HttpRequest, arena: int) -> Any:
    """Of a published result: its pinned models, calibration, blindness, disputes and incidents."""
    found = trust.account(entering(request, arena))
    return {**asdict(found), "cautions": found.cautions}


@operation("POST /runner/jobs", "runner.claim", Scope.RUN, ClaimedJobOut)
def claim(request: HttpRequest) -> ClaimedJobOut:
    """Take the entry that has waited longest for its tests, if there is one."""
    return ClaimedJobOut(job=measuring.claim(actor=actor(request)))


@operation(f"GET {JOB}/work", "runner.work", Scope.RUN, bytes)
def work(request: HttpRequest, key: str) -> Any:
    """The file of a job's entry."""
    _, dossier = measuring.held_by(actor(request), key)
    content = content_of(dossier.part(dossier.rule.work)["digest"])
    return as_download(content, "application/octet-stream", "work")


@operation(f"POST {JOB}", "runner.post", Scope.RUN)
def post(request: HttpRequest, key: str, body: Results) -> None:
    """What each test did. The site decides which passed."""
    measuring.post(actor=actor(request), job=key, results=body)


def _out(incident: Incident) -> IncidentOut:
    step = playbooks.next_step(incident)
    given = {
        name: getattr(incident, name) for name in IncidentOut.model_fields if name != "next_step"
    }
    return IncidentOut(**given, next_step=step.key if step else None)
