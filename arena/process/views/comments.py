"""Corrections and questions."""

from django.contrib.auth.decorators import login_required
from django.http import HttpRequest, HttpResponse
from django.shortcuts import redirect, render
from django.views.decorators.http import require_POST

from arena.base.refusals import Refusal
from arena.people.access import member
from arena.process.actions import comments
from arena.process.queries.answers import visible_contribution
from arena.process.queries.proceedings import open_arena
from arena.process.queries.transcript import speech
from arena.process.views.requests import is_htmx


@login_required
def correct(request: HttpRequest, arena: int, contribution: str) -> HttpResponse:
    access = open_arena(request.user, arena)
    original = visible_contribution(access, contribution)
    access.require(access.why_not_correct(original))
    text, problem = request.POST.get("text", ""), None
    if request.method == "POST":
        try:
            actor = member(request.user)
            comments.correct(actor=actor, arena=access.arena, contribution=contribution, text=text)
        except Refusal as refusal:
            problem = refusal.message
        else:
            return redirect(f"{access.arena.get_absolute_url()}#c-{contribution}")
    context = {
        "arena": access.arena,
        "it": speech(access, original),
        "text": text,
        "problem": problem,
    }
    return render(request, "arena/correct.html", context, status=422 if problem else 200)


@require_POST
def ask(request: HttpRequest, arena: int) -> HttpResponse:
    found, text = open_arena(request.user, arena).arena, request.POST.get("text", "")
    in_place = is_htmx(request)
    try:
        question = comments.ask(actor=member(request.user), arena=found, text=text)
    except Refusal as refusal:
        template = "arena/ask_form.html" if in_place else "arena/ask.html"
        context = {"arena": found, "text": text, "problem": refusal.message}
        return render(request, template, context, status=422)
    if in_place:
        return render(request, "arena/ask_form.html", {"arena": found, "sent": True})
    return redirect(f"{found.get_absolute_url()}#q-{question.key}")
