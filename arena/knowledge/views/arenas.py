"""What is added to an arena's page, and the drafts of the arenas that follow from it."""

from collections.abc import Iterator
from functools import partial

from django.contrib.auth.decorators import login_required
from django.db.models import QuerySet
from django.http import HttpRequest, HttpResponse
from django.template.loader import render_to_string
from django.urls import reverse

from arena.base import plain_sql
from arena.base.forms import Form
from arena.base.refusals import NotFound, Refusal
from arena.base.steps import action_step
from arena.engine import Access, Arena, spec, subjects
from arena.knowledge.access import visible_artifacts
from arena.knowledge.actions import hypotheses
from arena.knowledge.forms import AdoptionForm
from arena.knowledge.models import About, Inquiry
from arena.knowledge.queries import relations
from arena.knowledge.queries.hypotheses import HypothesisView
from arena.knowledge.queries.library import warnings_in
from arena.people.access import member
from arena.reading.history import open_arena
from arena.reading.transcript import outcome_cards
from arena.setup.views.start import starting
from arena.web.views.blocks import RenderedBlock, fingerprint

AIMS = {
    "debate": "This takes up the hypothesis again, after {earlier}.",
    "challenge": "This challenges the finding of {earlier}.",
    "falsify": "This tries to falsify the hypothesis, after {earlier}.",
    "contest": "This contests the hypothesis’s promotion, after {earlier}. "
    "Unless it is found to be supported, it drops one tier.",
    "reopen": "This reopens the question of {earlier}, since its evidence has changed.",
}


def arena_panel(request: HttpRequest, access: Access) -> list[RenderedBlock]:
    arena = access.arena
    if not access.visibility.sees_outcome:
        return []
    found = plain_sql.rows(Inquiry, "arena_id = %s", arena.pk) if arena.procedure.hypothesis else []
    tests = found[0] if found else None
    has_artifacts = subjects.ids_of("artifact", access.terms.subjects)
    context = {
        "arena": arena,
        "inquiry": tests,
        "may_adopt": tests and tests.footing == "agents" and not hypotheses.why_not_adopt(access),
        "has_adopted": tests and access.member.is_viewer(tests.adopted_by_id),
        "concerns": _concerns(request, access, tests),
        "may_link": not (tests or arena.procedure.convened or relations.why_not_link(access)),
        "warnings": warnings_in([arena.pk]),
        "abouts": _abouts(request, arena) if has_artifacts else [],
        "links": list(_links(request, access)),
        "may_reopen": arena.is_over and not arena.procedure.convened,
    }
    html = render_to_string("knowledge/arena_panel.html", context)
    return [RenderedBlock("knowledge", fingerprint(html), html)] if html.strip() else []


def _concerns(request: HttpRequest, access: Access, tests: Inquiry | None) -> list[HypothesisView]:
    """The questions that it belongs to, but for those that the page names elsewhere."""
    if tests:
        return []
    refs = [*(link.ref for link in access.terms.links.values()), *access.terms.picked.values()]
    named = subjects.ids_of("hypothesis", refs)
    linked = relations.questions_of(request.user, access.arena.pk)
    return [found for found in linked if set(named).isdisjoint(found.ids)]


def _abouts(request: HttpRequest, arena: Arena) -> QuerySet[About]:
    seen = arena.abouts.filter(version__artifact__in=visible_artifacts(request.user))
    return seen.select_related("version__artifact")


def _links(request: HttpRequest, access: Access) -> Iterator[tuple[str, str, str]]:
    """Each with its label, its words, and its address if the viewer may follow it."""
    for link in access.procedure.links:
        given = access.terms.links.get(link.key, spec.LinkedSubject())
        if given.ref and (title := subjects.linkable(request.user, link, given.ref).get(given.ref)):
            yield (
                link.label,
                title,
                reverse(link.kind, args=subjects.ids_of(link.kind, [given.ref])),
            )
        elif given.ref or given.why_none:
            yield (
                link.label,
                "One that you may not see" if given.ref else f"None: {given.why_none}",
                "",
            )


@login_required
def follow_up(request: HttpRequest, arena: int, aim: str) -> HttpResponse:
    """The start screen, with this arena's terms and what it left open."""
    access = open_arena(request.user, arena)
    if aim not in AIMS or not access.visibility.sees_outcome:
        raise NotFound
    earlier = f"[arena {arena}]({access.arena.get_absolute_url()})"
    parts = [AIMS[aim].format(earlier=earlier)]
    parts += [f"“{warned.name}”: {warned.mark.words}." for warned in warnings_in([arena])]
    for panel in outcome_cards(access):
        for remark in getattr(panel.figures, "remarks", ()):
            parts.append(
                "\n".join([f"{remark.label}:", *(f"- {point}" for point in remark.points)])
            )
    copied = subjects.for_a_copy(access.terms).subjects
    named = [s for s in copied if not s.startswith(("hypothesis:", "promotion:"))]
    if inquiry := Inquiry.objects.filter(arena=arena).first():
        kinds = ["hypothesis", *["promotion"] * (aim == "contest")]
        named += [f"{kind}:{inquiry.hypothesis_id}" for kind in kinds]
    like = access.terms.model_copy(
        update={"background": "\n\n".join(parts), "subjects": tuple(named)}
    )
    return starting(request, access.arena.mechanism, like=like)


@login_required
def adopt(request: HttpRequest, arena: int) -> HttpResponse:
    access = open_arena(request.user, arena)
    return action_step(
        request,
        "Adopt the finding",
        "Read the passages first. It will then count on the hypothesis’s brief, under your name, "
        "for those who can see this debate.",
        AdoptionForm,
        partial(hypotheses.adopt, actor=member(request.user), arena=access.arena),
        access.arena,
        closed=hypotheses.why_not_adopt(access),
        done="It is adopted.",
    )


@login_required
def disown(request: HttpRequest, arena: int) -> HttpResponse:
    actor, found = member(request.user), open_arena(request.user, arena).arena
    is_theirs = Inquiry.objects.filter(arena=arena, adopted_by=actor).exists()
    closed = None if is_theirs else Refusal("not-yours", "You have not adopted it.")
    run = partial(hypotheses.disown, actor=actor, arena=found)
    says = "The finding, its edges and any tier that it earned leave the hypothesis."
    return action_step(request, "Take your adoption back", says, Form, run, found, closed=closed)
