"""A panel's pages: its items, their assignments and letters, and its draw."""

from django.contrib.auth.decorators import login_required
from django.http import HttpRequest, HttpResponse
from django.shortcuts import render
from django.views.decorators.http import require_safe

from arena.base.addresses import absolute
from arena.base.downloads import as_download
from arena.base.paging import page_of
from arena.panels.queries import draws, letters
from arena.process.queries import assignments
from arena.reading import items, overview
from arena.reading.history import open_arena
from arena.reading.reports import table_label
from arena.web.forms.answer import AnswerForm
from arena.web.queries.viewer_tasks import own_drafts, task
from arena.web.views.viewer_regions import task_block

LISTED = 100


@require_safe
def listing(request: HttpRequest, arena: int) -> HttpResponse:
    access = open_arena(request.user, arena)
    phases, page = (
        access.procedure.phases,
        page_of(request, list(access.state.current_items), LISTED),
    )
    context = {
        "arena": access.arena,
        "label": overview.items_label(access),
        "page": page,
        "lines": items.lines(access, page),
        "table_label": table_label(access),
        "has_assignments": any(p.assign for p in phases) and not access.items.why_no_assignments(),
        "has_letters": access.items.why_no_letters() is None,
        "may_withdraw": access.items.why_not_withdraw_item() is None,
        "previews": [phase for phase in phases if phase.is_packed and access.member.manages],
    }
    return render(request, "panels/list.html", context)


@require_safe
def item(request: HttpRequest, arena: int, item: int) -> HttpResponse:
    access = open_arena(request.user, arena)
    access.require(access.items.why_not_open_item(item))
    numbers = [n for n in access.state.current_items if n not in access.member.barred_items]
    feedback = items.Feedback(access, access.procedure.results)
    place, form = numbers.index(item), None
    if phase := items.phase_to_answer(access, item):
        draft = own_drafts(access).get(phase.key)
        typed = AnswerForm(access, phase, draft.form if draft else {}, only=[item])
        form = task_block(request, access, task(access, phase), draft, typed)
    context = {
        "arena": access.arena,
        "label": overview.items_label(access),
        "line": items.lines(access, [item])[0],
        "earlier": numbers[place - 1] if place else None,
        "later": next(iter(numbers[place + 1 :]), None),
        "beside": feedback.beside(item),
        "comments": feedback.comments.get(item, []),
        "cards": items.said_about(access, item),
        "form": form,
    }
    return render(request, "panels/item.html", context)


@login_required
@require_safe
def preview(request: HttpRequest, arena: int, phase: str) -> HttpResponse:
    """The form as those who are asked will get it. Nothing typed in it is kept."""
    access = open_arena(request.user, arena)
    access.require(access.items.why_no_preview())
    rules = access.state.named_phase(phase)
    roles = [access.procedure.role(key) for key in rules.who]
    context = {"arena": access.arena, "form": AnswerForm(access, rules, {}), "roles": roles}
    return render(request, "panels/sample.html", context)


@login_required
@require_safe
def assigned(request: HttpRequest, arena: int) -> HttpResponse:
    access = open_arena(request.user, arena)
    found = assignments.assignments(access)
    # Those that lack a reviewer come first.
    listed = sorted(found.items, key=lambda item: not item.lacking) if found else []
    context = {
        "arena": access.arena,
        "it": found,
        "page": page_of(request, listed, LISTED),
        "closed": access.items.why_not_assign(),
    }
    return render(request, "panels/assignments.html", context)


@login_required
@require_safe
def all_letters(request: HttpRequest, arena: int) -> HttpResponse:
    access = open_arena(request.user, arena)
    written, site = letters.letters(access), absolute(request, "/").removesuffix("/")
    if request.GET.get("as") != "csv":
        context = {
            "arena": access.arena,
            "page": page_of(request, written, LISTED),
            "site": site,
            "left_out": len(access.member.barred_items),
        }
        return render(request, "panels/letters.html", context)
    return as_download(letters.as_table(written, site), "text/csv", f"letters-{arena}.csv")


@require_safe
def letter(request: HttpRequest, secret: str) -> HttpResponse:
    return render(request, "panels/own_letter.html", {"letter": letters.letter_behind(secret)})


@require_safe
def draw(request: HttpRequest, arena: int) -> HttpResponse:
    access = open_arena(request.user, arena)
    return render(request, "panels/draw.html", {"arena": access.arena, "it": draws.drawing(access)})
