"""The Senate's list of priorities, a bounty for one, and closing one."""

from functools import partial
from urllib.parse import urlencode

from django.contrib.auth.decorators import login_required
from django.http import HttpRequest, HttpResponse
from django.shortcuts import get_object_or_404, render
from django.template.loader import render_to_string
from django.urls import reverse
from django.utils.safestring import SafeString
from django.views.decorators.http import require_safe

from arena.base.forms import WhyForm
from arena.base.steps import action_step
from arena.base.text import shorten
from arena.engine import Access, Terms, installed, spec
from arena.experiments.queries import ExperimentView, experiment
from arena.people.access import member
from arena.people.models import User
from arena.setup.actions.proposing import ArenaProposal, drawn_up
from arena.setup.views.start import starting
from governance import access as policy
from governance.actions import priorities as actions
from governance.effects.knowledge import SetPriority
from governance.models import Priority, Proposal
from governance.queries.priorities import RankedPriority, closed_priorities, priorities

BOUNTY = "challenge_prize"
NO_LINK = "The Senate’s priority is an experiment, whose design sets this out."


@require_safe
def listing(request: HttpRequest) -> HttpResponse:
    person = request.user if isinstance(request.user, User) else None

    def with_steps(one: RankedPriority) -> tuple[RankedPriority, bool]:
        may = person and one.experiment and not policy.why_not_offer_bounty(person, one.priority)
        return one, bool(may)

    context = {
        "open": list(map(with_steps, priorities(request.user))),
        "closed": closed_priorities(request.user),
        "is_senator": policy.is_senator(request.user),
        "senate_sits": policy.senate_sits(),
    }
    return render(request, "governance/priorities.html", context)


def _found(request: HttpRequest, priority: int) -> Priority:
    return get_object_or_404(policy.visible_priorities(request.user), pk=priority)


@login_required
def close(request: HttpRequest, priority: int) -> HttpResponse:
    row, actor = _found(request, priority), member(request.user)
    return action_step(
        request,
        "Close this priority",
        f"“{shorten(row.text, 120)}” leaves the list, with your reason. Any bounty for it goes on.",
        WhyForm,
        partial(actions.close, actor=actor, priority=row.pk),
        "priorities",
        done="The priority is closed.",
        closed=policy.why_not_close(actor, row),
    )


@login_required
def bounty(request: HttpRequest, priority: int) -> HttpResponse:
    """The start screen of a bounty, filled in from the experiment and the budget."""
    row, actor = _found(request, priority), member(request.user)
    refusal = policy.why_not_offer_bounty(actor, row)
    # A form that is sent twice finds its own bounty, and is led to it.
    Access.require(None if refusal and refusal.code == "has-bounty" and request.POST else refusal)
    terms = _bounty_terms(row, experiment(actor, row.experiment_id or 0))
    says = "Filled in from the Senate’s priority. Its budget is the payout, and the most it can be."
    return starting(request, installed.mechanism(BOUNTY), terms, says=says)


def _bounty_terms(row: Priority, planned: ExperimentView) -> Terms:
    mechanism, question = installed.mechanism(BOUNTY), planned.question
    none = spec.LinkedSubject(why_none=NO_LINK)
    asked = spec.LinkedSubject(ref=f"hypothesis:{question.id}") if question else none
    procedure = installed.starting_terms(mechanism).procedure
    target = (
        "Run the experiment as it is designed, and report its data, whatever they show. "
        f"A positive result is: {planned.row.positive}"
    )
    # Ranked by a metric, the prize would go to the most welcome result.
    settings = {"target": target, "ranked_by": "scorecard", "payout_policy": "winner"}
    filled = ArenaProposal(
        question=planned.row.title,
        audience="public"
        if planned.row.audience == row.proposal.audience == "public"
        else "members",
        background=f"[The experiment’s design]({planned.address}):\n\n"
        + shorten(planned.row.design, 9000),
        subjects=[planned.row.ref, f"priority:{row.pk}"],
        links={link.key: asked if link.kind == "hypothesis" else none for link in procedure.links},
        settings={name: one for name, one in settings.items() if name in procedure.settings},
        stakes=spec.Stakes(payout_tokens=row.budget),
    )
    return drawn_up(mechanism, filled)


def experiment_panels(request: HttpRequest, found: ExperimentView) -> list[SafeString]:
    """Where it stands with the Senate, or the way to put it there."""
    rows = policy.visible_priorities(request.user).filter(experiment=found.id)
    latest = rows.first()
    listed = (one for one in priorities(request.user) if one.priority == latest)
    pending = policy.visible_proposals(request.user).filter(
        kind=SetPriority.key, effect__experiment=found.id, state__in=Proposal.PENDING
    )
    may_ask = found.row.is_open and found.row.audience in ("members", "public")
    chosen = {"kind": SetPriority.key, "experiment": found.id, "title": found.row.title}
    context = {
        "latest": latest,
        "listed": next(listed, None) if latest else None,
        "pending": pending.first(),
        "ask_at": f"{reverse('propose')}?{urlencode(chosen)}"
        if may_ask and request.user.is_authenticated and policy.senate_sits()
        else "",
    }
    return [render_to_string("governance/experiment_panel.html", context)] * any(context.values())
