"""What the pages share."""

from functools import partial
from typing import Any

from django.core.paginator import Paginator
from django.http import HttpRequest

from arena.base import steps

step = partial(steps.step, frame="skills/frame.html")


def page_of(request: HttpRequest, everything: Any, size: int = 50) -> Any:
    return Paginator(everything, size).get_page(request.GET.get("page"))
