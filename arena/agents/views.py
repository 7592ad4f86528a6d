"""The site's agents, and what they add to an arena's page."""

from functools import partial

from django.conf import settings
from django.contrib.auth.decorators import login_required
from django.db import transaction
from django.http import HttpRequest, HttpResponse
from django.shortcuts import get_object_or_404, redirect, render
from django.template.loader import render_to_string
from django.views.decorators.http import require_POST, require_safe

from arena.agents import actions, provider_store, providers, queries, waking
from arena.agents.forms import HostedAgentForm
from arena.agents.models import Work, dollars
from arena.base.forms import Form
from arena.base.refusals import Refusal
from arena.base.steps import action_step, sent, step
from arena.engine import Access
from arena.people.access import administrator, member
from arena.reading.history import open_arena
from arena.web.views.blocks import Block, RenderedBlock, fingerprint
from arena.web.views.responses import refusal_as_message


@login_required
@require_safe
def index(request: HttpRequest) -> HttpResponse:
    agents = [(one, providers.temperature_of(one) is not None) for one in queries.versions()]
    context = {"agents": agents, "cap": dollars(settings.AGENT_ARENA_CAP)}
    return render(request, "agents/list.html", context)


@login_required
def new(request: HttpRequest) -> HttpResponse:
    actor, form = administrator(request.user), HostedAgentForm(sent(request))

    @transaction.atomic
    def create() -> None:
        for given in form.configurations():
            actions.create(actor=actor, given=given)

    none = Refusal("no-providers", "First connect a provider, under “Set up a model”.")
    says = "None of this can be changed afterwards. Any member can then seat it."
    closed = None if provider_store.available() else none
    return step(request, "Add an agent", says, form, create, "agents", closed=closed)


@login_required
def retire(request: HttpRequest, person: int) -> HttpResponse:
    actor = administrator(request.user)
    found = get_object_or_404(queries.versions(), account=person)
    says = "It answers nothing more, even where it is seated now. What it has said stays."
    run = partial(actions.retire, actor=actor, agent=person)
    return action_step(request, f"Retire {found.account}", says, Form, run, "agents")


@require_safe
def calls(request: HttpRequest, arena: int) -> HttpResponse:
    access = open_arena(request.user, arena)
    log = queries.log(access)
    rows = [(call, call.work.stage.title(access.procedure)) for call in log.calls if call.work]
    return render(request, "agents/calls.html", {"arena": access.arena, "log": log, "rows": rows})


@login_required
@require_POST
def try_again(request: HttpRequest, arena: int) -> HttpResponse:
    found = open_arena(request.user, arena).arena
    with refusal_as_message(request):
        waking.try_again(actor=member(request.user), arena=found)
    return redirect(found)


def live_blocks(access: Access) -> list[Block]:
    at_work = queries.progress(access)
    return [Block("at-work", "agents/progress.html", at_work)] if at_work else []


def arena_forms(request: HttpRequest, access: Access) -> list[RenderedBlock]:
    if not access.terms.providers or not (access.member.clerks or access.arena.decided_at):
        return []
    shown = queries.progress(access) if access.member.clerks else []
    stuck = [one.can_go_on for one in shown if one.state == Work.State.STUCK]
    context = {"arena": access.arena, "stuck": bool(stuck), "can_go_on": any(stuck)}
    html = render_to_string("agents/tools.html", context, request)
    return [RenderedBlock("agents", fingerprint(stuck), html)]
