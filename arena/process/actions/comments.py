"""Corrections, and questions from the audience."""

from datetime import timedelta

from arena.base import clock
from arena.base.refusals import Refusal
from arena.base.text import checked
from arena.people.models import User
from arena.process import facts
from arena.process.actions.acting import acting
from arena.process.actions.record import record
from arena.process.models import Arena, Comment
from arena.process.queries.answers import visible_contribution

MOST_CORRECTION = 5_000
MOST_QUESTION = 1_000
QUESTIONS_ALLOWED, QUESTION_MINUTES = 3, 5


def correct(*, actor: User, arena: Arena, contribution: str, text: str) -> Comment:
    """The original stays, and the correction is shown with it."""
    with acting(actor, arena) as access:
        original = visible_contribution(access, contribution)
        access.require(access.why_not_correct(original))
        text = checked(text, field="text", most=MOST_CORRECTION, missing="Write the correction.")
        if sent := original.comments.filter(text=text).first():
            return sent
        correction = Comment(
            arena=arena, kind=Comment.Kind.CORRECTION, about=original, author=actor, text=text
        ).append()
        fact = facts.Corrected(original.stage.number, original.role, actor.pk, correction.digest)
        record(access.arena, fact, by=actor)
        return correction


def ask(*, actor: User, arena: Arena, text: str) -> Comment:
    with acting(actor, arena) as access:
        access.require(access.why_not_ask())
        text = checked(text, field="text", most=MOST_QUESTION, missing="Write your question.")
        own = arena.comments.filter(kind=Comment.Kind.QUESTION, author=actor)
        if sent := own.filter(text=text).first():
            return sent
        recent = own.filter(at__gt=clock.now() - timedelta(minutes=QUESTION_MINUTES))
        if recent.count() >= QUESTIONS_ALLOWED:
            raise Refusal(
                "too-many-questions",
                f"You can ask {QUESTIONS_ALLOWED} questions in {QUESTION_MINUTES} minutes. "
                "Wait a little, then send this one.",
            )
        question = Comment(
            arena=arena, kind=Comment.Kind.QUESTION, author=actor, text=text
        ).append()
        record(access.arena, facts.Asked(question.digest), by=actor)
        return question
