"""The Senate's forms. Validation beyond their shape belongs to the actions."""

from decimal import Decimal
from typing import Any

from django import forms
from pydantic.fields import FieldInfo

from arena.base.forms import Form, WhyForm, request_key_field, sentences, yes_or_no
from arena.base.text import lines
from arena.engine import installed
from arena.people.queries import members
from governance.actions.appeals import Filing
from governance.actions.moderation import DISMISS, LONGEST_SUSPENSION
from governance.actions.proposals import Motion
from governance.checks import CHECKS
from governance.effects import ProposalEffect
from governance.effects.base import Choices
from governance.effects.rules import DefineGate
from governance.models import Appeal, Sanction


def _person(label: str, empty: str = "Choose…", *, required: bool = True) -> Any:
    return forms.ModelChoiceField(members(), label=label, empty_label=empty, required=required)


def _people(label: str, *, required: bool = True) -> Any:
    humans, widget = members().filter(owner=None), forms.CheckboxSelectMultiple
    return forms.ModelMultipleChoiceField(humans, label=label, required=required, widget=widget)


def _field_for(declared: FieldInfo) -> forms.Field:
    options: dict[str, Any] = {
        "label": declared.title,
        "help_text": declared.description or "",
        "required": declared.is_required(),
        "initial": None if declared.is_required() else declared.default,
    }
    for choices in (mark for mark in declared.metadata if isinstance(mark, Choices)):
        offered = choices.options()
        blank = [] if "" in offered else [("", "Choose…")]
        return forms.ChoiceField(choices=[*blank, *offered.items()], **options)
    kinds: dict[Any, Any] = {int: forms.IntegerField, Decimal: forms.DecimalField}
    field: forms.Field = kinds.get(declared.annotation, forms.CharField)(**options)
    return field


class WordingForm(Form):
    title = forms.CharField(label="What do you propose?", help_text="In one sentence.")
    text = forms.CharField(
        label="Text and reasons",
        required=False,
        help_text="Markdown.",
        widget=forms.Textarea({"rows": 6}),
    )


class ProposalAmendmentForm(WordingForm):
    reason = sentences("Why it should change")


class MotionForm(WordingForm):
    options = sentences(
        "Options to rank",
        "Leave it empty for yes or no. Otherwise, one on each line.",
        required=False,
    )
    secret = forms.BooleanField(label="A secret ballot, which carries no reasons", required=False)
    public = forms.BooleanField(label="Anyone can watch, signed in or not", required=False)
    request_key = request_key_field()

    def __init__(self, data: Any, kind: type[ProposalEffect], initial: dict[str, Any]) -> None:
        super().__init__(data, initial=initial)
        self.kind = kind
        self.fields.update({name: _field_for(field) for name, field in kind.model_fields.items()})
        self.order_fields(["title", *kind.model_fields])
        if not kind.takes_options:
            del self.fields["options"]

    def motion(self) -> Motion:
        data = self.cleaned_data
        return Motion(
            **{name: data[name] for name in ("title", "text", "secret", "public", "request_key")},
            kind=self.kind.key,
            effect={n: data[n] for n in self.kind.model_fields if data[n] not in (None, "")},
            options=lines(data.get("options", "")),
        )


class GateForm(Form):
    def __init__(self, data: Any) -> None:
        super().__init__(data)
        named = ("name", "transition", "mechanism")
        self.fields.update({name: _field_for(DefineGate.model_fields[name]) for name in named})
        for key, check in CHECKS.items():
            self.fields[key] = forms.IntegerField(
                label=f"{check.label}: {check.bound}", required=False
            )

    def values(self) -> dict[str, Any]:
        data = dict(self.cleaned_data)
        least = {key: data.pop(key) for key in CHECKS}
        return {**data, "checks": {key: n for key, n in least.items() if n is not None}}


class HearingForm(Form):
    chair = _person("Chair")
    witnesses = _people("Witnesses", required=False)
    parliamentarian = _person("Parliamentarian", "The chair", required=False)
    report_writer = _person("Report writer", "The chair", required=False)
    clerk = _person("Clerk", "The site’s clerks", required=False)


class FoundingForm(Form):
    people = _people("Senators")
    months = forms.IntegerField(label="Their term, in months", initial=12)
    reason = sentences("Reason", "It goes in the Senate’s journal.")


class FundingForm(Form):
    tokens = forms.DecimalField()
    to_each_member = forms.BooleanField(
        label="Give this many to each member instead, for pledges and markets", required=False
    )
    reason = sentences("Reason", "It goes in the Senate’s journal.")


class OutsidePaymentForm(Form):
    person = _person("Paid to")
    amount = forms.CharField(help_text="With its currency, such as 500 EUR.")
    reference = forms.CharField(help_text="The bank’s or the institution’s own reference.")
    memo = forms.CharField(label="What it was for")


class FilingForm(Form):
    ground = forms.ChoiceField(choices=Appeal.Ground.choices, widget=forms.RadioSelect)
    statement = forms.CharField(label="What went wrong", widget=forms.Textarea({"rows": 6}))

    def filing(self, *, late: bool) -> Filing:
        return Filing(**self.cleaned_data, asks_leave=late)


class LeaveForm(WhyForm):
    grant = yes_or_no("Leave to appeal", "Grant it", "Refuse it")

    field_order = ["grant"]


class FindingForm(Form):
    action = forms.ChoiceField(
        label="What should be done",
        choices=[
            (DISMISS, "Nothing"),
            (Sanction.Kind.WARNING, "Warn the author"),
            (Sanction.Kind.WITHHOLDING, "Withhold the words"),
            (Sanction.Kind.SUSPENSION, "Suspend the author"),
        ],
        widget=forms.RadioSelect,
    )
    days = forms.IntegerField(
        label="For a suspension: days", required=False, help_text=f"Up to {LONGEST_SUSPENSION}."
    )
    reason = sentences(
        "Reason", "The author reads it. If the words are withheld, so does everyone."
    )


class ErasureForm(Form):
    names = forms.MultipleChoiceField(label="What to destroy", widget=forms.CheckboxSelectMultiple)
    reason = sentences("Reason", "It is shown in their place, so do not repeat the words.")

    def __init__(self, data: Any, erasable: dict[str, str]) -> None:
        super().__init__(data)
        self.choose_from("names", list(erasable.items()))


class ReferralForm(Form):
    question = forms.CharField(
        label="What is to be decided",
        max_length=500,
        initial="The disputed scores are sound",
        help_text="If this is upheld the scores stand. If not, it is judged again.",
    )
    mechanism = forms.ChoiceField(
        choices=lambda: [(known.slug, known.procedure.label) for known in installed.startable()]
    )


class ClosingForm(Form):
    email = forms.EmailField(label="Type your email address to confirm")
