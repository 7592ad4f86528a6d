"""A proposal: making one, its page until it is before the Senate, its steps and its papers."""

from django.contrib.auth.decorators import login_required
from django.http import Http404, HttpRequest, HttpResponse
from django.shortcuts import get_object_or_404, redirect, render
from django.urls import reverse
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
from governance.views.steps import sent, step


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
        {name: request.GET[name] for name in kind.model_fields if name in request.GET},
    )
    return step(
        request,
        kind.label,
        "Once a senator sponsors it, it is discussed and then voted on.",
        form,
        lambda: proposals.propose(actor=actor, motion=form.motion()),
        reverse("propose"),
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
    found, actor, data = _found(request, proposal), member(request.user), sent(request)
    back, steering = found.get_absolute_url(), policy.why_not_steer(actor, found)
    form: Form
    match verb:
        case "sponsor":
            says, at_once = "This starts the clock.", "at_once" in request.POST
            return step(
                request,
                "Sponsor it",
                says,
                Form(data),
                lambda: proposals.sponsor(actor=actor, proposal=found, at_once=at_once),
                back,
                done="You are its sponsor.",
            )
        case "hearing":
            form = HearingForm(data, initial={"chair": actor})
            says = "Testimony, questions and amendments come before the vote."
            return step(
                request,
                "Sponsor a hearing",
                says,
                form,
                lambda: proposals.sponsor(
                    actor=actor,
                    proposal=found,
                    hearing=Hearing(
                        **{**form.cleaned_data, "witnesses": list(form.cleaned_data["witnesses"])}
                    ),
                ),
                back,
                done="The hearing has opened.",
            )
        case "call":
            says = "The discussion ends, and the text, roll and rule freeze."
            return step(
                request,
                "Open the vote now",
                says,
                Form(data),
                lambda: proposals.call_the_vote(actor=actor, proposal=found),
                back,
                closed=steering,
            )
        case "amend":
            form = ProposalAmendmentForm(data, initial={"title": found.title, "text": found.text})
            says = "If the vote is open, it starts again, and no vote carries over."
            return step(
                request,
                "Amend the text",
                says,
                form,
                lambda: proposals.amend(actor=actor, proposal=found, **form.cleaned_data),
                back,
                closed=steering,
            )
        case "withdraw":
            form, says = WhyForm(data), "This ends it for good. Any votes stay sealed."
            return step(
                request,
                "Withdraw it",
                says,
                form,
                lambda: proposals.withdraw(actor=actor, proposal=found, **form.cleaned_data),
                back,
                closed=steering,
            )
        case "strike":
            form, says = WhyForm(data), "This ends it, and your reason stands in its place."
            return step(
                request,
                "Withhold its words",
                says,
                form,
                lambda: proposals.strike(actor=actor, proposal=found, **form.cleaned_data),
                back,
                closed=policy.why_not_strike(actor, found),
            )
        case "resolve":
            says = "It was approved, and could not be carried out then."
            return step(
                request,
                "Try again",
                says,
                Form(data),
                lambda: proposals.resolve(actor=actor, proposal=found),
                back,
                done="It was tried again.",
            )
    raise Http404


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
