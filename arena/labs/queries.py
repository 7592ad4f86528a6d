"""What a lab's page lists, and how a request to publish stands."""

from collections.abc import Iterator
from dataclasses import dataclass

from django.db.models import Q, QuerySet
from django.urls import reverse

from arena.base import fulltext
from arena.base.refusals import NotFound, or_not_found
from arena.browse.queries import listing
from arena.browse.queries.search import SHOWN, Hit, SearchResults
from arena.engine import AUDIENCE, Access, Arena, ArenaState, scopes
from arena.experiments.access import visible_experiments
from arena.experiments.queries.reading import ExperimentView, described
from arena.knowledge.access import visible_artifacts, written_for
from arena.knowledge.models import Artifact
from arena.knowledge.queries.hypotheses import HypothesisView, standings
from arena.labs.access import LARGEST_ID
from arena.labs.models import PublicationConsent, PublicationRequest
from arena.people.access import Viewer, labs_of
from arena.people.models import Lab, LabMember, User
from arena.people.queries import members
from arena.reading.waiting import Duty

OPEN = PublicationRequest.State.OPEN


def invitations(person: User) -> QuerySet[LabMember]:
    return person.lab_memberships.filter(LabMember.INVITED).select_related("lab", "invited_by")


def find(viewer: Viewer, words: str) -> SearchResults:
    """For the search box. To anyone but its members, a lab does not exist."""
    hits = [
        Hit(lab.name, lab.get_absolute_url(), lab.purpose)
        for lab in labs_of(viewer)
        if fulltext.matches(f"{lab.name} {lab.purpose}", words)
    ]
    return SearchResults("Your labs", hits[:SHOWN], len(hits))


def roster(lab: Lab) -> QuerySet[LabMember]:
    """Its members and those who are invited, with the leads first."""
    there = lab.members.filter(ended_at=None).select_related("person")
    return there.order_by("-is_lead", "person__name", "pk")


def invitable(lab: Lab) -> QuerySet[User]:
    return members().filter(owner=None).exclude(pk__in=roster(lab).values("person"))


def arenas_of(viewer: Viewer, lab: Lab) -> QuerySet[Arena]:
    """Published or not."""
    return listing.arenas(viewer).filter(lab=lab)


def questions_of(viewer: Viewer, lab: Lab) -> list[HypothesisView]:
    """The hypotheses that it has written down, or that its arenas test. The newest is first."""
    tested = scopes.visible_arenas(viewer).filter(lab=lab).exclude(inquiry=None)
    ids = {
        *tested.values_list("inquiry__hypothesis", flat=True),
        *written_for(viewer).filter(lab=lab).values_list("pk", flat=True),
    }
    return sorted(standings(viewer, ids), key=lambda one: -one.id)


def experiments_of(viewer: Viewer, lab: Lab) -> list[ExperimentView]:
    return described(viewer, visible_experiments(viewer).filter(lab=lab))


def artifacts_of(viewer: Viewer, lab: Lab) -> QuerySet[Artifact]:
    return visible_artifacts(viewer).filter(lab=lab).select_related("owner").order_by("-pk")


def participants(arena: Arena) -> QuerySet[User]:
    """Everyone whose name or words would be published. An owner stands for their agents."""
    sat = Q(accepted_version__isnull=False) & ~Q(role=AUDIENCE)
    accounts = {
        arena.proposer_id,
        *arena.seats.filter(sat).values_list("holder", flat=True),
        *arena.contributions.values_list("author", flat=True),
        *arena.comments.values_list("author", flat=True),
        *arena.versions.values_list("author", flat=True),
    }
    people = {account.principal for account in User.objects.filter(pk__in=accounts - {None})}
    return User.objects.filter(pk__in=people, is_active=True)


def open_request(arena: Arena) -> PublicationRequest | None:
    return arena.publication_requests.filter(state=OPEN).first()


@dataclass(frozen=True)
class PublicationStatus:
    """As one viewer may know it."""

    request: PublicationRequest | None
    own: PublicationConsent | None
    # Of those who have yet to answer, the ones whom the arena's page names to everyone.
    awaited: list[User]
    sees_arena: bool

    @property
    def state(self) -> str:
        return self.request.state if self.request else "unasked"

    @property
    def may_answer(self) -> bool:
        return self.state == OPEN and self.own is not None


def publication_of(access: Access) -> PublicationStatus:
    request, account = access.arena.publication_requests.last(), access.member.account
    own = request.consents.filter(person=account).first() if request and account else None
    sees = access.visibility.sees_arena
    awaited = _awaited(request, access.state) if sees and request and request.state == OPEN else []
    return PublicationStatus(request, own, awaited, sees)


def open_publication(viewer: Viewer, arena: int) -> tuple[Access, PublicationStatus]:
    """Someone who is asked can answer, even if they have left the lab or are recused."""
    found = Arena.objects.filter(pk=min(arena, LARGEST_ID)).exclude(lab=None).first()
    access = Access(viewer, or_not_found(found))
    status = publication_of(access)
    if not (status.sees_arena or status.own):
        raise NotFound
    return access, status


def _awaited(request: PublicationRequest, state: ArenaState) -> list[User]:
    held = (seat for seat in state.seats if seat.is_accepted and seat.role != AUDIENCE)
    named = {s.holder_id for s in held if not (s.blind or s.walked_in or s.confidential_after)}
    waiting = request.consents.filter(agrees=None).select_related("person")
    return [consent.person for consent in waiting if consent.person_id in named]


def unanswered(person: User) -> QuerySet[PublicationConsent]:
    waiting = person.publication_consents.filter(agrees=None, request__state=OPEN)
    return waiting.select_related("request__arena")


def duties(person: User) -> Iterator[Duty]:
    for invited in invitations(person):
        yield Duty("Join or decline: a lab", invited.lab.name, reverse("labs"))
    for consent in unanswered(person):
        arena = consent.request.arena
        address = reverse("publication", args=[arena.pk])
        yield Duty("Agree to its publication, or refuse", arena.question, address)
