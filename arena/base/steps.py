"""A step that is one form on a page of its own, so that a refusal keeps what was typed."""

from collections.abc import Callable
from typing import Any

from django.contrib import messages
from django.db.models import Model
from django.http import HttpRequest, HttpResponse
from django.shortcuts import redirect, render, resolve_url

from arena.base import clock
from arena.base.digests import digest
from arena.base.forms import GONE, Form
from arena.base.refusals import Refusal

NOT_TYPED = ("csrfmiddlewaretoken", "request_key", "anyway")
SAME_SECONDS, REMEMBERED = 30 * 60, 20


class Address(str):
    """A page of this site, to which a step leads."""


def sent(request: HttpRequest) -> Any:
    if request.method != "POST":
        return None
    if "request_key" not in request.POST:
        return request.POST
    data = request.POST.copy()
    data["request_key"] = _request_key(request)
    return data


def _request_key(request: HttpRequest) -> str:
    """The same for the same words within a while, and for no others.

    Going back draws the form again, with a new key of its own, and the browser fills it in.
    """
    typed = {name: values for name, values in request.POST.lists() if name not in NOT_TYPED}
    files = [(name, f.name, f.size) for name, given in request.FILES.lists() for f in given]
    content, now = digest([request.get_full_path(), typed, files]), clock.now().timestamp()
    earlier = request.session.get("sent", {})
    recent = {words: kept for words, kept in earlier.items() if now < kept[1] + SAME_SECONDS}
    key, _ = recent.setdefault(content, (digest([request.POST["request_key"], content]), now))
    request.session["sent"] = dict(list(recent.items())[-REMEMBERED:])
    return str(key)


def step(
    request: HttpRequest,
    title: str,
    says: str,
    form: Form,
    run: Callable[[], Any],
    back: Model | str,
    *,
    done: str = "That is done.",
    closed: Refusal | None = None,
    **context: Any,
) -> HttpResponse:
    """If `run` returns something that has a page, it leads there, and otherwise `back`."""
    back = resolve_url(back)
    if form.is_valid():
        with form.showing_refusal(gone=GONE):
            made = run()
            messages.success(request, done)
            leads_on = hasattr(made, "get_absolute_url") or isinstance(made, Address)
            return redirect(made if leads_on else back)
    context |= {"title": title, "says": says, "form": form, "back": back, "closed": closed}
    return render(request, "step.html", context, status=422 if form.is_bound else 200)


def action_step(
    request: HttpRequest,
    title: str,
    says: str,
    asks: Callable[[Any], Form],
    action: Callable[..., Any],
    back: Model | str,
    **more: Any,
) -> HttpResponse:
    """A step whose form's fields are the arguments that its action still lacks."""
    form = asks(sent(request))
    return step(request, title, says, form, lambda: action(**form.cleaned_data), back, **more)
