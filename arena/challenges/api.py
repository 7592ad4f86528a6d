"""Bounties and tournaments. Each verb is a short way to a turn, which `turns.submit` also takes."""

from collections.abc import Callable
from decimal import Decimal
from typing import Any

from django.http import HttpRequest
from ninja import Field, Schema

from arena.base.refusals import NotFound, or_not_found
from arena.browse.api import arenas
from arena.challenges import queries
from arena.challenges.fields import Predictions
from arena.challenges.rules import Prize, Swiss
from arena.engine import Access, Phase
from arena.people.api.operations import In, Operations, Scope
from arena.setup.api.proposals import ProposalIn
from arena.web.api.shapes import ArenaOut, entering
from arena.web.api.turns import AnswerIn, Submitted, submitted_to

operation = Operations()
CHALLENGE = "/challenges/{int:arena}"


class ChallengeIn(ProposalIn):
    mechanism_kind: str | None = Field(
        default="challenge_prize", description="Or `benchmark_tournament`."
    )


class FundIn(In):
    tokens: Decimal


class SubmissionIn(In):
    answer: dict[str, Any] = Field(description="As `turns.list?arena=` describes it.")


class JudgementIn(SubmissionIn):
    item: int | None = Field(default=None, description="The entry's number. None for pairs.")


class AwardIn(In):
    award: bool
    rationale: str


class RankedOut(Schema):
    entrant: str
    rank: int
    score: float
    low: float
    high: float
    too_close: bool
    uploads: int


class LeaderboardOut(Schema):
    metric: str
    entrants: list[RankedOut]


@operation("POST /challenges", "challenges.create", Scope.MANAGE, ArenaOut)
def create(request: HttpRequest, body: ChallengeIn) -> Any:
    """Propose a bounty or a tournament. It opens by `arenas.open`, once it is ready."""
    return arenas.proposed(request, body)


@operation(f"POST {CHALLENGE}/fund", "challenges.fund", Scope.PARTICIPATE, Submitted)
def fund(request: HttpRequest, arena: int, body: FundIn) -> Submitted:
    """Pledge tokens into escrow. They come back if there is no award."""
    access = entering(request, arena)
    place = or_not_found(queries.pledged_at(access.procedure))
    phase, key = place.split(".")
    return submitted_to(request, access, phase, AnswerIn(answer={key: str(body.tokens)}))


@operation(f"POST {CHALLENGE}/submit", "challenges.submit", Scope.PARTICIPATE, Submitted)
def submit(request: HttpRequest, arena: int, body: SubmissionIn) -> Submitted:
    """Submit an entry or a new version of it, or predictions that `files.upload` has taken."""
    access = entering(request, arena)
    phase = _phase(
        access, lambda p: p.creates == "entry" or any(isinstance(f, Predictions) for f in p.fields)
    )
    return submitted_to(request, access, phase, AnswerIn(answer=body.answer))


@operation(f"POST {CHALLENGE}/judge", "challenges.judge_submission", Scope.PARTICIPATE, Submitted)
def judge(request: HttpRequest, arena: int, body: JudgementIn) -> Submitted:
    """Screen, measure, score or replicate one entry, as the open phase asks, or compare pairs."""
    access = entering(request, arena)
    rule = access.procedure.rule_of(Swiss)
    phase = _phase(
        access, lambda p: rule.comparisons.startswith(f"{p.key}.") if rule else p.is_over_offers
    )
    given = (
        AnswerIn(answers={body.item: body.answer}) if body.item else AnswerIn(answer=body.answer)
    )
    return submitted_to(request, access, phase, given)


@operation(f"POST {CHALLENGE}/award", "challenges.award", Scope.PARTICIPATE, Submitted)
def award(request: HttpRequest, arena: int, body: AwardIn) -> Submitted:
    """A judge's vote on whether to award the prize. The rule says to whom."""
    access = entering(request, arena)
    place = _prize(access).ballot
    phase, key = place.split(".")
    options = list(getattr(access.procedure.places[place], "labels", ()))
    answer = {key: options[0 if body.award else 1], "rationale": body.rationale}
    return submitted_to(request, access, phase, AnswerIn(answer=answer))


@operation(f"GET {CHALLENGE}/leaderboard", "challenges.leaderboard", Scope.READ, LeaderboardOut)
def leaderboard(request: HttpRequest, arena: int) -> Any:
    """The public split, while predictions are taken. `arenas.get` has every final result."""
    board = or_not_found(queries.leaderboard(entering(request, arena)))
    entrants = [{"entrant": board.names[one.voice], **one.model_dump()} for one in board.ranked]
    return {"metric": board.metric, "entrants": entrants}


def _prize(access: Access) -> Prize:
    return or_not_found(access.procedure.rule_of(Prize))


def _phase(access: Access, fits: Callable[[Phase], bool]) -> str:
    """The open phase if it fits, and otherwise the nearest that does, which will say why not."""
    state = access.state
    for phase in (state.phase, *state.upcoming, *reversed(access.procedure.phases)):
        if phase and fits(phase):
            return phase.key
    raise NotFound
