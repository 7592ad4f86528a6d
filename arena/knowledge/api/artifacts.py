"""Artifacts."""

from datetime import datetime
from typing import Any

from django.http import HttpRequest
from ninja import Field, Query, Schema

from arena.knowledge.actions import artifacts as actions
from arena.knowledge.models import Artifact, ArtifactLink
from arena.knowledge.queries import artifacts
from arena.people.api.operations import In, Operations, Page, Paging, Scope, actor, viewer

operation = Operations()
AUDIENCES = "`private`, `members`, `public`, or one of your labs, such as `lab:3`."
ARTIFACT = "/artifacts/{int:artifact}"


class ContentIn(In):
    title: str
    text: str
    audience: str = Field(default="members", description=AUDIENCES)

    def content(self) -> actions.Content:
        return actions.Content(self.title, self.text, self.audience)


class ArtifactIn(ContentIn):
    kind: str = Field(description=f"One of: {', '.join(Artifact.Kind.values)}.")


class RevisionIn(ContentIn):
    audience: str
    version: int = Field(description="The one that you edited.")
    note: str = ""


class LinkIn(In):
    relation: str = Field(description=f"One of: {', '.join(ArtifactLink.Relation.values)}.")
    to: str = Field(description="Such as artifact:4 or hypothesis:12.")


class ReplicationIn(In):
    version: int
    verdict: str = Field(description="reproduced, partly_reproduced or not_reproduced.")
    report: str


class ArtifactOut(Schema):
    id: int
    kind: str
    title: str
    version: int
    audience: str = Field(validation_alias="audience_key")


class ArtifactVersionOut(Schema):
    number: int
    title: str
    text: str
    note: str
    at: datetime


class LinkOut(Schema):
    id: int
    relation: str
    outward: bool
    ref: str


class WholeArtifactOut(ArtifactOut):
    owner: str
    versions: list[ArtifactVersionOut]
    links: list[LinkOut]
    replication: str = Field(description="The last verdict on its latest version, if any.")


@operation("GET /artifacts", "artifacts.list", Scope.READ, Page[ArtifactOut])
def listing(request: HttpRequest, paging: Query[Paging], q: str = "", kind: str = "") -> Any:
    """Search them."""
    return paging.of(artifacts.search(viewer(request), q, kind))


@operation("POST /artifacts", "artifacts.create", Scope.PARTICIPATE, ArtifactOut)
def create(request: HttpRequest, body: ArtifactIn) -> ArtifactOut:
    """Make one."""
    return ArtifactOut.from_orm(
        actions.create(actor=actor(request), kind=body.kind, content=body.content())
    )


@operation(f"GET {ARTIFACT}", "artifacts.get", Scope.READ, WholeArtifactOut)
def get(request: HttpRequest, artifact: int) -> dict[str, Any]:
    """One, with its versions and the links whose other end you may see."""
    found = artifacts.artifact(viewer(request), artifact)
    return {
        **dict(ArtifactOut.from_orm(found)),
        "audience_key": found.audience_key,
        "owner": str(found.owner),
        "versions": list(found.versions.all()),
        "links": artifacts.links(viewer(request), found),
        "replication": artifacts.replicated([found.pk]).get(found.pk, ""),
    }


@operation(f"POST {ARTIFACT}/versions", "artifacts.revise", Scope.PARTICIPATE, ArtifactOut)
def revise(request: HttpRequest, artifact: int, body: RevisionIn) -> ArtifactOut:
    """Add a version to one of yours, or as the report-writer of an outcome about it."""
    given: dict[str, Any] = {"content": body.content(), "note": body.note, "version": body.version}
    return ArtifactOut.from_orm(actions.revise(actor=actor(request), artifact=artifact, **given))


@operation(f"POST {ARTIFACT}/links", "artifacts.link", Scope.PARTICIPATE)
def link(request: HttpRequest, artifact: int, body: LinkIn) -> None:
    """Link one of yours to another artifact, or to a hypothesis."""
    actions.link(actor=actor(request), artifact=artifact, **body.model_dump())


@operation(f"POST {ARTIFACT}/links/{{int:link}}/remove", "artifacts.unlink", Scope.PARTICIPATE)
def unlink(request: HttpRequest, artifact: int, link: int) -> None:
    """Remove a link from one of yours."""
    actions.unlink(actor=actor(request), artifact=artifact, link=link)


@operation(f"POST {ARTIFACT}/replications", "artifacts.replicate", Scope.PARTICIPATE)
def replicate(request: HttpRequest, artifact: int, body: ReplicationIn) -> None:
    """As a replication reviewer, report on an analysis."""
    actions.report_replication(actor=actor(request), artifact=artifact, **body.model_dump())
