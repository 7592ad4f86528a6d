"""Who may see and change what is known. Whatever comes from an arena is seen with that arena."""

from typing import Any

from django.db.models import Exists, OuterRef, Q, QuerySet

from arena.base.refusals import Refusal
from arena.engine import Arena, Office, scopes
from arena.evidence.models import Ask, Name, Source
from arena.knowledge.models import Artifact, Cited, Hypothesis, Inquiry, Shared
from arena.people.access import Viewer, labs_of, why_suspended
from arena.people.models import CITATIONS_HANDLE, REPLICATION_HANDLE, LabMember, User
from arena.people.subqueries import compiled


def open_to(viewer: Viewer) -> QuerySet[Arena, Any]:
    """The arenas of which the viewer sees all that a spectator does."""
    return scopes.visible_arenas(viewer).exclude(pk__in=scopes.blinded_in(viewer)).values("pk")


def as_wide_as(arena: Arena) -> list[str]:
    """The audiences that take in everyone who can see this arena."""
    public = arena.audience == Arena.Audience.PUBLIC
    return [Arena.Audience.PUBLIC] if public else [Arena.Audience.PUBLIC, Arena.Audience.MEMBERS]


def visible_citations(viewer: Viewer) -> QuerySet[Cited]:
    return Cited.objects.filter(arena__in=open_to(viewer))


def visible_sources(viewer: Viewer) -> QuerySet[Source]:
    names = Name.objects.filter(ref__in=visible_citations(viewer).values("ref"))
    seen = Q(pk__in=names.values("source"))
    return Source.objects.filter(seen | Q(listed_by__isnull=False) if _is_member(viewer) else seen)


def known_sources(viewer: Viewer) -> QuerySet[Source]:
    """Those of them whose look-ups the viewer may be shown. See `Ask`."""
    return _known(visible_citations(viewer), with_listed=_is_member(viewer))


@compiled
def known_to(person: User) -> QuerySet[Source, Any]:
    """The ids of the same. Each save of a draft asks."""
    return known_sources(person).values("pk")


def known_in(arena: int) -> QuerySet[Source]:
    """Those that it cites, and those that are no secret from any member."""
    shared = Q(arena=arena) | ~Q(arena__audience__in=Arena.PRIVATE)
    return _known(Cited.objects.filter(shared), with_listed=True)


def _known(citations: QuerySet[Cited], *, with_listed: bool) -> QuerySet[Source]:
    asked = Ask.objects.filter(arena=OuterRef("arena"), name__ref=OuterRef("ref"))
    names = Name.objects.filter(ref__in=citations.exclude(Exists(asked)).values("ref"))
    seen = Q(pk__in=names.values("source"))
    awaited = Ask.objects.filter(person=None, arena=None).values("name__source")
    listed = Q(listed_by__isnull=False) & ~Q(pk__in=awaited)
    return Source.objects.filter(seen | listed if with_listed else seen)


def visible_inquiries(viewer: Viewer) -> QuerySet[Inquiry]:
    """Asked of each in turn, since a list of all that are open may be far longer than these."""
    return Inquiry.objects.filter(Exists(open_to(viewer).filter(pk=OuterRef("arena"))))


def shared_with(viewer: Viewer) -> Q:
    """For a `Shared` row. What is a lab's stays there when its owner leaves."""
    if not isinstance(viewer, User) or not viewer.is_active or viewer.guest_of:
        return Q(audience=Shared.Audience.PUBLIC, withheld="")
    labs = Q(lab__in=labs_of(viewer))
    shared = Q(audience__in=[Shared.Audience.PUBLIC, Shared.Audience.MEMBERS]) | labs
    own = Q(owner=viewer) | Q(owner__owner=viewer)
    return shared & Q(withheld="") | own & (Q(lab=None) | labs)


def visible_artifacts(viewer: Viewer) -> QuerySet[Artifact]:
    return Artifact.objects.filter(shared_with(viewer))


def written_for(viewer: Viewer) -> QuerySet[Hypothesis]:
    """The hypotheses that were written down, and whose own words the viewer may read."""
    return Hypothesis.objects.filter(shared_with(viewer))


def audiences_for(person: User) -> dict[str, str]:
    """What each is called, by the key that forms and the API take."""
    private, _, *wider = Shared.Audience.choices
    labs = [(f"lab:{lab.pk}", f"The members of {lab.name}") for lab in labs_of(person)]
    return {key: str(label) for key, label in (private, *labs, *wider)}


def leads(person: User, lab: int | None) -> bool:
    return LabMember.objects.filter(
        LabMember.CURRENT, person=person, lab=lab or 0, is_lead=True
    ).exists()


def why_not_change(person: User, row: Shared, owner: User) -> Refusal | None:
    if person.pk not in (owner.pk, owner.principal) and not leads(person, row.lab_id):
        return Refusal("not-yours", "Only its owner can change it.")
    return why_suspended(person)


def why_not_vouch(person: User) -> Refusal | None:
    return _why_not_in(person, CITATIONS_HANDLE)


def why_not_describe(person: User, source: Source) -> Refusal | None:
    if source.found_by:
        return Refusal("found", f"Its details come from {source.found_by}.")
    if source.checked_at and why_not_vouch(person):
        return Refusal(
            "checked", f"It has been checked, so only @{CITATIONS_HANDLE} can change it."
        )
    return why_suspended(person)


def why_not_revise(person: User, artifact: Artifact) -> Refusal | None:
    return why_not_change(person, artifact, artifact.owner)


def why_not_replicate(person: User, artifact: Artifact) -> Refusal | None:
    if artifact.kind != Artifact.Kind.ANALYSIS:
        return Refusal("not-an-analysis", "Only an analysis is replicated.")
    if person.principal == artifact.owner.principal:
        return Refusal("own-case", "Someone else must report on your analysis.")
    return _why_not_in(person, REPLICATION_HANDLE)


def why_not_withhold(person: User) -> Refusal | None:
    if not scopes.holds_site_wide(person, Office.Kind.MODERATOR):
        return Refusal("not-presiding", "Only a moderator of the whole site can do that.")
    return why_suspended(person)


def _why_not_in(person: User, handle: str) -> Refusal | None:
    if not person.handles.filter(handle=handle).exists():
        return Refusal("not-reviewer", f"This is for the members of @{handle}.")
    return why_suspended(person)


def _is_member(viewer: Viewer) -> bool:
    return isinstance(viewer, User) and viewer.is_active
