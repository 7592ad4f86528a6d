"""What the API says about an arena. All of it is read through the viewer's `Access`."""

from dataclasses import asdict
from datetime import date, datetime
from typing import Any

from django.http import HttpRequest
from ninja import Field, Schema

from arena.base.addresses import absolute
from arena.people.actions import IssuedLink
from arena.people.api.operations import In, viewer
from arena.process.access import Access
from arena.process.models import Contribution
from arena.process.queries import readiness
from arena.reading import transcript
from arena.reading.cards import contribution_card
from arena.reading.history import open_arena
from arena.reading.invitations import places
from arena.reading.outcome_status import issue_address, outcome_status

ARENA = "/arenas/{int:arena}"


class SeatOut(Schema):
    id: str
    role: str
    role_ref: str
    duty: str
    state: str
    holder: str
    mine: bool
    link_claimed_at: datetime | None = Field(description="For a guest, and their officers.")


class StageOut(Schema):
    number: int
    phase: str
    round: int
    due_at: datetime


class ConcernOut(Schema):
    code: str
    message: str
    blocks: bool


class HoldOut(Schema):
    id: str
    kind: str
    reason: str
    released: bool
    resolution: str


class ActionOut(Schema):
    id: str
    kind: str
    title: str
    owner: str
    due_on: date
    irreversible: bool
    done: bool
    waits: str
    link: str


class ResultOut(Schema):
    title: str
    working: list[str]
    figures: dict[str, Any]
    judges: dict[str, str] = Field(description="What each judge in the figures is called.")


class OutcomeOut(Schema):
    decision: str
    state: str
    final_at: datetime
    results: list[ResultOut]
    holds: list[HoldOut]
    actions: list[ActionOut]


class ArenaOut(Schema):
    id: int
    ref: str
    url: str
    question: str
    template_ref: str
    status: str
    archived: bool
    agents: str = Field(description="In a debate: `all` or `some` if AI agents argue or judge.")
    version: int = Field(description="Of the terms in force.")
    latest_version: int = Field(description="Higher while an amendment awaits acceptance.")
    terms: dict[str, Any]
    stage: StageOut | None
    seats: list[SeatOut]
    readiness: list[ConcernOut] = Field(description="Before it opens, for those who manage it.")
    outcome: OutcomeOut | None
    links: list[str] = Field(default=[], description="New invitation links, given only once.")


class RemarkOut(Schema):
    kind: str
    author: str
    at: datetime | None
    text: str
    label: str = Field("", description="In an argument: its own, and that of what it is `to`.")
    to: str = ""


class ContributionOut(Schema):
    id: str
    phase: str
    round: int
    item: int | None
    title: str
    role: str
    author: str
    at: datetime | None
    late: bool
    values: dict[str, Any]
    comments: list[RemarkOut] = Field(
        description="Corrections, answers to its requests, and replies."
    )


def entering(request: HttpRequest, arena: int) -> Access:
    return open_arena(viewer(request), arena)


def arena_out(request: HttpRequest, arena: int, *issued: IssuedLink | None) -> ArenaOut:
    access = entering(request, arena)
    found, stage = access.arena, access.state.stage
    gathering = access.member.manages and not access.state.stages and not found.is_over
    return ArenaOut(
        id=found.pk,
        ref=f"process_instance:{found.pk}",
        url=absolute(request, found.get_absolute_url()),
        question=found.question,
        template_ref=found.mechanism.ref,
        status=found.status,
        archived=found.archived_at is not None,
        agents=found.agents,
        version=found.version,
        latest_version=found.latest_version,
        terms=found.rules,
        stage=StageOut.from_orm(stage) if stage else None,
        seats=_seats(access),
        readiness=[ConcernOut(**asdict(c)) for c in readiness.concerns(access)]
        if gathering
        else [],
        outcome=_outcome(request, access),
        links=[absolute(request, link.path) for link in issued if link],
    )


def contributions_out(access: Access) -> list[ContributionOut]:
    readable = (c for stage in access.state.stages for c in transcript.readable(access, stage))
    return [_contribution(access, contribution) for contribution in readable]


def _contribution(access: Access, contribution: Contribution) -> ContributionOut:
    card = contribution_card(access, contribution, about=())
    remarks = [*card.corrections, *(asked.answer for asked in card.requests if asked.answer)]
    return ContributionOut(
        id=card.key,
        phase=contribution.stage.phase,
        round=contribution.stage.round,
        item=contribution.item,
        title=card.item or card.title,
        role=contribution.role,
        author=card.author,
        at=card.at,
        late=card.late,
        values=access.visibility.values_of(contribution),
        comments=[RemarkOut.from_orm(remark) for remark in (*remarks, *card.replies)],
    )


def _seats(access: Access) -> list[SeatOut]:
    seats = {seat.key: seat for seat in access.state.seats}
    return [
        SeatOut(
            id=place.line.key,
            role=(seat := seats[place.line.key]).role,
            role_ref=seat.role_ref,
            duty=seat.duty,
            state=seat.state,
            holder=str(seat.holder or place.line.holder),
            mine=place.own,
            link_claimed_at=place.claimed_at,
        )
        for place in places(access)
    ]


def _outcome(request: HttpRequest, access: Access) -> OutcomeOut | None:
    after, here = outcome_status(access), absolute(request, access.arena.get_absolute_url())
    if after is None:
        return None
    return OutcomeOut(
        decision=after.decision,
        state=after.state,
        final_at=after.final_at,
        results=[
            ResultOut(
                title=panel.title,
                working=panel.figures.working,
                figures=panel.figures.model_dump(mode="json"),
                judges=panel.names,
            )
            for panel in transcript.outcome_cards(access)
        ],
        holds=[HoldOut(id=hold.key, **asdict(hold)) for hold in after.holds],
        actions=[
            ActionOut(id=action.key, link=issue_address(action, access, here), **asdict(action))
            for action in after.actions
        ],
    )


class ReasonIn(In):
    reason: str


CASE = f"{ARENA}/conflicts/{{key}}"
