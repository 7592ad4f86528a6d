"""Decision rules: pure functions from answers to results. Importing a module registers its rule."""

from arena.process.rules import (
    assessment,
    medians,
    plurality,
    ranked,
    ruling,
    scorecards,
    shift,
    vote,
)
from arena.process.rules.base import Answer, AnyRule, Figures, Rule, Tally

__all__ = [
    "Answer",
    "AnyRule",
    "Figures",
    "Rule",
    "Tally",
    "assessment",
    "medians",
    "plurality",
    "ranked",
    "ruling",
    "scorecards",
    "shift",
    "vote",
]
