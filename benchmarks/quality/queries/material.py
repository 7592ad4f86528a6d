"""What the assessors of a debate are given. It is only what any of its spectators can read."""

from fractions import Fraction
from typing import Any

from arena.catalogue.rules.shift import ShiftFigures
from arena.engine import Access, Arena, Contribution, Phase, answers, spec
from arena.methods.averages import mean
from arena.reading.cards import contribution_card
from arena.reading.history import ArenaHistory
from benchmarks.quality.models import Review


def argued(debate: Arena) -> list[Contribution]:
    return [
        turn
        for turn in answers.revealed(debate)
        if debate.procedure.phase(turn.stage.phase).takes_writing
    ]


def turns_to_read(access: Access, phase: Phase) -> dict[int, list[spec.ShownValue]]:
    """By item, without their authors."""
    review = Review.objects.filter(arena=access.arena).select_related("debate").first()
    if review is None or access.person is None:
        return {}
    reader = Access(access.person, review.debate, ArenaHistory(review.debate))
    turns = (
        review.debate.contributions.standing().filter(key__in=review.turns)
        if reader.visibility.sees_arena
        else []
    )
    return {
        review.turns.index(turn.key) + 1: contribution_card(reader, turn).parts
        for turn in turns
        if reader.visibility.sees_content(turn)
    }


def measured(arena: Arena) -> dict[str, Any]:
    review = Review.objects.filter(arena=arena).first()
    for polls in review.debate.outcome_figures() if review else []:
        if isinstance(polls, ShiftFigures) and polls.pairs:
            moves = (Fraction(abs(b - a), polls.high - polls.low) for a, b in polls.pairs)
            return {"moved": str(mean(moves))}
    return {}
