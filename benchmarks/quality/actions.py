"""Calling a debate's assessors, and keeping what they found."""

import logging
from datetime import timedelta
from itertools import filterfalse

from django.contrib.auth.models import AnonymousUser
from django.db.models import Q
from django.utils import timezone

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
    ruling_on,
)
from arena.people.actions import system_account
from arena.people.models import User
from arena.setup.actions.proposing import ArenaProposal, drawn_up
from benchmarks.quality import access as policy
from benchmarks.quality.models import Marked, Review, WantedReview
from benchmarks.quality.queries.material import argued
from benchmarks.quality.queries.remarks import DebateRemark, to_assess
from benchmarks.quality.queries.scores import marks_in
from benchmarks.quality.rules import FEWEST_ASSESSORS, DebateQuality, RemarkQuality

ASSESSORS = 3
# Time for a last comment, before the assessors' items are fixed.
GRACE = timedelta(minutes=5)
DAYS_TO_FIND_ASSESSORS = 30

logger = logging.getLogger(__name__)


def ask_for_review(*, actor: User, arena: Arena) -> Arena:
    """Whoever asks chooses nothing."""
    with acting(actor, arena) as access:
        access.require(policy.why_not_ask(access, policy.standing_review(access.arena)))
        return _convene(access.arena, actor)


def want_review(debate: Arena) -> None:
    """The caller holds the debate's lock. Drawing is slow, so it is left to the worker.

    The worker goes by the real time, even where a script has set the clock back.
    """
    WantedReview.objects.update_or_create(
        debate=debate, defaults={"due_at": timezone.now() + GRACE}
    )


def call_wanted_reviews() -> None:
    for wanted in WantedReview.objects.filter(due_at__lte=timezone.now()).select_related("debate"):
        try:
            _call(wanted.debate)
        except Exception:
            logger.exception("No assessors could be called for debate %s.", wanted.pk)


def _call(arena: Arena) -> None:
    """With too few people free to assess it, it is tried again each day, for a time."""
    with ruling_on(arena) as debate:
        wanted = WantedReview.objects.filter(debate=debate, due_at__lte=timezone.now()).first()
        if wanted is None:
            return
        try:
            is_due = policy.is_finished_debate(debate) and not debate.archived_at
            if is_due and not policy.standing_review(debate):
                _convene(debate, system_account())
        except Refusal as refusal:
            if refusal.code == "lacks-people" and wanted.attempts < DAYS_TO_FIND_ASSESSORS:
                wanted.attempts += 1
                wanted.due_at = timezone.now() + timedelta(days=1)
                wanted.save()
                return
        WantedReview.objects.filter(debate=debate).delete()


def _convene(debate: Arena, asked_by: User) -> Arena:
    state = ArenaState(debate)
    turns = list(filterfalse(state.is_withheld, argued(debate)))
    if not turns:
        raise Refusal("empty", "Nobody argued in it, so there is nothing to assess.")
    seed = digest([debate.blinding_seed, "assessors", debate.reviews.count()])[:32]
    assessors = _drawn(debate, seed)[:ASSESSORS]
    if len(assessors) < FEWEST_ASSESSORS:
        lacking = count(FEWEST_ASSESSORS - len(assessors), "more person", "more people")
        raise Refusal("lacks-people", f"It needs {lacking} who can see it, and took no part.")
    mechanism = installed.with_rule(DebateQuality)
    remarks = to_assess(debate, seed) if mechanism.procedure.rule_of(RemarkQuality) else []
    terms = drawn_up(mechanism, _proposal(debate, turns, remarks))
    made = convening.convene(mechanism, terms, {_role(terms.procedure): assessors})
    held = (s.holder for s in state.seats if s.role != AUDIENCE and not s.blind)
    convening.let_in(made, dict.fromkeys(filter(None, held)))
    Review.objects.create(
        arena=made,
        debate=debate,
        asked_by=asked_by,
        turns=[turn.key for turn in turns],
        remarks=[remark.key for remark in remarks],
        seed=seed,
    )
    WantedReview.objects.filter(debate=debate).delete()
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
    """Answering a poll, signalling or saying anything that is to be assessed is taking part."""
    seats = [seat for seat in ArenaState(debate).seats if seat.role != AUDIENCE]
    commented = debate.comments.values("author")
    spoke = User.objects.filter(
        Q(pk__in=commented) | Q(pk__in=debate.contributions.values("author"))
    )
    # Whoever has assessed it before comes last, and so does anyone with an assessment to do.
    busy = Q(arena__review__isnull=False, arena__status=Arena.Status.RUNNING, has_spoken=False)
    earlier = Seat.objects.filter(Q(arena__review__debate=debate) | busy).exclude(role=AUDIENCE)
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


def _proposal(
    debate: Arena, turns: list[Contribution], remarks: list[DebateRemark]
) -> ArenaProposal:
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
        *((remark.title, {"remark": "on its own"}) for remark in remarks),
    ]
    subject = debate.quoted if debate.audience == Arena.Audience.PUBLIC else f"debate {debate.pk}"
    return ArenaProposal(
        question=f"How well was {subject} argued?",
        background=f"Read [the debate]({debate.get_absolute_url()}) first, with how minds moved.",
        audience=debate.audience,
        lab=debate.terms.lab,
        notice=debate.terms.notice,
        items=[text for text, _ in items],
        details=[details for _, details in items],
    )
