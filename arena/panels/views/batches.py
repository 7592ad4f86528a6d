"""Filling in a draft for many items at once. Files are attached once their matches are seen."""

from collections.abc import Mapping

from django.contrib.auth.decorators import login_required
from django.http import HttpRequest, HttpResponse
from django.urls import reverse

from arena.base.steps import Address, sent, step
from arena.panels.forms.batches import BatchForm, MatchesForm, PendingBatch
from arena.panels.forms.file_names import Matcher
from arena.people.access import member
from arena.process.access import Access
from arena.process.actions import answering
from arena.reading.history import open_arena
from arena.spec import Phase
from arena.web.queries.viewer_tasks import own_drafts


@login_required
def batch(request: HttpRequest, arena: int, phase: str) -> HttpResponse:
    access = open_arena(request.user, arena)
    rules = access.state.named_phase(phase)
    form = BatchForm(sent(request), request.FILES or None, rules, access.procedure.rubric)
    if pending := PendingBatch.of(request.POST.get("pending", "")):
        return _check(request, access, form, pending, is_sent=True)
    if form.is_valid() and form.cleaned_data.get("files"):
        with form.showing_refusal():
            return _check(request, access, form, _read(request, access, form), is_sent=False)
    return step(
        request,
        "Fill in many at once",
        "This fills in your draft. You see all of it before anything is submitted.",
        form,
        lambda: _save(request, access, rules, dict(_read(request, access, form).filled)),
        access.arena,
        done="Your draft is filled in.",
        closed=access.turns.why_not_answer(rules),
        button="Continue" if form.file_key else "Fill in my draft",
    )


def _check(
    request: HttpRequest, access: Access, given: BatchForm, pending: PendingBatch, *, is_sent: bool
) -> HttpResponse:
    access.require(access.turns.why_not_answer(given.phase))
    form = MatchesForm(
        request.POST if is_sent else None, pending, access.turns.asked_items(given.phase)
    )
    return step(
        request,
        "Check where each file goes",
        "Change a number to move a file. A file with no number is left out.",
        form,
        lambda: _save(request, access, given.phase, form.filled(given.file_key)),
        request.path,
        done="Your draft is filled in.",
        button="Fill in my draft",
        above="panels/item_numbers.html",
    )


def _read(request: HttpRequest, access: Access, form: BatchForm) -> PendingBatch:
    access.require(access.turns.why_not_answer(form.phase))
    titles = {
        n: t for n, t in access.state.titles.items() if n and n not in access.member.barred_items
    }
    rows = form.rows(access.state.titles)
    filled = form.filled(access.turns.asked_items(form.phase), rows)
    column = access.procedure.letters.name if access.procedure.letters else None
    owners = {item: str(access.state.details_of(item).get(column or "", "")) for item in titles}
    uploads = (
        answering.upload(actor=member(request.user), arena=access.arena, file=file)
        for file in form.cleaned_data.get("files", [])
    )
    matched = zip(uploads, form.matches(rows, Matcher(titles, owners)), strict=True)
    return PendingBatch(
        list(filled.items()), [(file.name, file.digest, to.item, to.why) for file, to in matched]
    )


def _save(
    request: HttpRequest, access: Access, phase: Phase, filled: Mapping[int, Mapping[str, str]]
) -> Address:
    typed = {name: value for inputs in filled.values() for name, value in inputs.items()}
    earlier, arena = own_drafts(access).get(phase.key), access.arena
    form = (earlier.form if earlier else {}) | typed
    answering.save_draft(actor=member(request.user), arena=arena, phase=phase.key, form=form)
    numbers = ",".join(map(str, filled))
    return Address(f"{reverse('answer', args=[arena.pk, phase.key])}?item={numbers}&review")
