from django import forms

from arena.base.forms import Form


class InterestsForm(Form):
    interests = forms.CharField(
        label="Your interests",
        help_text="Money, relationships or earlier work that might seem to sway you, or “None”.",
        widget=forms.Textarea({"rows": 3}),
    )
