"""The summary of a meeting, a series of them, and going on in writing."""

from django.conf import settings
from django.contrib.auth.decorators import login_required
from django.http import HttpRequest, HttpResponse
from django.shortcuts import redirect, render
from django.template.loader import render_to_string
from django.utils.safestring import SafeString
from django.views.decorators.http import require_http_methods, require_safe

from arena.arguments.queries.reading import argument_of
from arena.base.addresses import absolute
from arena.base.paging import page_of
from arena.base.refusals import or_not_found
from arena.base.steps import sent
from arena.base.text import shorten
from arena.engine import Access, installed, speakers
from arena.people.access import labs_of, member
from arena.rooms import access as policy
from arena.rooms import links
from arena.rooms.actions import carrying_on, noting
from arena.rooms.forms import LaterCitationForm
from arena.rooms.models import RoomGuest
from arena.rooms.queries import now, results, sheets
from arena.rooms.queries.lines import HeardLine, heard, later_citations, may_cite, own_letters
from arena.setup.views.start import starting
from arena.web.middleware import CONFINED_TO
from arena.web.views.blocks import RenderedBlock, fingerprint
from arena.web.views.responses import refusal_as_message

IN_WRITING = "debate"
MOST_QUESTIONS = 5


@require_http_methods(["GET", "HEAD", "POST"])
def summary(request: HttpRequest, arena: int) -> HttpResponse:
    access = policy.open_room(request.user, arena)
    if "line" in request.POST:
        with refusal_as_message(request):
            noting.drop(actor=member(request.user), arena=access.arena, line=request.POST["line"])
        return redirect("room_summary", arena)
    said = (one for one in argument_of(access).statements.values() if may_cite(access, one))
    citable = [(one.label, f"{one.label}: {shorten(one.words, 70)}") for one in said]
    form = LaterCitationForm(sent(request))
    form.choose_from("point", citable)
    if form.is_valid():
        with form.showing_refusal():
            noting.cite(actor=member(request.user), arena=access.arena, **form.cleaned_data)
            return redirect("room_summary", arena)
    findings, cited = results.findings_of(access), later_citations(access)
    marks, own = findings.marks if findings else {}, own_letters(access)

    def shown(line: HeardLine) -> dict[str, object]:
        may_drop = not line.is_confirmed and (line.speaker in own or policy.takes_notes(access))
        return {
            "line": line,
            "marks": marks.get(line.id),
            "cited": cited.get(line.id),
            "may_drop": may_drop,
        }

    points, asked = heard(access), now.questions_in(access, now.room_of(access))[:MOST_QUESTIONS]
    sheet = sheets.laid_out(access, points, asked, findings, cited)
    is_member = access.person is not None and not access.person.guest_of
    context = {
        "arena": access.arena,
        "held_on": access.state.stages[0].opened_at if access.state.stages else None,
        "speakers": speakers(access.state).values(),
        "findings": findings,
        "points": [list(map(shown, one.lines)) for one in points],
        "sheet": sheet,
        "keep": links.to_keep(access),
        "questions": asked,
        "form": form if citable else None,
        "url": absolute(request, request.path),
        "may_carry_on": is_member and access.arena.is_over,
        "is_paired": CONFINED_TO in request.session or (settings.ROOM_URL and not is_member),
        "may_run": access.member.clerks and not access.arena.is_over,
        "own_part": _own_part(access) if is_member else [],
    }
    return render(request, "rooms/summary.html", context, status=422 if form.is_bound else 200)


def _own_part(access: Access) -> list[str]:
    """What they answered as a guest, if they have claimed it."""
    claimed = RoomGuest.objects.filter(room=access.arena.pk, claimed_by=access.person)
    given = access.arena.contributions.counted().filter(author__in=claimed.values("account"))
    phases = ((access.procedure.phase(one.stage.phase), one.values) for one in given)
    return [
        f"{phase.label} {values[field.key]}"
        for phase, values in phases
        for field in phase.fields
        if field.type == "scale" and field.key in values
    ]


@login_required
def carry_on(request: HttpRequest, arena: int) -> HttpResponse:
    access, chosen = policy.open_room(request.user, arena), installed.mechanism(IN_WRITING)
    says = "It goes on from the meeting. Each side’s first turn is drafted from its points."
    like, people = (
        carrying_on.terms_from(access, chosen),
        carrying_on.same_speakers(access, chosen.procedure),
    )
    return starting(request, chosen, like, preset=people, says=says)


@require_safe
def series(request: HttpRequest, lab: int | None = None) -> HttpResponse:
    own = or_not_found(labs_of(request.user).filter(pk=lab).first()) if lab is not None else None
    context = {
        "lab": own,
        "page": page_of(request, results.with_decisions(request.user, lab)),
        "cruxes": results.still_open(request.user, lab),
    }
    return render(request, "rooms/series.html", context)


def arena_panel(request: HttpRequest, access: Access) -> list[RenderedBlock]:
    if not access.procedure.in_room:
        return []
    context = {
        "arena": access.arena,
        "clerks": access.member.clerks,
        "is_present": policy.is_present(access),
    }
    html = render_to_string("rooms/arena_panel.html", context)
    return [RenderedBlock("room", fingerprint(html), html)]


def home_panels(request: HttpRequest) -> list[SafeString]:
    return [render_to_string("rooms/home_panel.html")]
