"""The core's public face. The packages that build on the engine import it from here alone."""

from arena import spec
from arena.process import facts, hooks, models, reactions, subjects
from arena.process.access import Access, ArenaState, scopes
from arena.process.actions import (
    answering,
    chairing,
    comments,
    conflicts,
    convening,
    outcomes,
    progress,
    remedies,
    requests,
    results,
    seating,
    turns,
)
from arena.process.actions.acting import acting, let_in, lock, ruling_on
from arena.process.actions.record import record
from arena.process.models import (
    Arena,
    Comment,
    Contribution,
    Hold,
    Item,
    Office,
    Outcome,
    Seat,
    Stage,
    Turn,
)
from arena.process.queries import answers, claims, editions, installed, rule_inputs, ties
from arena.process.queries.speakers import Speaker, speakers
from arena.spec import AUDIENCE, Phase, Procedure, Terms
from arena.spec.fields.base import Field, FieldContext, FieldError, FormData, Place
from arena.spec.rules import Figures, Rule, Tally

# fmt: off
__all__ = [  # noqa: RUF022
    # Rows. The rarer ones are in `models`.
    "Arena", "Comment", "Contribution", "Hold", "Item", "Office", "Outcome", "Seat", "Stage",
    "Turn", "models",
    # Who may see and do what: in one arena, and as filters for many.
    "Access", "scopes",
    # Reading, unredacted.
    "ArenaState", "answers", "claims", "editions", "installed", "rule_inputs", "speakers",
    "Speaker", "subjects", "ties",
    # The frame of an action.
    "acting", "ruling_on", "let_in", "lock", "record",
    # What people do in an arena.
    "answering", "chairing", "comments", "conflicts", "outcomes", "requests", "seating",
    # What a body above an arena does to it.
    "convening", "progress", "remedies", "results", "turns",
    # Plugging in.
    "facts", "hooks", "reactions",
    # The mechanism language. The rest of it is in `spec`.
    "AUDIENCE", "Phase", "Procedure", "Terms", "spec",
    # To add a field type, or a rule.
    "Field", "FieldContext", "FieldError", "FormData", "Rule", "Figures", "Place", "Tally",
]
# fmt: on
