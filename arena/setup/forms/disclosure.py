"""Disclosing a conflict, on taking a seat or later."""

from typing import Any

from django import forms

from arena.base.forms import sentences
from arena.base.text import shorten
from arena.people.queries import interests_of
from arena.process.actions.seating import Acceptance, Disclosure
from arena.process.models import Office
from arena.web.forms.acts import ActForm


class ItemForm(ActForm):
    item = forms.TypedChoiceField(label="It concerns", coerce=int, empty_value=None, required=False)

    def prepare(self) -> None:
        items = [(n, f"Only: {shorten(text)}") for n, text in enumerate(self.access.terms.items, 1)]
        self.choose_from("item", [("", "All of it"), *items])
        if len(items) < 2:
            del self.fields["item"]


class DisclosureForm(ItemForm):
    has_conflict = forms.ChoiceField(
        label="Do you have a conflict of interest?",
        help_text="Such as a stake in the outcome, or close ties to anyone involved.",
        choices=[
            ("no", "No, none"),
            ("yes", "Yes, or perhaps: let an officer decide"),
            ("benefit", "I would benefit directly: recuse me now"),
            ("aside", "I step aside: recuse me now"),
        ],
        widget=forms.RadioSelect,
    )
    interests = forms.TypedMultipleChoiceField(
        label="Which of your declared interests apply here?",
        coerce=int,
        required=False,
        widget=forms.CheckboxSelectMultiple,
    )
    conflict = sentences("If so, what is it?", "Only conflict officers see this.", required=False)

    field_order = ["has_conflict", "interests", "conflict", "item"]

    def prepare(self) -> None:
        super().prepare()
        if not self.access.state.officers(Office.Kind.CONFLICT_OFFICER):
            chair = self.access.procedure.presiding_role.label.lower()
            self.fields[
                "conflict"
            ].help_text = f"With no conflict officer here, the {chair} reads this."
        declared = interests_of(self.access.member.account) if self.access.member.account else []
        self.choose_from("interests", [(interest.pk, str(interest)) for interest in declared])
        if not declared:
            del self.fields["interests"]

    def clean(self) -> None:
        data = self.cleaned_data
        said = data.get("conflict") or data.get("interests")
        if data.get("has_conflict") == "yes" and not said:
            self.add_error("conflict", "Say what it is.")
        elif data.get("has_conflict") == "no" and said:
            self.add_error("conflict", "Leave this empty, or choose “Yes, or perhaps”.")


def disclosure(data: dict[str, Any]) -> Disclosure:
    return Disclosure(
        details=data["conflict"],
        interests=tuple(data.get("interests", ())),
        item=data.get("item"),
        steps_aside=data["has_conflict"] == "aside",
        direct_benefit=data["has_conflict"] == "benefit",
    )


def acceptance(version: int | None, form: DisclosureForm | None) -> Acceptance:
    return Acceptance(version, disclosure(form.cleaned_data) if form else None)
