"""The small actions of clerks and conflict officers."""

from dataclasses import replace

from arena.base.text import count, listing
from arena.officers.actions import clerking
from arena.officers.forms import clerking as forms
from arena.officers.forms import conflicts as conflict_forms
from arena.process.actions import chairing, comments, conflicts, outcomes
from arena.process.models import Comment, Seat
from arena.setup.actions import seats
from arena.setup.forms.disclosure import DisclosureForm, disclosure
from arena.web.forms.acts import ReasonForm
from arena.web.forms.occupants import occupant
from arena.web.views.acting import FormAction, FormSubmission


def _skipped(awaited: list[Seat]) -> str:
    names = listing(str(seat.holder) for seat in awaited)
    return f"You also argue here, so {names} must agree, and has been asked." if names else "Done."


def _handed_over(call: FormSubmission) -> dict[str, object]:
    who = replace(occupant(call.data["occupant"]), email=call.data["email"].lower())
    return {"occupant": who, "reason": call.data["reason"]}


CLERKS_ACTS = {
    "resume": FormAction(
        "Resume",
        "The clock starts again, and everyone gets back the time they had left.",
        ReasonForm,
        lambda access: access.permissions.why_not_keep_time(),
        lambda call: call(chairing.resume, **call.data),
    ),
    "excuse": FormAction(
        "Excuse",
        "They owe nothing more in this phase, and keep their seat for the next.",
        forms.StageForm,
        lambda access: access.lifecycle.why_not_cut_short(),
        lambda call: call(chairing.skip, seat=call.on, **call.data),
        _skipped,
    ),
    "close": FormAction(
        "Close the phase early",
        "Whoever has not answered is excused, and the next phase opens. It cannot be reopened.",
        forms.StageForm,
        lambda access: access.lifecycle.why_not_cut_short(),
        lambda call: call(chairing.advance, **call.data),
        _skipped,
        busy="Closing the phase…",
    ),
    "alternate": FormAction(
        "Seat an alternate",
        "The alternate takes over what is unfinished, with the phase’s whole time.",
        forms.AlternateForm,
        lambda access: access.permissions.why_not_keep_time(),
        lambda call: call(seats.seat_alternate, seat=call.on, **call.data),
    ),
    "reassign": FormAction(
        "Reassign",
        "The seat and its unfinished work pass to someone else. What it has given still counts.",
        forms.ReassignForm,
        lambda access: access.permissions.why_not_keep_time(),
        lambda call: call(seats.reassign, seat=call.on, **_handed_over(call)),
    ),
    "reissue": FormAction(
        "Issue a new link",
        "The old link and its browser stop working. The new one opens the same seat and shows no "
        "earlier answers, which still count. Everyone can read in the record that you issued one.",
        forms.ReissueForm,
        lambda access: access.permissions.why_not_manage(),
        lambda call: call(seats.reissue_link, seat=call.on, **call.data),
        lambda issued: "Here is the new link." if issued else "The new link is on its way to them.",
    ),
    "notice": FormAction(
        "Record a notice",
        "Everyone who can see the proceedings will read it, judges included. It is permanent.",
        forms.NoticeForm,
        lambda access: access.permissions.why_not_clerk(),
        lambda call: call(comments.comment, kind=Comment.Kind.NOTICE, **call.data),
    ),
    "remind": FormAction(
        "Send a reminder",
        "It goes only to those who still owe a turn, or have yet to accept a seat or amendment.",
        ReasonForm,
        lambda access: access.permissions.why_not_keep_time(),
        lambda call: call(clerking.remind, only=call.on.split(), **call.data),
        lambda reminded: f"{count(len(reminded), 'person was', 'people were')} reminded.",
    ),
    "recount": FormAction(
        "Recount",
        "A new outcome, without the recused judge, supersedes the old one. If too few scorecards "
        "are left it is “No decision”: to avoid that, go back and call an extra judge instead.",
        ReasonForm,
        lambda access: access.permissions.why_not_clerk(),
        lambda call: call(outcomes.recount, hold=call.on, **call.data),
        busy="Counting again…",
    ),
}

CONFLICT_ACTS = {
    "disclose": FormAction(
        "Disclose a conflict",
        "With a conflict, you cannot judge until it has been ruled on. A recusal is for good: it "
        "takes what you have scored out of the count, and closes this to you.",
        DisclosureForm,
        lambda access: access.conflicts.why_not_disclose(),
        lambda call: call(conflicts.disclose, disclosure=disclosure(call.data)),
        lambda _: "Your answer is in.",
    ),
    "report": FormAction(
        "Open a case",
        "They cannot judge until it is settled. At high stakes their access is suspended too.",
        conflict_forms.ConflictReportForm,
        lambda access: access.conflicts.why_not_report(),
        lambda call: call(conflicts.report, **call.data),
        lambda _: "The case is on file.",
    ),
    "clear": FormAction(
        "Clear it",
        "The case is closed, and Crux will not raise the same signs again.",
        conflict_forms.ClearForm,
        lambda access: access.conflicts.why_not_report(),
        lambda call: call(conflicts.clear, case=call.on, **call.data),
        lambda _: "It is cleared.",
    ),
    "propose": FormAction(
        "Propose a remedy",
        "The presiding officer rules on it, or the ombudsperson if it concerns them. If you "
        "preside yourself, it takes effect at once.",
        conflict_forms.ProposalForm,
        lambda access: access.conflicts.why_not_report(),
        lambda call: call(conflicts.propose, case=call.on, **call.data),
        lambda _: "Your proposal is on file.",
    ),
    "replace": FormAction(
        "Seat a replacement",
        "They take over what the recused person left unfinished. An alternate is seated at once, "
        "and anyone else is invited.",
        forms.ReassignForm,
        lambda access: access.conflicts.why_not_report(),
        lambda call: call(seats.replace_recused, case=call.on, **_handed_over(call)),
    ),
    "rule": FormAction(
        "Rule on it",
        "A recusal takes their scores out of the count, and cannot be undone.",
        conflict_forms.ConflictRulingForm,
        lambda access: access.permissions.why_not_write(),
        lambda call: call(conflicts.rule, case=call.on, **call.data),
        lambda _: "Your ruling is on file.",
    ),
}
ON_A_CASE = CONFLICT_ACTS.keys() - {"disclose"}
