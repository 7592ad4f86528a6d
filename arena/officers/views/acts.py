"""Small actions, each a form on a page of its own, so that a refusal keeps what was typed."""

from django.contrib.auth.decorators import login_required
from django.http import Http404, HttpRequest, HttpResponse
from django.urls import reverse

from arena.officers.views.officers_acts import CLERKS_ACTS, CONFLICT_ACTS, ON_A_CASE
from arena.panels import actions
from arena.process.actions import chairing, comments, outcomes
from arena.process.actions.seating import Occupant
from arena.process.models import Comment
from arena.reading.history import open_arena
from arena.setup.actions import proposing
from arena.web.forms import acts as forms
from arena.web.views.acting import FormAction, perform

ACTS = {
    "open": FormAction(
        "Open it",
        "The first phase starts at once, under the rules that everyone has accepted.",
        forms.OverrideForm,
        lambda access: access.lifecycle.why_not_open(),
        lambda call: call(proposing.open_arena, **call.data),
    ),
    "pause": FormAction(
        "Pause",
        "The clock stops, and nothing can be submitted until you resume.",
        forms.ReasonForm,
        lambda access: access.permissions.why_not_keep_time(),
        lambda call: call(chairing.pause, **call.data),
    ),
    "ruling": FormAction(
        "Record a ruling",
        "Everyone who can see the proceedings will read it, judges included. It is permanent.",
        forms.RulingForm,
        lambda access: access.comments.why_not_comment(Comment.Kind.RULING),
        lambda call: call(comments.comment, kind=Comment.Kind.RULING, **call.data),
    ),
    "drop-amendment": FormAction(
        "Drop the amendment",
        "The version in force stays.",
        forms.ReasonForm,
        lambda access: access.lifecycle.why_not_amend(),
        lambda call: call(proposing.drop_amendment, **call.data),
    ),
    "resolve": FormAction(
        "Resolve the dispute",
        "The scores stand as they are, and the hold is released. Say what the discussion found.",
        forms.ReasonForm,
        lambda access: access.permissions.why_not_clerk(),
        lambda call: call(outcomes.resolve_dispute, hold=call.on, resolution=call.data["reason"]),
    ),
    "extra-judge": FormAction(
        "Call an extra judge",
        "They score the disputed item, seeing no other judge’s work. A new outcome then follows.",
        forms.ExtraJudgeForm,
        lambda access: access.permissions.why_not_clerk(),
        lambda call: call(
            outcomes.call_extra_judge,
            hold=call.on,
            occupant=Occupant(call.data["person"], by_link=call.data["person"] is None),
        ),
    ),
    "set-action": FormAction(
        "Set an action",
        "It appears on its owner’s list, and under the outcome.",
        forms.ActionForm,
        lambda access: access.outcomes.why_not_follow_up(),
        lambda call: call(outcomes.set_action, action=outcomes.NewAction(**call.data)),
    ),
    "prepare": FormAction(
        "Set a preparation task",
        "It cannot open yet. Give someone the job of settling what it lacks, and then amend it.",
        forms.PreparationForm,
        lambda access: access.lifecycle.why_not_prepare(),
        lambda call: call(outcomes.set_action, action=outcomes.NewAction("task", **call.data)),
    ),
    "dispute": FormAction(
        "Dispute the outcome",
        "Nothing is paid until this is resolved. Everyone can read your reason, without your name.",
        forms.ReasonForm,
        lambda access: access.outcomes.why_not_dispute(),
        lambda call: call(outcomes.dispute, **call.data),
    ),
    "complete": FormAction(
        "Mark it done",
        "This goes on the record.",
        forms.ReportForm,
        lambda access: access.permissions.why_not_write(),
        lambda call: call(outcomes.complete_action, action=call.on, report=call.data["reason"]),
    ),
    "withdraw": FormAction(
        "Withdraw it",
        "This ends it for good, with no outcome. What is sealed stays sealed.",
        forms.ReasonForm,
        lambda access: access.lifecycle.why_not_withdraw(),
        lambda call: call(chairing.withdraw, **call.data),
    ),
    "void": FormAction(
        "Declare it void",
        "For proceedings that cannot stand. The record stays, and nothing follows from it.",
        forms.ReasonForm,
        lambda access: access.lifecycle.why_not_void(),
        lambda call: call(outcomes.void, **call.data),
    ),
    "archive": FormAction(
        "Archive it",
        "It stays readable and searchable, and nothing in it can change again.",
        forms.ReasonForm,
        lambda access: access.lifecycle.why_not_archive(),
        lambda call: call(outcomes.archive, **call.data),
    ),
    "assign": FormAction(
        "Change who reviews it",
        "A review that has been given stays. Nobody is given an item that they have a conflict on.",
        forms.AssignForm,
        lambda access: access.items.why_not_assign(),
        lambda call: call(actions.assign, item=forms.item_in(call.on), **call.data),
    ),
    "withdraw-item": FormAction(
        "Record a declined award",
        "Its money goes to the reserves in order, and a new outcome supersedes this one.",
        forms.WithdrawItemForm,
        lambda access: access.items.why_not_withdraw_item(),
        lambda call: call(actions.withdraw_item, **call.data),
        busy="Counting again…",
    ),
    **CLERKS_ACTS,
    **CONFLICT_ACTS,
}


@login_required
def act(request: HttpRequest, arena: int, act: str) -> HttpResponse:
    access = open_arena(request.user, arena)
    if act not in ACTS:
        raise Http404
    page = "conflicts" if act in ON_A_CASE else "assignments" if act == "assign" else "arena"
    back = reverse(page, args=[arena])
    return perform(request, access, ACTS[act], back)
