"""Filters for the list of arenas, on the page and in the API."""

from typing import Any

import django_filters
from django import forms
from django.db.models import Q, QuerySet
from django.forms import BoundField

from arena.base import fulltext
from arena.base.forms import Form
from arena.browse.queries import listing
from arena.people.access import Viewer
from arena.people.models import User
from arena.process.models import Arena

ARCHIVED = "archived"
INVOLVEMENT = [("mine", "Where I have a part"), ("open", "With an open seat")]
MAIN = ("q", "status", "audience", "seats")


def _words(label: str, method: str) -> Any:
    return django_filters.CharFilter(
        label=label, method=method, max_length=200, widget=forms.SearchInput
    )


def _choice(label: str, choices: list[Any], **options: Any) -> Any:
    return django_filters.ChoiceFilter(label=label, choices=choices, empty_label="Any", **options)


class FilterForm(Form):
    def main(self) -> list[BoundField]:
        return [self[name] for name in MAIN]

    def more(self) -> list[BoundField]:
        return [field for field in self if field.name not in MAIN]

    def uses_more(self) -> bool:
        return any(field.value() for field in self.more())


class ArenaFilter(django_filters.FilterSet):  # type: ignore[misc]
    q = _words("Search", "by_text")
    status = _choice("Status", [*Arena.Status.choices, (ARCHIVED, "Archived")], method="by_status")
    audience = _choice("Audience", Arena.Audience.choices)
    seats = _choice("Seats", INVOLVEMENT, method="by_seats")
    subject = _words("Subject", "by_index")
    participant = _words("Participant", "by_holder")
    judge = _words("Judge", "by_holder")
    rubric = _words("Rubric dimension", "by_index")
    outcome = _words("Outcome", "by_outcome")

    class Meta:
        form = FilterForm

    def __init__(self, data: Any, viewer: Viewer) -> None:
        super().__init__(data, listing.arenas(viewer))
        self.viewer = viewer

    def by_text(self, arenas: QuerySet[Arena], name: str, words: str) -> QuerySet[Arena]:
        return listing.containing(arenas, self.viewer, words)

    def by_status(self, arenas: QuerySet[Arena], name: str, status: str) -> QuerySet[Arena]:
        return (
            arenas.exclude(archived_at=None) if status == ARCHIVED else arenas.filter(status=status)
        )

    def by_seats(self, arenas: Any, name: str, choice: str) -> Any:
        if choice == "open":
            return arenas.filter(open_seats=True).exclude(status__in=Arena.OVER)
        viewer = self.viewer
        return listing.involving(arenas, viewer) if isinstance(viewer, User) else arenas.none()

    def by_index(self, arenas: QuerySet[Arena], name: str, words: str) -> QuerySet[Arena]:
        """A subject may be an identifier, which is also found as it was typed."""
        column = "index__subjects" if name == "subject" else "index__rubric"
        as_typed = Q(**{f"{column}__contains": words.casefold()})
        return arenas.filter(as_typed | Q(pk__in=fulltext.among(arenas, words, column)))

    def by_holder(self, arenas: QuerySet[Arena], name: str, who: str) -> QuerySet[Arena]:
        return listing.with_holder(arenas, self.viewer, who, judging=name == "judge")

    def by_outcome(self, arenas: Any, name: str, words: str) -> Any:
        return arenas.filter(pk__in=fulltext.among(arenas, words, "decision"))
