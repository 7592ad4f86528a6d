"""What any answer in words must be."""

from typing import Any

from arena.base import text
from arena.spec.fields.base import FieldError

MOST_CHARACTERS = 50_000


def checked_text(value: Any) -> str:
    if not isinstance(value, str | None):
        raise FieldError("This must be text.")
    cleaned = text.plain(value or "").strip()
    if problem := text.too_long(cleaned, MOST_CHARACTERS):
        raise FieldError(problem)
    return cleaned
