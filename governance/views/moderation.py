"""Reporting, the moderators' queue, and erasure."""

from functools import partial

from django.contrib.auth.decorators import login_required
from django.http import Http404, HttpRequest, HttpResponse
from django.shortcuts import get_object_or_404, render
from django.urls import reverse
from django.views.decorators.http import require_safe

from arena.base.forms import Form, WhyForm
from arena.engine import Access, installed
from arena.people.access import member
from arena.reading.history import open_arena
from governance import access as policy
from governance.actions import escalation, moderation
from governance.forms import ErasureForm, FindingForm, ReferralForm
from governance.models import Sanction
from governance.queries import moderation as queries
from governance.views.steps import action_step, sent, step


@login_required
def report(request: HttpRequest, arena: int, contribution: str) -> HttpResponse:
    access = open_arena(request.user, arena)
    actor = member(request.user)
    form = WhyForm(sent(request))
    said, point = queries.said_in(access, contribution), request.GET.get("point", "")
    return step(
        request,
        "Report this",
        "A moderator will look at it. Its author is not told who reported it.",
        form,
        lambda: moderation.report(
            actor=actor, arena=access.arena, said=contribution, point=point, **form.cleaned_data
        ),
        access.arena,
        done="It is reported.",
        quoted=queries.quoted(access, said, to_rule=False, point=point)
        if access.visibility.sees_words(said)
        else None,
        erase=not policy.why_not_erase(access, said)
        and reverse("erase_words", args=[arena, contribution]),
    )


@login_required
def erase(request: HttpRequest, arena: int, contribution: str) -> HttpResponse:
    access, actor = open_arena(request.user, arena), member(request.user)
    said = queries.said_in(access, contribution)
    access.require(policy.why_not_erase(access, said))
    form = ErasureForm(sent(request), queries.erasable_of(access.arena, said))
    return step(
        request,
        "Ask to erase it",
        "If a second officer agrees, it is destroyed for good, with every reason that was given in "
        "reporting or moderating it. The decision stays. Scores stay unless you tick them, "
        "which you can once nothing is left to count.",
        form,
        lambda: moderation.ask_to_erase(
            actor=actor, arena=access.arena, said=contribution, **form.cleaned_data
        ),
        "moderation",
        done="It waits for a second officer.",
        quoted=queries.quoted(access, said),
    )


@login_required
@require_safe
def queue(request: HttpRequest) -> HttpResponse:
    person = member(request.user)
    reports = queries.reports_for(person).select_related("arena")
    imposed = Sanction.objects.filter(report__in=reports, lifted_at=None).select_related(
        "report__arena"
    )
    context = {
        "reports": reports.filter(closed_by=None)[:100],
        "erasures": queries.erasures_for(person).select_related("arena", "by"),
        "disputes": queries.disputes_for(person),
        "sanctions": imposed[:20],
    }
    return render(request, "governance/moderation.html", context)


@login_required
def decide(request: HttpRequest, report: int) -> HttpResponse:
    actor, form = member(request.user), FindingForm(sent(request))
    found = get_object_or_404(queries.reports_for(actor), pk=report)

    def run() -> None:
        data = form.cleaned_data
        moderation.decide(actor=actor, report=found, **{**data, "days": data["days"] or 0})

    return step(
        request,
        "Decide on a report",
        f"It was reported because: “{found.reason}” Whatever you do, the author can appeal.",
        form,
        run,
        "moderation",
        button="Decide",
        quoted=queries.quoted(Access(actor, found.arena), found.said, point=found.point),
        erase=reverse("erase_words", args=[found.arena_id, found.said.key]),
    )


@login_required
def answer_erasure(request: HttpRequest, erasure: int) -> HttpResponse:
    actor = member(request.user)
    found = get_object_or_404(queries.erasures_for(actor), pk=erasure)
    labels = queries.erasable_of(found.arena, found.said)
    what = ", ".join(labels.get(name, name) for name in found.names)
    return step(
        request,
        "Erase it for good",
        f"{found.by} asks to destroy: {what}. Their reason: “{found.reason}” It is for good.",
        Form(sent(request)),
        lambda: moderation.answer_erasure(
            actor=actor, erasure=found, agree="decline" not in request.POST
        ),
        "moderation",
        quoted=queries.quoted(Access(actor, found.arena), found.said),
        decline="Call it off",
    )


@login_required
def lift(request: HttpRequest, sanction: int) -> HttpResponse:
    actor = member(request.user)
    found = get_object_or_404(Sanction, pk=sanction, report__in=queries.reports_for(actor))
    says = "Withheld words come back, and a suspension ends."
    run = partial(moderation.lift, actor=actor, sanction=found)
    return action_step(request, "Lift it", says, WhyForm, run, "moderation")


@login_required
def refer_dispute(request: HttpRequest, arena: int, verb: str) -> HttpResponse:
    access = open_arena(request.user, arena)
    actor = member(request.user)
    back = reverse("moderation")
    closed, found = policy.why_not_moderate(access), access.arena
    if verb == "senate":
        says = "The Senate votes on whether the disputed scores stand."
        run = partial(escalation.dispute_to_senate, actor=actor, arena=found)
        return action_step(
            request, "Send it to the Senate", says, WhyForm, run, back, closed=closed
        )
    if verb != "arena":
        raise Http404
    form = ReferralForm(
        sent(request), initial={"question": f"The scores on “{found.question[:450]}” are sound"}
    )
    return step(
        request,
        "Open proceedings on it",
        "You preside and fill its seats. Its outcome ends the dispute.",
        form,
        lambda: escalation.dispute_to_arena(
            actor=actor,
            arena=found,
            question=form.cleaned_data["question"],
            mechanism=installed.mechanism(form.cleaned_data["mechanism"]),
        ),
        back,
        closed=closed,
    )
