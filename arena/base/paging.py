"""Long lists, a page at a time. `parts/pages.html` draws the links."""

from typing import Any

from django.core.paginator import Page, Paginator
from django.http import HttpRequest


def page_of(request: HttpRequest, everything: Any, size: int = 50) -> "Page[Any]":
    return Paginator(everything, size).get_page(request.GET.get("page"))
