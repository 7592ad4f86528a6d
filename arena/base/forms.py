"""The base of Crux's forms."""

from collections.abc import Iterator
from contextlib import contextmanager
from typing import Any

from django import forms
from django.forms.renderers import TemplatesSetting
from django.http import HttpRequest

from arena.base.digests import random_key
from arena.base.refusals import NotFound, Refusal

GONE = "That is no longer here. Go back and look again."


class Renderer(TemplatesSetting):
    form_template_name = "forms/form.html"
    field_template_name = "forms/field.html"


class Form(forms.Form):
    def __init__(self, *args: Any, **kwargs: Any) -> None:
        super().__init__(*args, **kwargs)
        self.label_suffix = ""

    def choose_from(self, name: str, choices: Any) -> None:
        field: Any = self.fields[name]
        field.choices = choices

    def refuse(self, refusal: Refusal) -> None:
        """Show an action's refusal by the fields it names, or else above the form."""
        for name, message in (refusal.fields or {"": refusal.message}).items():
            self.add_error(name if name in self.fields else None, message)

    @contextmanager
    def showing_refusal(self, gone: str = "") -> Iterator[None]:
        """A refusal ends the block, and is shown on the form. `gone` words that of a `NotFound`."""
        try:
            yield
        except Refusal as refusal:
            is_gone = gone and isinstance(refusal, NotFound)
            self.refuse(Refusal(refusal.code, gone) if is_gone else refusal)


def whole_number(request: HttpRequest, name: str) -> int | None:
    written = request.POST.get(name, "")
    return int(written) if written.isascii() and written.isdigit() and len(written) < 10 else None


def sentences(label: str, help_text: str = "", *, required: bool = True) -> forms.CharField:
    widget = forms.Textarea({"rows": 3, "class": "brief"})
    return forms.CharField(label=label, help_text=help_text, required=required, widget=widget)


def request_key_field() -> forms.CharField:
    """So that sending a form twice does once what it asks."""
    return forms.CharField(initial=random_key, max_length=100, widget=forms.HiddenInput)


def yes_or_no(label: str, yes: str, no: str) -> forms.TypedChoiceField:
    return forms.TypedChoiceField(
        label=label,
        choices=[("yes", yes), ("no", no)],
        coerce=lambda choice: choice == "yes",
        widget=forms.RadioSelect,
    )


class WhyForm(Form):
    reason = sentences("Reason")
