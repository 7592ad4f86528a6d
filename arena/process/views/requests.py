"""What the views of small actions share."""

from collections.abc import Iterator
from contextlib import contextmanager

from django.contrib import messages
from django.http import HttpRequest
from django_htmx.middleware import HtmxDetails

from arena.base.refusals import NotFound, Refusal


def is_htmx(request: HttpRequest) -> bool:
    return bool(HtmxDetails(request))


@contextmanager
def refusal_as_message(request: HttpRequest) -> Iterator[None]:
    """For a button with nothing typed to lose: say why not, on the page that follows."""
    try:
        yield
    except NotFound:
        messages.error(request, "That has changed since the page was shown. Look again.")
    except Refusal as refusal:
        messages.error(request, refusal.message)
