"""Quality gates."""

from datetime import datetime
from typing import Any

from django.http import HttpRequest
from ninja import Field, Query, Schema

from arena.base.addresses import absolute
from arena.people.api.operations import In, Operations, Page, Paging, Scope, actor, viewer
from arena.setup.api.mechanisms import ReferredOut
from arena.web.api.shapes import entering
from governance.actions import proposals
from governance.actions.gates import enforce
from governance.checks import CHECKS, TRANSITIONS
from governance.models import Gate
from governance.queries import gates

operation = Operations()


class GateIn(In):
    name: str
    transition: str = Field(description=f"One of: {', '.join(TRANSITIONS)}.")
    mechanism: str = Field(default="", description="A slug. Left out, it is for all.")
    checks: dict[str, int] = Field(
        description=f"The bound for any of: {', '.join(CHECKS)}. With none, it is retired."
    )


class GateOut(Schema):
    name: str
    version: int
    transition: str
    mechanism: str
    checks: dict[str, int]


class EnforceIn(In):
    arena: int = Field(ge=1, lt=2**63)
    transition: str


class EnforcedOut(Schema):
    passed: bool
    missing: list[str]


class RunOut(Schema):
    gate: GateOut
    arena_id: int
    at: datetime
    result: str = Field(description="`passed`, `failed` or `waived`.")
    missing: list[str]


@operation("GET /senate/gates", "senate.gate_list", Scope.READ, Page[GateOut])
def listing(request: HttpRequest, paging: Query[Paging]) -> Any:
    """The latest version of each gate that is in force."""
    return paging.of(gates.gates())


@operation("POST /senate/gates", "senate.gate_define", Scope.ADMINISTER, GateOut | ReferredOut)
def define(request: HttpRequest, body: GateIn) -> GateOut | ReferredOut:
    """Define a gate, or its next version. Once there is a Senate, this proposes it."""
    if referred := proposals.define_gate(actor=actor(request), values=body.model_dump()):
        return ReferredOut(proposal_url=absolute(request, referred.path))
    return GateOut.from_orm(Gate.objects.filter(name=body.name).last())


@operation("POST /senate/gates/enforce", "senate.gate_enforce", Scope.MANAGE, EnforcedOut)
def run(request: HttpRequest, body: EnforceIn) -> EnforcedOut:
    """Run an arena through a step's gates now. The run is kept, and a hold follows its result."""
    found = entering(request, body.arena).arena
    missing = enforce(actor=actor(request), arena=found, transition=body.transition)
    return EnforcedOut(passed=not missing, missing=missing)


@operation("GET /senate/gates/history", "senate.gate_history", Scope.READ, Page[RunOut])
def history(
    request: HttpRequest, paging: Query[Paging], arena: int | None = None, name: str = ""
) -> Any:
    """Every run that you may see, newest first."""
    wanted = {
        key: value for key, value in {"arena__pk": arena, "gate__name": name}.items() if value
    }
    return paging.of(gates.runs(viewer(request)).filter(**wanted))
