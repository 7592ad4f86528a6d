"""The score on a debate's page, asking for one, and what a profile shows."""

from django.contrib.auth.decorators import login_required
from django.http import HttpRequest, HttpResponse
from django.template.loader import render_to_string

from arena.arguments.queries.rounds import by_round
from arena.base.forms import Form
from arena.base.steps import sent, step
from arena.engine import Access
from arena.people.access import member
from arena.people.models import User
from arena.reading.history import open_arena
from arena.web.views.blocks import Block, RenderedBlock
from benchmarks.quality import access as policy
from benchmarks.quality import actions
from benchmarks.quality.queries import scores


def arena_panel(request: HttpRequest, access: Access) -> list[RenderedBlock]:
    found = scores.quality(access)
    if not found:
        return []
    rounds = (access.procedure.words.round.capitalize(), by_round(access) if found.score else {})
    return [Block("quality", "quality/panel.html", (access.arena.pk, found, rounds)).rendered()]


def profile_panel(request: HttpRequest, person: User) -> str:
    return render_to_string("quality/profile.html", {"it": scores.record_of(request.user, person)})


@login_required
def ask(request: HttpRequest, arena: int) -> HttpResponse:
    access = open_arena(request.user, arena)
    return step(
        request,
        "Ask for an assessment",
        f"Up to {actions.ASSESSORS} people who took no part are drawn by lot, and mark each turn, "
        "point and comment. The score is then shown with the debate, "
        "and on its speakers’ profiles, for good.",
        Form(sent(request)),
        lambda: actions.ask_for_review(actor=member(request.user), arena=access.arena),
        access.arena,
        done="The assessors have been drawn, and asked.",
        closed=policy.why_not_ask(access, policy.standing_review(access.arena)),
    )
