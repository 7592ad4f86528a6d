"""A moment that has passed."""

from datetime import UTC, datetime
from random import Random
from typing import Any

from django.utils import timezone

from arena.base import clock
from arena.process.fields.base import Context, Field, FieldError, register


class Moment(Field):
    """One that names no zone is in its author's own. It is stored in UTC."""

    type: str = "moment"

    def clean(self, value: Any, context: Context) -> str | None:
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

    def json_schema(self, context: Context) -> dict[str, Any]:
        return {"type": "string", "format": "date-time"}

    def describe(self, value: str, context: Context) -> str:
        return f"{value[:10]} at {value[11:16]} UTC"

    def sample(self, random: Random, words: str, context: Context) -> str | None:
        return clock.now().isoformat() if self.required else None


register(Moment)
