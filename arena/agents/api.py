"""The agents that Crux runs. Costs are in millionths of a dollar."""

from dataclasses import asdict
from datetime import datetime
from typing import Any, Literal

from django.http import HttpRequest
from ninja import Field, Query, Schema

from arena.agents import (
    actions,
    claims,
    model_setup,
    private_help,
    providers,
    queries,
    research_log,
    stress_tests,
    waking,
)
from arena.agents.models import AgentVersion
from arena.people.access import in_good_standing
from arena.people.api.operations import In, Operations, Page, Paging, Scope, actor
from arena.web.api.shapes import ArenaOut, arena_out, entering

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
    temperature: float | None = Field(description="Null if none is sent, as to Claude.")
    max_tokens: int

    @staticmethod
    def resolve_temperature(agent: AgentVersion) -> float | None:
        return providers.temperature_of(agent)


class CallOut(Schema):
    agent: str = Field(alias="agent.account.ref")
    phase: str = Field(alias="work.stage.phase")
    at: datetime
    input: list[tuple[str, str]] = Field(description="Empty where you may not read it.")
    output: str
    reported_model: str
    input_tokens: int
    output_tokens: int
    reasoning_tokens: int = Field(description="Those of the output that went on reasoning.")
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
    waking.try_again(actor=actor(request), arena=entering(request, arena).arena)


class ProviderOut(Schema):
    name: str
    url: str = Field(description="Empty for one that the operator’s variables set.")
    is_stored: bool
    has_key: bool
    problem: str


class ConnectedOut(Schema):
    name: str


class ListedModelOut(Schema):
    id: str
    input_price: float | None = Field(description="In dollars for a million tokens, if listed.")
    output_price: float | None


class PersonasOut(Schema):
    agents: list[AgentMadeOut]


@operation("GET /providers", "providers.list", Scope.ADMINISTER, Page[ProviderOut])
def provider_list(request: HttpRequest, paging: Query[Paging]) -> Any:
    """The model providers that this site has, without their keys."""
    return paging.of(model_setup.shown(actor(request)))


@operation("POST /providers", "providers.connect", Scope.ADMINISTER, ConnectedOut, calls_out=True)
def connect(request: HttpRequest, body: model_setup.ProviderChoice) -> ConnectedOut:
    """Store a provider, or change its key or address. A new address never gets the old key."""
    return ConnectedOut(name=model_setup.connect(actor=actor(request), given=body))


@operation(
    "GET /providers/{name}/models", "providers.models", Scope.ADMINISTER, Page[ListedModelOut]
)
def provider_models(request: HttpRequest, name: str, paging: Query[Paging]) -> Any:
    """The provider's own list, without its aliases."""
    return paging.of(list(model_setup.models(actor=actor(request), name=name).models))


@operation(
    "POST /providers/{name}/test", "providers.test", Scope.ADMINISTER, PersonasOut, calls_out=True
)
def try_model(request: HttpRequest, name: str, body: model_setup.ModelChoice) -> PersonasOut:
    """Make one short call to a model and, if it answers, the four personas."""
    made = model_setup.test_and_use(actor=actor(request), name=name, given=body)
    return PersonasOut(
        agents=[AgentMadeOut(id=a.account_id, ref=a.account.ref, number=a.number) for a in made]
    )


@operation("POST /providers/{name}/remove", "providers.remove", Scope.ADMINISTER)
def remove_provider(request: HttpRequest, name: str) -> None:
    """Its key is deleted, and its agents stop."""
    model_setup.remove(actor=actor(request), name=name)


class DraftIn(In):
    text: str = Field(description="A claim, an abstract or a draft.")


class FoundClaimOut(Schema):
    written: str
    sharper: str


class FoundClaimsOut(Schema):
    claims: list[FoundClaimOut]
    problem: str
    most_cost: int | None = Field(description="Of a stress test. Null if no model is set up.")


class StressTestIn(In):
    claim: str
    alone: bool = Field(default=False, description="Take every part yourself, with no model.")


class SteeringIn(In):
    stopped: bool | None = None
    role: str = Field(default="", description="To take: a persona's seat, or `discussant`.")


class ShownStepOut(Schema):
    turn: str
    did: str
    words: str
    where: str
    sources: list[dict[str, str]] = Field(description="`use` is `cited`, `unused` or `unread`.")


@operation(
    "POST /stress-tests/claims",
    "stress_tests.claims",
    Scope.PARTICIPATE,
    FoundClaimsOut,
    calls_out=True,
)
def find_claims(request: HttpRequest, body: DraftIn) -> dict[str, Any]:
    """The claims in a text, each with a wording that could be proved wrong."""
    cast, person = stress_tests.personas(), in_good_standing(actor(request))
    found = claims.find(person, body.text, cast.by_role["expert"] if cast else None)
    return {**asdict(found), "most_cost": cast and cast.most_cost}


@operation("POST /stress-tests", "stress_tests.start", Scope.PARTICIPATE, ArenaOut)
def stress_test(request: HttpRequest, body: StressTestIn) -> ArenaOut:
    """Have the four personas debate a claim, in private."""
    begin = stress_tests.start_alone if body.alone else stress_tests.start
    return arena_out(request, begin(actor=actor(request), claim=body.claim).pk)


@operation("POST /arenas/{int:arena}/steering", "stress_tests.steer", Scope.MANAGE)
def steer(request: HttpRequest, arena: int, body: SteeringIn) -> None:
    """Stop the agents of your stress test or let them go on, or take a seat in it."""
    access = entering(request, arena)
    access.require(stress_tests.why_not_steer(access))
    if body.stopped is not None:
        stress_tests.set_stopped(actor=actor(request), arena=access.arena, stopped=body.stopped)
    if body.role:
        stress_tests.step_in(actor=actor(request), arena=access.arena, role=body.role)


@operation("GET /arenas/{int:arena}/research", "agents.research", Scope.READ, Page[ShownStepOut])
def research(request: HttpRequest, arena: int, paging: Query[Paging]) -> Any:
    """What each agent searched for, read, and left unused."""
    turns = research_log.shown_to(entering(request, arena))
    return paging.of([{"turn": one.title, **asdict(step)} for one in turns for step in one.steps])


class HelpOfferOut(Schema):
    allowed: bool = Field(description="To you, by this arena’s rules.")
    provider: str = Field(description="Empty if no model is set up.")
    sent: str = Field(description="What goes where, in words.")


class HelpIn(In):
    kind: Literal["objection", "support", "unanswered"]
    draft: str = ""
    provider: str = Field(default="", description="That of `help.offer`, to which the draft goes.")


class HelpNoteOut(Schema):
    heading: str
    about: str
    says: str
    passages: list[dict[str, str]] = Field(description="Each has `words`, `source` and `page`.")


class HelpOut(Schema):
    notes: list[HelpNoteOut]


@operation("GET /arenas/{int:arena}/help", "help.offer", Scope.READ, HelpOfferOut)
def help_offer(request: HttpRequest, arena: int) -> HelpOfferOut:
    """Whether you may ask for private help with a draft, and who would be sent it."""
    access = entering(request, arena)
    allowed = private_help.why_not_ask(access) is None
    if not (agent := private_help.model() if allowed else None):
        return HelpOfferOut(allowed=allowed, provider="", sent="")
    sent = private_help.what_is_sent(access, agent)
    return HelpOfferOut(allowed=True, provider=agent.provider, sent=sent)


@operation("POST /arenas/{int:arena}/help", "help.ask", Scope.PARTICIPATE, HelpOut, calls_out=True)
def ask_for_help(request: HttpRequest, arena: int, body: HelpIn) -> HelpOut:
    """An objection to your draft, whether its passages support it, or what awaits your answer."""
    access = entering(request, arena)
    if body.kind == "unanswered":
        notes = private_help.unanswered(access)
    else:
        ask = private_help.objection if body.kind == "objection" else private_help.support
        notes = ask(access, body.draft, body.provider)
    return HelpOut(notes=[HelpNoteOut(**asdict(note)) for note in notes])
