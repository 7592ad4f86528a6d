"""Filters for the list of arenas. None looks at anything sealed or anonymous."""

from typing import Any

import django_filters
from django import forms
from django.db.models import QuerySet

from arena.base.forms import Form
from arena.people.models import User
from arena.process.models import Arena
from arena.process.queries import listing

INVOLVEMENT = [("mine", "Where I have a seat"), ("open", "With an open seat")]


class ArenaFilter(django_filters.FilterSet):  # type: ignore[misc]
    q = django_filters.CharFilter(
        label="Search", method="search", max_length=200, widget=forms.SearchInput
    )
    status = django_filters.ChoiceFilter(
        label="Status", choices=Arena.Status.choices, empty_label="Any"
    )
    audience = django_filters.ChoiceFilter(
        label="Audience", choices=Arena.Audience.choices, empty_label="Any"
    )
    seats = django_filters.ChoiceFilter(
        label="Seats", choices=INVOLVEMENT, method="by_seats", empty_label="Any"
    )

    class Meta:
        form = Form

    def search(self, arenas: QuerySet[Arena], name: str, words: str) -> QuerySet[Arena]:
        for word in words.split():
            arenas = arenas.filter(question__icontains=word)
        return arenas

    def by_seats(self, arenas: Any, name: str, choice: str) -> Any:
        if choice == "open":
            return arenas.filter(open_seats=True).exclude(status__in=Arena.OVER)
        viewer = self.request.user
        return listing.with_seat(arenas, viewer) if isinstance(viewer, User) else arenas.none()
