"""The agents that Crux runs. Costs are in millionths of a dollar."""

from datetime import datetime
from typing import Any

from django.http import HttpRequest
from ninja import Field, Query, Schema

from arena.agents import actions, queries
from arena.people.api.operations import Operations, Page, Paging, Scope, actor
from arena.web.api.shapes import entering

operation = Operations()


class AgentOut(Schema):
    id: int = Field(alias="account_id")
    ref: str = Field(alias="account.ref", description="Give this as an `actor_ref` to seat it.")
    active: bool = Field(alias="account.is_active")
    name: str
    number: int
    provider: str
    family: str
    model: str
    instructions: str
    temperature: float | None
    max_tokens: int


class CallOut(Schema):
    agent: str = Field(alias="agent.account.ref")
    phase: str = Field(alias="work.stage.phase")
    at: datetime
    input: list[tuple[str, str]] = Field(description="Empty where you may not read it.")
    output: str
    reported_model: str
    input_tokens: int
    output_tokens: int
    cost: int = Field(description="In millionths of a dollar.")
    milliseconds: int | None
    failure: str


class AgentMadeOut(Schema):
    id: int
    ref: str
    number: int


@operation("GET /agents", "agents.list", Scope.READ, Page[AgentOut])
def listing(request: HttpRequest, paging: Query[Paging]) -> Any:
    """Every version of the agents that this site runs."""
    actor(request)
    return paging.of(queries.versions())


@operation("POST /agents", "agents.create", Scope.ADMINISTER, AgentMadeOut)
def create(request: HttpRequest, body: actions.Configuration) -> AgentMadeOut:
    """Add an agent, or the next version of one."""
    made = actions.create(actor=actor(request), given=body)
    return AgentMadeOut(id=made.account_id, ref=made.account.ref, number=made.number)


@operation("POST /agents/{int:person}/retire", "agents.retire", Scope.ADMINISTER)
def retire(request: HttpRequest, person: int) -> None:
    """It answers nothing more."""
    actions.retire(actor=actor(request), agent=person)


@operation("GET /arenas/{int:arena}/calls", "agents.calls", Scope.READ, Page[CallOut])
def calls(request: HttpRequest, arena: int, paging: Query[Paging]) -> Any:
    """An arena's calls to models, as far as you may see them."""
    return paging.of(queries.log(entering(request, arena)).calls)


@operation("POST /arenas/{int:arena}/calls/again", "agents.try_again", Scope.MANAGE)
def try_again(request: HttpRequest, arena: int) -> None:
    """Start again whichever agents have stopped in the open phase."""
    actions.try_again(actor=actor(request), arena=entering(request, arena).arena)
