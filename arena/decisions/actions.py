"""Keeping a decision's options safe to show, and bringing it back for review."""

from collections.abc import Callable
from datetime import date
from typing import cast

from django.db import transaction

from arena.base import clock
from arena.base.refusals import Invalid, or_not_found
from arena.base.text import listing, reason_given, shorten
from arena.decisions.fields import day_in_words, day_to_come
from arena.decisions.models import Decision, ReviewCall
from arena.decisions.queries import options, reviews
from arena.decisions.rules.decision import RecordedDecision
from arena.engine import Access, Arena, FieldError, acting, facts, models, record, scopes, subjects
from arena.experiments.models import Experiment, ExperimentResult
from arena.knowledge.news import QuestionMoved
from arena.knowledge.queries.hypotheses import same_for_anyone
from arena.knowledge.queries.readers import readers_of
from arena.notices.actions import notify
from arena.notices.models import Notice
from arena.notices.reactions import seated
from arena.people.models import User


class Reaffirmed(
    facts.Reasoned,
    kind="decision-reaffirmed",
    says="{actor} reviewed the decision, and it stands. Its next review is on {day}.",
):
    day: str


def check_options(arena: Arena, version: models.Version) -> None:
    """An option's title is part of the terms, which everyone who can watch reads."""
    terms = version.terms
    before = arena.versions.get(number=version.amends).terms if version.amends else None
    shown = [(one.picked, one.audience, one.lab) for one in (terms, before) if one]
    if not terms.picked or shown[:1] == shown[1:]:
        return
    if hidden := options.too_private(terms, version.author):
        named = listing(f"“{shorten(one.words)}”" for one in hidden)
        raise Invalid(
            "audience",
            f"Not everyone who could watch this may see {named}. Choose an audience that may, "
            "or leave that out.",
        )


def take_up(arena: Arena) -> None:
    """Only the chair of an earlier decision can start its review."""
    named = Decision.objects.filter(
        pk__in=subjects.ids_of("decision", arena.terms.subjects),
        arena__in=scopes.presided_by(arena.proposer),
        arena__status=Arena.Status.DECIDED,
    )
    Decision.objects.create(arena=arena, reviews=named.order_by("pk").last())


def await_review(arena: Arena) -> None:
    """An outcome that is only counted again keeps a date that has since been moved on."""
    figures = (one for one in arena.outcome_figures() if isinstance(one, RecordedDecision))
    day, decision = (
        next((one.review_on for one in figures), None),
        Decision.objects.get(pk=arena.pk),
    )
    if day != decision.review_on and not arena.events.filter(kind=Reaffirmed.kind).exists():
        decision.review_on = decision.to_call_on = day
    decision.options = list(arena.terms.picked.values())
    decision.save()


def reaffirm(*, actor: User, arena: Arena, reason: str, review_on: date) -> None:
    """The chair has looked again, and needs no new round."""
    with acting(actor, arena) as access:
        decision = or_not_found(Decision.objects.filter(pk=arena.pk).first())
        access.require(reviews.why_not_review(access))
        reason = reason_given(reason, missing="Say why it stands.")
        try:
            decision.review_on = decision.to_call_on = day = day_to_come(review_on)
        except FieldError as error:
            raise Invalid("review_on", str(error)) from None
        decision.save()
        decision.calls.filter(answered_at=None).update(answered_at=clock.now())
        record(access.arena, Reaffirmed(reason, day_in_words(day)), by=actor)
        people = _watching(access.arena)
        said = "The decision was reviewed, and stands"
        notify((one for one in people if one != actor), access.arena, Notice.Kind.OUTCOME, said)


def call_due_reviews() -> None:
    due = reviews.standing_decisions().filter(to_call_on__lte=clock.now().date())
    for decision in due.select_related("arena"):
        with transaction.atomic():
            unchanged = Decision.objects.filter(pk=decision.pk, to_call_on=decision.to_call_on)
            if unchanged.update(to_call_on=None):
                call = ReviewCall(cause=ReviewCall.Cause.DATE, key=str(decision.to_call_on))
                _call(decision, call, _watching(decision.arena))


def call_if_touched(moved: QuestionMoved) -> None:
    def bears_on(option: options.OptionView, person: User) -> bool:
        is_on_it = option.hypothesis is not None and moved.hypothesis in option.hypothesis.ids
        return is_on_it and moved.is_seen_by(person)

    if moved.kind in (ReviewCall.Cause.RESULT, ReviewCall.Cause.RETRACTION):
        key = _result_key(moved.experiment) if moved.experiment else moved.key
        refs = reviews.refs_of(same_for_anyone(moved.hypothesis))
        _call_each(refs, moved.kind, key, bears_on, moved.lab)


def call_if_reported(experiment: Experiment) -> None:
    """An option that is this experiment need not test any hypothesis."""

    def is_it(option: options.OptionView, person: User) -> bool:
        return option.experiment is not None and option.experiment.id == experiment.pk

    key = _result_key(experiment.pk)
    _call_each([experiment.ref], ReviewCall.Cause.RESULT, key, is_it, experiment.lab_id)


def _result_key(experiment: int) -> str:
    return f"result-{ExperimentResult.objects.filter(experiment=experiment).latest('pk').pk}"


def _call_each(
    refs: list[str],
    cause: str,
    key: str,
    is_touched: Callable[[options.OptionView, User], bool],
    lab: int | None,
) -> None:
    """Each person hears only of news that they may see, about an option that they may see."""
    for decision in (*reviews.standing_among(refs), *reviews.running_among(refs)):
        arena = decision.arena
        people, readers = _watching(arena), cast(list[User], readers_of(arena.terms))
        touched = {
            who: {one.item for one in options.options(who, arena.terms) if is_touched(one, who)}
            for who in dict.fromkeys([*people, *readers])
        }
        for item in sorted(set().union(*touched.values())):
            told = [person for person in people if item in touched[person]]
            knowing = [who.pk for who in touched if who.pk and item in touched[who]]
            # A lab may publish its decision, and what only the lab knew must not go with it.
            is_open = arena.audience != Arena.Audience.LAB and item in touched[readers[0]]
            known_to = None if is_open else knowing
            if is_open or knowing:
                call = ReviewCall(cause=cause, item=item, key=key, known_to=known_to, lab_id=lab)
                _call(decision, call, told)


def _watching(arena: Arena) -> list[User]:
    people = dict.fromkeys(seated(arena))
    return [person for person in people if Access(person, arena).visibility.sees_arena]


def _call(decision: Decision, call: ReviewCall, people: list[User]) -> None:
    """The notice stands outside the arena, whose clerks could otherwise read of the news.

    While scores can still change, the news is only passed on. After that the call is kept, so a
    decision that is made on older scores is due for review at once.
    """
    arena, call.decision = decision.arena, decision
    if made := decision.calls.filter(item=call.item, key=call.key).first():
        if made.known_to is None or made.answered_at:
            return
        if call.known_to is not None:
            if set(call.known_to) <= set(made.known_to):
                return
            call.known_to = sorted({*call.known_to, *made.known_to})
        call.pk = made.pk  # The same news, for a wider audience.
    if arena.status == Arena.Status.DECIDED:
        state, place = "is due for review", "#review"
    elif options.last_scores(arena):
        state, place = "was scored before this news", "#review"
    else:
        state, place = "has news to weigh in your scores", ""
    if place:
        call.save()
    notify(
        (person for person in people if not reviews.later_round(person, decision)),
        None,
        Notice.Kind.OUTCOME,
        f"“{shorten(arena.question, 90)}” {state}. {reviews.in_words(call, arena)}",
        path=f"{arena.get_absolute_url()}{place}",
        once=f"review-{arena.pk}-{call.key}",
        lab=arena.kept_in_lab or call.lab_id,
    )
