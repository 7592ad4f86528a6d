"""The one screen that starts an arena: its terms, and who sits where."""

from collections.abc import Collection
from typing import Any
from urllib.parse import urlencode

from django import forms
from django.forms import BoundField
from django.urls import reverse

from arena.base.forms import request_key_field
from arena.base.refusals import Refusal
from arena.base.text import shorten
from arena.people.models import User
from arena.process import subjects
from arena.process.actions.seating import Occupant
from arena.setup.actions.proposing import ArenaProposal
from arena.setup.forms.terms import TermsForm
from arena.spec import Role, Terms
from arena.web.forms.occupants import occupant, occupant_choices

SPARE_SEATS = 1
# A casual arena opens as soon as its seats are taken, so a group must be named all at once.
SPARE_IN_A_GROUP = 6


class StartForm(TermsForm):
    request_key = request_key_field()
    override = forms.CharField(label="Why it should go ahead", max_length=1000, required=False)

    def __init__(
        self,
        data: Any,
        terms: Terms,
        proposer: User,
        files: Any = None,
        linked: Collection[str] = (),
    ) -> None:
        """`linked` has the names of the fields that the link to the form fills in."""
        super().__init__(data, terms, proposer, files)
        self.linked = linked
        if len(self.procedure.blindings) > 1:
            self.fields["blinding"] = forms.ChoiceField(
                label="Who is named",
                choices=[(blinding.key, blinding.label) for blinding in self.procedure.blindings],
                initial=self.procedure.blindings[0].key,
                required=False,
                widget=forms.RadioSelect,
            )
        choices = occupant_choices(proposer)
        for role in self.procedure.roles:
            # A casual start is one screen. Its optional seats can be added afterwards.
            folded = self.procedure.casual and (role.presides or not role.seats.min)
            if not (folded or role.by_list or role.joins_in):
                self._add_seats(role, choices, proposer)
        self._add_pace()
        self._add_subjects(proposer)

    def _add_subjects(self, proposer: User) -> None:
        has_own = self.procedure.links or (self.procedure.items and self.procedure.items.picks)
        for key, kind in {} if has_own else subjects.SUBJECT_KINDS.items():
            choices = list(kind.choices(proposer, self.procedure))
            own = subjects.ids_of(key, self.terms.subjects)
            # One that was suggested, or that a link chose, need not be among those listed.
            for pk in subjects.ids_of(key, [f"{key}:{self.data.get(f'about-{key}')}"]):
                choices = (
                    list((dict(kind.linkable(proposer, (), pk)) | dict(choices)).items())
                    if choices
                    else []
                )
            # One that it came with, and that is not on offer, is kept as it is.
            if choices and set(own) <= {pk for pk, _ in choices} and len(own) <= 1:
                self.fields[f"about-{key}"] = forms.ChoiceField(
                    label=kind.label,
                    help_text=kind.help(self.procedure),
                    choices=[("", kind.none), *((pk, shorten(name, 90)) for pk, name in choices)],
                    initial=next(iter(own), None),
                    required=False,
                )

    def suggestions(self) -> list[str]:
        """The addresses that suggest a subject as the question is typed."""
        kinds = {f"about-{key}": key for key in subjects.SUBJECT_KINDS}
        kinds |= {f"links.{link.key}": link.kind for link in self.procedure.links}
        return [
            f"{reverse(kind.suggested_at)}?{urlencode({'field': name})}"
            for name, key in kinds.items()
            if name in self.fields and (kind := subjects.SUBJECT_KINDS.get(key))
            if kind.suggested_at
        ]

    def subject_fields(self) -> list[BoundField]:
        return [field for field in self if field.name.startswith("about-")]

    def refs(self) -> list[str]:
        chosen = {
            f.name.removeprefix("about-"): self.cleaned_data[f.name] for f in self.subject_fields()
        }
        kept = [ref for ref in super().refs() if ref.partition(":")[0] not in chosen]
        return [*kept, *(f"{kind}:{pk}" for kind, pk in chosen.items() if pk)]

    def _add_seats(self, role: Role, choices: list[Any], proposer: User) -> None:
        named = sum(name.startswith(f"seat-{role.key}-") for name in self.linked)
        spare = SPARE_IN_A_GROUP if self.procedure.casual and role.judges else SPARE_SEATS
        seats = min(role.seats.max, max(role.seats.min + spare, named + SPARE_SEATS))
        for number in range(1, seats + 1):
            self.fields[f"seat-{role.key}-{number}"] = forms.ChoiceField(
                label=f"{role.label} {number}" if seats > 1 else role.label,
                help_text=role.summary if number == 1 else "",
                choices=choices if number <= role.seats.min else [("", "No seat"), *choices],
                initial=proposer.pk if role.presides else None,
                required=False,
            )

    def _add_pace(self) -> None:
        """One choice sets every phase. Each can then be set apart, under the fold."""
        self.longest = max(phase.minutes for phase in self.procedure.phases)
        suggested = [] if self.procedure.casual else [("", "As usual for each phase")]
        self.fields["minutes"] = forms.TypedChoiceField(
            label="Time for each turn",
            help_text="A turn ends as soon as it is answered.",
            choices=[*suggested, *self.lengths()],
            coerce=int,
            initial="" if suggested else self.longest,
            required=False,
        )
        lengths = dict(self.lengths())
        for phase in self.procedure.phases:
            field: Any = self.fields[f"minutes-{phase.key}"]
            field.choices = [("", f"As above (usually {lengths[phase.minutes]})"), *self.lengths()]
            field.initial = ""

    def minutes_for(self, phase: str, usual: int) -> int:
        """A phase that is usually shorter than the others is never made longer with them."""
        pace = self.cleaned_data["minutes"] or self.longest
        return super().minutes_for(phase, pace if usual == self.longest else min(pace, usual))

    def seat_fields(self) -> list[BoundField]:
        return [field for field in self if field.name.startswith("seat-")]

    def proposal(self) -> ArenaProposal:
        data = self.cleaned_data
        seats: dict[str, list[Occupant]] = {}
        for field in self.seat_fields():
            if data[field.name]:
                seats.setdefault(field.name.split("-")[1], []).append(occupant(data[field.name]))
        return ArenaProposal(
            **self.choices(),
            seats=seats,
            format=next((chosen.key for chosen in self.procedure.formats), None),
            blinding=data.get("blinding"),
            override=data["override"],
            request_key=data["request_key"],
        )

    def refuse(self, refusal: Refusal) -> None:
        fields = {
            f"seat-{name.removeprefix('seats.')}-1" if name.startswith("seats.") else name: message
            for name, message in refusal.fields.items()
        }
        super().refuse(Refusal(refusal.code, refusal.message, fields))
