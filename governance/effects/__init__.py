"""What an approved proposal does. Importing a module adds its kinds."""

from governance.effects import knowledge, outcomes, people, rules, spending
from governance.effects.base import PROPOSAL_KINDS, ProposalEffect, effect_of, read_effect
