"""The ticket. What is valid is for the quote and the action to say."""

from django import forms

from arena.base.forms import Form


class ConfirmTradeForm(Form):
    action = forms.CharField(widget=forms.HiddenInput)
    side = forms.CharField(widget=forms.HiddenInput)
    shares = forms.CharField(widget=forms.HiddenInput)
    after = forms.CharField(widget=forms.HiddenInput)
    limit = forms.CharField(
        label="Price limit, in percent",
        help_text="If the average price of a share has moved past this, nothing is traded.",
        widget=forms.TextInput({"inputmode": "decimal", "class": "number wide"}),
    )
