"""The ballot: one tap to choose, and one to cast."""

from dataclasses import replace

from django.contrib import messages
from django.contrib.auth.decorators import login_required
from django.http import HttpRequest, HttpResponse
from django.shortcuts import redirect, render
from django.template.loader import render_to_string
from django.views.decorators.http import require_POST

from arena.base import plain_sql
from arena.base.forms import whole_number
from arena.base.refusals import NotFound, Refusal
from arena.engine import Access, FieldContext, Phase, spec
from arena.people.access import member
from arena.reading.history import open_arena
from arena.web.forms.answer import AnswerForm, typed, whole_answer
from arena.web.views.responses import is_htmx
from governance import access as policy
from governance.actions import voting


def ballot_html(request: HttpRequest, access: Access, data: dict[str, str] | None = None) -> str:
    """For whoever is on the roll, while the vote is open. It starts from their standing vote."""
    phase, stage = voting.ballot_phase(access.arena), access.state.stage
    if not (stage and stage.phase == phase.key and access.member.own_turns):
        return ""
    own = access.arena.contributions.standing().filter(stage=stage, author=access.person).first()
    form = AnswerForm(access, phase, data or _as_typed(phase, own.values if own else {}))
    context = {
        "arena": access.arena,
        "stage": stage,
        "phase": phase,
        "inputs": [replace(part, id=f"{part.id}-{access.arena.pk}") for part in form.inputs],
        "said": _said(phase, own.values) if own else "",
        "closed": access.turns.why_not_answer(phase)
        or policy.why_not_vote(member(request.user), access.arena),
    }
    return render_to_string("governance/ballot.html", context, request)


@login_required
@require_POST
def cast(request: HttpRequest, arena: int) -> HttpResponse:
    access, data = open_arena(request.user, arena), typed(request.POST)
    if not access.arena.parent_url:
        raise NotFound
    phase = voting.ballot_phase(access.arena)
    try:
        ballot = whole_answer(access, phase, data)
        round = whole_number(request, "_round")
        made = voting.cast(
            actor=member(request.user), arena=access.arena, ballot=ballot, round=round
        )
    except Refusal as refusal:
        if is_htmx(request):
            return render(request, "governance/cast.html", {"problem": refusal.message}, status=422)
        context = {
            "arena": access.arena,
            "problem": refusal.message,
            "ballot": ballot_html(request, access, data),
        }
        return render(request, "governance/refused_ballot.html", context, status=422)
    if is_htmx(request):
        context = {"said": _said(phase, made.values), "was_last": _has_closed(made.stage_id)}
        return HttpResponse(render_to_string("governance/cast.html", context))
    messages.success(request, f"Your vote is in: {_said(phase, made.values)}.")
    return redirect(access.arena)


def _has_closed(stage: int) -> bool:
    return any(plain_sql.column("SELECT closed_at FROM process_stage WHERE id = %s", stage))


def _said(phase: Phase, values: spec.Values) -> str:
    field = phase.fields[0]
    return field.describe(values[field.key], FieldContext()) if field.key in values else "Abstain"


def _as_typed(phase: Phase, values: spec.Values) -> dict[str, str]:
    form: dict[str, str] = {}
    for field in (field for field in phase.fields if field.key in values):
        value = values[field.key]
        if isinstance(value, dict):
            options = enumerate(getattr(field, "options", ()))
            form |= {f"{field.key}-{n}": str(value.get(option, "")) for n, option in options}
        else:
            form[field.key] = str(value)
    return form
