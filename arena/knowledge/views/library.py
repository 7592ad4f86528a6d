"""Adding to the library, and vouching for what is in it."""

from django.contrib.auth.decorators import login_required
from django.http import HttpRequest, HttpResponse
from django.shortcuts import get_object_or_404, redirect, render
from django.views.decorators.http import require_POST, require_safe

from arena.base.refusals import NotFound
from arena.base.steps import Address, sent, step
from arena.evidence import imports, references
from arena.evidence.citations import Citation, with_entries
from arena.evidence.models import Import
from arena.evidence.source_cache import DraftSourceCache
from arena.knowledge.actions import sources
from arena.knowledge.forms import ImportForm, SourceForm
from arena.knowledge.queries import library
from arena.people.access import member
from arena.web.views.responses import is_htmx, refusal_as_message

MOST_TRIES = 30


@login_required
@require_POST
def act(request: HttpRequest, source: str, verb: str) -> HttpResponse:
    actions = {"vouch": sources.vouch, "look-again": sources.look_again}
    if verb not in actions:
        raise NotFound
    with refusal_as_message(request):
        actions[verb](actor=member(request.user), key=source)
    return redirect("source", source)


@login_required
def add(request: HttpRequest) -> HttpResponse:
    initial: dict[str, object] = {"identifier": request.GET.get("identifier", "")}
    if key := request.GET.get("correct"):
        known = library.listed(request.user, [library.source_at(request.user, key)])[0]
        work = known.entry.work
        initial = {"identifier": known.identifiers[0].label, "authors": "\n".join(work.authors)}
        initial |= {"title": work.title, "year": work.year, "venue": work.venue}
    form = SourceForm(sent(request), initial=initial)
    return step(
        request,
        "Add a source",
        "Every member can see what you add, and so can anyone who sees it cited.",
        form,
        lambda: Address(sources.add(actor=member(request.user), details=form.details()).page),
        "library",
        done="It is in the library.",
        button="Save it",
    )


@login_required
def start_import(request: HttpRequest) -> HttpResponse:
    form = ImportForm(sent(request), request.FILES or None)
    return step(
        request,
        "Import references",
        f"{references.FORMATS}. Every member can see what you import.",
        form,
        lambda: imports.start(actor=member(request.user), file=form.cleaned_data["file"]),
        "library",
        done="The file has arrived.",
        button="Import",
    )


@login_required
@require_safe
def progress(request: HttpRequest, key: str) -> HttpResponse:
    job = get_object_or_404(Import, by=request.user, key=key)
    template = "evidence/progress.html" if is_htmx(request) else "evidence/import.html"
    return render(request, template, {"job": job})


@login_required
@require_safe
def status(request: HttpRequest) -> HttpResponse:
    """What a form shows under an identifier that has been pasted into it."""
    citation, tries = Citation(request.GET.get("ref", "")[:600]), request.GET.get("tries", "")
    if not citation.is_well_formed:
        raise NotFound
    context = {
        "citation": with_entries([citation], DraftSourceCache(member(request.user)))[0],
        "tries": int(tries) if tries in map(str, range(MOST_TRIES)) else MOST_TRIES,
    }
    return render(request, "evidence/status.html", context)
