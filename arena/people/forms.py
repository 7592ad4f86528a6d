from typing import Any

from django import forms
from django.db.models import Q

from arena.base.forms import Form
from arena.base.times import zone_choices
from arena.people.actions import NewAccount
from arena.people.models import Interest, Token, User
from arena.people.queries import members


def _new_password(label: str) -> forms.CharField:
    return forms.CharField(
        label=label,
        strip=False,
        max_length=1000,
        help_text="At least 8 characters.",
        widget=forms.PasswordInput({"autocomplete": "new-password"}),
    )


class SignUpForm(Form):
    name = forms.CharField(
        label="Your name", max_length=120, widget=forms.TextInput({"autocomplete": "name"})
    )
    email = forms.EmailField(max_length=254, widget=forms.EmailInput({"autocomplete": "email"}))
    password = _new_password("Password")
    time_zone = forms.CharField(required=False, widget=forms.HiddenInput({"data-own-zone": True}))

    def details(self) -> NewAccount:
        return NewAccount(**self.cleaned_data)


class ProviderSignUpForm(SignUpForm):
    password = None  # type: ignore[assignment]

    def details(self) -> NewAccount:
        return NewAccount(**self.cleaned_data, password=None)


class ResetForm(Form):
    password = _new_password("New password")


class ProfileForm(Form):
    name = forms.CharField(max_length=120)
    affiliations = forms.CharField(
        required=False, help_text="One on each line.", widget=forms.Textarea({"rows": 3})
    )
    orcid = forms.CharField(label="ORCID iD", required=False, max_length=100)
    time_zone = forms.ChoiceField(
        required=False, choices=lambda: [("", "Whatever my browser uses"), *zone_choices()]
    )


class InterestForm(Form):
    kind = forms.ChoiceField(choices=Interest.Kind.choices, widget=forms.RadioSelect)
    details = forms.CharField(label="What is it?", max_length=500)
    member = forms.ModelChoiceField(
        members(), label="With a member", required=False, empty_label="Nobody here"
    )
    organisation = forms.CharField(label="With an organisation", max_length=200, required=False)


class AgentForm(Form):
    name = forms.CharField(label="Name of the agent", max_length=120)


class TokenForm(Form):
    label = forms.CharField(label="What is it for?", max_length=120)
    account = forms.ModelChoiceField(User.objects.none(), label="Acts as", empty_label=None)
    scopes = forms.MultipleChoiceField(
        label="It may",
        choices=Token.Scope.choices,
        initial=[Token.Scope.READ, Token.Scope.PARTICIPATE],
        widget=forms.CheckboxSelectMultiple,
    )

    def __init__(self, data: Any, person: User) -> None:
        super().__init__(data)
        scopes: Any = self.fields["scopes"]
        if not person.is_superuser:
            scopes.choices = [pair for pair in scopes.choices if pair[0] != Token.Scope.RUN]
        account: Any = self.fields["account"]
        account.queryset = User.objects.filter(Q(pk=person.pk) | Q(owner=person)).order_by("pk")


class GroupForm(Form):
    handle = forms.CharField(max_length=41, help_text="Letters, digits and hyphens.")
    purpose = forms.CharField(max_length=200, required=False)
    members = forms.ModelMultipleChoiceField(
        members(), required=False, widget=forms.CheckboxSelectMultiple
    )
