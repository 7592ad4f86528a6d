"""Mechanisms and policies."""

from typing import Any

from django.http import HttpRequest
from ninja import Field, Query, Schema

from arena.base.addresses import absolute
from arena.people.api.operations import In, Operations, Page, Paging, Scope, actor
from arena.process.queries import installed
from arena.setup.actions import mechanisms

operation = Operations()


class MechanismOut(Schema):
    slug: str
    version: int
    ref: str
    rules: dict[str, Any]


class MechanismIn(In):
    source: str = Field(description="The text of a mechanism file.")


class PolicyOut(Schema):
    name: str
    version: int
    values: dict[str, Any]


class ReferredOut(Schema):
    proposal_url: str = Field(description="Once there is a Senate, the change is a proposal to it.")


class PolicyIn(In):
    values: dict[str, Any]


@operation("GET /mechanisms", "mechanisms.list", Scope.READ, Page[MechanismOut])
def listing(request: HttpRequest, paging: Query[Paging]) -> Any:
    """The latest version of each mechanism."""
    return paging.of(installed.mechanisms())


@operation("GET /mechanisms/recommended", "mechanisms.recommend", Scope.READ, MechanismOut)
def recommend(request: HttpRequest, deciding: str) -> Any:
    """The mechanism that fits what you say you are deciding."""
    return installed.recommended(deciding)


@operation("POST /mechanisms", "mechanisms.publish", Scope.ADMINISTER, MechanismOut | ReferredOut)
def publish(request: HttpRequest, body: MechanismIn) -> MechanismOut | ReferredOut:
    """Add a mechanism, or a new version of one. Running arenas keep theirs."""
    made = mechanisms.publish(actor=actor(request), source=body.source)
    if isinstance(made, mechanisms.Referred):
        return ReferredOut(proposal_url=absolute(request, made.path))
    return MechanismOut.from_orm(made)


@operation("GET /policies", "policies.list", Scope.READ, Page[PolicyOut])
def policies(request: HttpRequest, paging: Query[Paging]) -> Any:
    """Each named policy as it stands."""
    return paging.of([_policy(policy) for policy in installed.policies().values()])


@operation("PUT /policies/{name}", "policies.set", Scope.ADMINISTER, PolicyOut | ReferredOut)
def set_policy(request: HttpRequest, name: str, body: PolicyIn) -> PolicyOut | ReferredOut:
    """Make a new version of a policy. Running arenas keep theirs."""
    if referred := mechanisms.set_policy(actor=actor(request), name=name, values=body.values):
        return ReferredOut(proposal_url=absolute(request, referred.path))
    return _policy(installed.policies()[name])


def _policy(policy: installed.PolicyInForce) -> PolicyOut:
    return PolicyOut(name=policy.name, version=policy.version, values=policy.setting.model_dump())
