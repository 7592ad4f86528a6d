"""Calling a debate's assessors, and keeping what they found."""

from itertools import filterfalse

from django.contrib.auth.models import AnonymousUser
from django.db.models import Q

from arena.arguments.queries.rounds import by_round
from arena.base.digests import digest
from arena.base.refusals import Refusal
from arena.base.text import count
from arena.engine import (
    AUDIENCE,
    Access,
    Arena,
    ArenaState,
    Contribution,
    Procedure,
    Seat,
    acting,
    convening,
    installed,
)
from arena.people.models import User
from arena.setup.actions.proposing import ArenaProposal, drawn_up
from benchmarks.quality import access as policy
from benchmarks.quality.models import Marked, Review
from benchmarks.quality.queries.material import argued
from benchmarks.quality.queries.scores import marks_in
from benchmarks.quality.rules import FEWEST_ASSESSORS, DebateQuality

ASSESSORS = 3


def ask_for_review(*, actor: User, arena: Arena) -> Arena:
    """Whoever asks chooses nothing, and asking again after a refusal draws the same people."""
    with acting(actor, arena) as access:
        debate = access.arena
        access.require(policy.why_not_ask(access, policy.standing_review(debate)))
        turns = list(filterfalse(access.state.is_withheld, argued(debate)))
        if not turns:
            raise Refusal("empty", "Nobody argued in it, so there is nothing to assess.")
        seed = digest([debate.blinding_seed, "assessors", debate.reviews.count()])[:32]
        assessors = _drawn(debate, seed)[:ASSESSORS]
        if len(assessors) < FEWEST_ASSESSORS:
            lacking = count(FEWEST_ASSESSORS - len(assessors), "more person", "more people")
            raise Refusal("lacks-people", f"It needs {lacking} who can see it, and took no part.")
        mechanism = installed.with_rule(DebateQuality)
        terms = drawn_up(mechanism, _proposal(debate, turns))
        made = convening.convene(mechanism, terms, {_role(terms.procedure): assessors})
        held = (s.holder for s in access.state.seats if s.role != AUDIENCE and not s.blind)
        convening.let_in(made, dict.fromkeys(filter(None, held)))
        keys = [turn.key for turn in turns]
        Review.objects.create(arena=made, debate=debate, asked_by=actor, turns=keys, seed=seed)
        return made


def replace_assessor(review: Review, arena: Arena) -> None:
    """The caller holds the lock of the review's arena."""
    state = ArenaState(arena)
    sat = {seat.holder_id for seat in state.seats if seat.role != AUDIENCE}
    fresh = (p for p in _drawn(review.debate, review.seed) if p.pk not in sat)
    if not arena.is_over and (person := next(filterfalse(state.is_recused, fresh), None)):
        convening.replace(arena, _role(arena.procedure), person)


def conclude(review: Review) -> None:
    marks, debate = marks_in(review), review.debate
    review.is_rated = marks.is_rated
    review.save(update_fields=["is_rated"])
    turns = {turn.key: turn for turn in debate.contributions.standing()}
    for marked in marks.turns:
        turn = turns.get(review.turns[marked.item - 1])
        if turn and not debate.procedure.phase(turn.stage.phase).is_anonymous:
            found = {
                "review": review,
                "score": float(marked.score),
                "strengths": marked.agreed(marked.strengths),
                "failings": marked.agreed(marked.failings),
            }
            Marked.objects.update_or_create(contribution=turn, defaults=found)


def unrate(review: Review) -> None:
    """Marks that have been published cannot be subtracted without unmasking their giver."""
    Review.objects.filter(pk=review.pk).update(is_rated=False)
    Marked.objects.filter(review=review).delete()


def _role(procedure: Procedure) -> str:
    return next(role.key for role in procedure.roles if role.judges)


def _drawn(debate: Arena, seed: str) -> list[User]:
    """Answering a poll, asking a question or signalling during it is taking part."""
    seats = [seat for seat in ArenaState(debate).seats if seat.role != AUDIENCE]
    commented = debate.comments.filter(at__lte=debate.decided_at).values("author")
    spoke = User.objects.filter(
        Q(pk__in=commented) | Q(pk__in=debate.contributions.values("author"))
    )
    earlier = Seat.objects.filter(arena__review__debate=debate).exclude(role=AUDIENCE)
    return convening.drawn(
        debate,
        seed,
        parties=[debate.proposer, *(seat.holder for seat in seats if seat.holder)],
        apart={
            *(person.principal for person in spoke),
            *debate.signals.values_list("person", flat=True),
        },
        last=set(earlier.values_list("holder", flat=True)),
    )


def _proposal(debate: Arena, turns: list[Contribution]) -> ArenaProposal:
    """It names the debate by number, since it is not closed to those who are recused there."""
    procedure, word = debate.procedure, debate.procedure.words.round.capitalize()
    rounds = dict.fromkeys(turn.stage.round for turn in turns)
    narrowing = by_round(Access(AnonymousUser(), debate))
    items = [
        *(
            (f"{word} {t.stage.round}: {procedure.phase(t.stage.phase).label}", {"turn": "a turn"})
            for t in turns
        ),
        *(
            (f"{word} {number}", {"round": narrowing.get(number, "as a whole")})
            for number in rounds
        ),
        ("How minds moved", {"polls": "from the first poll to the last"}),
    ]
    return ArenaProposal(
        question=f"How well was debate {debate.pk} argued?",
        background=f"Read [the debate]({debate.get_absolute_url()}) first, with how minds moved.",
        audience=debate.audience,
        lab=debate.terms.lab,
        notice=debate.terms.notice,
        items=[text for text, _ in items],
        details=[details for _, details in items],
    )
