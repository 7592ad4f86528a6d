"""The one screen that starts an arena, built from its mechanism."""

from typing import Any

from django import forms
from django.forms import BoundField

from arena.base import times
from arena.base.digests import random_key
from arena.base.forms import Form
from arena.base.refusals import Invalid, Refusal
from arena.base.text import lines, one_line
from arena.people.models import User
from arena.process.actions.proposing import MOST_BACKGROUND, MOST_QUESTION, Proposal
from arena.process.fields.base import Dimension
from arena.process.forms.occupants import BY_LINK, OPEN, member_choices, occupant
from arena.process.models import Arena
from arena.process.procedure import Procedure, RubricSet
from arena.process.procedure.schema import MOST_DIMENSIONS, MOST_ROUNDS

HOUR, DAY = 60, 24 * 60
LENGTHS = [
    5,
    10,
    15,
    30,
    HOUR,
    2 * HOUR,
    4 * HOUR,
    12 * HOUR,
    DAY,
    2 * DAY,
    3 * DAY,
    7 * DAY,
    14 * DAY,
]
SPARE_DIMENSIONS = 3
SPARE_SEATS = 2
AUDIENCES = [
    (Arena.Audience.INVITED, "Only people I invite"),
    (Arena.Audience.MEMBERS, "Every member of this site"),
    (Arena.Audience.PUBLIC, "Anyone, signed in or not"),
]


class StartForm(Form):
    question = forms.CharField(widget=forms.Textarea({"rows": 2}))
    background = forms.CharField(
        required=False,
        help_text=f"Definitions and scope, in Markdown. Up to {MOST_BACKGROUND:,} characters.",
        widget=forms.Textarea({"rows": 3}),
    )
    audience = forms.ChoiceField(
        label="Who can watch",
        choices=AUDIENCES,
        initial=Arena.Audience.MEMBERS,
        widget=forms.RadioSelect,
    )
    request_key = forms.CharField(max_length=100, initial=random_key, widget=forms.HiddenInput)

    def __init__(self, data: Any, procedure: Procedure, proposer: User) -> None:
        super().__init__(data)
        self.procedure = procedure
        self.longest = max(phase.minutes for phase in procedure.phases)
        self.fields["question"].label = procedure.words.question
        self.fields["question"].help_text = f"One sentence, up to {MOST_QUESTION} characters."
        if procedure.items:
            self.fields["items"] = forms.CharField(
                label=procedure.items.label,
                help_text="One on each line.",
                widget=forms.Textarea({"rows": 4}),
            )
        self._add_seats(proposer)
        self._add_timing()
        self._add_rubrics()

    def _add_seats(self, proposer: User) -> None:
        choices: list[Any] = [
            (OPEN, "Open: any member may claim it"),
            (BY_LINK, "Someone I will send a link to"),
            ("Members", member_choices(proposer)),
        ]
        for role in self.procedure.roles:
            seats = 0 if role.presides else min(role.seats.max, role.seats.min + SPARE_SEATS)
            for number in range(1, seats + 1):
                needed = number <= role.seats.min
                self.fields[f"seat-{role.key}-{number}"] = forms.ChoiceField(
                    label=f"{role.label} {number}" if seats > 1 else role.label,
                    help_text=role.summary if number == 1 else "",
                    choices=choices if needed else [("", "No seat"), *choices],
                    required=False,
                )

    def _add_timing(self) -> None:
        lengths = [(m, times.length(m)) for m in sorted({*LENGTHS, self.longest})]
        self.fields["minutes"] = forms.TypedChoiceField(
            label="Time for each turn",
            help_text="A turn ends as soon as it is answered.",
            choices=lengths,
            coerce=int,
            initial=self.longest,
        )
        for phase in self.procedure.phases:
            capped = (
                f", up to {times.length(phase.minutes)}" if phase.minutes < self.longest else ""
            )
            self.fields[f"minutes-{phase.key}"] = forms.TypedChoiceField(
                label=phase.label,
                choices=[("", f"As above{capped}"), *lengths],
                coerce=int,
                required=False,
            )
        if self.procedure.loop:
            self.fields["most_rounds"] = forms.IntegerField(
                label=f"Most {self.procedure.words.round}s",
                min_value=1,
                max_value=MOST_ROUNDS,
                initial=self.procedure.most_rounds,
                required=False,
            )

    def _add_rubrics(self) -> None:
        rubrics = self.procedure.rubrics
        if not rubrics:
            return
        self.fields["rubric"] = forms.TypedChoiceField(
            label="Dimensions to score",
            choices=[(number, rubric.label) for number, rubric in enumerate(rubrics)],
            coerce=int,
            initial=0,
            widget=forms.RadioSelect,
        )
        for number, rubric in enumerate(rubrics):
            for line in self._lines(rubric):
                known = rubric.dimensions[line] if line < len(rubric.dimensions) else None
                place = f"{rubric.label} dimension {line + 1}"
                self.fields[f"rubric-{number}-{line}-label"] = forms.CharField(
                    required=False,
                    max_length=120,
                    initial=known and known.label,
                    widget=forms.TextInput({"aria-label": place}),
                )
                self.fields[f"rubric-{number}-{line}-weight"] = forms.IntegerField(
                    required=False,
                    min_value=0,
                    max_value=1000,
                    initial=known and known.weight,
                    widget=forms.NumberInput({"aria-label": f"Weight of {place}"}),
                )

    def _lines(self, rubric: RubricSet) -> range:
        return range(min(len(rubric.dimensions) + SPARE_DIMENSIONS, MOST_DIMENSIONS))

    def seat_fields(self) -> list[BoundField]:
        return [field for field in self if field.name.startswith("seat-")]

    def timing_fields(self) -> list[BoundField]:
        return [f for f in self if f.name.startswith("minutes-") or f.name == "most_rounds"]

    def rubric_tables(self) -> list[tuple[str, list[list[BoundField]]]]:
        def row(name: str) -> list[BoundField]:
            return [self[f"{name}-label"], self[f"{name}-weight"]]

        return [
            (rubric.label, [row(f"rubric-{number}-{line}") for line in self._lines(rubric)])
            for number, rubric in enumerate(self.procedure.rubrics)
        ]

    def proposal(self) -> Proposal:
        data = self.cleaned_data
        seats: dict[str, list[Any]] = {}
        for field in self.seat_fields():
            if data[field.name]:
                seats.setdefault(field.name.split("-")[1], []).append(occupant(data[field.name]))
        return Proposal(
            question=data["question"],
            audience=data["audience"],
            seats=seats,
            background=data["background"],
            items=lines(data.get("items", "")),
            minutes={
                phase.key: data[f"minutes-{phase.key}"] or self._default_minutes(phase.minutes)
                for phase in self.procedure.phases
            },
            rubric=self._rubric(data["rubric"]) if self.procedure.rubrics else None,
            most_rounds=data.get("most_rounds"),
            request_key=data["request_key"],
        )

    def _default_minutes(self, usual: int) -> int:
        chosen: int = self.cleaned_data["minutes"]
        return chosen if usual == self.longest else min(chosen, usual)

    def _rubric(self, number: int) -> RubricSet:
        chosen, dimensions = self.procedure.rubrics[number], {}
        for line in self._lines(chosen):
            name = f"rubric-{number}-{line}"
            label = one_line(self.cleaned_data[f"{name}-label"])
            weight = self.cleaned_data[f"{name}-weight"]
            if not label or weight == 0:
                continue
            if weight is None:
                raise Invalid(f"{name}-weight", "Give a weight, or clear the name to drop it.")
            if label.casefold() in dimensions:
                raise Invalid(f"{name}-label", "This dimension is in the list twice.")
            dimensions[label.casefold()] = Dimension(label=label, weight=weight)
        if not dimensions:
            raise Invalid("rubric", "Keep at least one dimension.")
        edited = tuple(dimensions.values()) != chosen.dimensions
        label = f"{chosen.label[:100]}, edited" if edited else chosen.label
        return RubricSet(label=label, dimensions=tuple(dimensions.values()))

    def refuse(self, refusal: Refusal) -> None:
        fields = {
            f"seat-{name.removeprefix('seats.')}-1" if name.startswith("seats.") else name: message
            for name, message in refusal.fields.items()
        }
        super().refuse(Refusal(refusal.code, refusal.message, fields))
