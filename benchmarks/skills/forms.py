"""Forms. Validation beyond their shape belongs to the actions."""

from collections.abc import Callable
from typing import Any, TypeVar

from django import forms

from arena.base import archives, text
from arena.base.forms import Form, request_key_field, sentences, yes_or_no
from arena.base.refusals import Invalid, Refusal
from arena.people.models import User
from arena.people.queries import members
from benchmarks.skills import access as policy
from benchmarks.skills.actions import dispatch, gold, skills
from benchmarks.skills.queries import families
from benchmarks.skills.reading.gold import FEWEST
from governance.forms import FilingForm

T = TypeVar("T")


def _families(blank: str) -> list[tuple[str, str]]:
    return [("", blank), *((label, label) for label in families.rubrics())]


def _people(found: Any) -> list[tuple[Any, str]]:
    return [("", "Choose…"), *((person.pk, str(person)) for person in found)]


class FileForm(Form):
    file = forms.FileField()

    def read(self, reader: Callable[[bytes], T]) -> T:
        try:
            return reader(self.cleaned_data["file"].read(archives.MOST_BYTES + 1))
        except Refusal as refusal:
            raise Invalid("file", refusal.message) from None


class SettingsForm(Form):
    runner = forms.TypedChoiceField(
        label="Who runs it in a benchmark",
        coerce=int,
        help_text=(
            "Crux runs it on one of its own agents. Otherwise its tasks wait for you in the API."
        ),
    )
    public = forms.BooleanField(label="Anyone can see it, signed in or not", required=False)

    def __init__(self, data: Any, files: Any, owner: User, **more: Any) -> None:
        super().__init__(data, files, **more)
        runner: Any = self.fields["runner"]
        runner.choices = [
            (one.pk, f"{one}, {'run by Crux' if one.provider else 'through the API'}")
            for one in skills.runners_for(owner)
        ]


class VersionForm(FileForm):
    file = forms.FileField(label="SKILL.md")


class SkillForm(FileForm, SettingsForm):
    file = forms.FileField(label="SKILL.md, or a zip archive of a folder of them")
    family = forms.ChoiceField(
        choices=lambda: _families("As its front matter says"),
        required=False,
        help_text="It decides the rubric, and cannot change.",
    )
    field_order = ["file", "family"]


class TaskFileForm(FileForm):
    file = forms.FileField(
        label="Tasks",
        help_text=(
            "CSV or JSON Lines, with task, answer and adversarial, and optionally id and "
            "context. At least 20% must be adversarial."
        ),
    )


class GoldForm(TaskFileForm):
    name = forms.CharField()
    family = forms.ChoiceField(choices=lambda: _families("Choose…"))
    instructions = sentences("What a skill must do with each task")
    labels = sentences(
        "The possible answers",
        "One on each line, such as yes, no and maybe. Leave it empty for answers in a "
        "skill’s own words.",
        required=False,
    )
    editor = forms.TypedChoiceField(label="The editor of its peer review", coerce=int)
    request_key = request_key_field()
    field_order = ["name", "family", "instructions", "labels", "file"]

    def __init__(self, data: Any, files: Any, curator: User) -> None:
        super().__init__(data, files)
        self.choose_from("editor", _people(members().filter(owner=None).exclude(pk=curator.pk)))

    def new_set(self) -> gold.NewSet:
        given = {name: value for name, value in self.cleaned_data.items() if name != "file"}
        return gold.NewSet(labels=text.lines(given.pop("labels")), **given)


class CuratorForm(Form):
    curator = forms.TypedChoiceField(
        choices=lambda: _people(members().filter(owner=None)), coerce=int
    )


class ConfirmTaskForm(Form):
    prompt = forms.CharField(
        label="The perturbed task", widget=forms.Textarea({"rows": 10, "class": "brief"})
    )
    answer = sentences("Its answer", "Check that it still holds.")


class BudgetForm(Form):
    tasks = forms.IntegerField(initial=20, min_value=FEWEST, max_value=dispatch.MOST_TASKS)
    dollars = forms.DecimalField(
        label="The most that model calls may cost, in dollars",
        initial=1,
        min_value=0,
        max_value=10**6,
        decimal_places=2,
    )


class WindowForm(FilingForm):
    first = forms.DateField(label="Settled from", widget=forms.DateInput({"type": "date"}))
    last = forms.DateField(
        label="Until",
        widget=forms.DateInput({"type": "date"}),
        help_text="Both days count, in UTC.",
    )
    skill = forms.TypedChoiceField(required=False, coerce=int, empty_value=None)
    field_order = ["first", "last", "skill"]

    def __init__(self, data: Any, viewer: User) -> None:
        super().__init__(data)
        rated = policy.visible_skills(viewer).exclude(credit=None)
        self.choose_from("skill", [("", "Every skill"), *rated.values_list("pk", "name")])


class DividendForm(Form):
    person = forms.TypedChoiceField(label="To", choices=lambda: _people(members()), coerce=int)
    amount = forms.CharField()
    reason = sentences("For what lasting contribution", "Every member can read this.")
    request_key = request_key_field()


class AdmissionForm(Form):
    admitted = yes_or_no("May they load this version?", "Yes, where it fits", "No, nor any other")
    version = forms.IntegerField(widget=forms.HiddenInput)
