"""Which points each score of a rubric rests on."""

from random import Random
from typing import Any

from django.utils.html import format_html, format_html_join
from django.utils.safestring import SafeString

from arena.arguments.fields.choices import link_to, on_offer
from arena.base.text import one_line, shorten
from arena.engine import Field, FieldContext, FieldError, FormData, spec


@spec.FIELD_TYPES.add
class ScoreLinks(Field):
    """The labels of points, by the label of a dimension."""

    type: str = "score_links"

    follows_state = True
    template = "fields/list.html"

    def widget(self, form: FormData, name: str, context: FieldContext) -> dict[str, Any]:
        named = ((f"{name}-{one.label}", one) for one in on_offer(context).statements)
        rows = [(select, one, form.get(select, "")) for select, one in named]
        never = [row for row in rows if row[1].label in on_offer(context).ignored]
        groups = {"Never answered": never, "The rest": [row for row in rows if row not in never]}
        return {
            "groups": [group for group in groups.items() if group[1]],
            "dimensions": [dimension.label for dimension in context.rubric],
        }

    def read(self, form: FormData, name: str, context: FieldContext) -> dict[str, list[str]]:
        linked: dict[str, list[str]] = {}
        for one in on_offer(context).statements:
            if dimension := form.get(f"{name}-{one.label}"):
                linked.setdefault(dimension, []).append(one.label)
        return linked

    def clean(self, value: Any, context: FieldContext) -> dict[str, list[str]] | None:
        value = {} if value is None else value
        if not isinstance(value, dict) or not all(isinstance(v, list) for v in value.values()):
            raise FieldError("Give a list of points for each dimension.")
        labels = [one.label for one in on_offer(context).statements]
        for dimension, points in value.items():
            if all(dimension != known.label for known in context.rubric):
                raise FieldError(f"The rubric has no “{shorten(one_line(str(dimension)))}”.")
            if any(point not in labels for point in points):
                raise FieldError(f"“{dimension}” is linked to something that is not a point here.")
        return {
            d: [n for n in labels if n in points] for d, points in value.items() if points
        } or None

    def json_schema(self, context: FieldContext) -> dict[str, Any]:
        offered = on_offer(context).statements
        never = [one.label for one in offered if one.label in on_offer(context).ignored]
        points = {"type": "array", "items": {"enum": [one.label for one in offered]}}
        return {
            "type": "object",
            "$comment": f"Never answered: {', '.join(never) or 'none'}.",
            "properties": {dimension.label: points for dimension in context.rubric if offered},
            "additionalProperties": False,
        }

    def show(self, value: dict[str, list[str]], context: FieldContext) -> list[SafeString]:
        return [
            format_html(
                "{}: {}",
                name,
                format_html_join(", ", "{}", ([link_to(n, context)] for n in labels)),
            )
            for name, labels in _in_order(value, context)
        ]

    def describe(self, value: dict[str, list[str]], context: FieldContext) -> str:
        return "; ".join(
            f"{name}: {', '.join(labels)}" for name, labels in _in_order(value, context)
        )

    def sample(self, random: Random, words: str, context: FieldContext) -> dict[str, list[str]]:
        labels = [one.label for one in on_offer(context).statements[:2]]
        return {dimension.label: labels for dimension in context.rubric[:1]}


def _in_order(value: dict[str, list[str]], context: FieldContext) -> list[tuple[str, list[str]]]:
    order = {dimension.label: n for n, dimension in enumerate(context.rubric)}
    return sorted(value.items(), key=lambda one: (order.get(one[0], 0), one[0]))
