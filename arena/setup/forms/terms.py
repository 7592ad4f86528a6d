"""The form of an arena's terms, built from its mechanism. Proposing and amending share it."""

from typing import Any

from django import forms
from django.forms import BoundField

from arena.base import tables, times
from arena.base.forms import Form
from arena.base.refusals import Refusal
from arena.base.text import lines, shorten
from arena.ledger.amounts import MOST_TOKENS
from arena.people.access import labs_of
from arena.people.models import User
from arena.people.queries import providers
from arena.process.subjects import is_ref, linkable, pickable
from arena.setup.forms.rubric_editor import RubricEditor
from arena.spec import AppealTerms, Stakes, Terms, item_tables
from arena.spec.effects import SUBJECT, Items
from arena.spec.phases import MOST_ROUNDS
from arena.spec.tailoring import MOST_QUESTION
from arena.spec.terms import LONGEST_APPEAL_HOURS, LabTerms, LinkedSubject

HOUR, DAY = 60, 24 * 60
LENGTHS = [
    5,
    10,
    15,
    30,
    *(n * HOUR for n in (1, 2, 4, 12)),
    *(n * DAY for n in (1, 2, 3, 7, 14, 30)),
]
AUDIENCES = [
    ("invited", "Only people I invite"),
    ("members", "Every member of this site"),
    ("public", "Anyone, signed in or not"),
]
TEXTS = ("background", "exit_criteria", "outcome_plan", "basis")


def text_field(label: str, help_text: str = "", rows: int = 2) -> forms.CharField:
    widget = forms.Textarea({"rows": rows, "class": "brief"})
    return forms.CharField(label=label, help_text=help_text, required=False, widget=widget)


class TermsForm(Form):
    question = forms.CharField(
        help_text=f"One sentence, up to {MOST_QUESTION} characters.",
        widget=forms.Textarea({"rows": 2}),
    )
    audience = forms.ChoiceField(label="Who can watch", choices=AUDIENCES, widget=forms.RadioSelect)
    background = text_field("Background", "Definitions and scope, in Markdown.", rows=3)
    subjects = text_field(
        "Subjects", "What it is about: a DOI, PMID, dataset or name on each line."
    )
    exit_criteria = text_field("Exit criteria", "When is it finished?")
    outcome_plan = text_field("Outcome plan", "What will be done with the outcome?")
    basis = text_field("Basis", "The practice that this procedure follows.", rows=1)
    payout_tokens = forms.IntegerField(
        label="Payout, in tokens", min_value=0, max_value=MOST_TOKENS, required=False
    )
    reputation = forms.BooleanField(label="Reputation: it shows on profiles", required=False)
    sanction = forms.BooleanField(label="A sanction", required=False)
    policy_change = forms.BooleanField(label="A change of policy", required=False)
    requires_senate = forms.BooleanField(label="It needs the Senate’s approval", required=False)
    window_hours = forms.IntegerField(
        label="Hours to appeal", min_value=0, max_value=LONGEST_APPEAL_HOURS, required=False
    )
    private_help = forms.ChoiceField(
        label="Private help with drafts",
        help_text="Such as a model’s strongest objection. Nobody else sees that it was asked.",
        choices=[("yes", "Allowed"), ("no", "Not allowed")],
        required=False,
    )
    may_be_shared = forms.BooleanField(
        label="Its report may be shown to outsiders, by a link that can be revoked", required=False
    )
    route = forms.CharField(label="Appeals go to", max_length=120, required=False)

    def __init__(self, data: Any, terms: Terms, person: User, files: Any = None) -> None:
        super().__init__(data, files)
        self.terms, self.procedure = terms, terms.procedure
        self.initial = {
            **{name: getattr(terms, name) for name in ("question", "audience", *TEXTS)},
            "subjects": "\n".join(subject for subject in terms.subjects if not is_ref(subject)),
            "private_help": "yes" if terms.allows_private_help else "no",
            "may_be_shared": terms.may_be_shared,
            **terms.stakes.model_dump(),
            **terms.appeal.model_dump(),
        }
        self._add_labs(person)
        self.fields["question"].label = self.procedure.words.question
        if items := self.procedure.items:
            self.fields["items"] = text_field(
                items.label, items.help or "One on each line.", 6 if items.columns else 3
            )
            self.initial["items"] = item_tables.as_text(terms.items, terms.details, items)
        self.on_offer: dict[str, str] = {}
        if items and items.picks:
            self._add_picks(items, person)
        if items and items.columns:
            self.fields["items_file"] = forms.FileField(
                label="Or a CSV or Excel file", required=False
            )
        self._add_settings()
        self._add_links(person)
        if known := sorted({*providers(), *terms.providers}):
            self.fields["providers"] = forms.MultipleChoiceField(
                label="Model providers that may be sent its content",
                help_text="An agent can be seated later only if its provider is ticked.",
                choices=[(name, name) for name in known],
                initial=terms.providers,
                required=False,
                widget=forms.CheckboxSelectMultiple,
            )
        self.editor = RubricEditor(self, self.procedure.rubrics) if self.procedure.rubrics else None
        self._add_timing()

    def lengths(self) -> list[tuple[Any, str]]:
        own = (phase.minutes for phase in self.procedure.phases)
        return [(minutes, times.length(minutes)) for minutes in sorted({*LENGTHS, *own})]

    def _add_picks(self, items: Items, person: User) -> None:
        """Those that it has come first, in their order and with their words."""
        picked, numbered = self.terms.picked, list(enumerate(self.terms.items, 1))
        own = {picked[number]: words for number, words in numbered if number in picked}
        others = pickable(person, items.picks).items()
        self.on_offer = own | {
            ref: shorten(title, item_tables.MOST_LINE) for ref, title in others if ref not in own
        }
        self.initial["option"] = list(own)
        self.initial["items"] = "\n".join(words for n, words in numbered if n not in picked)
        if not self.on_offer:
            return
        self.fields["items"].label = "And any others, in words"
        self.fields["option"] = forms.MultipleChoiceField(
            label=items.label,
            help_text="Everyone who can watch will read the titles of those that you tick.",
            choices=[
                (ref, f"{ref.partition(':')[0].capitalize()}: {shorten(title, 160)}")
                for ref, title in self.on_offer.items()
            ],
            required=False,
            widget=forms.CheckboxSelectMultiple,
        )

    def _add_labs(self, person: User) -> None:
        labs = [(f"lab:{lab.pk}", f"My lab: {lab.name}") for lab in labs_of(person)]
        self.choose_from("audience", [AUDIENCES[0], *labs, *AUDIENCES[1:]])
        if self.terms.audience == "lab" and self.terms.lab:
            self.initial["audience"] = f"lab:{self.terms.lab.id}"

    def _add_settings(self) -> None:
        for name, setting in self.procedure.settings.items():
            about: dict[str, Any] = {
                "label": setting.label,
                "help_text": setting.help,
                "required": False,
            }
            if setting.choices:
                field: forms.Field = forms.ChoiceField(
                    choices=list(setting.choices.items()), **about
                )
            elif setting.kind == "date":
                field = forms.CharField(widget=forms.DateInput({"type": "date"}), **about)
            elif setting.kind == "text":
                field = forms.CharField(
                    widget=forms.Textarea({"rows": 3, "class": "brief"}), **about
                )
            elif setting.kind == "amount":
                field = forms.CharField(empty_value=None, **about)
            elif len(setting.shown) > 120:
                field = forms.CharField(widget=forms.Textarea({"rows": 4}), **about)
            else:
                field = (forms.IntegerField if setting.is_number else forms.CharField)(**about)
            if setting.when:
                chooser, choice = setting.when
                field.widget.attrs |= {"data-when": f"settings.{chooser}", "data-is": choice}
            self.fields[f"settings.{name}"], self.initial[f"settings.{name}"] = field, setting.value

    def _add_links(self, person: User) -> None:
        for link in self.procedure.links:
            own = self.terms.links.get(link.key, LinkedSubject())
            offered = {ref: shorten(title, 90) for ref, title in linkable(person, link).items()}
            if chosen := self.data.get(f"links.{link.key}"):
                offered = linkable(person, link, chosen) | offered
            kept = {own.ref: "As it is"} if own.ref else {}
            self.fields[f"links.{link.key}"] = forms.ChoiceField(
                label=link.label,
                choices=[("", "None"), *(kept | offered).items()],
                initial=own.ref,
                required=False,
            )
            if link.required:
                self.fields[f"links.{link.key}.why"] = forms.CharField(
                    label=f"If there is no {link.label.lower()}, why not",
                    max_length=500,
                    initial=own.why_none,
                    required=False,
                )

    def link_fields(self) -> list[BoundField]:
        return [field for field in self if field.name.startswith("links.")]

    def setting_fields(self) -> list[BoundField]:
        return [field for field in self if field.name.startswith("settings.")]

    def clean(self) -> None:
        """A file's items move into the box, where they stay if anything else is refused."""
        data, items = self.cleaned_data, self.procedure.items
        self.listed: tuple[list[str], list[Any] | None] = (lines(data.get("items", "")), None)
        if items and items.picks:
            refs, typed = list(dict.fromkeys(data.get("option", []))), self.listed[0]
            details = [*({SUBJECT: ref} for ref in refs), *({} for _ in typed)]
            self.listed = ([*(self.on_offer[ref] for ref in refs), *typed], details)
        if items and items.columns:
            file = data.get("items_file")
            try:
                content = (
                    file.read(tables.MOST_BYTES + 1) if file else data.get("items", "").encode()
                )
                self.listed = listed = item_tables.read_items(content, items)
            except Refusal as refusal:
                self.add_error("items_file" if file else "items", refusal.message)
                return
            if file:
                self.data = {
                    **dict(self.data.items()),
                    "providers": data.get("providers", []),
                    "items": item_tables.as_text(*listed, items),
                }

    def _add_timing(self) -> None:
        for phase in self.procedure.phases:
            self.fields[f"minutes-{phase.key}"] = forms.TypedChoiceField(
                label=phase.label,
                choices=self.lengths(),
                coerce=int,
                initial=phase.minutes,
                required=False,
            )
        if any(phase.repeat and not phase.repeat.while_open for phase in self.procedure.phases):
            self.fields["most_rounds"] = forms.IntegerField(
                label=f"Most {self.procedure.words.round}s",
                min_value=1,
                max_value=MOST_ROUNDS,
                initial=self.procedure.most_rounds,
                required=False,
            )

    def timing_fields(self) -> list[BoundField]:
        dated = {f"minutes-{phase.key}" for phase in self.procedure.phases if phase.until}
        timing = (f for f in self if f.name.startswith("minutes-") or f.name == "most_rounds")
        return [field for field in timing if field.name not in dated]

    def stake_boxes(self) -> list[BoundField]:
        return [self[name] for name in Stakes.model_fields if name != "payout_tokens"]

    def minutes_for(self, phase: str, usual: int) -> int:
        return self.cleaned_data[f"minutes-{phase}"] or usual

    def refs(self) -> list[str]:
        """The subjects that nobody types."""
        return list(filter(is_ref, self.terms.subjects))

    def choices(self) -> dict[str, Any]:
        """The arguments of `Changes`."""
        data, appeal = self.cleaned_data, self.terms.appeal
        hours = appeal.window_hours if data["window_hours"] is None else data["window_hours"]
        audience, _, lab = data["audience"].partition(":")
        return {
            "question": data["question"],
            "audience": audience,
            "lab": LabTerms(id=int(lab)) if lab else None,
            **{name: data[name] for name in TEXTS if name in self.data},
            "subjects": [*lines(data["subjects"]), *self.refs()],
            "links": {
                link.key: LinkedSubject(ref=ref, why_none=data.get(f"links.{link.key}.why", ""))
                for link in self.procedure.links
                if (ref := data[f"links.{link.key}"]) or f"links.{link.key}" in self.data
            },
            "items": self.listed[0],
            "details": self.listed[1],
            "settings": {
                name: given
                for name, setting in self.procedure.settings.items()
                if f"settings.{name}" in self.data
                if (given := data[f"settings.{name}"])
                not in (None, "" if setting.choices else None)
            },
            "providers": data.get("providers"),
            "private_help": {"yes": True, "no": False}.get(data["private_help"]),
            "may_be_shared": data["may_be_shared"],
            "stakes": Stakes(**{name: data[name] or 0 for name in Stakes.model_fields}),
            "appeal": AppealTerms(window_hours=hours, route=data["route"] or appeal.route),
            "rubric": self.editor.edited() if self.editor else None,
            "most_rounds": data.get("most_rounds"),
            "minutes": {p.key: self.minutes_for(p.key, p.minutes) for p in self.procedure.phases},
        }


class AmendForm(TermsForm):
    reason = forms.CharField(label="Why it should change", max_length=1000)
    version = forms.IntegerField(widget=forms.HiddenInput)

    def _add_labs(self, person: User) -> None:
        """A lab's work stays in it, even if whoever presides is from outside."""
        super()._add_labs(person)
        if self.terms.lab:
            self.choose_from("audience", [(self.initial["audience"], self.terms.audience_label)])
