"""An answer: the values of all the fields of one turn."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, replace
from typing import Any

from arena.evidence.citations import Citation
from arena.process.fields.base import Context, Field, FieldError, FormData, Values
from arena.process.fields.citations import Citations


@dataclass(frozen=True)
class Shown:
    """One value, ready for its template."""

    label: str
    template: str
    value: Any
    text: str
    stands_alone: bool


def with_writing(fields: Sequence[Field], values: Mapping[str, Any], context: Context) -> Context:
    return replace(context, writing="\n".join(f.writing(values.get(f.key)) for f in fields))


def typed_context(
    fields: Sequence[Field], form: FormData, prefix: str, context: Context
) -> Context:
    written = {f.key: f.read(form, prefix + f.key, context) for f in fields if f.is_writing}
    return with_writing(fields, written, context)


def read(fields: Sequence[Field], form: FormData, prefix: str, context: Context) -> Values:
    context = typed_context(fields, form, prefix, context)
    return {field.key: field.read(form, prefix + field.key, context) for field in fields}


def clean(
    fields: Sequence[Field], values: Mapping[str, Any], context: Context
) -> tuple[Values, dict[str, str]]:
    """The values to store, and what is wrong with each of the others."""
    context = with_writing(fields, values, context)
    keys = {field.key for field in fields}
    errors = {key: "This turn has no such field." for key in values if key not in keys}
    cleaned = {}
    for field in fields:
        try:
            value = field.clean(values.get(field.key), context)
        except FieldError as error:
            errors[field.key] = str(error)
            continue
        if value is not None:
            cleaned[field.key] = value
        elif field.required:
            errors[field.key] = field.missing()
    return cleaned, errors


def citations_in(fields: Sequence[Field], values: Mapping[str, Any]) -> list[Citation]:
    cited = (values.get(field.key, []) for field in fields if isinstance(field, Citations))
    return [Citation(**citation) for group in cited for citation in group]


def show(fields: Sequence[Field], values: Mapping[str, Any], context: Context) -> list[Shown]:
    context = replace(context, citations=context.citations or tuple(citations_in(fields, values)))
    return [
        Shown(
            label=field.label,
            template=field.template,
            value=field.show(values[field.key], context),
            text=field.describe(values[field.key], context),
            stands_alone=field.stands_alone,
        )
        for field in fields
        if field.key in values
    ]
