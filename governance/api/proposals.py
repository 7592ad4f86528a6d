"""The Senate and its proposals."""

from datetime import datetime
from typing import Annotated, Any, Literal

from django.http import HttpRequest
from django.shortcuts import get_object_or_404
from ninja import Field, Query, Schema

from arena.base.addresses import absolute
from arena.base.refusals import Refusal
from arena.people.api.operations import (
    In,
    Operations,
    Page,
    Paging,
    Scope,
    actor,
    spelt_out,
    viewer,
)
from arena.people.api.people import person_named
from arena.people.models import User
from arena.reading.history import open_arena
from arena.reading.log import receipt_for
from arena.reading.transcript import outcome_cards
from arena.web.api.shapes import ReasonIn
from governance import access as policy
from governance.actions import membership, proposals, voting
from governance.actions.proposals import Motion
from governance.actions.sittings import Hearing
from governance.effects import PROPOSAL_KINDS, effect_of
from governance.models import Proposal

operation = Operations()
ONE = "/senate/proposals/{int:proposal}"


class SenatorOut(Schema):
    ref: str
    name: str
    ends_at: datetime


class FoundingIn(ReasonIn):
    member_refs: list[str]
    months: int = 12


class KindOut(Schema):
    kind: str
    label: str
    effect_schema: dict[str, Any]


class MotionIn(In):
    title: str
    text: str = ""
    kind: str = Field(default="resolution", description="One of `senate.kind_list`.")
    effect: dict[str, Any] = Field(
        default={}, description="That kind's values. A `person` is a ref."
    )
    options: list[str] = Field(default=[], description="With any, the ballot ranks them.")
    secret: bool = False
    public: bool = False


class MotionOut(Schema):
    id: int
    url: str
    title: str
    text: str
    kind: str
    does: str
    options: list[str]
    secret: bool
    state: str
    note: str
    arena: int | None = Field(description="Where it is decided, once it has a sponsor.")
    took_effect: bool
    effect_error: str


class MotionInFull(MotionOut):
    phase: str | None = None
    round: int | None = Field(default=None, description="Moves on when the text is amended.")
    due_at: datetime | None = None
    working: list[str] = []
    figures: dict[str, Any] | None = Field(default=None, description="Sealed until it is decided.")


class SponsorIn(In):
    at_once: bool = Field(default=False, description="Opens the vote with no discussion.")
    hearing: bool = False
    chair_ref: str = Field(default="", description="For a hearing. It is you, if left out.")
    witness_refs: list[str] = []


class RewordIn(ReasonIn):
    title: str
    text: str


class BallotIn(In):
    choice: Literal["yes", "no", "abstain"] | None = None
    ranking: dict[str, int] | None = Field(default=None, description="By option. 1 is best.")
    reason: str = ""
    round: int | None = Field(default=None, description="That of the text which you read.")


class BallotOut(Schema):
    receipt: str


def _found(request: HttpRequest, proposal: int) -> Proposal:
    return get_object_or_404(policy.visible_proposals(viewer(request)), pk=proposal)


def _out(request: HttpRequest, proposal: Proposal) -> MotionOut:
    plain = ("title", "text", "kind", "options", "secret", "state", "note", "effect_error")
    return MotionOut(
        **{name: getattr(proposal, name) for name in plain},
        id=proposal.pk,
        url=absolute(request, proposal.get_absolute_url()),
        does=effect_of(proposal).describe(lambda pk: str(User.objects.get(pk=pk))),
        arena=proposal.arena_id,
        took_effect=proposal.took_effect_at is not None,
    )


def _in_full(request: HttpRequest, proposal: int) -> MotionInFull:
    found = _found(request, proposal)
    out = MotionInFull(**_out(request, found).model_dump())
    if found.arena_id:
        access = open_arena(viewer(request), found.arena_id)
        if stage := access.state.stage:
            out.phase, out.round, out.due_at = stage.phase, stage.round, stage.due_at
        for panel in outcome_cards(access)[:1]:
            out.working, out.figures = panel.figures.working, panel.figures.model_dump(mode="json")
    return out


@operation("GET /senate/members", "senate.member_list", Scope.READ, Page[SenatorOut])
def members(request: HttpRequest, paging: Query[Paging]) -> Any:
    """Who sits, and until when."""
    terms = policy.sitting_terms().select_related("person")
    return paging.of(
        [SenatorOut(ref=t.person.ref, name=t.person.name, ends_at=t.ends_at) for t in terms]
    )


@operation("POST /senate/members", "senate.found", Scope.ADMINISTER)
def found(request: HttpRequest, body: FoundingIn) -> None:
    """Appoint the first Senate."""
    people = [person_named(ref, f"member_refs.{n}") for n, ref in enumerate(body.member_refs)]
    membership.found_senate(
        actor=actor(request), people=people, months=body.months, reason=body.reason
    )


@operation("GET /senate/kinds", "senate.kind_list", Scope.READ, Page[KindOut])
def kinds(request: HttpRequest, paging: Query[Paging]) -> Any:
    """What a proposal can do, with a JSON Schema for each kind's `effect`."""
    return paging.of(
        [
            KindOut(kind=k.key, label=k.label, effect_schema=k.model_json_schema())
            for k in PROPOSAL_KINDS.values()
        ]
    )


@operation("GET /senate/proposals", "senate.proposal_list", Scope.READ, Page[MotionOut])
def listing(
    request: HttpRequest,
    paging: Query[Paging],
    state: Annotated[Proposal.State, spelt_out(Proposal.State)] | None = None,
) -> Any:
    """Newest first."""
    seen = policy.visible_proposals(viewer(request)).filter(**({"state": state} if state else {}))
    return paging.of(seen, lambda page: [_out(request, proposal) for proposal in page])


@operation("POST /senate/proposals", "senate.proposal_create", Scope.PARTICIPATE, MotionInFull)
def create(request: HttpRequest, body: MotionIn) -> MotionInFull:
    """Propose something. The clock starts when a senator sponsors it."""
    if isinstance(ref := body.effect.get("person"), str):
        body.effect["person"] = person_named(ref, "effect.person").pk
    made = proposals.propose(actor=actor(request), motion=Motion(**body.model_dump()))
    return _in_full(request, made.pk)


@operation(f"GET {ONE}", "senate.proposal_get", Scope.READ, MotionInFull)
def get(request: HttpRequest, proposal: int) -> MotionInFull:
    """A proposal, and its result once there is one."""
    return _in_full(request, proposal)


@operation(f"POST {ONE}/sponsor", "senate.proposal_sponsor", Scope.PARTICIPATE, MotionInFull)
def sponsor(request: HttpRequest, proposal: int, body: SponsorIn) -> MotionInFull:
    """As a senator, start its clock."""
    chair = person_named(body.chair_ref, "chair_ref") if body.chair_ref else actor(request)
    witnesses = [person_named(ref, f"witness_refs.{n}") for n, ref in enumerate(body.witness_refs)]
    hearing = Hearing(chair, witnesses) if body.hearing else None
    proposals.sponsor(
        actor=actor(request),
        proposal=_found(request, proposal),
        hearing=hearing,
        at_once=body.at_once,
    )
    return _in_full(request, proposal)


@operation(f"POST {ONE}/call", "senate.proposal_call", Scope.PARTICIPATE, MotionInFull)
def call(request: HttpRequest, proposal: int) -> MotionInFull:
    """As its sponsor, end the discussion and open the vote."""
    proposals.call_the_vote(actor=actor(request), proposal=_found(request, proposal))
    return _in_full(request, proposal)


@operation(f"POST {ONE}/amend", "senate.proposal_amend", Scope.PARTICIPATE, MotionInFull)
def amend(request: HttpRequest, proposal: int, body: RewordIn) -> MotionInFull:
    """Change its text. An open vote starts again."""
    proposals.amend(actor=actor(request), proposal=_found(request, proposal), **body.model_dump())
    return _in_full(request, proposal)


@operation(f"POST {ONE}/withdraw", "senate.proposal_withdraw", Scope.PARTICIPATE)
def withdraw(request: HttpRequest, proposal: int, body: ReasonIn) -> None:
    """End it with no decision."""
    proposals.withdraw(actor=actor(request), proposal=_found(request, proposal), reason=body.reason)


@operation(f"POST {ONE}/vote", "senate.proposal_vote", Scope.PARTICIPATE, BallotOut)
def vote(request: HttpRequest, proposal: int, body: BallotIn) -> BallotOut:
    """Cast your vote, or change it until the close. A secret ballot takes no reason."""
    found = _found(request, proposal)
    if body.choice is None and body.ranking is None:
        raise Refusal("invalid", "Give a `choice`, or a `ranking`.", {"choice": "This is needed."})
    abstains = found.options and body.choice == "abstain"
    ballot: dict[str, Any] = {"choice": None if abstains else body.choice or body.ranking}
    if body.reason.strip():
        ballot["reason"] = body.reason
    made = voting.cast(actor=actor(request), arena=found.arena, ballot=ballot, round=body.round)
    return BallotOut(receipt=receipt_for(made))


@operation(f"POST {ONE}/resolve", "senate.proposal_resolve", Scope.PARTICIPATE, MotionInFull)
def resolve(request: HttpRequest, proposal: int) -> MotionInFull:
    """Close a vote whose time is up, and retry an effect that failed. It never ends one early."""
    proposals.resolve(actor=actor(request), proposal=_found(request, proposal))
    return _in_full(request, proposal)
