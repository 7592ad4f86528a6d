from datetime import UTC, datetime, time
from typing import Any

from django import forms

from arena.agents.queries import versions
from arena.base import json_files, text
from arena.base.forms import Form
from arena.base.refusals import Invalid, Refusal
from benchmarks.judges import cases
from benchmarks.judges.actions.panel import PLACES, place
from benchmarks.judges.actions.responding import IncidentResponse
from benchmarks.judges.detectors import DETECTORS
from benchmarks.judges.queries.panel import panel


class PanelForm(Form):
    def __init__(self, data: Any) -> None:
        now = {place(j.post, j.is_fallback): j.agent.account_id for j in panel().judges}
        super().__init__(data, initial=now)
        offered = [
            (one.account_id, f"{one.account.name} ({one.family}, {one.model})")
            for one in versions()
            if one.account.is_active or one.account_id in now.values()
        ]
        for key, (post, is_fallback) in PLACES.items():
            self.fields[key] = forms.TypedChoiceField(
                label=f"{post.label} {'fallback' if is_fallback else 'judge'}",
                choices=[("", "None" if is_fallback else "Choose an agent"), *offered],
                coerce=int,
                empty_value=None,
                required=not is_fallback,
            )


class CasesForm(Form):
    given = forms.FileField(label="Cases", help_text="JSON or JSON Lines, from 5 to 50.")

    def cases(self) -> list[dict[str, Any]]:
        content = self.cleaned_data["given"].read()
        try:
            return json_files.objects(content, cases.MOST_BYTES, "Case")
        except Refusal as refusal:
            raise Invalid("given", refusal.message) from None


class IncidentReasonForm(Form):
    reason = forms.CharField(label="What you found", widget=forms.Textarea({"rows": 3}))


class ResponseForm(IncidentReasonForm):
    """It has only the fields of its step."""

    USED = {"rule": ("phrases", "detector"), "audit": ("phrases", "since", "every_run")}

    phrases = forms.CharField(
        required=False, widget=forms.Textarea({"rows": 2}), help_text="One on each line."
    )
    detector = forms.ChoiceField(
        label="Report it as", choices=[(key, one.label) for key, one in DETECTORS.items()]
    )
    since = forms.DateField(
        required=False,
        widget=forms.DateInput({"type": "date"}),
        help_text="The day that it began, in UTC. Leave it blank to audit every run.",
    )
    every_run = forms.BooleanField(required=False, label="Count every audited run as affected")

    def __init__(self, data: Any, step: str) -> None:
        super().__init__(data)
        self.step, used = step, ("reason", *self.USED.get(step, ()))
        self.fields = {name: field for name, field in self.fields.items() if name in used}
        if step == "audit":
            self.fields["phrases"].label = "Words that gave an entrant away"
            self.fields["phrases"].help_text += " Judges will never see them again."

    def response(self) -> IncidentResponse:
        given = dict(self.cleaned_data)
        if len(phrases := text.lines(given.pop("phrases", ""))) > 50:
            raise Invalid("phrases", "Give up to 50.")
        day = given.pop("since", None)
        since = day and datetime.combine(day, time(), UTC)
        return IncidentResponse(step=self.step, phrases=phrases, since=since, **given)
