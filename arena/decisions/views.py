"""What a decision adds to its arena's page, and the two ways to answer a call for review."""

from functools import partial
from typing import Any
from urllib.parse import urlencode

from django import forms
from django.contrib.auth.decorators import login_required
from django.http import HttpRequest, HttpResponse
from django.template.loader import render_to_string
from django.urls import reverse

from arena.base.forms import Form, sentences
from arena.base.refusals import or_not_found
from arena.base.steps import action_step
from arena.decisions import actions
from arena.decisions.queries import options, reviews
from arena.decisions.rules.decision import DecisionRule
from arena.engine import AUDIENCE, Access, Procedure, subjects
from arena.people.access import member
from arena.reading.history import open_arena
from arena.setup.views.start import starting
from arena.web.views.blocks import RenderedBlock, fingerprint


class ReaffirmForm(Form):
    reason = sentences("Why it stands", "Everyone who can watch reads this in the record.")
    review_on = forms.DateField(
        label="Review it again on", widget=forms.DateInput({"type": "date"})
    )


def review_panel(request: HttpRequest, access: Access) -> list[RenderedBlock]:
    if (decision := reviews.decision_in(access)) is None or not access.visibility.sees_outcome:
        return []
    state = reviews.review_state(request.user, decision)
    seen = options.options(request.user, access.terms) if state.reasons else []
    addresses = {one.item: one.address for one in seen}
    context = {
        "arena": access.arena,
        "state": state,
        "reasons": [(one, addresses.get(one.item or 0)) for one in state.reasons],
        "reaffirmed": access.arena.events.filter(kind=actions.Reaffirmed.kind).last(),
        "closed": reviews.why_not_review(access),
        "new_round": _new_round_at(access),
    }
    return _block("review-panel", "decisions/review.html", context)


def options_card(request: HttpRequest, access: Access) -> list[RenderedBlock]:
    if access.procedure.rule_of(DecisionRule) is None:
        return []
    context = {"options": options.options(request.user, access.terms)}
    return _block("options-card", "decisions/options.html", context)


def _block(name: str, template: str, context: dict[str, Any]) -> list[RenderedBlock]:
    html = render_to_string(template, context)
    return [RenderedBlock(name, fingerprint(html), html)] if html.strip() else []


def _new_round_at(access: Access) -> str:
    """The link fills in the same people."""
    roles = (r for r in access.procedure.roles if not (r.presides or r.blind or r.key == AUDIENCE))
    people = {
        f"seat-{role.key}-{number}": seat.holder_id
        for role in roles
        for number, seat in enumerate(access.state.working_seats(role.key), 1)
        if seat.is_accepted and access.identities.sees_seat(seat)
    }
    return f"{reverse('review_decision', args=[access.arena.pk])}?{urlencode(people)}"


@login_required
def new_round(request: HttpRequest, arena: int) -> HttpResponse:
    """The start screen, with the same options and the criteria that were agreed."""
    access = open_arena(request.user, arena)
    or_not_found(reviews.decision_in(access))
    refusal = reviews.why_not_review(access)
    # A form that is sent twice finds its own round, and is led to it.
    access.require(None if refusal and refusal.code == "reviewed" and request.POST else refusal)
    terms = subjects.for_a_copy(access.terms)
    changes = {
        "subjects": (*terms.subjects, f"decision:{arena}"),
        "procedure": _with_agreed_criteria(access),
    }
    says = "A new round, with the same options and people. It starts from the same criteria."
    return starting(request, access.arena.mechanism, terms.model_copy(update=changes), says=says)


def _with_agreed_criteria(access: Access) -> Procedure:
    rule, rules = access.procedure.rule_of(DecisionRule), access.procedure.as_json()
    assert rule is not None
    phase, key = rule.criteria.split(".")
    drafts = sorted(access.state.answers_in([phase]), key=lambda answer: answer.pk)
    agreed = drafts and access.visibility.values_of(drafts[-1]).get(key)
    for field in rules["phases"][access.procedure.position(phase)]["fields"]:
        if agreed and field["key"] == key:
            field["suggested"] = agreed
    return Procedure.model_validate(rules)


@login_required
def reaffirm(request: HttpRequest, arena: int) -> HttpResponse:
    access = open_arena(request.user, arena)
    or_not_found(reviews.decision_in(access))
    return action_step(
        request,
        "Let the decision stand",
        "This answers every call for its review so far. Its members are told.",
        ReaffirmForm,
        partial(actions.reaffirm, actor=member(request.user), arena=access.arena),
        access.arena,
        done="The decision stands.",
        closed=reviews.why_not_review(access),
    )
