from typing import Any

from allauth.account.forms import (
    BaseConfirmCodeForm,
    ChangePasswordForm,
    ResetPasswordForm,
    ResetPasswordKeyForm,
)
from django import forms
from django.contrib.auth.password_validation import validate_password
from django.db.models import Q
from django.http import HttpRequest
from django.utils.html import format_html

from arena.base.forms import Form
from arena.base.refusals import Refusal
from arena.base.times import zone_choices
from arena.people.actions import NewAccount, change_password, reset_password_by_code
from arena.people.actions.addresses import WRONG_CODE
from arena.people.actions.tokens import LONGEST_DAYS
from arena.people.models import Interest, Token, User
from arena.people.queries import members, resettable_at

RESET_ASKED = "reset_asked"


def _new_password(label: str) -> forms.CharField:
    return forms.CharField(
        label=label,
        strip=False,
        max_length=1000,
        validators=[validate_password],
        help_text="At least 8 characters.",
        widget=forms.PasswordInput({"autocomplete": "new-password"}),
    )


class AddressForm(Form):
    """Its last two fields are hidden until they are needed."""

    email = forms.EmailField(max_length=254, widget=forms.EmailInput({"autocomplete": "email"}))
    code = forms.CharField(label="Code from the email", required=False, widget=forms.HiddenInput)
    claim = forms.BooleanField(
        label="That account is not mine", required=False, widget=forms.HiddenInput
    )
    is_waiting = False

    def clean_email(self) -> str:
        return str(self.cleaned_data["email"]).lower()

    def ask_for_code(self, address: str) -> None:
        self._reveal("code", forms.TextInput({"autocomplete": "one-time-code", "autofocus": True}))
        self["code"].help_text = format_html(
            "We are sending a code to {}. If none comes in a minute, look among your spam, "
            "or send this form again with the code left empty.",
            address,
        )
        if self.cleaned_data["code"]:
            self.add_error("code", WRONG_CODE)

    def refuse(self, refusal: Refusal) -> None:
        if "claim" in refusal.fields:
            self._reveal("claim", forms.CheckboxInput())
        super().refuse(refusal)

    def _reveal(self, name: str, widget: forms.Widget) -> None:
        """The form is being sent back for one more thing, so it keeps even its password."""
        self.fields[name].widget, self.is_waiting = widget, True
        for field in self.fields.values():
            if isinstance(field.widget, forms.PasswordInput):
                field.widget.render_value = True


class SignUpForm(AddressForm):
    name = forms.CharField(
        label="Your name", max_length=120, widget=forms.TextInput({"autocomplete": "name"})
    )
    password = _new_password("Password")
    time_zone = forms.CharField(required=False, widget=forms.HiddenInput({"data-own-zone": True}))
    field_order = ["name", "email", "password"]

    def details(self) -> NewAccount:
        return NewAccount(**self.cleaned_data)


class ProviderSignUpForm(SignUpForm):
    password = None  # type: ignore[assignment]

    def details(self) -> NewAccount:
        return NewAccount(**self.cleaned_data, password=None)


class ResetForm(Form):
    password = _new_password("New password")


class ForgottenPasswordForm(ResetPasswordForm):  # type: ignore[misc]
    def clean_email(self) -> str:
        """allauth would also write to an address that an account gave, and never confirmed."""
        address: str = super().clean_email().lower()
        self.users = list(filter(None, [resettable_at(address)]))
        return address

    def save(self, request: HttpRequest, **kwargs: Any) -> Any:
        password_now = self.users[0].get_session_auth_hash() if self.users else ""
        request.session[RESET_ASKED] = [self.cleaned_data["email"], password_now]
        return super().save(request, **kwargs)


class CodeResetForm(ResetPasswordKeyForm):  # type: ignore[misc]
    address = password_then = ""

    def save(self) -> None:
        reset_password_by_code(
            account=self.user,
            address=self.address,
            password_then=self.password_then,
            password=self.cleaned_data["password1"],
        )


class AddressCodeForm(BaseConfirmCodeForm):  # type: ignore[misc]
    """allauth's own would let an account that only typed an address keep its reader from it."""

    def __init__(self, *args: Any, user: User, email: str, **kwargs: Any) -> None:
        super().__init__(*args, **kwargs)


class PasswordChangeForm(ChangePasswordForm):  # type: ignore[misc]
    end_access = forms.BooleanField(
        label="Also end whatever the old password could have made",
        help_text=(
            "Your API tokens and your agents’, your calendar’s address, connected providers, and "
            "unused links that you issued. Email addresses that you added must be confirmed again. "
            "Untick this only if nobody else knew the old password."
        ),
        initial=True,
        required=False,
    )

    def save(self) -> None:
        password, end_access = self.cleaned_data["password1"], self.cleaned_data["end_access"]
        change_password(actor=self.user, password=password, end_access=end_access)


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

    days = forms.TypedChoiceField(
        label="It lasts",
        choices=[(LONGEST_DAYS, "A year"), (90, "90 days"), (30, "30 days"), (1, "A day")],
        coerce=int,
        required=False,
        empty_value=None,
    )

    def __init__(self, data: Any, person: User) -> None:
        super().__init__(data)
        scopes: Any = self.fields["scopes"]
        if not person.is_superuser:
            scopes.choices = [pair for pair in scopes.choices if pair[0] != Token.Scope.RUN]
        account: Any = self.fields["account"]
        account.queryset = User.objects.filter(Q(pk=person.pk) | Q(owner=person)).order_by("pk")

    def clean_days(self) -> int:
        return self.cleaned_data["days"] or LONGEST_DAYS

    def clean(self) -> None:
        """Its secret is shown in answer to the form, so reloading that page sends it again."""
        account, label = self.cleaned_data.get("account"), self.cleaned_data.get("label")
        alike = account.tokens.filter(label=label, revoked_at=None) if account else []
        if any(not token.has_expired for token in alike):
            self.add_error("label", "A token already has this name. Revoke it, or give another.")


class GroupForm(Form):
    handle = forms.CharField(max_length=41, help_text="Letters, digits and hyphens.")
    purpose = forms.CharField(max_length=200, required=False)
    members = forms.ModelMultipleChoiceField(
        members(), required=False, widget=forms.CheckboxSelectMultiple
    )
