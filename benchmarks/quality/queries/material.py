"""What the assessors of a debate are given. It is only what any of its spectators can read."""

from fractions import Fraction
from typing import Any

from arena.catalogue.rules.shift import ShiftFigures
from arena.engine import Access, Arena, Contribution, Phase, answers, spec
from arena.methods.averages import mean
from arena.reading.cards import contribution_card
from arena.reading.history import ArenaHistory
from benchmarks.quality.models import Review
from benchmarks.quality.queries.remarks import DebateRemark, remarks_in


def argued(debate: Arena) -> list[Contribution]:
    return [
        turn
        for turn in answers.revealed(debate)
        if debate.procedure.phase(turn.stage.phase).takes_writing
    ]


def to_read(access: Access, phase: Phase) -> dict[int, list[spec.ShownValue] | DebateRemark]:
    """The turns and remarks, by item, without their authors."""
    review = Review.objects.filter(arena=access.arena).select_related("debate").first()
    if review is None or access.person is None:
        return {}
    reader = Access(access.person, review.debate, ArenaHistory(review.debate))
    if not reader.visibility.sees_arena:
        return {}
    turns = review.debate.contributions.standing().filter(key__in=review.turns)
    said = remarks_in(reader) if review.remarks else {}
    return {
        **{
            review.turns.index(turn.key) + 1: contribution_card(reader, turn).parts
            for turn in turns
            if reader.visibility.sees_content(turn)
        },
        **{item: said[key] for item, key in review.remarks_by_item.items() if key in said},
    }


def measured(arena: Arena) -> dict[str, Any]:
    review = Review.objects.filter(arena=arena).first()
    for polls in review.debate.outcome_figures() if review else []:
        if isinstance(polls, ShiftFigures) and polls.pairs:
            moves = (Fraction(abs(b - a), polls.high - polls.low) for a, b in polls.pairs)
            return {"moved": str(mean(moves))}
    return {}
