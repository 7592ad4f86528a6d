"""Filing an appeal, and its page until it has a panel."""

from collections.abc import Callable
from functools import partial

from django.contrib.auth.decorators import login_required
from django.http import Http404, HttpRequest, HttpResponse
from django.shortcuts import get_object_or_404, redirect, render
from django.urls import reverse
from django.views.decorators.http import require_safe

from arena.base.forms import Form, WhyForm
from arena.base.refusals import Refusal
from arena.engine import installed
from arena.people.access import member
from arena.reading.history import open_arena
from governance import access as policy
from governance.actions import appeals, escalation
from governance.actions.appeals import Filing
from governance.forms import FilingForm, LeaveForm
from governance.models import Appeal
from governance.views.panels import about_appeal
from governance.views.steps import action_step, sent, step


@login_required
def against_outcome(request: HttpRequest, arena: int) -> HttpResponse:
    access, actor = open_arena(request.user, arena), member(request.user)
    says = "An appeal stays every action at once. It is heard by people who had no part in this."
    if deposit := installed.policies()["deposit"].setting.model_dump()["appeal_tokens"]:
        says += (
            f" It takes a deposit of {deposit:,} tokens, which you lose if the outcome is upheld."
        )
    return _filing(
        request,
        says,
        policy.why_not_appeal(access),
        lambda filing: appeals.appeal_outcome(actor=actor, arena=access.arena, filing=filing),
        access.arena.get_absolute_url(),
    )


@login_required
def against_sanction(request: HttpRequest, sanction: int) -> HttpResponse:
    actor = member(request.user)
    found = get_object_or_404(actor.sanctions, pk=sanction)
    return _filing(
        request,
        "It is heard in private. The penalty stands meanwhile, and cannot grow.",
        policy.why_not_appeal_sanction(actor, found),
        lambda filing: appeals.appeal_sanction(actor=actor, sanction=found, filing=filing),
        reverse("senate"),
    )


def _filing(
    request: HttpRequest,
    says: str,
    refusal: Refusal | None,
    file: Callable[[Filing], Appeal],
    back: str,
) -> HttpResponse:
    """A form that was opened in time and sent late is refused, and then asks for leave."""
    form, late = FilingForm(sent(request)), refusal is not None and refusal.code == "late"
    return step(
        request,
        "Appeal",
        f"{refusal.message} Say also why you are late." if refusal and late else says,
        form,
        lambda: file(form.filing(late="late" in request.POST)),
        back,
        done="Your appeal is filed.",
        closed=None if late else refusal,
        button="Ask for leave to appeal" if late else "File the appeal",
        button_name="late" if late else "",
    )


@require_safe
def page(request: HttpRequest, appeal: int) -> HttpResponse:
    found = get_object_or_404(policy.visible_appeals(request.user), pk=appeal)
    if found.arena:
        return redirect(found.arena)
    context = about_appeal(member(request.user), found)
    return render(request, "governance/appeal.html", context)


@login_required
def act(request: HttpRequest, appeal: int, verb: str) -> HttpResponse:
    actor = member(request.user)
    found = get_object_or_404(policy.visible_appeals(actor), pk=appeal)
    if verb == "leave":
        says = "With leave it is heard, and stays every action that is left."
        run = partial(appeals.rule_on_leave, actor=actor, appeal=found)
        closed = policy.why_not_grant_leave(actor, found)
        return action_step(request, "Rule on leave", says, LeaveForm, run, "senate", closed=closed)
    if verb == "withdraw":
        says = "The decision stands, and you cannot appeal again."
        run = partial(appeals.withdraw, actor=actor, appeal=found)
        return action_step(request, "Withdraw the appeal", says, WhyForm, run, found)
    raise Http404


@login_required
def ask_again(request: HttpRequest, arena: int) -> HttpResponse:
    access, actor = open_arena(request.user, arena), member(request.user)
    found = access.arena
    says = "The last vote ended with no decision."
    run = partial(escalation.ask_again, actor=actor, arena=found)
    closed = policy.why_not_ask_again(access)
    return action_step(request, "Put it to the Senate again", says, Form, run, found, closed=closed)
