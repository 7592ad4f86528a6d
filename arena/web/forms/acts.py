"""The forms of small actions."""

from datetime import timedelta
from typing import Any

from django import forms

from arena.base import clock
from arena.base.forms import Form, sentences
from arena.base.text import MOST_REASON, shorten
from arena.people.queries import members
from arena.process.access import Access
from arena.process.models import Action, Comment
from arena.process.queries.assignments import assignments
from arena.process.queries.readiness import blockers
from arena.spec.policies import PolicyValues


class ActForm(Form):
    """`on` is the key of the seat, case, hold or action concerned."""

    def __init__(self, data: Any, access: Access, on: str = "") -> None:
        super().__init__(data)
        self.access, self.on = access, on
        self.prepare()

    def prepare(self) -> None:
        """Fit the fields to the arena."""


class ReasonForm(ActForm):
    reason = sentences("Reason", f"It goes on the record. Up to {MOST_REASON:,} characters.")


class OverrideForm(ActForm):
    override = sentences("Why it should open despite any warning", required=False)


class RulingForm(ActForm):
    text = sentences("Ruling", "On procedure, never on substance. It appears in the transcript.")


class ReportForm(ActForm):
    reason = sentences("What was done", "With a link, if there is one.", required=False)


class CommentForm(Form):
    text = sentences("Comment", "Markdown, with LaTeX between $ signs.")
    kind = forms.ChoiceField(label="It is a", choices=[(k, k.label) for k in Comment.DISCUSSED])


class ExtraJudgeForm(ActForm):
    person = forms.ModelChoiceField(
        members(),
        label="Who",
        help_text="Someone who has not seen these proceedings.",
        required=False,
        empty_label="Someone I will send a link to",
    )


class TaskForm(ActForm):
    title = forms.CharField(label="What is to be done", max_length=200)
    owner = forms.ModelChoiceField(members(), empty_label="Choose…")
    due_on = forms.DateField(
        label="By",
        initial=lambda: (clock.now() + timedelta(days=14)).date(),
        widget=forms.DateInput({"type": "date"}, format="%Y-%m-%d"),
    )


class PreparationForm(TaskForm):
    def prepare(self) -> None:
        lacks = (c.message for c in blockers(self.access.terms) if c.code == "settings")
        self.initial["title"] = shorten(f"Prepare it to open. {' '.join(lacks)}", 200)


class ActionForm(TaskForm):
    field_order = ["title", "kind"]

    kind = forms.ChoiceField(choices=Action.Kind.choices)
    repository = forms.CharField(
        required=False, max_length=200, help_text="For a GitHub issue, as owner/name."
    )
    irreversible = forms.BooleanField(
        label="It cannot be undone, so it waits for finality and for every hold", required=False
    )


class AssignForm(ActForm):
    seat = forms.ChoiceField(label="Reviewer")
    instead_of = forms.ChoiceField(label="In the place of", required=False)
    reason = sentences("Reason", "It goes on the record.")

    def prepare(self) -> None:
        found = None if self.access.items.why_not_assign() else assignments(self.access)
        own = (a.reviews for a in (found.items if found else []) if str(a.item) == self.on)
        reviews, state = next(own, []), self.access.state
        taken = {review.seat for review in reviews}
        taken |= {s.key for s in state.seats if state.is_recused(s.holder, item_in(self.on))}
        free = (load for load in (found.loads if found else []) if load[0] not in taken)
        self.choose_from("seat", [(seat, f"{name} (has {many})") for seat, name, many in free])
        owing = [(review.seat, review.holder) for review in reviews if not review.done]
        self.choose_from("instead_of", [("", "Nobody: add a review"), *owing])


class WithdrawItemForm(ActForm):
    item = forms.TypedChoiceField(label="Which", coerce=int)
    reason = sentences("When and how they told you", "It goes on the record.")

    def prepare(self) -> None:
        current_items = self.access.state.current_items.items()
        barred = self.access.member.barred_items
        open_to = [(n, shorten(entry.text, 90)) for n, entry in current_items if n not in barred]
        self.choose_from("item", [("", "Choose…"), *open_to])
        self.initial["item"] = self.on


def item_in(written: str) -> int:
    return int(written) if written.isascii() and written.isdigit() and len(written) < 7 else 0


class MechanismForm(Form):
    file = forms.FileField(label="Mechanism file", help_text="TOML, up to 200 kB.")


class PolicyForm(Form):
    def __init__(self, data: Any, setting: PolicyValues, prefix: str) -> None:
        super().__init__(data, initial=setting.model_dump(), prefix=prefix)
        for name, declared in type(setting).model_fields.items():
            kind = forms.CharField if declared.annotation is str else forms.IntegerField
            optional = declared.default is None
            hint = "Leave it empty for none." if optional else ""
            self.fields[name] = kind(label=declared.title, required=not optional, help_text=hint)
