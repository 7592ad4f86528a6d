"""Writing an answer: saving its draft, previewing it, and submitting it."""

from contextlib import suppress
from typing import Any

from django.contrib import messages
from django.contrib.auth.decorators import login_required
from django.contrib.auth.views import redirect_to_login
from django.http import HttpRequest, HttpResponse, JsonResponse
from django.shortcuts import redirect, render
from django.template.loader import render_to_string
from django.views.decorators.http import require_http_methods, require_POST
from django_htmx.http import HttpResponseClientRedirect

from arena.base.refusals import Refusal
from arena.people.access import member
from arena.process.access import Access
from arena.process.actions import answering
from arena.process.forms.answer import AnswerForm, Input, typed
from arena.process.models import Draft
from arena.process.procedure import Phase
from arena.process.queries.desk import own_drafts, task
from arena.process.queries.preview import preview, warnings
from arena.process.queries.proceedings import open_arena
from arena.process.views.blocks import Rendered, as_json
from arena.process.views.desk import task_block
from arena.process.views.requests import is_htmx, whole_number

UNSENT = "unsent answer"
MOST_UNSENT = 500_000


@require_http_methods(["GET", "HEAD", "POST"])
def answer(request: HttpRequest, arena: int, phase: str) -> HttpResponse:
    if not request.user.is_authenticated:
        return _sign_in_keeping_the_form(request)
    access = open_arena(request.user, arena)
    rules = access.floor.named_phase(phase)
    if request.method != "POST":
        return _edit(request, access, rules)
    form = AnswerForm(access, rules, typed(request.POST))
    wanted = request.POST.get("_do", "review")
    try:
        _save(request, access, form)
        if wanted in ("save", "preview"):
            return _form_page(request, access, form, with_preview=wanted == "preview")
        if wanted == "review" and rules.answers == "once":
            return _review(request, access, form)
        return _submit(request, access, form)
    except Refusal as refusal:
        form = AnswerForm(access, rules, form.data, refusal.fields)
        return _form_page(request, access, form, refusal=refusal)


@require_POST
def draft(request: HttpRequest, arena: int, phase: str) -> HttpResponse:
    """Saves a form as it is typed, and answers with a row for each source recognised in it."""
    if not request.user.is_authenticated:
        return JsonResponse(
            {"problem": "You are signed out. Sign in again in this tab."}, status=401
        )
    access = open_arena(request.user, arena)
    form = AnswerForm(access, access.floor.named_phase(phase), typed(request.POST))
    try:
        saved = _save(request, access, form)
    except Refusal as refusal:
        return JsonResponse({"problem": refusal.message, "code": refusal.code}, status=409)
    form = AnswerForm(access, form.phase, saved.form)
    rows = {f"{part.id}-rows": _rows(part) for part in form.citation_inputs}
    status = render_to_string("answer/saved.html", {"draft": saved, "form": form})
    return JsonResponse({"saved": status, "regions": as_json(rows)})


@login_required
@require_POST
def discard(request: HttpRequest, arena: int, phase: str) -> HttpResponse:
    access = open_arena(request.user, arena)
    answering.discard_draft(actor=member(request.user), arena=access.arena, phase=phase)
    return redirect(access.arena)


def _save(request: HttpRequest, access: Access, form: AnswerForm) -> Draft:
    # Details of a source outlive its row, so cutting and pasting a paragraph loses nothing.
    earlier = own_drafts(access).get(form.phase.key)
    details = form.citation_details(earlier.form) if earlier else {}
    return answering.save_draft(
        actor=member(request.user),
        arena=access.arena,
        phase=form.phase.key,
        form={**details, **form.data},
        round=whole_number(request, "_round"),
    )


def _edit(request: HttpRequest, access: Access, phase: Phase) -> HttpResponse:
    kept = own_drafts(access).get(phase.key)
    data = kept.form if kept else {}
    if request.session.get(UNSENT, {}).get("path") == request.path:
        data = request.session.pop(UNSENT)["form"]
        with suppress(Refusal):
            _save(request, access, AnswerForm(access, phase, data))
        messages.info(request, "You had been signed out, so this was not sent. Nothing is lost.")
    elif kept is None:
        access.require(access.why_not_draft(phase))
    return _form_page(request, access, AnswerForm(access, phase, data))


def _review(request: HttpRequest, access: Access, form: AnswerForm) -> HttpResponse:
    round = whole_number(request, "_round")
    access.require(access.why_not_answer(form.phase, round))
    cleaned = answering.validate(access, form.phase, form.answers())
    context = {
        "arena": access.arena,
        "form": form,
        "round": access.floor.round,
        "typed": form.data.items(),
        "previews": preview(access, form.phase, cleaned),
        "warnings": warnings(access, form.phase, cleaned),
    }
    return render(request, "answer/review.html", context)


def _submit(request: HttpRequest, access: Access, form: AnswerForm) -> HttpResponse:
    made = answering.submit(
        actor=member(request.user),
        arena=access.arena,
        phase=form.phase.key,
        given=form.answers(),
        round=whole_number(request, "_round"),
    )
    late = ", and recorded as late" if made[0].late else ""
    messages.success(request, f"{form.phase.label.rstrip('?')}: your answer is in{late}.")
    anchor = f"#c-{made[0].key}" if form.phase.takes_writing else ""
    return redirect(access.arena.get_absolute_url() + anchor)


def _form_page(
    request: HttpRequest,
    access: Access,
    form: AnswerForm,
    *,
    refusal: Refusal | None = None,
    with_preview: bool = False,
) -> HttpResponse:
    context: dict[str, Any] = {"arena": access.arena, "form": form, "refusal": refusal}
    if with_preview:
        context["previews"] = preview(access, form.phase, form.answers())
        if is_htmx(request):
            return render(request, "answer/preview.html", context)
    elif refusal and is_htmx(request):
        return render(request, "answer/preview.html", context)
    saved = own_drafts(access).get(form.phase.key)
    context["task_block"] = task_block(request, access, task(access, form.phase), saved, form)
    status = 200 if refusal is None else 422 if refusal.fields else 409
    return render(request, "answer/page.html", context, status=status)


def _rows(part: Input) -> list[Rendered]:
    return [
        Rendered(
            id=f"{part.id}-{row.name}",
            revision=str(row.inadmissible),
            html=render_to_string("fields/citation_row.html", {"input": part, "row": row}),
        )
        for row in part.widget.rows
    ]


def _sign_in_keeping_the_form(request: HttpRequest) -> HttpResponse:
    form = typed(request.POST)
    if form and sum(len(name) + len(value) for name, value in form.items()) <= MOST_UNSENT:
        request.session[UNSENT] = {"path": request.path, "form": form}
    response = redirect_to_login(request.path)
    return HttpResponseClientRedirect(response.url) if is_htmx(request) else response
