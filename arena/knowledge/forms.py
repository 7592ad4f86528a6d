"""Validation beyond these forms' shape belongs to the actions."""

from collections.abc import Collection
from typing import Any

from django import forms

from arena.base.forms import Form, request_key_field, sentences
from arena.base.text import lines, shorten
from arena.engine import Procedure, subjects
from arena.evidence.citations import REPLICATING, VERDICTS
from arena.knowledge.access import audiences_for, visible_artifacts
from arena.knowledge.actions.artifacts import Content
from arena.knowledge.actions.sources import Details
from arena.knowledge.actions.writing import RELATIONS, Wording
from arena.knowledge.models import Artifact, ArtifactLink
from arena.knowledge.queries import finding, hypotheses, suggesting
from arena.people.access import Viewer
from arena.people.models import User

MOST_OFFERED = 200


def _hypotheses(person: User) -> list[tuple[int, str]]:
    return [(found.id, found.statement) for found in finding.search(person, most=MOST_OFFERED)]


def _artifacts(person: User) -> list[tuple[int, str]]:
    return [(a.pk, str(a)) for a in visible_artifacts(person).defer("search")[:MOST_OFFERED]]


def _to_test(person: User, procedure: Procedure) -> list[tuple[int, str]]:
    return [] if procedure.convened else _hypotheses(person)


def _what_linking_does(procedure: Procedure) -> str:
    if procedure.hypothesis:
        return "Its finding becomes that hypothesis’s. With none, it starts a new one."
    return "It is then listed on that question’s brief. You can also link it later."


def _linkable_hypotheses(
    viewer: Viewer, of: Collection[str], pk: int | None
) -> list[tuple[int, str]]:
    found = hypotheses.standings(viewer, [pk]) if pk else finding.search(viewer, most=MOST_OFFERED)
    return [(pk or one.id, one.statement) for one in found[:MOST_OFFERED]]


def _linkable_artifacts(
    viewer: Viewer, of: Collection[str], pk: int | None
) -> list[tuple[int, str]]:
    found = visible_artifacts(viewer).filter(kind__in=of or Artifact.Kind.values)
    return list((found.filter(pk=pk) if pk else found).values_list("pk", "title")[:MOST_OFFERED])


SUBJECTS = {
    "hypothesis": subjects.SubjectKind(
        "The question that it belongs to",
        "None yet",
        _to_test,
        _linkable_hypotheses,
        suggested_at="suggest_hypotheses",
        help=_what_linking_does,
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


class SharedForm(Form):
    """It offers the audiences that this person can choose from."""

    audience = forms.ChoiceField(
        label="Who can see it", initial="members", widget=forms.RadioSelect
    )

    def __init__(self, data: Any, person: User, *more: Any, **options: Any) -> None:
        super().__init__(data, *more, **options)
        self.choose_from("audience", audiences_for(person).items())
        self.fields["audience"] = self.fields.pop("audience")


class HypothesisForm(SharedForm):
    statement = sentences("The claim", "One sentence that could be proved wrong.")
    background = sentences(
        "Background",
        "Where it comes from, and why it matters. Markdown. Identifiers become links.",
        required=False,
    )

    def wording(self) -> Wording:
        return Wording(*(self.cleaned_data[n] for n in ("statement", "background", "audience")))


class NewHypothesisForm(HypothesisForm):
    request_key = request_key_field()


class OtherHypothesisForm(Form):
    """Those most like some words come first."""

    other = forms.TypedChoiceField(label="Which hypothesis", coerce=int)

    def __init__(
        self, data: Any, person: User, like: str, but: Collection[int] = (), chosen: str = ""
    ) -> None:
        super().__init__(data, initial={"other": chosen})
        ranked = [pair for pair in suggesting.ranked(person, like) if pair[1].id not in but]
        groups: dict[str, list[tuple[int, str]]] = {}
        for likeness, found in ranked[:MOST_OFFERED]:
            label = "Most alike" if likeness >= suggesting.LEAST_ALIKE else "Others"
            groups.setdefault(label, []).append((found.id, shorten(found.statement, 90)))
        self.choose_from("other", [("", "Choose…"), *groups.items()])


class RelationForm(OtherHypothesisForm):
    kind = forms.ChoiceField(
        label="That one is", choices=list(RELATIONS.items()), widget=forms.RadioSelect
    )


class MergeForm(OtherHypothesisForm):
    reason = sentences("Why they are the same claim")


class ArtifactForm(SharedForm):
    title = forms.CharField()
    text = forms.CharField(
        label="Description",
        help_text="Markdown. Identifiers become links.",
        widget=forms.Textarea({"rows": 10}),
    )

    def content(self) -> Content:
        return Content(*(self.cleaned_data[name] for name in ("title", "text", "audience")))


class NewArtifactForm(ArtifactForm):
    kind = forms.ChoiceField(choices=Artifact.Kind.choices)
    request_key = request_key_field()

    field_order = ["kind"]


class RevisionForm(ArtifactForm):
    note = forms.CharField(label="What changed, and why", required=False)
    version = forms.IntegerField(widget=forms.HiddenInput)


class LinkForm(Form):
    relation = forms.ChoiceField(label="This one", choices=ArtifactLink.Relation.choices)

    def __init__(self, data: Any, person: User, artifact: Artifact, to: str = "") -> None:
        super().__init__(data, initial={"to": to})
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


class AdoptionForm(Form):
    reason = sentences("What you checked")
