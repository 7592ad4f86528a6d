"""Long lists, a page at a time. `parts/pages.html` draws the links."""

from collections.abc import Callable, Iterable
from dataclasses import dataclass
from typing import Any, Generic, TypeVar

from django.core.paginator import Page, Paginator
from django.http import HttpRequest

Row = TypeVar("Row")


def page_of(request: HttpRequest, everything: Any, size: int = 50) -> "Page[Any]":
    return Paginator(everything, size).get_page(request.GET.get("page"))


@dataclass(frozen=True)
class UncountedPage(Generic[Row]):
    rows: list[Row]
    number: int
    has_next: bool


def uncounted_page(
    request: HttpRequest, rows_in: Callable[[slice], Iterable[Row]], size: int
) -> UncountedPage[Row]:
    """For a list that would take longer to count than to show. See `parts/uncounted_pages.html`."""
    asked = request.GET.get("page", "")
    number = max(int(asked), 1) if asked.isascii() and asked.isdigit() and len(asked) < 7 else 1
    rows = list(rows_in(slice((number - 1) * size, number * size + 1)))
    return UncountedPage(rows[:size], number, len(rows) > size)
