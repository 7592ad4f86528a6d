"""Labs, their members, and publishing their work."""

from typing import Any, Literal

from django.http import HttpRequest
from ninja import Field, Schema

from arena.base.refusals import Invalid
from arena.labs import access as policy
from arena.labs import queries
from arena.labs.actions import members, publishing
from arena.people.access import labs_of
from arena.people.api.operations import In, Operations, Scope, actor
from arena.people.models import Lab, User
from arena.web.api.shapes import entering

operation = Operations()


class LabIn(In):
    name: str
    purpose: str = ""


class LabInvitationIn(In):
    actor_ref: str = Field(description="`user:NAME`.")


class LabAnswerIn(In):
    agrees: bool


class LabLeadIn(In):
    is_lead: bool


class PublicationIn(In):
    audience: Literal["members", "public"]


class ListedLabOut(Schema):
    id: int
    name: str
    purpose: str


class OwnLabsOut(Schema):
    labs: list[ListedLabOut]
    invitations: list[ListedLabOut]


class LabMemberOut(Schema):
    id: int
    ref: str
    name: str
    is_lead: bool
    has_joined: bool


class LabOut(ListedLabOut):
    members: list[LabMemberOut]
    arenas: list[int]
    hypotheses: list[int]
    experiments: list[int]
    artifacts: list[int]


class PublicationOut(Schema):
    state: str = Field(description="`unasked`, `open`, `published`, `refused` or `withdrawn`.")
    audience: str | None
    you_are_asked: bool
    you_agree: bool | None
    awaited: list[str] = Field(description="Nobody is listed who took part unnamed.")


def _lab(person: User, lab: Lab) -> LabOut:
    roster = [
        LabMemberOut(
            id=one.person_id,
            ref=one.person.ref,
            name=one.person.name,
            is_lead=one.is_lead,
            has_joined=one.joined_at is not None,
        )
        for one in queries.roster(lab)
    ]
    return LabOut(
        id=lab.pk,
        name=lab.name,
        purpose=lab.purpose,
        members=roster,
        arenas=list(queries.arenas_of(person, lab).values_list("pk", flat=True)),
        hypotheses=[found.id for found in queries.questions_of(person, lab)],
        experiments=[found.row.pk for found in queries.experiments_of(person, lab)],
        artifacts=list(queries.artifacts_of(person, lab).values_list("pk", flat=True)),
    )


def _publication(person: User, arena: int) -> PublicationOut:
    _, status = queries.open_publication(person, arena)
    return PublicationOut(
        state=status.state,
        audience=status.request.audience if status.request else None,
        you_are_asked=status.may_answer,
        you_agree=status.own.agrees if status.own else None,
        awaited=[one.ref for one in status.awaited],
    )


@operation("GET /labs", "labs.list", Scope.READ, OwnLabsOut)
def own(request: HttpRequest) -> Any:
    """The labs that you are in, and those that have invited you."""
    invited = [one.lab for one in queries.invitations(actor(request))]
    return {"labs": list(labs_of(actor(request))), "invitations": invited}


@operation("POST /labs", "labs.found", Scope.MANAGE, LabOut)
def found(request: HttpRequest, body: LabIn) -> LabOut:
    """Found a lab, and be its lead."""
    return _lab(actor(request), members.found(actor=actor(request), **body.model_dump()))


@operation("GET /labs/{int:lab}", "labs.get", Scope.READ, LabOut)
def get(request: HttpRequest, lab: int) -> LabOut:
    """One of your labs, with its members and its work."""
    return _lab(actor(request), policy.own_lab(actor(request), lab))


@operation("PUT /labs/{int:lab}", "labs.describe", Scope.MANAGE, LabOut)
def describe(request: HttpRequest, lab: int, body: LabIn) -> LabOut:
    """As a lead, change its name and purpose."""
    person = actor(request)
    return _lab(person, members.describe(actor=person, lab=lab, **body.model_dump()))


@operation("POST /labs/{int:lab}/members", "labs.invite", Scope.MANAGE)
def invite(request: HttpRequest, lab: int, body: LabInvitationIn) -> None:
    """As a lead, invite someone."""
    policy.own_lab(actor(request), lab)
    person = User.objects.filter(username=body.actor_ref.partition(":")[2]).first()
    if person is None:
        raise Invalid("actor_ref", "Name a member of this site, as user:NAME.")
    members.invite(actor=actor(request), lab=lab, person=person)


@operation("POST /labs/{int:lab}/invitation", "labs.join", Scope.PARTICIPATE)
def join(request: HttpRequest, lab: int, body: LabAnswerIn) -> None:
    """Accept or decline your invitation."""
    members.answer_invitation(actor=actor(request), lab=lab, joins=body.agrees)


@operation("PUT /labs/{int:lab}/members/{int:person}", "labs.set_lead", Scope.MANAGE)
def set_lead(request: HttpRequest, lab: int, person: int, body: LabLeadIn) -> None:
    """As a lead, say whether a member is one."""
    members.set_lead(actor=actor(request), lab=lab, person=person, is_lead=body.is_lead)


@operation("DELETE /labs/{int:lab}/members/{int:person}", "labs.remove", Scope.MANAGE)
def remove(request: HttpRequest, lab: int, person: int) -> None:
    """Leave. Or, as a lead, remove someone or take their invitation back."""
    members.remove(actor=actor(request), lab=lab, person=person)


@operation("GET /arenas/{int:arena}/publication", "publication.get", Scope.READ, PublicationOut)
def publication(request: HttpRequest, arena: int) -> PublicationOut:
    """How the latest request to publish a lab's arena stands."""
    return _publication(actor(request), arena)


@operation("POST /arenas/{int:arena}/publication", "publication.ask", Scope.MANAGE, PublicationOut)
def ask(request: HttpRequest, arena: int, body: PublicationIn) -> PublicationOut:
    """As a lead, ask everyone who took part. It is published when the last of them agrees."""
    found = entering(request, arena).arena
    publishing.ask_to_publish(actor=actor(request), arena=found, audience=body.audience)
    return _publication(actor(request), arena)


@operation("DELETE /arenas/{int:arena}/publication", "publication.withdraw", Scope.MANAGE)
def withdraw(request: HttpRequest, arena: int) -> None:
    """As a lead, withdraw the request."""
    publishing.withdraw(actor=actor(request), arena=entering(request, arena).arena)


@operation(
    "PUT /arenas/{int:arena}/publication/consent",
    "publication.answer",
    Scope.PARTICIPATE,
    PublicationOut,
)
def answer(request: HttpRequest, arena: int, body: LabAnswerIn) -> PublicationOut:
    """Agree, or refuse. You can do so even after leaving the lab."""
    access, _ = queries.open_publication(actor(request), arena)
    publishing.answer(actor=actor(request), arena=access.arena, agrees=body.agrees)
    return _publication(actor(request), arena)
