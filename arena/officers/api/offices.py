"""Offices."""

from typing import Annotated, Any

from django.http import HttpRequest
from django.shortcuts import get_object_or_404
from ninja import Field, Query, Schema

from arena.officers.actions import offices
from arena.people.api.operations import Operations, Page, Paging, Scope, actor, spelt_out
from arena.people.api.people import person_named
from arena.process.access.scopes import visible_offices
from arena.process.models import Office
from arena.web.api.shapes import ReasonIn, entering

operation = Operations()


class OfficeIn(ReasonIn):
    actor_ref: str
    role_ref: Annotated[Office.Kind, spelt_out(Office.Kind)]
    arena: int | None = Field(
        default=None, ge=1, lt=2**63, description="Left out, it is for the whole installation."
    )


class OfficeOut(Schema):
    id: int
    actor_ref: str
    role_ref: str
    arena: int | None

    @classmethod
    def of(cls, held: Office) -> "OfficeOut":
        return cls(id=held.pk, actor_ref=held.holder.ref, role_ref=held.kind, arena=held.arena_id)


@operation("GET /offices", "offices.list", Scope.READ, Page[OfficeOut])
def listing(request: HttpRequest, paging: Query[Paging]) -> Any:
    """Who holds which office."""
    held = visible_offices(actor(request)).filter(ended_at=None).select_related("holder")
    return paging.of(held, lambda page: [*map(OfficeOut.of, page)])


@operation("POST /offices", "offices.appoint", Scope.ADMINISTER, OfficeOut)
def appoint(request: HttpRequest, body: OfficeIn) -> OfficeOut:
    """Appoint an officer."""
    office = offices.appoint(
        actor=actor(request),
        holder=person_named(body.actor_ref, "actor_ref"),
        kind=body.role_ref,
        arena=entering(request, body.arena).arena if body.arena else None,
        reason=body.reason,
    )
    return OfficeOut.of(office)


@operation("POST /offices/{int:office}/end", "offices.relieve", Scope.ADMINISTER)
def relieve(request: HttpRequest, office: int, body: ReasonIn) -> None:
    """End an office."""
    found = get_object_or_404(visible_offices(actor(request)), pk=office)
    offices.relieve(actor=actor(request), office=found, reason=body.reason)
