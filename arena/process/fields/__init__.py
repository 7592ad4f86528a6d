"""Field types: the questions that a turn can ask. Importing a module registers its types."""

from arena.process.fields import (
    amounts,
    attachments,
    ballots,
    citations,
    claims,
    moments,
    numbers,
    quantities,
    ranking,
    rubric,
    screening,
    studies,
    words,
)
from arena.process.fields.base import AnyField, Context, Field, FieldError, FormData, Values

__all__ = [
    "AnyField",
    "Context",
    "Field",
    "FieldError",
    "FormData",
    "Values",
    "amounts",
    "attachments",
    "ballots",
    "citations",
    "claims",
    "moments",
    "numbers",
    "quantities",
    "ranking",
    "rubric",
    "screening",
    "studies",
    "words",
]
