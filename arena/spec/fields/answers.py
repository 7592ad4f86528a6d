"""An answer: the values of all the fields of one turn."""

import dataclasses
from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass, replace
from functools import partial
from typing import Any

from arena.base.refusals import Refusal
from arena.evidence.citations import Citation, with_entries
from arena.spec.fields.base import Field, FieldContext, FieldError, FormData, Values
from arena.spec.fields.citations import Citations


@dataclass(frozen=True)
class ShownValue:
    """One value, ready for its template."""

    label: str
    template: str
    value: Any
    stands_alone: bool
    confidential: bool
    describe: Callable[[], str] = dataclasses.field(repr=False, compare=False)

    @property
    def text(self) -> str:
        return self.describe()


def with_writing(
    fields: Sequence[Field], values: Mapping[str, Any], context: FieldContext
) -> FieldContext:
    """A confidential field cites nothing, or its sources would show beside the open ones."""
    written = (field.writing(values.get(field.key)) for field in fields if not field.only)
    return replace(context, writing="\n".join(written))


def typed_context(
    fields: Sequence[Field], form: FormData, prefix: str, context: FieldContext
) -> FieldContext:
    others = (field for field in fields if not isinstance(field, Citations))
    written = {field.key: field.read(form, prefix + field.key, context) for field in others}
    return with_writing(fields, written, context)


def read(fields: Sequence[Field], form: FormData, prefix: str, context: FieldContext) -> Values:
    context = typed_context(fields, form, prefix, context)
    return {field.key: field.read(form, prefix + field.key, context) for field in fields}


def clean(
    fields: Sequence[Field], values: Mapping[str, Any], context: FieldContext
) -> tuple[Values, dict[str, str]]:
    """The values to store, and what is wrong with each of the others."""
    context = with_writing(fields, values, context)
    keys = {field.key for field in fields}
    errors = {key: "This turn has no such field." for key in values if key not in keys}
    cleaned = {}
    for field in fields:
        try:
            value = field.clean(values.get(field.key), context)
        except (FieldError, Refusal) as error:
            errors[field.key] = str(error)
            continue
        if value is not None:
            cleaned[field.key] = value
        elif field.required and not field.offers_nothing(context):
            errors[field.key] = field.missing()
        elif field.only:
            cleaned[field.key] = None  # Sealed like any value, so that its absence is secret too.
    labels = {field.key: field.label for field in fields}
    for field in fields:
        if field.instead and errors.get(field.key) == field.missing():
            errors[field.key] += f" Or else fill in “{labels[field.instead]}”."
            if cleaned.get(field.instead):
                del errors[field.key]
        value = cleaned.get(field.key)
        needing = value == field.needs_for if field.needs_for else value is not None
        if field.needs and needing and not cleaned.get(field.needs):
            errors.setdefault(
                field.needs, f"“{labels[field.key]}” is filled in, so this is needed."
            )
    return cleaned, errors


def pack(fields: Sequence[Field], by_item: Mapping[int | None, Values]) -> Values:
    """One answer about all items. Each field's value is then a table, by item number."""
    packed = dict(by_item.get(None, {}))
    for key in (field.key for field in fields if not field.once):
        packed[key] = {str(n): v[key] for n, v in by_item.items() if n and v.get(key) is not None}
    return packed


def unpack(fields: Sequence[Field], values: Mapping[str, Any]) -> dict[int | None, Values]:
    """What was asked once is under None, which is always there."""
    by_item: dict[int | None, Values] = {None: {}}
    for field in (field for field in fields if values.get(field.key) is not None):
        if field.once:
            by_item[None][field.key] = values[field.key]
            continue
        for number, value in values[field.key].items():
            by_item.setdefault(int(number), {})[field.key] = value
    return by_item


def citations_in(fields: Sequence[Field], values: Mapping[str, Any]) -> list[Citation]:
    cited = (values.get(field.key) or [] for field in fields if isinstance(field, Citations))
    return [Citation.of(citation) for group in cited for citation in group]


def show(
    fields: Sequence[Field], values: Mapping[str, Any], context: FieldContext
) -> list[ShownValue]:
    if not context.citations and (cited := citations_in(fields, values)):
        context = replace(context, citations=tuple(with_entries(cited, context.library)))
    return [
        ShownValue(
            label=field.label,
            template=field.template,
            value=field.show(values[field.key], context),
            describe=partial(field.describe, values[field.key], context),
            stands_alone=field.stands_alone and not field.only,
            confidential=bool(field.only),
        )
        for field in fields
        if values.get(field.key) is not None
    ]


def show_packed(
    fields: Sequence[Field], values: Mapping[str, Any], context: FieldContext
) -> list[ShownValue]:
    """One answer about all items, each part labelled with its item."""
    by_item = unpack(fields, values)
    return [
        replace(part, label=f"{part.label}, on {item}" if item else part.label, stands_alone=False)
        for item in sorted(by_item, key=lambda item: item or 0)
        for part in show(fields, by_item[item], context)
    ]


def json_schema(fields: Sequence[Field], context: FieldContext) -> dict[str, Any]:
    properties = {
        field.key: {"title": field.label, "description": field.help, **field.json_schema(context)}
        for field in fields
    }
    always = (
        field
        for field in fields
        if not (field.given or field.unless or field.once or field.instead)
    )
    return {
        "$schema": "https://json-schema.org/draft/2020-12/schema",
        "type": "object",
        "properties": properties,
        "required": [
            f.key
            for f in always
            if (f.required and not f.offers_nothing(context)) or properties[f.key].get("minItems")
        ],
        "additionalProperties": False,
    }
