"""How things stand in a bounty or a tournament."""

from collections import Counter
from collections.abc import Iterable
from dataclasses import dataclass
from datetime import UTC
from typing import Any

from arena.base import clock
from arena.base.digests import digest
from arena.base.refusals import NotFound
from arena.challenges import stored
from arena.challenges.fields import (
    AnswerKey,
    Comparisons,
    Matchup,
    Pledge,
    PledgerWallet,
    Predictions,
    ScoringSetup,
    Side,
)
from arena.challenges.models import Scoring
from arena.challenges.rules import HeldOut, Swiss
from arena.challenges.rules.held_out import (
    LABELS,
    METHOD,
    HeldOutRow,
    MetricRule,
    ranking,
    summarised,
)
from arena.challenges.rules.swiss import SwissFigures, letter_of
from arena.engine import Access, Arena, ArenaState, Contribution, Phase, Procedure, answers
from arena.ledger import books
from arena.ledger.amounts import PER_TOKEN, written
from arena.methods.metrics import Score
from arena.reading.cards import ContributionCard, contribution_card
from arena.reading.history import history_of


@dataclass(frozen=True)
class PrizePool:
    total: str
    pledged: str
    funders: int
    entries: int


@dataclass(frozen=True)
class PublicLeaderboard:
    """On the public split, while it runs."""

    arena: int
    metric: str
    ranked: tuple[HeldOutRow, ...]
    names: dict[str, str]
    # The viewer's own uploads: the name of each file, and its public score.
    own: list[tuple[str, str]]
    method = METHOD


@dataclass(frozen=True)
class Submission:
    said: ContributionCard
    version: int
    # For its author: the key of each version.
    versions: list[str]


def pledger_wallet(access: Access, phase: Phase) -> PledgerWallet:
    if access.person is None:
        return PledgerWallet(0, 0)
    return PledgerWallet(books.balance(books.wallet(access.person.pk)), len(_own(access, phase)))


def pledged_at(procedure: Procedure) -> str | None:
    return next((at for at, field in procedure.places.items() if isinstance(field, Pledge)), None)


def pot(access: Access) -> PrizePool | None:
    place = pledged_at(access.procedure)
    if place is None or not access.state.stages or access.arena.is_over:
        return None
    state, (phase, key) = history_of(access), place.split(".")
    given = [answer for stage in state.stages for answer in state.contributions_in[stage.pk]]
    pledges = [one for one in given if one.stage.phase == phase and one.values.get(key)]
    pledged = sum(one.values[key]["thousandths"] for one in pledges)
    return PrizePool(
        total=written(pledged + access.terms.stakes.payout_tokens * PER_TOKEN),
        pledged=written(pledged),
        funders=len({one.author_id for one in pledges}),
        entries=sum(access.procedure.phase(one.stage.phase).offers_items for one in given),
    )


def submission(access: Access, key: str) -> Submission:
    found = answers.visible_version(access, key)
    phase = access.procedure.phase(found.stage.phase)
    if phase.creates != "entry" or phase.is_anonymous:
        raise NotFound
    keys = list(found.turn.contributions.values_list("key", flat=True))
    own = access.member.is_viewer(found.author_id)
    return Submission(contribution_card(access, found), keys.index(key) + 1, keys if own else [])


def scoring_setup(access: Access, phase: Phase) -> ScoringSetup:
    arena, rule = access.arena, access.procedure.rule_of(MetricRule)
    metric = rule.metric if rule else "accuracy"
    field = next((field for field in phase.fields if isinstance(field, Predictions)), None)
    if field is None:
        public = (frozen(access.state, place) for place in public_files(access.procedure))
        return ScoringSetup(metric, arena.lot_seed, public=tuple(f["digest"] for f in public if f))
    answers, own = frozen(access.state, field.answers), _own(access, phase)
    today = clock.now().astimezone(UTC).date()
    return ScoringSetup(
        metric,
        arena.lot_seed,
        key=answers["digest"] if answers else "",
        uploads=len(own),
        today=sum(answer.at.astimezone(UTC).date() == today for answer in own),
        last=own[-1].values.get(field.key, {}).get("digest", "") if own else "",
    )


def public_files(procedure: Procedure) -> list[str]:
    """The places of the files that whoever holds the hidden answers gives out before them."""
    phases = procedure.phases
    last = next((p for p in phases if any(isinstance(f, AnswerKey) for f in p.fields)), None)
    earlier = (p for p in phases[: phases.index(last)] if p.who == last.who) if last else ()
    return [f"{p.key}.{f.key}" for p in earlier for f in p.fields if f.type == "file"]


def leaderboard(access: Access) -> PublicLeaderboard | None:
    """That an entrant has uploaded, and how it did in public, is open. The file is not."""
    rule, stage = access.procedure.rule_of(HeldOut), access.state.stage
    if rule is None or stage is None or not rule.predictions.startswith(f"{stage.phase}."):
        return None
    uploads, key = history_of(access).contributions_in[stage.pk], rule.predictions.split(".")[1]
    own = [upload for upload in uploads if access.member.is_viewer(upload.author_id)]
    last = _last(access.state, uploads)
    scores = _scores("public", [*last.values(), *own])
    summaries = summarised(rule.metric, {voice: scores[one.pk] for voice, one in last.items()})
    return PublicLeaderboard(
        arena=access.arena.pk,
        metric=LABELS[rule.metric],
        ranked=ranking(
            rule.metric, summaries, Counter(u.voice for u in uploads if u.voice in last)
        ),
        names={
            v: str(u.author) if access.identities.sees_author(u) else "An entrant"
            for v, u in last.items()
        },
        own=[(u.values.get(key, {}).get("name", ""), f"{scores[u.pk].value:.5g}") for u in own],
    )


def hidden_scores(arena: Arena) -> dict[str, Any]:
    rule = arena.procedure.rule_of(HeldOut)
    assert rule is not None
    uploads = arena.contributions.counted().filter(scoring__isnull=False).defer("salts", "digests")
    last = _last(ArenaState(arena), uploads)
    scores = _scores("hidden", list(last.values()))
    return summarised(rule.metric, {voice: scores[upload.pk] for voice, upload in last.items()})


def rounds_played(arena: Arena) -> dict[str, Any]:
    rule = arena.procedure.rule_of(Swiss)
    assert rule is not None
    stages = arena.stages.filter(phase=rule.comparisons.partition(".")[0]).exclude(closed_at=None)
    return {"rounds": max(stages.values_list("round", flat=True), default=0)}


def matchups(access: Access, phase: Phase) -> tuple[Matchup, ...]:
    """The viewer's share of this round. A pair's two orders go to two judges, if there are two."""
    field = next(field for field in phase.fields if isinstance(field, Comparisons))
    state = history_of(access)
    result, stage = state.latest(field.pairs), state.stage
    if not (result and stage and state.phase == phase and access.member.own_turns):
        return ()
    standings = SwissFigures.model_validate(result.figures)
    pairs = standings.last if stage.is_rerun else standings.next
    orders = [order for a, b in pairs for order in ((a, b), (b, a))]
    places = sorted({turn.seat.place for turn in state.turns})
    position = places.index(access.member.own_turns[0].seat.place)
    dealt = range(position, max(len(orders), len(places)), len(places)) if orders else []
    given = {answer.pk: answer for group in state.contributions_in.values() for answer in group}
    entries = {item.number: item for item in state.exhibits}

    def side(number: int) -> Side:
        answer = given.get(entries[number].contribution_id or 0)
        parts = (
            contribution_card(access, answer).parts
            if answer and access.visibility.sees_content(answer)
            else []
        )
        return Side(letter_of(entries[number].name), parts)

    # In the order of the draw, they would give the standings away.
    seed = [access.arena.blinding_seed, "pairs", stage.number]
    own = sorted((orders[n % len(orders)] for n in dealt), key=lambda pair: digest([seed, pair]))
    return tuple(Matchup(side(first), side(second)) for first, second in own)


def _own(access: Access, phase: Phase) -> list[Contribution]:
    """Whatever became of them, and whichever of their accounts sent them."""
    holders = (
        [seat.holder_id for seat in access.state.seats_of(access.person)] if access.person else []
    )
    given = access.arena.contributions.filter(stage__phase=phase.key, author__in=holders)
    return list(given.only("at", "values", "arena"))


def _last(state: ArenaState, uploads: Iterable[Contribution]) -> dict[str, Contribution]:
    """Each entrant's, unless a moderator has withheld it."""
    last = {upload.voice: upload for upload in uploads}
    return {voice: upload for voice, upload in last.items() if not state.is_withheld(upload)}


def _scores(split: str, uploads: list[Contribution]) -> dict[int, Score]:
    found = Scoring.objects.filter(contribution__in=uploads).values_list("contribution", split)
    return {upload: Score(numbers[0], numbers[1:]) for upload, numbers in found}


def ids_to_predict(access: Access) -> list[str]:
    rule, places = access.procedure.rule_of(MetricRule), access.procedure.places
    keys = (
        frozen(access.state, at) for at, field in places.items() if isinstance(field, AnswerKey)
    )
    if not (rule and (key := next(filter(None, keys), None))):
        raise NotFound
    return stored.key(key["digest"], rule.metric, access.arena.lot_seed).ids


def frozen(state: ArenaState, place: str) -> Any:
    """What the curator gave there, unless it has been erased."""
    phase, key = place.split(".")
    return next((answer.values.get(key) for answer in state.answers_in([phase])), None)
