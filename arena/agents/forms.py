from django import forms
from pydantic import ValidationError

from arena.agents import provider_store
from arena.agents.actions import PERSONAS, Configuration
from arena.base.forms import Form
from arena.base.strict import invalid

WHOLE_CAST = "all"


class HostedAgentForm(Form):
    name = forms.CharField(max_length=80, help_text="A name that is taken gets a new version.")
    provider = forms.ChoiceField(
        choices=lambda: [(name, name) for name in provider_store.available()],
    )
    family = forms.CharField(
        label="Model family", help_text="Who trained it, such as claude, gpt, gemini or llama."
    )
    model = forms.CharField(label="Exact model id", help_text="With its date, if it has one.")
    persona = forms.ChoiceField(
        label="Instructions",
        choices=[
            (WHOLE_CAST, "Make one agent with each of Crux’s six"),
            *PERSONAS.items(),
            ("", "My own, below"),
        ],
        initial=WHOLE_CAST,
        required=False,
    )
    instructions = forms.CharField(
        label="Your own instructions", required=False, widget=forms.Textarea({"rows": 4})
    )
    input_price = forms.DecimalField(
        label="Dollars for a million tokens in", help_text="The caps on spending go by these."
    )
    output_price = forms.DecimalField(label="Dollars for a million tokens out")
    max_tokens = forms.IntegerField(label="Most tokens in a reply", initial=4000)
    temperature = forms.FloatField(
        required=False,
        help_text="Empty leaves it to the provider. Claude and reasoning models take none.",
    )

    def configurations(self) -> list[Configuration]:
        data = self.cleaned_data
        cast = [
            {"persona": key, "name": f"{data['name']} {label}"} for key, label in PERSONAS.items()
        ]
        try:
            return [
                Configuration(**data | one)
                for one in (cast if data["persona"] == WHOLE_CAST else [{}])
            ]
        except ValidationError as error:
            raise invalid(error) from None
