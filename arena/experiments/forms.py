"""Validation beyond these forms' shape belongs to the actions."""

from typing import Any

from django import forms

from arena.base.forms import Form, request_key_field, sentences, yes_or_no
from arena.base.text import shorten
from arena.engine import Arena
from arena.experiments.access import audiences
from arena.experiments.actions.planning import Plan
from arena.experiments.models import Commitment, ExperimentResult
from arena.knowledge.forms import MOST_OFFERED, SharedForm
from arena.knowledge.queries import finding
from arena.people.models import User
from arena.people.queries import members


def _percentage(label: str, help_text: str = "") -> forms.IntegerField:
    return forms.IntegerField(label=f"{label} (%)", help_text=help_text, min_value=0, max_value=100)


class PlanForm(SharedForm):
    title = forms.CharField(label="The experiment, in a line")
    design = forms.CharField(
        help_text="Who or what is studied, what is compared, and what is measured. Markdown.",
        widget=forms.Textarea({"rows": 6}),
    )
    positive = sentences("What counts as a positive result", "So plainly that both sides agree.")
    favours = yes_or_no("A positive result would count", "For the claim", "Against the claim")
    cost = forms.DecimalField(required=False, help_text="A rough figure is better than none.")
    currency = forms.CharField(required=False, initial="USD", max_length=3)
    weeks = forms.IntegerField(label="Time, in weeks", required=False)

    def __init__(self, data: Any, person: User, source: Arena | None, **options: Any) -> None:
        super().__init__(data, person, **options)
        self.choose_from("audience", audiences(person, source).items())

    def plan(self) -> Plan:
        return Plan(**{name: self.cleaned_data[name] for name in PlanForm.base_fields})


class NewPlanForm(PlanForm):
    request_key = request_key_field()

    def ask_which_question(self, person: User) -> None:
        known = finding.search(person, most=MOST_OFFERED)
        question = forms.TypedChoiceField(
            label="The question that it would settle",
            coerce=int,
            choices=[("", "Choose…"), *((one.id, shorten(one.statement, 90)) for one in known)],
        )
        self.fields = {"hypothesis": question, **self.fields}


class NewOwnerForm(Form):
    owner = forms.ModelChoiceField(members(), label="Its new owner", empty_label="Choose…")


class CommitmentForm(Form):
    side = forms.ChoiceField(
        label="Where you stand", choices=Commitment.Side.choices, widget=forms.RadioSelect
    )
    would_change = sentences("What result would change your mind")
    likely = _percentage("The chance of a positive result")
    if_positive = _percentage("Your belief in the claim, if it is positive")
    if_negative = _percentage(
        "Your belief in the claim, if it is negative", "Your belief today follows from these three."
    )
    version = forms.IntegerField(widget=forms.HiddenInput)


class ResultForm(Form):
    finding = forms.ChoiceField(
        label="The result was",
        choices=[(key, key.capitalize()) for key in ExperimentResult.Finding.values],
        widget=forms.RadioSelect,
    )
    summary = forms.CharField(
        label="What was found",
        help_text="The estimate and its interval, and any departure from the design. Markdown.",
        widget=forms.Textarea({"rows": 5}),
    )
    file = forms.FileField(label="The data", help_text="Up to 50 MB.", required=False)
    data_at = forms.CharField(
        label="Or where the data are",
        help_text="A DOI, a dataset’s number, or a web address.",
        required=False,
    )


class CorrectedResultForm(ResultForm):
    reason = sentences("Why it is corrected")


class LaterBeliefForm(Form):
    belief = _percentage("Your belief in the claim now")
    reason = sentences("Why, if that is not what you said", required=False)
