"""Validation beyond these forms' shape belongs to the actions."""

from collections.abc import Collection
from typing import Any

from django import forms

from arena.base.forms import Form, request_key_field, sentences
from arena.base.text import lines, shorten
from arena.engine import Procedure, subjects
from arena.evidence.citations import REPLICATING, VERDICTS
from arena.knowledge.access import visible_artifacts
from arena.knowledge.actions.artifacts import Content
from arena.knowledge.actions.sources import Details
from arena.knowledge.models import Artifact, ArtifactLink
from arena.knowledge.queries import hypotheses
from arena.people.access import Viewer
from arena.people.models import User

MOST_OFFERED = 200


def _hypotheses(person: User) -> list[tuple[int, str]]:
    return [(found.id, found.statement) for found in hypotheses.search(person)[:MOST_OFFERED]]


def _artifacts(person: User) -> list[tuple[int, str]]:
    return [(a.pk, str(a)) for a in visible_artifacts(person).defer("search")[:MOST_OFFERED]]


def _to_test(person: User, procedure: Procedure) -> list[tuple[int, str]]:
    return _hypotheses(person) if procedure.hypothesis else []


def _linkable_hypotheses(
    viewer: Viewer, of: Collection[str], pk: int | None
) -> list[tuple[int, str]]:
    found = hypotheses.standings(viewer, [pk]) if pk else hypotheses.search(viewer)
    return [(one.id, one.statement) for one in found[:MOST_OFFERED]]


def _linkable_artifacts(
    viewer: Viewer, of: Collection[str], pk: int | None
) -> list[tuple[int, str]]:
    found = visible_artifacts(viewer).filter(kind__in=of or Artifact.Kind.values)
    return list((found.filter(pk=pk) if pk else found).values_list("pk", "title")[:MOST_OFFERED])


SUBJECTS = {
    "hypothesis": subjects.SubjectKind(
        "The hypothesis that it tests", "A new one", _to_test, _linkable_hypotheses
    ),
    "artifact": subjects.SubjectKind(
        "An artifact that it is about",
        "None",
        lambda person, _: _artifacts(person),
        _linkable_artifacts,
    ),
    # Of a hypothesis. It is chosen from that hypothesis's page.
    "promotion": subjects.SubjectKind("", "", lambda *_: []),
}


class SourceForm(Form):
    identifier = forms.CharField(
        required=False, help_text="A DOI, PMID, or arXiv, PMC, trial or dataset number."
    )
    title = forms.CharField(required=False, help_text="Leave the rest empty to have it looked up.")
    authors = sentences("Authors", "One on each line, as “Family, Given”.", required=False)
    year = forms.IntegerField(required=False)
    venue = forms.CharField(label="Journal or publisher", required=False)

    def details(self) -> Details:
        data = self.cleaned_data
        return Details(**{**data, "authors": tuple(lines(data["authors"]))})


class ImportForm(Form):
    file = forms.FileField(help_text="Up to 50 MB.")


class ArtifactForm(Form):
    title = forms.CharField()
    text = forms.CharField(
        label="Description",
        help_text="Markdown. Identifiers become links.",
        widget=forms.Textarea({"rows": 10}),
    )
    audience = forms.ChoiceField(
        label="Who can see it, in every version",
        choices=Artifact.Audience.choices,
        initial=Artifact.Audience.MEMBERS,
        widget=forms.RadioSelect,
    )

    def content(self) -> Content:
        return Content(*(self.cleaned_data[name] for name in ("title", "text", "audience")))


class NewArtifactForm(ArtifactForm):
    kind = forms.ChoiceField(choices=Artifact.Kind.choices)
    request_key = request_key_field()

    field_order = ["kind"]


class RevisionForm(ArtifactForm):
    note = forms.CharField(label="What changed", required=False)
    version = forms.IntegerField(widget=forms.HiddenInput)


class LinkForm(Form):
    relation = forms.ChoiceField(label="This one", choices=ArtifactLink.Relation.choices)

    def __init__(self, data: Any, person: User, artifact: Artifact) -> None:
        super().__init__(data)
        others = [(pk, name) for pk, name in _artifacts(person) if pk != artifact.pk]
        groups = {
            "Hypotheses": ("hypothesis", _hypotheses(person)),
            "Artifacts": ("artifact", others),
        }
        self.fields["to"] = forms.ChoiceField(
            label="What",
            choices=[
                ("", "Choose…"),
                *(
                    (label, [(f"{kind}:{pk}", shorten(name, 90)) for pk, name in found])
                    for label, (kind, found) in groups.items()
                    if found
                ),
            ],
        )


class ReplicationForm(Form):
    verdict = forms.ChoiceField(
        choices=[(key, VERDICTS[key][0].capitalize()) for key in REPLICATING],
        widget=forms.RadioSelect,
    )
    report = sentences("What you ran, and what you found")
    version = forms.IntegerField(widget=forms.HiddenInput)
