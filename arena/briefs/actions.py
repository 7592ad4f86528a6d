"""Revising a brief's summary."""

from functools import partial

from django.db import transaction

from arena.base import text
from arena.base.refusals import Invalid, NotFound, Refusal
from arena.briefs.models import SummaryRevision
from arena.briefs.queries import summaries
from arena.engine import Access, acting
from arena.knowledge import news
from arena.knowledge.access import why_not_withhold
from arena.knowledge.actions.hypotheses import sees
from arena.knowledge.actions.sharing import look_up_sources
from arena.knowledge.queries.hypotheses import standing
from arena.people.access import in_good_standing
from arena.people.models import User

# About 200 words: it opens a page that is read in two minutes.
MOST_SUMMARY = 1_500


def not_a_report_writer() -> Refusal:
    return Refusal(
        "not-report-writer",
        "The summary is written by the report-writer of an outcome on this question. In a debate, "
        "that is its Synthesizer.",
    )


def revise_summary(
    *, actor: User, hypothesis: int, summary: str, reason: str, arena: int | None = None
) -> None:
    """As the report-writer of `arena`, which need not be given if there is only one."""
    found = standing(in_good_standing(actor), hypothesis)
    if not (own := summaries.reported_by(actor, found)):
        raise not_a_report_writer()
    if len(chosen := [one for one in own if arena in (None, one.pk)]) != 1:
        ids = text.listing((str(one.pk) for one in own), "or")
        raise Invalid("arena", f"Say which outcome you report on: that of proceedings {ids}.")
    words = text.checked(summary, field="summary", most=MOST_SUMMARY, missing="Write the summary.")
    why = text.reason_given(reason, missing="Say why. That is kept with the revision.")
    with acting(actor, chosen[0]) as access:
        access.require(access.outcomes.why_not_report())
        outcome, last = access.state.outcome, summaries.current(summaries.revisions(actor, found))
        if last and (last.text, last.outcome) == (words, outcome):
            raise Refusal("unchanged", "That changes nothing.")
        assert outcome is not None
        made = SummaryRevision.objects.create(
            hypothesis_id=found.id, outcome=outcome, by=actor, text=words, reason=why
        )
        look_up_sources(words, actor)
        said, key = "The summary was revised", f"summary-{made.pk}"
        is_seen_by, lab = partial(sees, access.arena.pk), access.arena.kept_in_lab
        news.tell(news.QuestionMoved(found.id, "revision", said, key, is_seen_by, lab=lab))


@transaction.atomic
def withhold_summary(*, actor: User, hypothesis: int, revision: int, reason: str) -> None:
    """The one before it stands again."""
    seen = summaries.revisions(actor, standing(in_good_standing(actor), hypothesis))
    if revision not in (one.pk for one in seen):
        raise NotFound
    Access.require(why_not_withhold(actor))
    why = text.reason_given(reason, missing="Give your reason. Its writer will read it.")
    SummaryRevision.objects.filter(pk=revision).update(withheld=why)
