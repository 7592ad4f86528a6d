"""The forms of a clerk's work."""

from datetime import UTC, datetime, timedelta
from typing import Any
from zoneinfo import ZoneInfo

from django import forms
from django.db.models import QuerySet
from django.utils import timezone

from arena.base import times
from arena.base.forms import Form, sentences
from arena.people.queries import members
from arena.process import asking
from arena.process.models import Arena, Office
from arena.spec import AUDIENCE, Role
from arena.web.forms.acts import ActForm, ReasonForm
from arena.web.forms.occupants import BY_LINK, member_choices

HOUR, DAY = 60, 24 * 60
LENGTHS = [15, HOUR, 6 * HOUR, DAY, 2 * DAY, 3 * DAY, 7 * DAY, 14 * DAY]
WALL_CLOCK = "%Y-%m-%dT%H:%M"


class StageForm(ReasonForm):
    """Names the phase that was open when the form was shown, in case it has closed since."""

    stage = forms.IntegerField(widget=forms.HiddenInput)

    def prepare(self) -> None:
        self.initial["stage"] = self.access.state.stage.number if self.access.state.stage else 0


class NoticeForm(ActForm):
    text = sentences("Notice", "It appears in the transcript, and goes to everyone who is seated.")


class ReassignForm(ReasonForm):
    occupant = forms.ChoiceField(label="Give it to")
    email = forms.EmailField(
        label="Address to send the link to",
        required=False,
        help_text="For someone with no account.",
    )

    field_order = ["occupant", "email"]

    def prepare(self) -> None:
        people = member_choices(self.access.person) if self.access.person else []
        link = (BY_LINK, "Someone with no account, by a link")
        self.choose_from("occupant", [("", "Choose…"), link, ("Members", people)])


class ReissueForm(ReasonForm):
    discard = forms.BooleanField(
        label="Someone else used it: discard what was answered in the open phase, and ask again",
        required=False,
    )


class AlternateForm(ReasonForm):
    alternate = forms.ChoiceField(widget=forms.RadioSelect)

    field_order = ["alternate"]

    def prepare(self) -> None:
        state = self.access.state
        chosen = (seat for seat in state.seats if seat.key == self.on)
        spare = [other for seat in chosen for other in asking.alternates_for(state, seat)]
        known = [
            (seat.key, str(seat.holder))
            for seat in spare
            if self.access.identities.knows_seat(seat)
        ]
        self.choose_from("alternate", known)
        self.initial["alternate"] = known[0][0] if known else None


class ExtensionForm(Form):
    by = forms.TypedChoiceField(
        label="Add",
        choices=[("", "Until the time below"), *((n, times.length(n)) for n in LENGTHS)],
        coerce=int,
        empty_value=None,
        required=False,
    )
    until = forms.CharField(required=False, widget=forms.TextInput({"type": "datetime-local"}))
    zone = forms.ChoiceField(label="In the time zone", choices=times.zone_choices)
    whole_phase = forms.BooleanField(label="For everyone in the same phase", required=False)
    reason = sentences("Reason", "It goes on the record.")

    def __init__(self, data: Any, current: datetime | None) -> None:
        """`current` is the deadline as it stands, where there is just one."""
        super().__init__(data)
        self.current = current
        self.initial = {
            "by": None if current else DAY,
            "until": current and timezone.localtime(current).strftime(WALL_CLOCK),
            "zone": timezone.get_current_timezone_name(),
        }

    def clean(self) -> None:
        data = self.cleaned_data
        if data.get("by") and data.get("until") not in ("", None, self.initial["until"]):
            self.add_error("by", "Give a length to add or a new time, and not both.")
        elif data.get("by"):
            data["later"] = timedelta(minutes=data["by"])
        elif "zone" in data:
            data["later"] = self._moment(data.get("until", ""), ZoneInfo(data["zone"]))

    def _moment(self, written: str, zone: ZoneInfo) -> datetime:
        # The form drops seconds, and shows one hour of the year twice.
        if self.current and written == self.current.astimezone(zone).strftime(WALL_CLOCK):
            return self.current
        try:
            moment = datetime.strptime(written[:16], WALL_CLOCK).replace(tzinfo=zone)
            exact = moment.astimezone(UTC)
        except (ValueError, OverflowError):
            raise forms.ValidationError({"until": "Give a date and a time."}) from None
        if moment.utcoffset() != moment.replace(fold=1).utcoffset():
            problem = "The clocks change at that hour, so it is not one moment. Choose another."
            raise forms.ValidationError({"until": problem})
        return exact


class RosterForm(Form):
    people = forms.CharField(
        label="Paste a list",
        help_text="One address on each line, or the columns email, name, role and group.",
        required=False,
        strip=False,
        widget=forms.Textarea({"rows": 6, "class": "brief"}),
    )
    file = forms.FileField(label="Or choose a CSV or Excel file", required=False)
    role = forms.ChoiceField(label="Role, for rows that name none")
    reason = forms.CharField(max_length=500, help_text="Why they are being invited.")

    def __init__(self, data: Any, files: Any, roles: list[Role]) -> None:
        super().__init__(
            data, files, initial={"role": next((r.key for r in roles if r.by_list), AUDIENCE)}
        )
        self.choose_from("role", [(role.key, role.label) for role in roles])
        if not roles:
            del self.fields["role"]


class OfficeForm(Form):
    holder = forms.ModelChoiceField(
        members().filter(owner=None), label="Who", empty_label="Choose…"
    )
    kind = forms.ChoiceField(label="Office", choices=Office.Kind.choices, widget=forms.RadioSelect)
    arena = forms.ModelChoiceField(Arena.objects.none(), label="For", required=False)
    reason = sentences("Reason")

    def __init__(self, data: Any, arenas: QuerySet[Arena], site_wide: bool) -> None:
        super().__init__(data)
        field: Any = self.fields["arena"]
        field.empty_label = "The whole installation" if site_wide else "Choose…"
        field.queryset, field.required = arenas.only("question"), not site_wide


class ManyForm(Form):
    reason = sentences("Reason", "It goes on the record of each.")
