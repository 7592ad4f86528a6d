"""A step that is one form on a page of its own, so that a refusal keeps what was typed."""

from collections.abc import Callable
from typing import Any

from django.contrib import messages
from django.http import HttpRequest, HttpResponse
from django.shortcuts import redirect, render

from arena.base.forms import Form
from arena.base.refusals import NotFound, Refusal


class Address(str):
    """A page of this site, to which a step leads."""


def sent(request: HttpRequest) -> Any:
    return request.POST if request.method == "POST" else None


def step(
    request: HttpRequest,
    title: str,
    says: str,
    form: Form,
    run: Callable[[], Any],
    back: str,
    *,
    done: str = "That is done.",
    closed: Refusal | None = None,
    **context: Any,
) -> HttpResponse:
    """If `run` returns something that has a page, that is where it leads."""
    if form.is_valid():
        try:
            made = run()
        except NotFound:
            form.add_error(None, "That is no longer here. Go back and look again.")
        except Refusal as refusal:
            form.refuse(refusal)
        else:
            messages.success(request, done)
            leads_on = hasattr(made, "get_absolute_url") or isinstance(made, Address)
            return redirect(made if leads_on else back)
    context |= {"title": title, "says": says, "form": form, "back": back, "closed": closed}
    return render(request, "step.html", context, status=422 if form.is_bound else 200)
