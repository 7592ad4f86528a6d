"""A moment that has passed."""

from datetime import UTC, datetime
from random import Random
from typing import Any

from django.utils import timezone

from arena.base import clock
from arena.spec.fields.base import FIELD_TYPES, Field, FieldContext, FieldError


@FIELD_TYPES.add
class Moment(Field):
    """One that names no zone is in its author's own. It is stored in UTC."""

    type: str = "moment"

    takes = {"type": "string", "format": "date-time"}

    def clean(self, value: Any, context: FieldContext) -> str | None:
        if value in (None, ""):
            return None
        try:
            given = datetime.fromisoformat(str(value).strip())
            moment = (given if given.tzinfo else timezone.make_aware(given)).astimezone(UTC)
        except (ValueError, OverflowError):
            raise FieldError("Give a date and a time, such as 2031-03-03 14:00.") from None
        if moment > clock.now():
            raise FieldError("That is still to come.")
        return moment.isoformat(timespec="seconds")

    def describe(self, value: str, context: FieldContext) -> str:
        return f"{value[:10]} at {value[11:16]} UTC"

    def sample(self, random: Random, words: str, context: FieldContext) -> str | None:
        return clock.now().isoformat() if self.required else None
