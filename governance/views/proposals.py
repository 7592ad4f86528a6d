"""A proposal: making one, its page until it is before the Senate, its steps and its papers."""

from functools import partial
from typing import Any

from django.contrib.auth.decorators import login_required
from django.http import Http404, HttpRequest, HttpResponse
from django.shortcuts import get_object_or_404, redirect, render
from django.views.decorators.http import require_safe

from arena.base.downloads import as_download
from arena.base.forms import Form, WhyForm
from arena.people.access import member
from arena.people.models import User
from arena.reading.history import open_arena
from governance import access as policy
from governance.actions import proposals
from governance.actions.sittings import Hearing
from governance.effects import PROPOSAL_KINDS, effect_of
from governance.forms import HearingForm, MotionForm, ProposalAmendmentForm
from governance.models import Proposal
from governance.queries import papers
from governance.views.panels import about_proposal
from governance.views.steps import action_step, sent, step


def _found(request: HttpRequest, proposal: int) -> Proposal:
    return get_object_or_404(policy.visible_proposals(request.user), pk=proposal)


@login_required
def new(request: HttpRequest) -> HttpResponse:
    actor, kind = member(request.user), PROPOSAL_KINDS.get(request.GET.get("kind", ""))
    if kind is None or kind.drawn_up_at is not None:
        offered = [known for known in PROPOSAL_KINDS.values() if known.drawn_up_at != ""]
        kinds = sorted((k.label, k.drawn_up_at or f"?kind={k.key}") for k in offered)
        return render(
            request,
            "governance/kinds.html",
            {"kinds": kinds, "closed": policy.why_not_propose(actor)},
        )
    form = MotionForm(
        sent(request),
        kind,
        {name: request.GET[name] for name in ("title", *kind.model_fields) if name in request.GET},
    )
    return step(
        request,
        kind.label,
        "Once a senator sponsors it, it is discussed and then voted on.",
        form,
        lambda: proposals.propose(actor=actor, motion=form.motion()),
        "propose",
        done="It is proposed, and needs a senator to sponsor it.",
        closed=policy.why_not_propose(actor),
        button="Propose it",
    )


@require_safe
def page(request: HttpRequest, proposal: int) -> HttpResponse:
    found = _found(request, proposal)
    if found.arena:
        return redirect(found.arena)
    person = request.user if isinstance(request.user, User) else None
    context = about_proposal(person, found, None)
    if person and found.state == Proposal.State.UNSPONSORED:
        refusal = policy.why_not_sponsor(person, found, effect_of(found).concerns)
        context |= {"may_sponsor": refusal is None, "why_not_sponsor": refusal}
    return render(request, "governance/proposal.html", context)


@login_required
def act(request: HttpRequest, proposal: int, verb: str) -> HttpResponse:
    found, actor = _found(request, proposal), member(request.user)
    steering = policy.why_not_steer(actor, found)

    def ask(title: str, says: str, form: Any, action: Any, **more: Any) -> HttpResponse:
        run = partial(action, actor=actor, proposal=found)
        return action_step(request, title, says, form, run, found, **more)

    match verb:
        case "sponsor":
            sponsor = partial(proposals.sponsor, at_once="at_once" in request.POST)
            says = "This starts the clock."
            return ask("Sponsor it", says, Form, sponsor, done="You are its sponsor.")
        case "hearing":
            form: Any = partial(HearingForm, initial={"chair": actor})
            says = "Testimony, questions and amendments come before the vote."
            return ask("Sponsor a hearing", says, form, _hear, done="The hearing has opened.")
        case "call":
            says = "The discussion ends, and the text, roll and rule freeze."
            return ask("Open the vote now", says, Form, proposals.call_the_vote, closed=steering)
        case "amend":
            form = partial(
                ProposalAmendmentForm, initial={"title": found.title, "text": found.text}
            )
            says = "If the vote is open, it starts again, and no vote carries over."
            return ask("Amend the text", says, form, proposals.amend, closed=steering)
        case "withdraw":
            says = "This ends it for good. Any votes stay sealed."
            return ask("Withdraw it", says, WhyForm, proposals.withdraw, closed=steering)
        case "strike":
            says = "This ends it, and your reason stands in its place."
            closed = policy.why_not_strike(actor, found)
            return ask("Withhold its words", says, WhyForm, proposals.strike, closed=closed)
        case "resolve":
            says = "It was approved, and could not be carried out then."
            return ask("Try again", says, Form, proposals.resolve, done="It was tried again.")
    raise Http404


def _hear(*, actor: User, proposal: Proposal, witnesses: Any, **terms: Any) -> None:
    hearing = Hearing(witnesses=list(witnesses), **terms)
    proposals.sponsor(actor=actor, proposal=proposal, hearing=hearing)


@require_safe
def paper(request: HttpRequest, proposal: int, paper: str) -> HttpResponse:
    found = _found(request, proposal)
    access = open_arena(request.user, found.arena_id or 0)
    match paper:
        case "minutes.md":
            content, kind = papers.minutes(access, found), "text/markdown"
        case "roll-call.csv":
            content, kind = papers.roll_call(access), "text/csv"
        case "minority-report.md":
            content, kind = papers.minority_report(access), "text/markdown"
        case _:
            raise Http404
    return as_download(content, kind, f"proposal-{found.pk}-{paper}")
