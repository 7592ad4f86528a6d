"""Corrections, questions, discussion, signals, and the queue of requests."""

from django.contrib import messages
from django.contrib.auth.decorators import login_required
from django.http import HttpRequest, HttpResponse
from django.shortcuts import redirect, render
from django.views.decorators.http import require_POST

from arena.base.forms import whole_number
from arena.base.refusals import Refusal
from arena.base.steps import sent
from arena.people.access import member
from arena.process.actions import comments, requests
from arena.process.models import Comment
from arena.process.queries.answers import cited_by, visible_contribution
from arena.process.queries.requests import queue
from arena.reading.cards import comment_cards, contribution_card
from arena.reading.history import open_arena
from arena.spec import point_in
from arena.web.forms.acts import CommentForm
from arena.web.views.responses import is_htmx, refusal_as_message


@login_required
def correct(request: HttpRequest, arena: int, contribution: str) -> HttpResponse:
    access = open_arena(request.user, arena)
    original = visible_contribution(access, contribution)
    access.require(access.comments.why_not_correct(original))
    text, problem = request.POST.get("text", ""), None
    point = request.POST.get("point", request.GET.get("point", ""))
    said = {"text": text, "not_a_test": request.POST.get("not_a_test", ""), "point": point}
    if request.method == "POST":
        try:
            actor = member(request.user)
            comments.correct(actor=actor, arena=access.arena, contribution=contribution, **said)
        except Refusal as refusal:
            problem = refusal.message
        else:
            return redirect(f"{access.arena.get_absolute_url()}#c-{contribution}")
    context = {
        "arena": access.arena,
        "it": contribution_card(access, original),
        "studies": [c for c in cited_by(access.arena, original) if c.stance != "context"],
        "points": sorted(filter(None, map(point_in, original.values)), key=lambda n: (len(n), n)),
        "problem": problem,
        **said,
    }
    return render(request, "web/correct.html", context, status=422 if problem else 200)


@require_POST
def ask(request: HttpRequest, arena: int) -> HttpResponse:
    found, text = open_arena(request.user, arena).arena, request.POST.get("text", "")
    try:
        kind = Comment.Kind.QUESTION
        question = comments.comment(actor=member(request.user), arena=found, kind=kind, text=text)
    except Refusal as refusal:
        template = "web/ask_form.html" if is_htmx(request) else "web/ask.html"
        context = {"arena": found, "text": text, "problem": refusal.message}
        return render(request, template, context, status=422)
    if is_htmx(request):
        return render(request, "web/ask_form.html", {"arena": found, "sent": True})
    return redirect(f"{found.get_absolute_url()}#q-{question.key}")


def discussion(request: HttpRequest, arena: int) -> HttpResponse:
    access, form = open_arena(request.user, arena), CommentForm(sent(request))
    if form.is_valid():
        with form.showing_refusal():
            made = comments.comment(
                actor=member(request.user), arena=access.arena, **form.cleaned_data
            )
            return redirect(f"{request.path}#q-{made.key}")
    context = {
        "arena": access.arena,
        "remarks": comment_cards(access, *Comment.DISCUSSED, Comment.Kind.DISCLOSURE),
        "partial": bool(access.state.stages)
        and not (access.terms.is_open_forum or access.visibility.sees_the_audience),
        "form": form,
        "closed": access.comments.why_not_comment(Comment.Kind.DISCUSSION),
    }
    return render(request, "web/discussion.html", context, status=422 if form.is_bound else 200)


@login_required
@require_POST
def signal(request: HttpRequest, arena: int) -> HttpResponse:
    found, item = open_arena(request.user, arena).arena, whole_number(request, "item") or 0
    with refusal_as_message(request):
        favours = request.POST.get("favours") == "yes"
        comments.signal(actor=member(request.user), arena=found, item=item, favours=favours)
    return redirect(f"{found.get_absolute_url()}#signals")


@login_required
def request_queue(request: HttpRequest) -> HttpResponse:
    actor = member(request.user)
    key, text = request.POST.get("request", ""), request.POST.get("text", "")
    if request.method == "POST":
        with refusal_as_message(request):
            if "claim" in request.POST:
                requests.claim(actor=actor, request=key)
            else:
                requests.answer(actor=actor, request=key, text=text)
                messages.success(request, "Your answer is shown with the turn that asked.")
                return redirect("requests")
    return render(request, "web/requests.html", {"queue": queue(actor), "key": key, "text": text})
