"""Small actions, each a form on a page of its own, so that a refusal keeps what was typed."""

from django.contrib.auth.decorators import login_required
from django.http import Http404, HttpRequest, HttpResponse
from django.urls import reverse

from arena.process.access import Access
from arena.process.actions import assigning, chairing, comments, outcomes, proposing
from arena.process.actions.seating import Occupant
from arena.process.forms import acts as forms
from arena.process.models import Comment
from arena.process.queries.proceedings import open_arena
from arena.process.views.acting import Act, perform
from arena.process.views.officers_acts import CLERKS_ACTS, CONFLICT_ACTS

ACTS = {
    "open": Act(
        "Open it",
        "The first phase starts at once, under the rules that everyone has accepted.",
        forms.OverrideForm,
        Access.why_not_open,
        lambda call: call(proposing.open_arena, **call.data),
    ),
    "pause": Act(
        "Pause",
        "The clock stops, and nothing can be submitted until you resume.",
        forms.ReasonForm,
        Access.why_not_keep_time,
        lambda call: call(chairing.pause, **call.data),
    ),
    "ruling": Act(
        "Record a ruling",
        "Everyone who can see the proceedings will read it, judges included. It is permanent.",
        forms.RulingForm,
        lambda access: access.why_not_comment(Comment.Kind.RULING),
        lambda call: call(comments.comment, kind=Comment.Kind.RULING, **call.data),
    ),
    "drop-amendment": Act(
        "Drop the amendment",
        "The version in force stays.",
        forms.ReasonForm,
        Access.why_not_amend,
        lambda call: call(proposing.drop_amendment, **call.data),
    ),
    "resolve": Act(
        "Resolve the dispute",
        "The scores stand as they are, and the hold is released. Say what the discussion found.",
        forms.ReasonForm,
        Access.why_not_clerk,
        lambda call: call(outcomes.resolve_dispute, hold=call.on, resolution=call.data["reason"]),
    ),
    "extra-judge": Act(
        "Call an extra judge",
        "They score the disputed item, seeing no other judge’s work. A new outcome then follows.",
        forms.ExtraJudgeForm,
        Access.why_not_clerk,
        lambda call: call(
            outcomes.call_extra_judge,
            hold=call.on,
            occupant=Occupant(call.data["person"], by_link=call.data["person"] is None),
        ),
    ),
    "set-action": Act(
        "Set an action",
        "It appears on its owner’s list, and under the outcome.",
        forms.ActionForm,
        Access.why_not_follow_up,
        lambda call: call(outcomes.set_action, action=outcomes.NewAction(**call.data)),
    ),
    "prepare": Act(
        "Set a preparation task",
        "It cannot open yet. Give someone the job of settling what it lacks, and then amend it.",
        forms.PreparationForm,
        Access.why_not_prepare,
        lambda call: call(outcomes.set_action, action=outcomes.NewAction("task", **call.data)),
    ),
    "dispute": Act(
        "Dispute the outcome",
        "Nothing is paid until this is resolved. Everyone can read your reason, without your name.",
        forms.ReasonForm,
        Access.why_not_dispute,
        lambda call: call(outcomes.dispute, **call.data),
    ),
    "complete": Act(
        "Mark it done",
        "This goes on the record.",
        forms.ReportForm,
        Access.why_not_write,
        lambda call: call(outcomes.complete_action, action=call.on, report=call.data["reason"]),
    ),
    "withdraw": Act(
        "Withdraw it",
        "This ends it for good, with no outcome. What is sealed stays sealed.",
        forms.ReasonForm,
        Access.why_not_withdraw,
        lambda call: call(chairing.withdraw, **call.data),
    ),
    "void": Act(
        "Declare it void",
        "For proceedings that cannot stand. The record stays, and nothing follows from it.",
        forms.ReasonForm,
        Access.why_not_void,
        lambda call: call(outcomes.void, **call.data),
    ),
    "archive": Act(
        "Archive it",
        "It stays readable and searchable, and nothing in it can change again.",
        forms.ReasonForm,
        Access.why_not_archive,
        lambda call: call(outcomes.archive, **call.data),
    ),
    "assign": Act(
        "Change who reviews it",
        "A review that has been given stays. Nobody is given an item that they have a conflict on.",
        forms.AssignForm,
        Access.why_not_assign,
        lambda call: call(assigning.assign, item=forms.item_in(call.on), **call.data),
    ),
    "withdraw-item": Act(
        "Record a declined award",
        "Its money goes to the reserves in order, and a new outcome supersedes this one.",
        forms.WithdrawItemForm,
        Access.why_not_withdraw_item,
        lambda call: call(assigning.withdraw_item, **call.data),
    ),
    **CLERKS_ACTS,
    **CONFLICT_ACTS,
}


@login_required
def act(request: HttpRequest, arena: int, act: str) -> HttpResponse:
    access = open_arena(request.user, arena)
    if act not in ACTS:
        raise Http404
    about_a_case = act in CONFLICT_ACTS and act != "disclose"
    page = "conflicts" if about_a_case else "assignments" if act == "assign" else "arena"
    back = reverse(page, args=[arena])
    return perform(request, access, ACTS[act], back)
