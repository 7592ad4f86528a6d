"""Fields that are answered in words."""

from random import Random
from typing import Any

from django.core.exceptions import ValidationError
from django.core.validators import validate_email
from django.utils.safestring import SafeString

from arena.base import text
from arena.catalogue.fields import linting
from arena.evidence import claims
from arena.spec.fields.base import FIELD_TYPES, Field, FieldContext, FieldError, FormData
from arena.spec.fields.writing import MOST_CHARACTERS, checked_text

MOST_POINTS = 100
MOST_ADDRESS = 254


@FIELD_TYPES.add
class Prose(Field):
    type: str = "prose"
    # A short answer, shown beside its label even when it is required.
    brief: bool = False
    # It is refused if it names anyone who takes part, or an engine.
    unsigned: bool = False

    is_writing = True

    @property
    def stands_alone(self) -> bool:
        return self.required and not self.brief

    @property
    def checks_names(self) -> bool:
        return self.unsigned

    def clean(self, value: Any, context: FieldContext) -> str | None:
        written = checked_text(value)
        if self.unsigned:
            engines = linting.off_topic(linting.ENGINES, context.topic)
            lines = written.split("\n")
            if found := list(linting.leaks(lines, engines, context.names, first_person=False)):
                raise FieldError(linting.for_repair(found, written))
        return written or None

    def json_schema(self, context: FieldContext) -> dict[str, Any]:
        return {"type": "string", "maxLength": MOST_CHARACTERS, "contentMediaType": "text/markdown"}

    def show(self, value: str, context: FieldContext) -> SafeString:
        return context.as_html(value)

    def writing(self, value: Any) -> str:
        return value[: 4 * MOST_CHARACTERS] if isinstance(value, str) else ""

    def sample(self, random: Random, words: str, context: FieldContext) -> str:
        return words


@FIELD_TYPES.add
class Points(Field):
    """A list, typed one point to a line."""

    type: str = "list"

    is_writing = True
    template = "fields/list.html"

    def read(self, form: FormData, name: str, context: FieldContext) -> list[str]:
        return [
            line.removeprefix("- ").removeprefix("• ") for line in text.lines(form.get(name, ""))
        ]

    def clean(self, value: Any, context: FieldContext) -> list[str] | None:
        if not isinstance(value, list | None):
            raise FieldError("This must be a list.")
        points = text.lines(checked_text("\n".join(map(checked_text, value or []))))
        if len(points) > MOST_POINTS:
            raise FieldError(f"This has {len(points):,} lines, and the limit is {MOST_POINTS}.")
        return points or None

    def json_schema(self, context: FieldContext) -> dict[str, Any]:
        return {"type": "array", "items": {"type": "string"}, "maxItems": MOST_POINTS}

    def show(self, value: list[str], context: FieldContext) -> list[SafeString]:
        return [context.as_html(point, inline=True) for point in value]

    def describe(self, value: list[str], context: FieldContext) -> str:
        return "; ".join(value)

    def writing(self, value: Any) -> str:
        return "\n".join(map(str, value))[:MOST_CHARACTERS] if isinstance(value, list) else ""

    def sample(self, random: Random, words: str, context: FieldContext) -> list[str]:
        return [words]


@FIELD_TYPES.add
class Email(Field):
    type: str = "email"

    def clean(self, value: Any, context: FieldContext) -> str | None:
        if not (address := text.visible(checked_text(value) or "", "\u200c\u200d")):
            return None
        try:
            validate_email(address if len(address) <= MOST_ADDRESS else "")
        except ValidationError:
            raise FieldError(f"“{text.shorten(address)}” is not an email address.") from None
        return address.lower()

    def json_schema(self, context: FieldContext) -> dict[str, Any]:
        return {"type": "string", "format": "email"}

    def sample(self, random: Random, words: str, context: FieldContext) -> str:
        return f"{random.getrandbits(64):x}@rehearsal.invalid"


@FIELD_TYPES.add
class Claims(Points):
    """One on each line, kept as it was typed."""

    type: str = "claims"

    asked_with = "fields/list_input.html"

    def clean(self, value: Any, context: FieldContext) -> list[str] | None:
        lines = super().clean(value, context)
        for line in lines or []:
            if claims.marked(line) is None:
                raise FieldError(
                    f"“{text.shorten(line)}” is not a cause, a verb and an effect. Use “causes”, "
                    "“increases”, “decreases” or “does not affect”, with a few words on each side. "
                    "State one claim of your own, with its cause first. Put any denial or hedge "
                    "by the verb: “does not increase”, “may increase”."
                )
        return lines

    def sample(self, random: Random, words: str, context: FieldContext) -> list[str]:
        return [f"{words} increases a scripted effect"]
