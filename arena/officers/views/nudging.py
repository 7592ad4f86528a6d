"""A reminder in one press, from the organiser's card."""

from django.contrib import messages
from django.contrib.auth.decorators import login_required
from django.http import HttpRequest, HttpResponse
from django.shortcuts import redirect
from django.views.decorators.http import require_POST

from arena.base.text import count
from arena.officers.actions.clerking import remind
from arena.people.access import member
from arena.reading.history import open_arena
from arena.web.views.responses import refusal_as_message


@login_required
@require_POST
def nudge(request: HttpRequest, arena: int) -> HttpResponse:
    found = open_arena(request.user, arena).arena
    with refusal_as_message(request):
        seats = remind(actor=member(request.user), arena=found, only=request.POST.getlist("seat"))
        messages.success(request, f"{count(len(seats), 'person was', 'people were')} nudged.")
    return redirect(found)
