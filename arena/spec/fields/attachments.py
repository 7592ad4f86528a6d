"""Fields that point at something: an uploaded file, or exhibits that were admitted."""

from collections.abc import Mapping, Sequence
from dataclasses import asdict, dataclass, replace
from random import Random
from typing import Any

from arena.base.text import listing
from arena.evidence import copies
from arena.spec.fields.base import (
    FIELD_TYPES,
    Attachment,
    Field,
    FieldContext,
    FieldError,
    FormData,
)
from arena.spec.fields.shapes import Checkboxes


@dataclass(frozen=True)
class Download:
    file: Attachment
    address: str


@FIELD_TYPES.add
class File(Field):
    """Answered with the digest of a file that its author has uploaded to this arena."""

    type: str = "file"

    template = "fields/file.html"
    takes_file = True
    if_missing = "Attach a file."
    takes = {"type": "string", "$comment": "The digest that `files.upload` returned."}

    def read(self, form: FormData, name: str, context: FieldContext) -> str:
        return "" if form.get(f"{name}-remove") else form.get(name, "")

    def widget(self, form: FormData, name: str, context: FieldContext) -> Attachment | None:
        return uploaded(self.read(form, name, context), context)

    def clean(self, value: Any, context: FieldContext) -> dict[str, Any] | None:
        if value in (None, ""):
            return None
        upload = uploaded(value, context)
        if upload is None:
            raise FieldError("You have not uploaded that file here.")
        if context.anonymous:
            upload = replace(upload, name=self.key + copies.known_extension(upload.name))
        return asdict(upload)

    def anonymised(self, value: dict[str, Any]) -> dict[str, Any]:
        """As the cleaned copy is, since the original's digest or size could be found elsewhere.

        A file from before copies were made has neither, until it is first downloaded.
        """
        shown = value | {"name": self.key + copies.known_extension(value["name"])}
        cleaning = copies.made(value["digest"], blind=True)
        if cleaning is None or cleaning.overran:
            return shown | {"digest": "", "size": 0}
        return shown | {"digest": cleaning.copy, "size": cleaning.size} if cleaning.copy else shown

    def show(self, value: dict[str, Any], context: FieldContext) -> Download:
        return Download(Attachment(**value), context.files_at and f"{context.files_at}{self.key}/")

    def describe(self, value: dict[str, Any], context: FieldContext) -> str:
        return f"{value['name']} (SHA-256 {value['digest']})" if value["digest"] else value["name"]

    def sample(self, random: Random, words: str, context: FieldContext) -> str:
        return next(u.digest for u in reversed(context.uploads) if u.name == f"{self.key}.txt")

    def sample_file(self, random: Random, words: str, context: FieldContext) -> str:
        """The text of what a scripted participant uploads."""
        return words


def anonymised(fields: Sequence[Field], values: Mapping[str, Any]) -> dict[str, Any]:
    """An answer's values, for a reader who may not know its author."""
    shown = dict(values)
    for field in fields:
        if isinstance(field, File) and (value := values.get(field.key)):
            by_item = {n: field.anonymised(v) for n, v in value.items() if n.isdigit()}
            shown[field.key] = by_item or field.anonymised(value)
    return shown


def uploaded(digest: object, context: FieldContext) -> Attachment | None:
    return next((upload for upload in reversed(context.uploads) if upload.digest == digest), None)


@FIELD_TYPES.add
class Exhibits(Checkboxes):
    """Answered with the item numbers of admitted exhibits."""

    type: str = "exhibits"

    def boxes(self, context: FieldContext) -> dict[int, str]:
        return dict(context.exhibits)

    def not_offered(self) -> str:
        return "You may rely only on exhibits that were admitted."

    def offers_nothing(self, context: FieldContext) -> bool:
        return not context.exhibits

    def describe(self, value: list[int], context: FieldContext) -> str:
        return listing(title for number, title in context.exhibits if number in value)

    def sample(self, random: Random, words: str, context: FieldContext) -> list[int]:
        return [number for number, _ in context.exhibits[:1]]
