"""The ledger of dividends, and what a profile shows of it and of skills."""

from functools import partial

from django.contrib.auth.decorators import login_required
from django.http import HttpRequest, HttpResponse
from django.shortcuts import render
from django.template.loader import render_to_string
from django.views.decorators.http import require_safe

from arena.base.paging import page_of
from arena.ledger import books
from arena.ledger.amounts import written
from arena.people.access import member
from arena.people.models import User
from benchmarks.skills import access as policy
from benchmarks.skills import forms
from benchmarks.skills.actions import dividends
from benchmarks.skills.views.steps import action_step


def profile_panel(request: HttpRequest, person: User) -> str:
    total = books.balance(dividends.account_of(person.pk))
    context = {
        "dividends": written(total) if total else "",
        "skills": policy.visible_skills(request.user).filter(owner=person),
    }
    return render_to_string("skills/profile.html", context)


@login_required
@require_safe
def index(request: HttpRequest) -> HttpResponse:
    context = {
        "page": page_of(request, policy.visible_dividends(request.user)),
        "may_award": policy.why_not_award(member(request.user)) is None,
    }
    return render(request, "skills/dividends.html", context)


@login_required
def award(request: HttpRequest) -> HttpResponse:
    actor = member(request.user)
    says = "It goes in the Senate’s journal, and cannot be taken back."
    run = partial(dividends.award, actor=actor)
    closed = policy.why_not_award(actor)
    return action_step(
        request, "Award a dividend", says, forms.DividendForm, run, "dividends", closed=closed
    )
