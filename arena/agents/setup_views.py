"""The one page on which a model is set up."""

from functools import partial
from typing import Any
from urllib.parse import urlencode

from django import forms
from django.conf import settings
from django.contrib import messages
from django.contrib.auth.decorators import login_required
from django.http import HttpRequest, HttpResponse
from django.shortcuts import redirect, render
from django.urls import reverse
from django.views.decorators.debug import sensitive_post_parameters
from pydantic import ValidationError

from arena.agents import model_setup, stress_tests
from arena.agents.model_lists import ListedModel, ModelList
from arena.agents.model_setup import ModelChoice, ProviderChoice
from arena.agents.models import dollars
from arena.base.forms import GONE, Form
from arena.base.refusals import Refusal
from arena.base.steps import action_step
from arena.base.strict import invalid
from arena.people.access import administrator
from arena.people.models import User

LABELS = {"openai": "OpenAI", "deepseek": "DeepSeek", "openrouter": "OpenRouter"}


class ConnectProviderForm(Form):
    provider = forms.ChoiceField(
        choices=[
            *((name, LABELS.get(name, name.title())) for name in model_setup.HOSTED),
            (model_setup.SERVER, "A local or other server, such as Ollama"),
        ]
    )
    key = forms.CharField(
        required=False,
        help_text="It is stored encrypted, and never shown again. A local server may need none.",
        widget=forms.PasswordInput({"autocomplete": "new-password"}),
    )
    url = forms.CharField(
        label="A server’s address",
        required=False,
        help_text="Any that is OpenAI-compatible. Ollama’s is http://127.0.0.1:11434/v1.",
    )
    name = forms.CharField(
        label="A server’s name (optional)",
        required=False,
        help_text="People see it before their words go there.",
    )


class ModelTestForm(Form):
    model = forms.CharField(label="Exact model id")
    input_price = forms.DecimalField(label="Dollars for a million tokens in", required=False)
    output_price = forms.DecimalField(label="Dollars for a million tokens out", required=False)
    max_tokens = forms.IntegerField(
        label="Most tokens in a reply",
        initial=4000,
        help_text="Reasoning counts too, so allow a model that reasons 16,000.",
    )

    def offer(self, listed: ModelList) -> None:
        if listed.models:
            choices = [(one.id, _with_prices(one)) for one in listed.models]
            self["model"].label = "Model"
            self.fields["model"].widget = forms.Select(choices=choices)

    def choice(self) -> ModelChoice:
        try:
            return ModelChoice(**self.cleaned_data)
        except ValidationError as error:
            raise invalid(error) from None


def _with_prices(one: ListedModel) -> str:
    if one.input_price is None or one.output_price is None:
        return one.id
    return f"{one.id} (${float(one.input_price):g} in, ${float(one.output_price):g} out)"


@sensitive_post_parameters("key")
@login_required
def page(request: HttpRequest) -> HttpResponse:
    actor, name = administrator(request.user), request.GET.get("provider", "")
    is_sent = request.method == "POST"
    is_test = is_sent and "test" in request.POST
    connecting = ConnectProviderForm(request.POST if is_sent and not is_test else None)
    testing = ModelTestForm(request.POST if is_test else None)
    if connecting.is_valid():
        with connecting.showing_refusal():
            name = model_setup.connect(actor=actor, given=ProviderChoice(**connecting.cleaned_data))
            return redirect(f"{reverse('model_setup')}?{urlencode({'provider': name})}")
    if testing.is_valid():
        with testing.showing_refusal(gone=GONE):
            made = model_setup.test_and_use(actor=actor, name=name, given=testing.choice())
            messages.success(request, f"{made[0].model} answered, and the four personas are ready.")
            return redirect("model_setup")
    context = {
        "closed": model_setup.why_closed(),
        "providers": (known := model_setup.shown(actor)),
        "cast": stress_tests.personas(),
        "connecting": connecting,
        "caps": [dollars(settings.AGENT_ARENA_CAP), dollars(settings.AGENT_DAILY_CAP)],
    }
    if any(one.name == name and not one.problem for one in known):
        context |= _choosing(actor, name, testing)
    return render(request, "agents/setup.html", context, status=422 if is_sent else 200)


def _choosing(actor: User, name: str, form: ModelTestForm) -> dict[str, Any]:
    try:
        listed, problem = model_setup.models(actor=actor, name=name), ""
    except Refusal as refusal:
        listed, problem = ModelList(), refusal.message
    form.offer(listed)
    return {"chosen": name, "testing": form, "listed": listed, "problem": problem}


@login_required
def remove(request: HttpRequest, name: str) -> HttpResponse:
    run = partial(model_setup.remove, actor=administrator(request.user), name=name)
    says = "Its key is deleted. Its agents stop, even where they are seated now."
    closed = model_setup.why_closed()
    return action_step(request, f"Remove {name}", says, Form, run, "model_setup", closed=closed)
