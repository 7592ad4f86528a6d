"""Artifacts, their links and their replications."""

from collections.abc import Collection, Iterable
from dataclasses import dataclass

from django.db.models import F, Q, QuerySet

from arena.base import fulltext
from arena.base.refusals import or_not_found
from arena.base.text import plain
from arena.engine import Access, Arena
from arena.evidence.citations import VERDICTS, CitationBadge
from arena.knowledge.access import open_to, visible_artifacts
from arena.knowledge.models import About, Artifact, ArtifactLink, Replication
from arena.knowledge.queries.hypotheses import standings
from arena.people.access import Viewer
from arena.people.models import User


@dataclass(frozen=True)
class ArtifactLinkLine:
    id: int
    relation: str
    outward: bool
    ref: str
    name: str
    address: str


def artifact(viewer: Viewer, pk: int) -> Artifact:
    return or_not_found(visible_artifacts(viewer).select_related("owner").filter(pk=pk).first())


def search(viewer: Viewer, q: str = "", kind: str = "") -> QuerySet[Artifact]:
    found = visible_artifacts(viewer).select_related("owner").defer("search")
    if q.strip():
        found = found.filter(pk__in=fulltext.holding(Artifact, q[:200]))
    return found.filter(kind=plain(kind)) if kind else found


def links(viewer: Viewer, of: Artifact) -> list[ArtifactLinkLine]:
    visible = visible_artifacts(viewer)
    outward = Q(artifact=of) & (Q(target__in=visible) | Q(target=None))
    rows = list(
        ArtifactLink.objects.filter(outward | Q(target=of, artifact__in=visible)).select_related(
            "artifact", "target"
        )
    )
    wanted = [row.hypothesis_id for row in rows if row.hypothesis_id]
    hypotheses = {pk: one for one in standings(viewer, wanted) for pk in one.ids}
    linked = []
    for row in rows:
        about = (row.pk, row.get_relation_display(), row.artifact == of)
        if other := (row.target if row.artifact == of else row.artifact):
            linked.append(
                ArtifactLinkLine(
                    *about, f"artifact:{other.pk}", str(other), other.get_absolute_url()
                )
            )
        elif found := hypotheses.get(row.hypothesis_id or 0):
            name = f"Hypothesis: {found.statement}"
            linked.append(ArtifactLinkLine(*about, f"hypothesis:{found.id}", name, found.address))
    return linked


def linked_to(
    viewer: Viewer, hypotheses: Collection[int]
) -> list[tuple[ArtifactLink, CitationBadge | None]]:
    rows = ArtifactLink.objects.filter(
        hypothesis__in=hypotheses, artifact__in=visible_artifacts(viewer)
    )
    found = list(rows.select_related("artifact"))
    verdicts = replicated(link.artifact_id for link in found)
    return [
        (link, CitationBadge(*VERDICTS[v]) if (v := verdicts.get(link.artifact_id)) else None)
        for link in found
    ]


def replicated(artifacts: Iterable[int]) -> dict[int, str]:
    """The last verdict on the latest version of each that has one."""
    reports = Replication.objects.filter(
        version__artifact__in=list(artifacts), version__number=F("version__artifact__version")
    )
    return dict(reports.values_list("version__artifact", "verdict"))


def arenas_about(viewer: Viewer, of: Artifact) -> QuerySet[About]:
    return About.objects.filter(version__artifact=of, arena__in=open_to(viewer)).select_related(
        "arena", "version"
    )


def reported_on_by(person: User, of: Artifact) -> Arena | None:
    """An arena about it whose report this person writes, and that its owner took part in.

    Without that last, anyone could rewrite an artifact by starting an arena about it.
    """
    for about in arenas_about(person, of).filter(arena__decided_at__isnull=False):
        access = Access(person, about.arena)
        seated = any(seat.is_accepted for seat in access.identities.known_seats_of(of.owner))
        took_part = seated or about.arena.proposer.principal == of.owner.principal
        if took_part and not access.outcomes.why_not_report():
            return about.arena
    return None
