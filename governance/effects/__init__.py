"""What an approved proposal does. Importing a module registers its kinds."""

from governance.effects import knowledge, outcomes, people, rules, spending
from governance.effects.base import EFFECTS, ProposalEffect, effect_of, read_effect, register

__all__ = [
    "EFFECTS",
    "ProposalEffect",
    "effect_of",
    "knowledge",
    "outcomes",
    "people",
    "read_effect",
    "register",
    "rules",
    "spending",
]
