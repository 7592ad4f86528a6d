"""The forms of a lab's pages."""

from typing import Any

from django import forms

from arena.base.forms import Form, sentences
from arena.labs import queries
from arena.people.models import Lab


class LabForm(Form):
    name = forms.CharField(label="Name")
    purpose = sentences("What it works on", "Shown to those whom you invite.", required=False)


class LabInvitationForm(Form):
    def __init__(self, data: Any, lab: Lab) -> None:
        super().__init__(data)
        self.fields["person"] = forms.ModelChoiceField(
            queries.invitable(lab),
            label="Who",
            empty_label="Choose someone",
            help_text="They need an account on this site first.",
        )


class PublicationForm(Form):
    audience = forms.ChoiceField(
        label="Who will be able to read it",
        choices=[
            ("members", "Every member of this site"),
            ("public", "Anyone, signed in or not"),
        ],
        initial="members",
        widget=forms.RadioSelect,
    )
