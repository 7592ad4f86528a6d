"""Which decisions are due for review, for one viewer, and what each says of a hypothesis."""

from collections.abc import Collection, Iterator
from dataclasses import dataclass
from datetime import date, datetime

from django.db.models import QuerySet

from arena.base.markdown_plain import plain_words
from arena.base.refusals import Refusal
from arena.base.text import count, listing, shorten
from arena.decisions.models import Decision, ReviewCall
from arena.decisions.queries.options import options
from arena.decisions.rules.decision import DecisionRule, RecordedDecision
from arena.engine import Access, Arena, answers, scopes
from arena.experiments.models import Experiment
from arena.knowledge.access import open_to
from arena.knowledge.models import ArenaSubject
from arena.knowledge.news import QuestionChange
from arena.knowledge.queries.hypotheses import HypothesisView
from arena.people.access import Viewer, labs_of
from arena.people.models import LabMember, User
from arena.reading.history import open_arena
from arena.reading.waiting import Duty

MOST_ON_A_BRIEF = 5


@dataclass(frozen=True)
class ReviewReason:
    cause: str
    words: str
    item: int | None
    at: datetime


@dataclass(frozen=True)
class ReviewState:
    review_on: date | None
    reasons: list[ReviewReason]
    # The decision that it reviews, and the one that reviews it, if the viewer may see them.
    earlier: Arena | None
    later: Arena | None


def decision_in(access: Access) -> Decision | None:
    if access.procedure.rule_of(DecisionRule) is None:
        return None
    if decision := Decision.objects.filter(pk=access.arena.pk).first():
        decision.arena = access.arena
    return decision


def standing_decisions() -> QuerySet[Decision]:
    return Decision.objects.filter(arena__status=Arena.Status.DECIDED, arena__archived_at=None)


def refs_of(hypotheses: Collection[int]) -> list[str]:
    """Theirs, and those of their experiments. Not all are open to any viewer."""
    planned = Experiment.objects.filter(hypothesis__in=hypotheses).values_list("pk", flat=True)
    return [*(f"hypothesis:{pk}" for pk in hypotheses), *(f"experiment:{pk}" for pk in planned)]


def standing_among(refs: Collection[str]) -> QuerySet[Decision]:
    """Those that had one of these as an option."""
    wanted, every = set(refs), standing_decisions().values_list("pk", "options")
    named = [pk for pk, own in every if not wanted.isdisjoint(own)]
    return Decision.objects.filter(pk__in=named).select_related("arena")


def running_among(refs: Collection[str]) -> list[Decision]:
    """Those that are still being made, and have one of these as an option."""
    wanted, running = set(refs), Decision.objects.exclude(arena__status__in=Arena.OVER)
    return [
        decision
        for decision in running.filter(arena__archived_at=None).select_related("arena")
        if not wanted.isdisjoint(decision.arena.terms.picked.values())
    ]


def later_round(viewer: Viewer, decision: Decision) -> Arena | None:
    rounds = scopes.visible_arenas(viewer).filter(pk__in=decision.rounds.values("arena"))
    return rounds.exclude(status__in=Arena.ENDED_EMPTY).order_by("pk").last()


def review_state(viewer: Viewer, decision: Decision) -> ReviewState:
    arena, later = decision.arena, later_round(viewer, decision)
    stands = arena.status == Arena.Status.DECIDED and not (arena.archived_at or later)
    left = LabMember.objects.filter(person=viewer.pk or 0).exclude(lab__in=labs_of(viewer))
    unanswered = decision.calls.filter(answered_at=None).exclude(lab__in=left.values("lab"))
    calls = unanswered if stands or not arena.is_over else []
    known = (call for call in calls if call.known_to is None or viewer.pk in call.known_to)
    latest = {(call.cause, call.item): call for call in known}
    earlier = decision.reviews_id and scopes.visible_arenas(viewer).filter(pk=decision.reviews_id)
    return ReviewState(
        decision.review_on if stands else None,
        [ReviewReason(c.cause, in_words(c, arena), c.item or None, c.at) for c in latest.values()],
        earlier.first() if earlier else None,
        later,
    )


def in_words(call: ReviewCall, arena: Arena) -> str:
    option = call.item and f" “{shorten(arena.terms.numbered_items[call.item], 90)}”"
    return f"{call.get_cause_display()}{option or ''}"


def why_not_review(access: Access) -> Refusal | None:
    if refusal := access.permissions.why_not_preside():
        return refusal
    if access.arena.status != Arena.Status.DECIDED:
        return Refusal("not-decided", "Only a decision that stands can be reviewed.")
    if access.person and later_round(access.person, Decision.objects.get(pk=access.arena.pk)):
        return Refusal("reviewed", "A new round has already taken this up.")
    return None


def duties(person: User) -> Iterator[Duty]:
    called = standing_decisions().filter(
        pk__in=ReviewCall.objects.filter(answered_at=None).values("decision")
    )
    if not called.exists():  # Every page counts duties, and most people have none of these.
        return
    for decision in called.filter(arena__in=scopes.presided_by(person)).select_related("arena"):
        if review_state(person, decision).reasons:
            address = f"{decision.arena.get_absolute_url()}#review"
            yield Duty("Review this decision", decision.arena.question, address)


def recorded(access: Access) -> RecordedDecision | None:
    rules = access.procedure.results.items()
    result = access.state.latest(next(key for key, one in rules if isinstance(one, DecisionRule)))
    figures = result and answers.visible_figures(access, result)
    return figures if isinstance(figures, RecordedDecision) else None


def changes(viewer: Viewer, found: HypothesisView) -> Iterator[QuestionChange]:
    linked = ArenaSubject.objects.filter(ref__in=refs_of(found.ids), arena__in=open_to(viewer))
    decided = Decision.objects.filter(
        arena__in=linked.values("arena"), arena__status=Arena.Status.DECIDED
    )
    for decision in decided.order_by("-pk")[:MOST_ON_A_BRIEF]:
        access = open_arena(viewer, decision.pk)
        figures, at = recorded(access), access.arena.decided_at
        every = options(viewer, access.terms)
        own = [one for one in every if one.hypothesis and one.hypothesis.id in found.ids]
        if not (own and at and figures and figures.taken is not None):
            continue
        taken = [one for one in own if one.item in {chosen.item for chosen in figures.taken}]
        option = (taken or own)[0]
        what = f"The experiment “{shorten(option.words)}”" if option.experiment else "It"
        dissent = f", with {count(figures.dissenting, 'dissent')}" * bool(figures.dissenting)
        why = shorten(plain_words(figures.rationale), 240)
        if figures.taken and not taken:  # The reasons are then about other options.
            names = listing(
                f"“{shorten(access.terms.numbered_items[one.item], 90)}”" for one in figures.taken
            )
            why = f"The choice was {names}: {why}"
        yield QuestionChange(
            at,
            f"{what} was {'not ' * (not taken)}taken on, "
            f"in a decision among {len(every)} options{dissent}",
            access.arena.get_absolute_url(),
            why,
        )
