"""What has changed on a question, when and why."""

from collections.abc import Iterator

from django.urls import reverse

from arena.base.markdown_plain import plain_words
from arena.base.text import shorten
from arena.briefs.models import SummaryRevision
from arena.briefs.queries.judgements import Judgement
from arena.briefs.queries.points import ranked_cruxes
from arena.engine import Access, Comment, Outcome
from arena.experiments.queries import ExperimentView
from arena.knowledge.models import Tier
from arena.knowledge.news import QuestionChange
from arena.knowledge.queries.hypotheses import HypothesisView
from arena.knowledge.queries.library import RetractionWarning
from arena.reading.cards import comment_card
from arena.reading.history import history_of

MOST_WHY = 240


def of_hypothesis(found: HypothesisView) -> Iterator[QuestionChange]:
    if (written := found.written) and written.written_at:
        yield QuestionChange(
            written.written_at, f"{written.owner} wrote it down", found.address, is_minor=True
        )
    for step, tier in found.changes:
        said, address = f"It became {tier.label}", f"{found.address}#scrutiny"
        yield QuestionChange(step.at, said, address, step.reason, is_minor=tier != Tier.VALIDATED)
    words = {one.id: one.statement for one in found.duplicates}
    for merge in found.merges:
        said = f"{merge.by} merged “{words.get(merge.hypothesis_id, found.statement)}” into it"
        yield QuestionChange(merge.at, said, f"{found.address}#related", merge.reason)


def of_judgements(judgements: list[Judgement]) -> Iterator[QuestionChange]:
    """Given in their order. Each is set against the last final one before it."""
    last: Judgement | None = None
    for one in judgements:
        said = f"A {one.kind} {'provisionally ' * one.is_provisional}found: {one.in_words.lower()}"
        if last and None not in (last.probability, one.probability):
            moved = (one.probability or 0) - (last.probability or 0)
            way = "up from" if moved > 0 else "down from" if moved else "as before at"
            said += f", {way} {last.figures.probability}%"
        yield QuestionChange(one.at, said, one.reasoning.address, one.reasoning.opening)
        last = last if one.is_provisional else one


def of_arena(access: Access) -> Iterator[QuestionChange]:
    """Its corrections, any outcome that fell, and what has become of its cruxes."""
    arena, address = access.arena, access.arena.get_absolute_url()
    kind = access.procedure.words.arena
    yield QuestionChange(arena.proposed_at, f"A {kind} was opened", address, is_minor=True)
    for comment in (one for group in history_of(access).comments_on.values() for one in group):
        if comment.kind == Comment.Kind.CORRECTION and comment.about and _is_open(access, comment):
            card = comment_card(access, comment)
            who = access.procedure.role(comment.about.role).label
            # A correction to an anonymous answer has no time.
            if card.at and card.text:
                said = f"The {who} corrected a turn"
                yield QuestionChange(card.at, said, f"{address}#{card.id}", _short(card.text))
    for outcome in arena.outcomes.exclude(state__in=Outcome.STANDING):
        said = f"A {kind}’s outcome of this date is now {outcome.state}"
        yield QuestionChange(outcome.at, said, address, outcome.decision)
    for crux in ranked_cruxes(access):
        for test in (one for one in crux.tests if one.holds is not None):
            final = Outcome.objects.filter(arena=test.arena).latest("pk").final_at
            way = "shown" if test.holds else "refuted"
            said = f"A crux was {way}: “{crux.crux.said.words}”"
            would = crux.crux.would(bool(test.holds))
            why = would and f"It had been said that {would}."
            yield QuestionChange(final, said, reverse("arena", args=[test.arena]), why)


def _is_open(access: Access, comment: Comment) -> bool:
    seen = access.visibility
    return seen.sees_comment(comment) and seen.sees_words(comment)


def of_sources(warnings: list[RetractionWarning]) -> Iterator[QuestionChange]:
    for one in warnings:
        yield QuestionChange(one.at, f"A source was marked as {one.mark.words}", one.page, one.name)


def of_experiment(found: ExperimentView) -> Iterator[QuestionChange]:
    row = found.row
    for number, result in enumerate(found.results):
        verb = "was corrected to" if number else "came out"
        said = f"“{row.title}” {verb} {result.finding}"
        yield QuestionChange(
            result.at, said, found.address, _short(result.reason or result.summary)
        )
    if row.dropped_at:
        yield QuestionChange(
            row.dropped_at, f"“{row.title}” was dropped", found.address, row.why_dropped
        )
    for one in found.commitments:
        if answer := one.answer:
            said, address = f"{one.row.person} {one.in_words}", f"{found.address}#commitments"
            yield QuestionChange(answer.at, said, address, answer.reason, is_minor=True)


def of_summaries(
    found: HypothesisView, revisions: list[SummaryRevision]
) -> Iterator[QuestionChange]:
    for number, one in enumerate(revisions):
        if not one.withheld:
            said = f"{one.by} {'revised' if number else 'wrote'} the summary"
            address = f"{reverse('summaries', args=[found.id])}#r{one.pk}"
            yield QuestionChange(one.at, said, address, one.reason, is_minor=True)


def _short(markdown: str) -> str:
    return shorten(plain_words(markdown), MOST_WHY)
