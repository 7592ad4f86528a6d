"""Private help, beside the editor of a turn."""

from django.contrib.auth.decorators import login_required
from django.http import HttpRequest, HttpResponse
from django.shortcuts import render
from django.template.loader import render_to_string
from django.views.decorators.http import require_POST

from arena.agents import private_help
from arena.base.refusals import Refusal
from arena.engine import Access
from arena.reading.history import open_arena

WITH_A_MODEL = {"objection": private_help.objection, "support": private_help.support}


def editor_tool(access: Access, phase: str) -> str:
    is_offered = access.terms.allows_private_help and private_help.written_in(
        access.procedure.phase(phase)
    )
    if not is_offered or private_help.why_not_ask(access):
        return ""
    agent = private_help.model()
    context = {
        "arena": access.arena,
        "phase": phase,
        "provider": agent and agent.provider,
        "sent": agent and private_help.what_is_sent(access, agent),
        "has_points": access.procedure.replies is not None,
    }
    return render_to_string("agents/help_tool.html", context)


@login_required
@require_POST
def ask(request: HttpRequest, arena: int, phase: str) -> HttpResponse:
    """It is sent the turn's own form, as it stands."""
    access = open_arena(request.user, arena)
    fields = private_help.written_in(access.state.named_phase(phase))
    kind, in_place = request.POST.get("_help", ""), "HX-Request" in request.headers
    draft = "\n\n".join(request.POST.get(key, "") for key in fields)
    context: dict[str, object] = {"arena": access.arena, "by_a_model": kind in WITH_A_MODEL}
    try:
        if kind in WITH_A_MODEL:
            context["notes"] = WITH_A_MODEL[kind](access, draft, request.GET.get("provider", ""))
        else:
            context["notes"] = private_help.unanswered(access)
    except Refusal as refusal:
        if not in_place:
            raise
        context["problem"] = refusal.message
    return render(request, f"agents/help_{'notes' if in_place else 'page'}.html", context)
