"""A person's agents, and their keys to the API."""

from django.contrib import messages
from django.contrib.auth.decorators import login_required
from django.http import HttpRequest, HttpResponse
from django.shortcuts import redirect, render
from django.views.decorators.http import require_POST

from arena.base.forms import whole_number
from arena.base.refusals import Refusal
from arena.people import access, actions, queries
from arena.people.forms import AgentForm, TokenForm


@login_required
def page(request: HttpRequest) -> HttpResponse:
    actor, making, secret = access.member(request.user), request.POST.get("make"), None
    agent_form = AgentForm(request.POST if making == "agent" else None)
    token_form = TokenForm(request.POST if making == "token" else None, actor)
    try:
        if agent_form.is_valid():
            actions.create_agent(actor=actor, **agent_form.cleaned_data)
            return redirect("tokens")
        if token_form.is_valid():
            secret = actions.issue_token(actor=actor, **token_form.cleaned_data)
            token_form = TokenForm(None, actor)
    except Refusal as refusal:
        (agent_form if making == "agent" else token_form).refuse(refusal)
    context = {
        "agent_form": agent_form,
        "token_form": token_form,
        "secret": secret,
        "tokens": queries.tokens_of(actor),
        "agents": actor.agents.order_by("pk"),
    }
    return render(request, "people/tokens.html", context)


@login_required
@require_POST
def revoke(request: HttpRequest) -> HttpResponse:
    actions.revoke_token(
        actor=access.member(request.user), token=whole_number(request, "token") or 0
    )
    messages.success(request, "The token is revoked.")
    return redirect("tokens")
