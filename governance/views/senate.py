"""The Senate's front page, its founding, and its journal."""

from dataclasses import dataclass
from functools import partial

from django.contrib.auth.decorators import login_required
from django.http import HttpRequest, HttpResponse
from django.shortcuts import render
from django.views.decorators.http import require_safe

from arena.base.forms import Form
from arena.base.paging import page_of
from arena.browse.queries.titles import by_subject
from arena.engine import Arena
from arena.people.access import administrator, member
from arena.people.models import User
from arena.reading.history import open_arena
from arena.reading.waiting import owed_by
from governance import access as policy
from governance.actions import membership
from governance.effects import effect_of
from governance.forms import FoundingForm
from governance.models import Appeal, Minute, Proposal
from governance.queries.cases import OutcomeCase, case_on
from governance.queries.matters import matter
from governance.queries.priorities import priorities
from governance.views.ballots import ballot_html
from governance.views.steps import action_step

MOST_BALLOTS = 10


@dataclass(frozen=True)
class WaitingVote:
    arena: Arena
    title: str
    does: str
    proposal: Proposal | None
    case: OutcomeCase | None
    # Whether anyone has been heard on it.
    was_argued: bool
    ballot: str


@require_safe
def index(request: HttpRequest) -> HttpResponse:
    viewer = request.user
    person = viewer if isinstance(viewer, User) else None
    proposals = policy.visible_proposals(viewer).select_related("arena").defer("arena__rules")
    pending = proposals.filter(state__in=Proposal.PENDING).order_by("state", "arena__due_at", "-pk")
    page = page_of(request, proposals.exclude(state__in=Proposal.PENDING), 20)
    listed = list(pending[:100])
    heard = {one.arena_id: one.title for one in (*listed, *page) if one.arena_id}
    context = {
        "waiting": _ballots(request, person) if person else [],
        "pending": listed,
        "page": page,
        "titles": by_subject(viewer, heard),
        "appeals": policy.visible_appeals(viewer).select_related("about")[:10],
        "terms": list(policy.sitting_terms().select_related("person")),
        "priorities": priorities(viewer)[:10],
        "sanctions": [
            (s, policy.why_not_appeal_sanction(person, s)) for s in person.sanctions.all()
        ]
        if person
        else [],
        "is_senator": policy.is_senator(viewer),
    }
    return render(request, "governance/front.html", context)


def _ballots(request: HttpRequest, person: User) -> list[WaitingVote]:
    """Each vote that waits on them, soonest first, with what there is to read, and its ballot."""
    owed = owed_by(person).exclude(stage__arena__parent_url="").order_by("due_at")
    waiting = []
    for pk in list(dict.fromkeys(owed.values_list("stage__arena", flat=True)))[:MOST_BALLOTS]:
        access, proposal = open_arena(person, pk), Proposal.objects.filter(arena=pk).first()
        if proposal:
            effect = effect_of(proposal).describe(lambda who: str(User.objects.get(pk=who)))
            does = f"{matter(person, proposal.about)} {effect}"
        else:
            appeal = Appeal.objects.filter(arena=pk).first()
            does = matter(person, appeal.about if appeal else None)
        arena = access.arena
        heard = arena.contributions.counted().filter(stage__closed_at__isnull=False)
        waiting.append(
            WaitingVote(
                arena,
                by_subject(person, {pk: arena.question})[pk],
                does,
                proposal,
                case_on(person, proposal) if proposal else None,
                any(map(access.visibility.sees_content, heard)),
                ballot_html(request, access),
            )
        )
    return waiting


@login_required
def found(request: HttpRequest) -> HttpResponse:
    says = (
        "From then on it decides policy, and only it can change who sits in it. An appeal needs "
        "three senators with no part in the case, so five or more is a good size."
    )
    run = partial(membership.found_senate, actor=administrator(request.user))
    title, done = "Appoint the first Senate", "The Senate sits."
    return action_step(request, title, says, FoundingForm, run, "senate", done=done)


@login_required
def resign(request: HttpRequest) -> HttpResponse:
    says = "You stay on the roll of any vote that is already open."
    run = partial(membership.resign, actor=member(request.user))
    return action_step(request, "Resign from the Senate", says, Form, run, "senate")


@login_required
@require_safe
def journal(request: HttpRequest) -> HttpResponse:
    page = page_of(request, Minute.objects.select_related("by", "person"), 100)
    named = policy.visible_proposals(request.user).filter(pk__in=[one.proposal_id for one in page])
    context = {"page": page, "titles": dict(named.values_list("pk", "title"))}
    return render(request, "governance/journal.html", context)
