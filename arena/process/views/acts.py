"""Small actions, each a form on a page of its own, so that a refusal keeps what was typed."""

from collections.abc import Callable
from dataclasses import dataclass
from typing import Any

from django.contrib.auth.decorators import login_required
from django.http import Http404, HttpRequest, HttpResponse
from django.shortcuts import redirect, render

from arena.base.forms import Form
from arena.base.refusals import NotFound, Refusal
from arena.people.access import member
from arena.people.actions import IssuedLink
from arena.people.models import User
from arena.people.views.entrance import posted
from arena.process.access import Access
from arena.process.actions import chairing, comments, outcomes, proposing, seats
from arena.process.actions.seating import Occupant
from arena.process.forms import acts as forms
from arena.process.models import Arena, Comment
from arena.process.queries.proceedings import open_arena
from arena.process.views.seats import to_invitations


@dataclass(frozen=True)
class Call:
    """`on` is the key of the seat, hold or action concerned."""

    actor: User
    arena: Arena
    on: str
    data: dict[str, Any]

    def __call__(self, action: Callable[..., Any], /, **arguments: Any) -> Any:
        return action(actor=self.actor, arena=self.arena, **arguments)


@dataclass(frozen=True)
class Act:
    title: str
    says: str
    form: type[Form]
    why_not: Callable[[Access], Refusal | None]
    run: Callable[[Call], Any]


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
        Access.why_not_chair,
        lambda call: call(chairing.pause, **call.data),
    ),
    "ruling": Act(
        "Record a ruling",
        "Everyone who can see the proceedings will read it, judges included. It is permanent.",
        forms.RulingForm,
        lambda access: access.why_not_comment(Comment.Kind.RULING),
        lambda call: call(comments.comment, kind=Comment.Kind.RULING, **call.data),
    ),
    "disclose": Act(
        "Disclose conflicts",
        "With a conflict, you cannot judge until it has been ruled on.",
        forms.DisclosureForm,
        Access.why_not_act,
        lambda call: call(seats.disclose, conflict=call.data["conflict"]),
    ),
    "mitigate": Act(
        "Let the judge sit",
        "If the conflict cannot be handled, go back and swap the seat instead.",
        forms.MitigationForm,
        Access.why_not_chair,
        lambda call: call(seats.mitigate, seat=call.on, mitigation=call.data["reason"]),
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
        Access.why_not_follow_up,
        lambda call: call(outcomes.resolve_dispute, hold=call.on, resolution=call.data["reason"]),
    ),
    "extra-judge": Act(
        "Call an extra judge",
        "They score the disputed item, seeing no other judge’s work. A new outcome then follows.",
        forms.ExtraJudgeForm,
        Access.why_not_follow_up,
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
        Form,
        Access.why_not_archive,
        lambda call: call(outcomes.archive),
    ),
}


@login_required
def act(request: HttpRequest, arena: int, act: str) -> HttpResponse:
    access = open_arena(request.user, arena)
    if act not in ACTS:
        raise Http404
    chosen = ACTS[act]
    form, closed = chosen.form(posted(request)), chosen.why_not(access)
    if form.is_valid():
        on = request.GET.get("on", "")
        try:
            done = chosen.run(Call(member(request.user), access.arena, on, form.cleaned_data))
        except NotFound:
            form.add_error(None, "That is no longer here. Go back and look again.")
        except Refusal as refusal:
            form.refuse(refusal)
        else:
            links = [done] if isinstance(done, IssuedLink) else []
            return to_invitations(request, access.arena, links) if links else redirect(access.arena)
    context = {"arena": access.arena, "act": chosen, "form": form, "closed": closed}
    return render(request, "arena/act.html", context, status=422 if form.is_bound else 200)
