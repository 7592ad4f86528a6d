"""What the views of small actions share."""

from collections.abc import Iterator
from contextlib import contextmanager

from django.contrib import messages
from django.http import HttpRequest, HttpResponse
from django.shortcuts import redirect
from django_htmx.middleware import HtmxDetails

from arena.base.refusals import NotFound, Refusal
from arena.process.access import Access
from arena.process.models import Arena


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


def back_unless_shut_out(request: HttpRequest, arena: Arena, back: str = "") -> HttpResponse:
    """A disclosure can close the arena to whoever made it."""
    arena.refresh_from_db()
    if refusal := Access(request.user, arena).permissions.why_shut_out():
        messages.info(request, refusal.message)
        return redirect("home")
    return redirect(back or arena)
