"""Making, revising, linking and replicating artifacts."""

from collections.abc import Callable
from contextlib import suppress
from dataclasses import dataclass

from django.db import transaction

from arena.base import fulltext, text
from arena.base.digests import random_key
from arena.base.hooks import Hook
from arena.base.refusals import Invalid, NotFound, Refusal
from arena.base.text import reason_given
from arena.engine import Access, Arena, subjects
from arena.evidence.citations import REPLICATING
from arena.knowledge import access as policy
from arena.knowledge.actions import sharing
from arena.knowledge.models import About, Artifact, ArtifactLink, Replication
from arena.knowledge.queries import artifacts
from arena.knowledge.queries.hypotheses import standings
from arena.people.access import in_good_standing
from arena.people.models import User

MOST_TITLE, MOST_TEXT, MOST_REPORT = 300, 50_000, 5_000
# Each is given an artifact that an outcome's report-writer has just revised.
ON_REVISED_FOR_OWNER = Hook[Callable[[Artifact], None]]()


@dataclass(frozen=True)
class Content:
    title: str
    text: str
    audience: str


@transaction.atomic
def create(*, actor: User, kind: str, content: Content, request_key: str = "") -> Artifact:
    User.objects.select_for_update(no_key=True).get(pk=in_good_standing(actor).pk)
    if kind not in Artifact.Kind.values:
        raise Invalid("kind", f"Choose {text.listing(Artifact.Kind.values, 'or')}.")
    key = text.one_line(request_key) or random_key()
    made, new = Artifact.objects.get_or_create(
        owner=actor, request_key=key, defaults={"kind": kind}
    )
    if new:
        _write(actor, made, content, "")
    return made


@transaction.atomic
def revise(*, actor: User, artifact: int, content: Content, note: str, version: int) -> Artifact:
    """`version` is the one that was edited. Its audience sees every version."""
    found = _locked(actor, artifact)
    by: dict[str, object] = {}
    if refusal := policy.why_not_revise(actor, found):
        if (arena := artifacts.reported_on_by(actor, found)) is None:
            raise refusal
        if content.audience != found.audience_key:
            raise Invalid("audience", "Only its owner can change who sees it.")
        if not note.strip():
            raise Invalid("note", "Say why it is revised. That is kept with the version.")
        by = {"arena": arena, "by": actor}
    if version != found.version:
        raise Refusal("stale", f"It is now at version {found.version}. Look at that first.")
    _write(actor, found, content, reason_given(note), **by)
    if by:
        for tell in ON_REVISED_FOR_OWNER:
            tell(found)
    return found


@transaction.atomic
def link(*, actor: User, artifact: int, relation: str, to: str) -> ArtifactLink:
    found = _locked(actor, artifact)
    Access.require(policy.why_not_revise(actor, found))
    if relation not in ArtifactLink.Relation.values:
        raise Invalid("relation", f"Choose {text.listing(ArtifactLink.Relation.values, 'or')}.")
    others = policy.visible_artifacts(actor).exclude(pk=found.pk)
    target = others.filter(pk__in=subjects.ids_of("artifact", [to])).first()
    named = subjects.ids_of("hypothesis", [to])
    hypothesis = next((one.id for one in standings(actor, named)), None)
    if not (target or hypothesis):
        raise Invalid("to", "Choose a hypothesis or another artifact that you may see.")
    return found.links.get_or_create(relation=relation, target=target, hypothesis_id=hypothesis)[0]


@transaction.atomic
def unlink(*, actor: User, artifact: int, link: int) -> None:
    found = _locked(actor, artifact)
    Access.require(policy.why_not_revise(actor, found))
    if not found.links.filter(pk=link).delete()[0]:
        raise NotFound


@transaction.atomic
def report_replication(
    *, actor: User, artifact: int, version: int, verdict: str, report: str
) -> None:
    found = _locked(actor, artifact)
    Access.require(policy.why_not_replicate(actor, found))
    if verdict not in REPLICATING:
        raise Invalid("verdict", f"Choose {text.listing(REPLICATING, 'or')}.")
    if not 1 <= version <= found.version:
        raise Invalid("version", f"It has versions 1 to {found.version}.")
    said = text.checked(
        report, field="report", most=MOST_REPORT, missing="Say what you ran, and found."
    )
    rerun = found.versions.get(number=version)
    Replication.objects.get_or_create(version=rerun, by=actor, verdict=verdict, text=said)


@transaction.atomic
def withhold(*, actor: User, artifact: int, reason: str) -> None:
    sharing.withhold(actor, _locked(actor, artifact), reason)


def keep(owner: User, key: str, kind: str, content: Content) -> None:
    """A new version of the artifact that stands for something which an arena holds."""
    kept = Artifact.objects.get_or_create(owner=owner, request_key=key, defaults={"kind": kind})[0]
    kept.kind = kind
    with suppress(Refusal):  # Its owner may have made it say the same already.
        _write(owner, kept, content, "")


def take_up(arena: Arena, by: User) -> None:
    """Note the artifacts that an arena's terms name. The caller holds its lock."""
    named = subjects.ids_of("artifact", arena.terms.refs)
    if named and arena.procedure.has_blind_parties:
        raise Invalid("subjects", "An artifact names its owner, so it would unmask a blind party.")
    arena.abouts.exclude(version__artifact__in=named).delete()
    known = set(arena.abouts.values_list("version__artifact", flat=True))
    for found in policy.visible_artifacts(by).filter(pk__in=set(named) - known) if named else []:
        About.objects.create(arena=arena, version=found.versions.get(number=found.version))


def _locked(actor: User, artifact: int) -> Artifact:
    Artifact.objects.select_for_update(no_key=True).filter(pk=artifact).first()
    return artifacts.artifact(in_good_standing(actor), artifact)


def _write(actor: User, artifact: Artifact, content: Content, note: str, **by: object) -> None:
    before = artifact.audience_key
    sharing.set_audience(actor, artifact, content.audience)
    title = text.checked(
        text.one_line(content.title), field="title", most=MOST_TITLE, missing="Name it."
    )
    body = text.checked(content.text, field="text", most=MOST_TEXT, missing="Describe it.")
    if not artifact.versions.filter(number=artifact.version, title=title, text=body).exists():
        artifact.version += 1
        artifact.versions.create(number=artifact.version, title=title, text=body, note=note, **by)
    elif content.audience == before:
        raise Refusal("unchanged", "That changes nothing.")
    artifact.title, artifact.search = title, fulltext.indexed(f"{title}\n{body}")
    artifact.save()
    sharing.look_up_sources(body, actor)
