"""A person's labs, a lab's page, and its members."""

from functools import partial

from django.contrib import messages
from django.contrib.auth.decorators import login_required
from django.http import HttpRequest, HttpResponse
from django.shortcuts import redirect, render
from django.views.decorators.http import require_POST, require_safe

from arena.base.forms import Form
from arena.base.paging import page_of
from arena.base.refusals import or_not_found
from arena.base.steps import action_step, sent, step
from arena.browse.queries import listing
from arena.labs import access as policy
from arena.labs import queries
from arena.labs.actions import members
from arena.labs.forms import LabForm, LabInvitationForm
from arena.people.access import labs_of, member
from arena.web.views.responses import refusal_as_message

AT_ONCE = (
    "Its debates, questions and data close at once. Seats in what is unfinished are given up, "
    "and what was said there stays with the lab."
)


@login_required
@require_safe
def own(request: HttpRequest) -> HttpResponse:
    person = member(request.user)
    context = {"labs": labs_of(person), "invitations": queries.invitations(person)}
    return render(request, "labs/labs.html", context)


@login_required
def found(request: HttpRequest) -> HttpResponse:
    says = "You will be its lead. Only those whom you invite will know that it exists."
    action = partial(members.found, actor=member(request.user))
    done = "The lab is founded. Invite its members."
    return action_step(request, "Found a lab", says, LabForm, action, "labs", done=done)


@login_required
@require_safe
def lab(request: HttpRequest, lab: int) -> HttpResponse:
    person, shown = member(request.user), policy.own_lab(request.user, lab)
    page = page_of(request, queries.arenas_of(person, shown))
    context = {
        "lab": shown,
        "page": page,
        "arenas": listing.lines(page),
        "questions": queries.questions_of(person, shown),
        "experiments": queries.experiments_of(person, shown),
        "artifacts": queries.artifacts_of(person, shown),
        "roster": queries.roster(shown),
        "leads": policy.why_not_lead(person, shown) is None,
    }
    return render(request, "labs/lab.html", context)


@login_required
def describe(request: HttpRequest, lab: int) -> HttpResponse:
    person, shown = member(request.user), policy.own_lab(request.user, lab)
    return action_step(
        request,
        "Describe the lab",
        "What has begun keeps the name that it had then.",
        partial(LabForm, initial={"name": shown.name, "purpose": shown.purpose}),
        partial(members.describe, actor=person, lab=lab),
        shown,
        closed=policy.why_not_lead(person, shown),
        button="Save",
    )


@login_required
def invite(request: HttpRequest, lab: int) -> HttpResponse:
    person, shown = member(request.user), policy.own_lab(request.user, lab)
    return action_step(
        request,
        "Invite someone",
        f"Once they accept, they see all the work of {shown}, past and future.",
        partial(LabInvitationForm, lab=shown),
        partial(members.invite, actor=person, lab=lab),
        shown,
        done="They are invited.",
        closed=policy.why_not_lead(person, shown),
        button="Invite",
    )


@login_required
@require_POST
def answer_invitation(request: HttpRequest, lab: int) -> HttpResponse:
    joins = "decline" not in request.POST
    members.answer_invitation(actor=member(request.user), lab=lab, joins=joins)
    messages.success(request, "You have joined." if joins else "You have declined.")
    return redirect("lab", lab) if joins else redirect("labs")


@login_required
@require_POST
def set_lead(request: HttpRequest, lab: int, person: int) -> HttpResponse:
    shown, is_lead = policy.own_lab(request.user, lab), request.POST.get("lead") == "yes"
    with refusal_as_message(request):
        members.set_lead(actor=member(request.user), lab=lab, person=person, is_lead=is_lead)
        messages.success(request, "They are now a lead." if is_lead else "That is done.")
    return redirect(shown)


@login_required
def remove(request: HttpRequest, lab: int, person: int) -> HttpResponse:
    actor, shown = member(request.user), policy.own_lab(request.user, lab)
    roster = list(queries.roster(shown))
    gone = or_not_found(next((one for one in roster if one.person_id == person), None))
    leaves = gone.person == actor
    title, says = f"Leave {shown}" if leaves else f"Remove {gone.person}", AT_ONCE
    if gone.joined_at is None:
        title, says = "Take the invitation back", f"{gone.person} has seen nothing of its work."
    elif sum(one.joined_at is not None for one in roster) == 1:
        says += " You are its last member, so nobody can ever join it again."
    refusal = None if leaves else policy.why_not_lead(actor, shown)
    return step(
        request,
        title,
        says,
        Form(sent(request)),
        lambda: members.remove(actor=actor, lab=lab, person=person),
        "labs" if leaves else shown,
        done="You have left the lab." if leaves else "That is done.",
        closed=refusal or policy.why_not_step_down(gone),
    )
