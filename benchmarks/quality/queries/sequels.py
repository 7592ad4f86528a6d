"""What came of a debate. It counts only what the debate's whole audience can see."""

from dataclasses import dataclass
from datetime import datetime, timedelta

from django.db.models import Q

from arena.engine import Arena, ArenaState, Comment, Contribution
from arena.knowledge.access import as_wide_as
from arena.knowledge.models import Artifact, ArtifactLink, ArtifactVersion, Edge, Inquiry

WINDOW = timedelta(days=30)
EDIT = "An edit"
EVIDENCE = "An evidence link"
CORRECTION = "A correction"
CLAIM = "A claim"
EXPERIMENT = "An experiment"


@dataclass(frozen=True)
class Sequel:
    kind: str
    title: str
    address: str


def window_closes(debate: Arena) -> datetime:
    assert debate.decided_at is not None
    return debate.decided_at + WINDOW


def sequels(debate: Arena, turns: list[Contribution]) -> list[Sequel]:
    """From its first turn until 30 days after its outcome."""
    span = (min(turn.stage.opened_at for turn in turns), window_closes(debate))
    here, state = debate.get_absolute_url(), ArenaState(debate)
    shared = Artifact.objects.filter(audience__in=as_wide_as(debate), withheld="")
    subjects = debate.abouts.values("version__artifact")
    tested = Inquiry.objects.filter(arena=debate).values("hypothesis")
    edits = ArtifactVersion.objects.filter(artifact__in=shared, number__gt=1, at__range=span)
    links = ArtifactLink.objects.filter(artifact__in=shared, at__range=span).filter(
        Q(hypothesis__in=tested) | Q(target__in=shared.filter(pk__in=subjects))
    )
    corrections = debate.comments.filter(
        kind=Comment.Kind.CORRECTION, about__in=turns, at__range=span
    ).select_related("about")
    claims = Edge.objects.filter(inquiry__arena=debate)
    found = [
        *(
            _of(EDIT, e.artifact)
            for e in edits.filter(artifact__in=subjects).select_related("artifact")
        ),
        *(_of(_kind_of(link), link.artifact) for link in links.select_related("artifact")),
        *(
            Sequel(CORRECTION, "to a turn", f"{here}#c-{one.about.key}")
            for one in corrections
            if one.about and not (state.is_withheld(one) or state.is_withheld(one.about))
        ),
        *(Sequel(CLAIM, str(e.claim), f"{here}#c-{e.turn}") for e in claims),
    ]
    return list(dict.fromkeys(found))


def _kind_of(link: ArtifactLink) -> str:
    if link.relation == ArtifactLink.Relation.TESTS or link.artifact.kind == Artifact.Kind.PROTOCOL:
        return EXPERIMENT
    return CLAIM if link.artifact.kind == Artifact.Kind.CLAIM else EVIDENCE


def _of(kind: str, artifact: Artifact) -> Sequel:
    return Sequel(kind, artifact.title, artifact.get_absolute_url())
