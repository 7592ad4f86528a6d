"""Runs a small action from a form on a page of its own, on the site or in the admin."""

from collections.abc import Callable
from dataclasses import dataclass
from typing import Any

from django.contrib import messages
from django.http import HttpRequest, HttpResponse
from django.shortcuts import redirect, render

from arena.base.forms import GONE
from arena.base.refusals import Refusal
from arena.people.access import member
from arena.people.actions import IssuedLink
from arena.people.models import User
from arena.people.views import fresh_links
from arena.process.access import Access
from arena.process.models import Arena
from arena.reading.cases import cases
from arena.reading.overview import seat_line
from arena.web.forms.acts import ActForm
from arena.web.views.responses import back_unless_shut_out


@dataclass(frozen=True)
class FormSubmission:
    """`on` is the key of the seat, case, hold or action concerned."""

    actor: User
    arena: Arena
    on: str
    data: dict[str, Any]

    def __call__(self, action: Callable[..., Any], /, **arguments: Any) -> Any:
        return action(actor=self.actor, arena=self.arena, **arguments)


@dataclass(frozen=True)
class FormAction:
    title: str
    says: str
    form: type[ActForm]
    why_not: Callable[[Access], Refusal | None]
    run: Callable[[FormSubmission], Any]
    # What to tell the actor, from what the action returned.
    done: Callable[[Any], str] = lambda _: "That is done, and on the record."
    # What its button says meanwhile, if it can take long.
    busy: str = ""


def perform(
    request: HttpRequest, access: Access, act: FormAction, back: str, frame: str = "base.html"
) -> HttpResponse:
    on, in_admin = request.GET.get("on", ""), frame != "base.html"
    form = act.form(request.POST if request.method == "POST" else None, access, on)
    if form.is_valid():
        with form.showing_refusal(gone=GONE):
            done = act.run(
                FormSubmission(member(request.user), access.arena, on, form.cleaned_data)
            )
            messages.success(request, act.done(done))
            if not isinstance(done, IssuedLink):
                return back_unless_shut_out(request, access.arena, back)
            response = redirect(back) if in_admin else redirect("seats", access.arena.pk)
            fresh_links.keep(request, response, [done])
            return response
    seats = (
        seat for seat in access.state.seats if seat.key == on and access.identities.knows_seat(seat)
    )
    context = {
        "arena": access.arena,
        "act": act,
        "form": form,
        "closed": act.why_not(access),
        "seat": next((seat_line(access, seat) for seat in seats), None),
        "cases": cases(access, [on]),
        "back": back,
        "frame": frame,
    }
    return render(request, "web/act.html", context, status=422 if form.is_bound else 200)
