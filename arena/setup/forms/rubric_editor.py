"""The table in which a proposer edits a rubric."""

import re
from collections.abc import Sequence
from typing import Any

from django import forms
from django.forms import BoundField

from arena.base.refusals import Invalid
from arena.base.text import one_line
from arena.spec import RubricSet
from arena.spec.fields.base import Dimension
from arena.spec.schema import MOST_DIMENSIONS
from arena.spec.terms import CATALOGUE

SPARE_LINES = 2
SCALE = re.compile(r"(-?[0-9]{1,3}) ?(?:-|–|to|\.\.) ?(-?[0-9]{1,3})")
COLUMNS = ("label", "weight", "scale", "best", "evidence")
DIRECTIONS = [("high", "High"), ("low", "Low")]


def scale_ends(written: str, field: str) -> tuple[int, int]:
    match = SCALE.fullmatch(one_line(written))
    if match is None or int(match[1]) >= int(match[2]):
        raise Invalid(field, "Give a scale from its low end to its high end, such as 0-5.")
    return int(match[1]), int(match[2])


class RubricEditor:
    """Each set has its own dimensions, then the catalogue's, then blank lines.

    A line counts if it has a weight.
    """

    def __init__(self, form: forms.Form, rubrics: Sequence[RubricSet]) -> None:
        self.form, self.rubrics = form, rubrics
        form.fields["rubric"] = forms.TypedChoiceField(
            label="Dimensions to score",
            choices=[(number, rubric.label) for number, rubric in enumerate(rubrics)],
            coerce=int,
            initial=0,
            widget=forms.RadioSelect if len(rubrics) > 1 else forms.HiddenInput,
        )
        form.fields["signal_weight"] = forms.IntegerField(
            label="Weight of the audience’s signals",
            help_text="At 0 they are advisory.",
            min_value=0,
            max_value=1000,
            initial=rubrics[0].signal_weight,
            required=False,
        )
        for number, rubric in enumerate(rubrics):
            for line, dimension in enumerate(self._lines(rubric)):
                self._add_line(f"rubric-{number}-{line}", rubric, line, dimension)

    def _lines(self, rubric: RubricSet) -> list[Dimension | None]:
        own = {dimension.label.casefold() for dimension in rubric.dimensions}
        offered = (dimension for dimension in CATALOGUE if dimension.label.casefold() not in own)
        return [*rubric.dimensions, *offered, *[None] * SPARE_LINES]

    def _add_line(self, name: str, rubric: RubricSet, line: int, known: Dimension | None) -> None:
        def named(what: str) -> dict[str, str]:
            return {"aria-label": f"{what} of {known.label if known else f'dimension {line + 1}'}"}

        used = known if line < len(rubric.dimensions) else None
        ends = used or rubric.dimensions[0]
        fields = [
            forms.CharField(
                max_length=120, initial=known and known.label, widget=forms.TextInput(named("Name"))
            ),
            forms.IntegerField(
                min_value=0,
                max_value=1000,
                initial=used and used.weight,
                widget=forms.NumberInput(named("Weight")),
            ),
            forms.CharField(
                initial=f"{ends.low}-{ends.high}", widget=forms.TextInput(named("Scale"))
            ),
            forms.ChoiceField(
                choices=DIRECTIONS,
                initial="low" if known and known.lower_is_better else "high",
                widget=forms.Select(named("Best end")),
            ),
            forms.CharField(
                max_length=200,
                initial=known and known.evidence,
                widget=forms.TextInput(named("Evidence required")),
            ),
        ]
        for column, field in zip(COLUMNS, fields, strict=True):
            field.required = False
            self.form.fields[f"{name}-{column}"] = field

    def tables(self) -> list[tuple[str, list[list[BoundField]]]]:
        def row(name: str) -> list[BoundField]:
            return [self.form[f"{name}-{column}"] for column in COLUMNS]

        return [
            (rubric.label, [row(f"rubric-{n}-{line}") for line in range(len(self._lines(rubric)))])
            for n, rubric in enumerate(self.rubrics)
        ]

    def edited(self) -> RubricSet:
        data = self.form.cleaned_data
        chosen, dimensions = self.rubrics[data["rubric"]], dict[str, Dimension]()
        for line, offered in enumerate(self._lines(chosen)):
            name = f"rubric-{data['rubric']}-{line}"
            cells = {column: data[f"{name}-{column}"] for column in COLUMNS}
            if dimension := _dimension(name, cells, offered):
                if dimension.label.casefold() in dimensions:
                    raise Invalid(f"{name}-label", "This dimension is in the list twice.")
                dimensions[dimension.label.casefold()] = dimension
        if not 1 <= len(dimensions) <= MOST_DIMENSIONS:
            raise Invalid("", f"Keep at least one dimension, and at most {MOST_DIMENSIONS}.")
        kept = tuple(dimensions.values())
        same = kept == chosen.dimensions or chosen.label.endswith(", edited")
        label = chosen.label if same else f"{chosen.label[:100]}, edited"
        return RubricSet(label=label, dimensions=kept, signal_weight=data["signal_weight"] or 0)


def _dimension(name: str, cells: dict[str, Any], offered: Dimension | None) -> Dimension | None:
    label = one_line(cells["label"])
    if label and cells["weight"] is None and (offered is None or label != offered.label):
        raise Invalid(f"{name}-weight", "Give a weight, or clear the name to drop it.")
    if not (label and cells["weight"]):
        return None
    low, high = scale_ends(cells["scale"], f"{name}-scale")
    return Dimension(
        label=label,
        weight=cells["weight"],
        low=low,
        high=high,
        lower_is_better=cells["best"] == "low",
        evidence=one_line(cells["evidence"]),
    )
