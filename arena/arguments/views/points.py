"""A point with its replies: beside the transcript, or on a page of its own."""

from typing import Any

from django.contrib import messages
from django.contrib.auth.decorators import login_required
from django.http import HttpRequest, HttpResponse
from django.shortcuts import redirect, render
from django.urls import reverse
from django.utils.cache import patch_vary_headers
from django.views.decorators.http import require_http_methods, require_POST

from arena.arguments import actions
from arena.arguments.access import ReplyPermissions
from arena.arguments.actions import ReplyTarget
from arena.arguments.queries import sentences
from arena.arguments.queries.threads import thread_view
from arena.base.markdown_plain import plain_words
from arena.base.refusals import Invalid, NotFound, Refusal
from arena.engine import Access
from arena.evidence import library, texts
from arena.evidence.citations import refs_in_comment
from arena.evidence.quoting import NO_SOURCE
from arena.people.access import member
from arena.reading.history import open_arena
from arena.web.views.blocks import fingerprint
from arena.web.views.responses import is_htmx, refusal_as_message
from arena.web.views.shared_regions import SharedRegions


@require_http_methods(["GET", "HEAD", "POST"])
def point(request: HttpRequest, arena: int, label: str) -> HttpResponse:
    return _answering(request, open_arena(request.user, arena), ReplyTarget(label))


@require_http_methods(["GET", "HEAD", "POST"])
def sentence(request: HttpRequest, arena: int, contribution: str) -> HttpResponse:
    """One that is given by its `words` or its `place`, or else all of the turn's to choose from."""
    access = open_arena(request.user, arena)
    turn = sentences.answerable_turn(access, contribution)
    words, place = request.GET.get("words", ""), request.GET.get("place", "")
    try:
        if words or place:
            return _answering(request, access, ReplyTarget("", turn.key, words, place))
    except Invalid:
        problem = "That selection is not one sentence of this turn. Choose one."
    else:
        problem = ""
    listed = [(one, plain_words(one.text)) for one in sentences.sentences_in(access, turn)]
    context = {"sentences": listed, "turn": turn.key, "problem": problem}
    return _shown(request, access, "arguments/sentences.html", context)


@login_required
@require_POST
def vote(request: HttpRequest, arena: int, label: str) -> HttpResponse:
    found = open_arena(request.user, arena).arena
    with refusal_as_message(request):
        actions.vote(actor=member(request.user), arena=found, question=label)
        messages.success(request, "Your vote for that question is in.")
    return redirect(f"{found.get_absolute_url()}#questions-card")


def _answering(request: HttpRequest, access: Access, target: ReplyTarget) -> HttpResponse:
    chosen, place = actions.resolved(ReplyPermissions(access), target)
    context: dict[str, Any] = {"action": reverse("point", args=[access.arena.pk, chosen.label])}
    if place:
        field, start, _ = place["sentence"]
        context = {"action": f"{request.path}?place={field}-{start}", "is_new": True}
    typed = {name: request.POST.get(name, "") for name in ("move", "text")}
    if doubts := _unseen_checks(request, access):
        context |= {**doubts, **typed}
    elif request.method == "POST":
        try:
            label = _act(request, access, target, chosen.label)
        except NotFound:
            raise
        except Refusal as refusal:
            context |= {"problem": refusal.message, **typed}
        else:
            return redirect("point", access.arena.pk, label)
    context["thread"] = thread_view(access, chosen)
    return _shown(request, access, "arguments/thread.html", context)


def _unseen_checks(request: HttpRequest, access: Access) -> dict[str, Any]:
    """A reply has no review page, so one with a doubtful quotation is shown once more."""
    text = request.POST.get("text", "")
    checks = actions.checks_of(access, text) if access.person else []
    seen = fingerprint([check.stored() for check in checks])
    is_sound = all(check.is_found or check.reason == NO_SOURCE for check in checks)
    if is_sound or request.POST.get("checks_seen") == seen:
        return {}
    assert access.person is not None
    library.ask(refs := refs_in_comment(text), person=access.person)
    texts.want(refs, access.person)
    problem = "This is not sent yet. Look at its quotations, then send it again."
    return {"problem": problem, "checks": checks, "checks_seen": seen}


def _act(request: HttpRequest, access: Access, target: ReplyTarget, label: str) -> str:
    """Returns the label to show next."""
    actor, arena, move = member(request.user), access.arena, request.POST.get("move", "")
    if move == "vote":
        actions.vote(actor=actor, arena=arena, question=label)
    elif move == "put":
        speaker = request.POST.get("speaker", "")
        actions.put(actor=actor, arena=arena, question=label, speaker=speaker)
    else:
        text = request.POST.get("text", "")
        made = actions.reply(actor=actor, arena=arena, to=target, move=move, text=text)
        return str(made.thread["to"])
    return label


def _shown(
    request: HttpRequest, access: Access, template: str, context: dict[str, Any]
) -> HttpResponse:
    status = 422 if request.method == "POST" and context.get("problem") else 200
    context = {"arena": access.arena, **context}
    if is_htmx(request):
        response = render(request, template, context | {"is_beside": True}, status=status)
    else:
        context |= {"inside": template, "cursor": SharedRegions(access).cursor}
        response = render(request, "arguments/point_page.html", context, status=status)
    patch_vary_headers(response, ["HX-Request"])
    return response
