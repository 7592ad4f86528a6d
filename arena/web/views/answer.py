"""Writing an answer: saving its draft, previewing it, and submitting it."""

from collections.abc import Mapping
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

from arena.base.forms import whole_number
from arena.base.refusals import Refusal
from arena.evidence import library, texts
from arena.people.access import member
from arena.process.access import Access
from arena.process.actions import answering
from arena.process.actions.signing import EditClash
from arena.process.models import Draft
from arena.reading.history import open_arena
from arena.reading.waiting import next_item
from arena.spec import Phase
from arena.spec.fields import FormData
from arena.web.forms.acts import item_in
from arena.web.forms.answer import AnswerForm, add_figure, prefix_of, typed
from arena.web.queries.preview import preview, warnings
from arena.web.queries.viewer_tasks import own_drafts, task
from arena.web.views.blocks import as_json
from arena.web.views.responses import is_htmx
from arena.web.views.viewer_regions import input_regions, task_block

UNSENT = "unsent answer"
MOST_UNSENT = 500_000


@require_http_methods(["GET", "HEAD", "POST"])
def answer(request: HttpRequest, arena: int, phase: str) -> HttpResponse:
    if not request.user.is_authenticated:
        return _sign_in_keeping_the_form(request)
    access = open_arena(request.user, arena)
    rules = access.state.named_phase(phase)
    if request.method != "POST":
        return _show(request, access, rules)
    data, wanted = typed(request.POST), request.POST.get("_do", "review")
    try:
        _, form = _save(request, access, rules, data)
        if wanted in ("save", "preview"):
            form = _form(request, access, rules, data)  # With the look-ups that saving began.
            return _form_page(request, access, form, with_preview=wanted == "preview")
        if wanted == "finish":
            return _finish(request, access, rules)
        if wanted == "review" and rules.is_permanent and not rules.is_joint:
            access.require(access.turns.why_not_answer(rules, whole_number(request, "_round")))
            return redirect(f"{request.path}{form.query}{'&' if form.query else '?'}review")
        return _submit(request, access, form)
    except EditClash as clash:
        answering.save_draft(actor=request.user, arena=access.arena, phase=phase, form=clash.form)
        return _refused(request, access, rules, clash.form, clash)
    except Refusal as refusal:
        return _refused(request, access, rules, data, refusal)


@require_POST
def draft(request: HttpRequest, arena: int, phase: str) -> HttpResponse:
    """Saves a form as it is typed, and answers with its recognised sources and attached files."""
    if not request.user.is_authenticated:
        return JsonResponse(
            {"problem": "You are signed out. Sign in again in this tab."}, status=401
        )
    access = open_arena(request.user, arena)
    rules = access.state.named_phase(phase)
    try:
        saved, _ = _save(request, access, rules, typed(request.POST))
    except Refusal as refusal:
        return JsonResponse({"problem": refusal.message, "code": refusal.code}, status=409)
    form = _form(request, access, rules, saved.form)
    status = render_to_string("web/answer/saved.html", {"draft": saved, "form": form})
    regions = as_json(input_regions(form))
    return JsonResponse({"saved": status, "revision": saved.revision, "regions": regions})


@login_required
@require_POST
def discard(request: HttpRequest, arena: int, phase: str) -> HttpResponse:
    access = open_arena(request.user, arena)
    answering.discard_draft(actor=member(request.user), arena=access.arena, phase=phase)
    return redirect(access.arena)


def _form(
    request: HttpRequest,
    access: Access,
    phase: Phase,
    data: FormData,
    errors: Mapping[str, str] | None = None,
) -> AnswerForm:
    only = [item_in(number) for number in request.GET.get("item", "").split(",")]
    return AnswerForm(access, phase, data, errors, only)


def _save(
    request: HttpRequest, access: Access, phase: Phase, data: dict[str, str]
) -> tuple[Draft, AnswerForm]:
    """Any files are uploaded, and their digests put in `data`."""
    actor, refusal = member(request.user), None
    for name in request.FILES:
        try:
            file: Any = request.FILES[name]
            if name.startswith("_figure-"):
                upload = answering.upload_figure(actor=actor, arena=access.arena, file=file)
                add_figure(data, name.removeprefix("_figure-"), upload.digest)
            else:
                upload = answering.upload(actor=actor, arena=access.arena, file=file)
                data[name.removeprefix("_file-")] = upload.digest
                data.pop(f"{name.removeprefix('_file-')}-remove", None)
        except Refusal as error:
            refusal = Refusal("bad-file", error.message)
    # Details of a source outlive its row, so cutting and pasting a paragraph loses nothing.
    earlier = own_drafts(access).get(phase.key)
    form = _form(request, access, phase, data)
    details = form.citation_details(earlier.form) if earlier else {}
    if earlier and form.query:  # One draft holds every item, and this form has only some.
        own = tuple(map(prefix_of, form.items))
        details |= {name: v for name, v in earlier.form.items() if not name.startswith(own)}
    origin = answering.Origin(
        whole_number(request, "_round"),
        None if form.query else whole_number(request, "_revision"),
        request.POST.get("_tab", ""),
    )
    saved = answering.save_draft(
        actor=actor, arena=access.arena, phase=phase.key, form=details | data, origin=origin
    )
    library.ask(form.refs, person=actor)
    texts.want(form.refs, actor)
    access.require(refusal)
    return saved, form


def _show(request: HttpRequest, access: Access, phase: Phase) -> HttpResponse:
    kept = own_drafts(access).get(phase.key)
    data = kept.form if kept else {}
    if request.session.get(UNSENT, {}).get("path") == request.path:
        data = request.session.pop(UNSENT)["form"]
        with suppress(Refusal):
            _save(request, access, phase, data)
        messages.info(request, "You had been signed out, so this was not sent. Nothing is lost.")
    elif kept is None:
        if "review" in request.GET:  # The back button, after it was submitted.
            return redirect(access.arena)
        access.require(access.turns.why_not_draft(phase))
    form = _form(request, access, phase, data)
    if form.query and not form.items:
        return redirect(access.arena)
    try:
        return (
            _review(request, access, form)
            if "review" in request.GET
            else _form_page(request, access, form)
        )
    except Refusal as refusal:
        return _refused(request, access, phase, data, refusal)


def _review(request: HttpRequest, access: Access, form: AnswerForm) -> HttpResponse:
    access.require(access.turns.why_not_answer(form.phase))
    given = form.answers()
    cleaned = answering.validate(access, form.phase, given)
    context = {
        "arena": access.arena,
        "form": form,
        "round": access.state.round,
        "typed": [
            pair
            for pair in form.data.items()
            if pair[0].startswith(tuple(map(prefix_of, form.items)))
        ],
        "previews": preview(access, form.phase, given),
        "doubtful": [check for check in form.checks if not check.is_found],
        "warnings": warnings(access, form.phase, cleaned),
        "closes_phase": _takes_one_answer(access, form.phase),
    }
    return render(request, "web/answer/review.html", context)


def _takes_one_answer(access: Access, phase: Phase) -> bool:
    """By the rules alone, since whether others have answered may be secret."""
    is_for_one = sum(access.procedure.role(key).seats.max for key in phase.who) == 1
    is_whole = phase.over == "arena" or phase.is_packed
    return is_for_one and is_whole and phase.answers != "repeatable" and not phase.is_voluntary


def _submit(request: HttpRequest, access: Access, form: AnswerForm) -> HttpResponse:
    made = answering.submit(
        actor=member(request.user),
        arena=access.arena,
        phase=form.phase.key,
        given=form.answers(),
        round=whole_number(request, "_round"),
        edition=whole_number(request, "edition") or 0,
    )
    if not made:
        messages.success(request, "The draft is saved for everyone. Read it, and sign it.")
        return redirect(f"{access.arena.get_absolute_url()}#joint")
    late = ", and recorded as late" if made[0].late else ""
    said = f"{form.phase.label.rstrip('?')}: your answer is in{late}. Its receipt is in the record."
    messages.success(request, said)
    if form.query and (left := next_item(member(request.user), made[0].stage)):
        return redirect("item", access.arena.pk, left)
    anchor = f"#c-{made[0].key}" if form.phase.takes_writing and not form.phase.is_itemised else ""
    return redirect(access.arena.get_absolute_url() + anchor)


def _finish(request: HttpRequest, access: Access, phase: Phase) -> HttpResponse:
    actor, arena = member(request.user), access.arena
    if not any(value.strip() for value in typed(request.POST).values()):
        answering.discard_draft(actor=actor, arena=arena, phase=phase.key)
    elif "_sure" not in request.POST:
        raise Refusal(
            "unsent", "What is typed below has not been submitted. Submit it, or go on without it."
        )
    answering.finish(
        actor=actor, arena=arena, phase=phase.key, round=whole_number(request, "_round")
    )
    return redirect(arena)


def _refused(
    request: HttpRequest, access: Access, phase: Phase, data: dict[str, str], refusal: Refusal
) -> HttpResponse:
    return _form_page(
        request, access, _form(request, access, phase, data, refusal.fields), refusal=refusal
    )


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
        return render(request, "web/answer/preview.html", context)
    saved = own_drafts(access).get(form.phase.key)
    warned = bool(refusal and refusal.code == "unsent")
    context["task_block"] = task_block(
        request, access, task(access, form.phase), saved, form, warned
    )
    status = 200 if refusal is None else 422 if refusal.fields else 409
    return render(request, "web/answer/page.html", context, status=status)


def _sign_in_keeping_the_form(request: HttpRequest) -> HttpResponse:
    form = typed(request.POST)
    if form and sum(len(name) + len(value) for name, value in form.items()) <= MOST_UNSENT:
        request.session[UNSENT] = {"path": request.path, "form": form}
    response = redirect_to_login(request.path)
    return HttpResponseClientRedirect(response.url) if is_htmx(request) else response
