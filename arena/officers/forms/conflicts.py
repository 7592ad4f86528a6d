"""Reporting a conflict, and handling one."""

from django import forms

from arena.base.forms import sentences, yes_or_no
from arena.people.queries import members
from arena.process.models import Conflict
from arena.setup.forms.disclosure import ItemForm
from arena.web.forms.acts import ActForm


def _direct_benefit() -> forms.BooleanField:
    label = "They would benefit directly, so recuse them now, with no ruling"
    return forms.BooleanField(label=label, required=False)


class ConflictReportForm(ItemForm):
    person = forms.ModelChoiceField(members(), label="About", empty_label="Choose…")
    details = sentences("What the conflict is", "Only conflict officers see this.")
    direct_benefit = _direct_benefit()

    field_order = ["person", "details", "item"]


class ClearForm(ActForm):
    reason = sentences("Why it is no conflict", "Only conflict officers see this.")


class ProposalForm(ItemForm):
    remedy = forms.ChoiceField(choices=Conflict.Remedy.choices, widget=forms.RadioSelect)
    reason = sentences(
        "What you propose, and why",
        "Whoever rules reads this, and not the details. So does the person, if it is a mitigation.",
    )
    direct_benefit = _direct_benefit()

    field_order = ["remedy", "item", "reason"]

    def prepare(self) -> None:
        super().prepare()
        if any(case.key == self.on and case.item for case in self.access.state.conflicts):
            self.fields.pop("item", None)


class ConflictRulingForm(ActForm):
    agree = yes_or_no("Your ruling", "Adopt the proposal", "Send it back")
    reason = sentences("Reason", "Only conflict officers see this.")
