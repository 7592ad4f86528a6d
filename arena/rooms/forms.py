"""Starting a meeting, and adding a citation afterwards."""

from typing import Any

from django import forms

from arena.base.forms import Form, request_key_field
from arena.engine import Procedure
from arena.people.access import labs_of
from arena.people.models import User
from arena.rooms.actions import starting


class MeetingForm(Form):
    claim = forms.CharField(
        label="The claim, or a paper’s DOI",
        required=False,
        widget=forms.Textarea({"rows": 2, "autofocus": True}),
    )
    paper = forms.CharField(label="The paper’s DOI, if you gave a claim", required=False)
    minutes = forms.IntegerField(label="Minutes", initial=starting.USUAL_MINUTES)
    audience = forms.ChoiceField(label="Who can read it afterwards")
    request_key = request_key_field()

    def __init__(
        self, data: Any, procedure: Procedure, actor: User, initial: dict[str, Any]
    ) -> None:
        super().__init__(data, initial=initial)
        self.procedure = procedure
        labs = [(f"lab:{lab.pk}", f"Those in the room, and {lab}") for lab in labs_of(actor)]
        others = [("members", "Every member"), ("public", "Anyone")]
        self.choose_from("audience", [("invited", "Only those in the room"), *labs, *others])
        self.roles = [role for role in procedure.roles if not role.presides]
        for role in self.roles:
            label = role.label if role.seats.min else f"{role.label}, if any"
            self.fields[f"name-{role.key}"] = forms.CharField(
                label=label, required=False, max_length=120
            )

    @property
    def names(self) -> list[forms.BoundField]:
        return [self[f"name-{role.key}"] for role in self.roles]

    def plan(self) -> starting.MeetingPlan:
        given = self.cleaned_data
        audience, _, lab = given["audience"].partition(":")
        return starting.MeetingPlan(
            **{name: given[name] for name in ("claim", "paper", "minutes", "request_key")},
            speakers={role.key: [given[f"name-{role.key}"]] for role in self.roles},
            audience=audience,
            lab=int(lab) if lab else None,
            mechanism=self.procedure.slug,
        )


class LaterCitationForm(Form):
    point = forms.ChoiceField(label="For")
    sources = forms.CharField(label="DOIs or PMIDs", help_text="They are marked as added later.")
