"""A debate's score with its working, and a person's assessed contributions."""

from collections import Counter
from dataclasses import dataclass, field
from datetime import datetime
from fractions import Fraction

from django.db.models import Exists, OuterRef

from arena.arguments.queries.findings import crux_report
from arena.base import clock
from arena.base.text import count, shorten
from arena.engine import Access, Arena, Contribution, models
from arena.knowledge.access import open_to
from arena.people.access import Viewer
from arena.people.models import User
from benchmarks.quality import access as policy
from benchmarks.quality.models import Marked, Review, WantedReview
from benchmarks.quality.queries.material import argued
from benchmarks.quality.queries.parts import ScoredByParts, ScorePart
from benchmarks.quality.queries.remarks import DebateRemark, remarks_in
from benchmarks.quality.queries.sequels import Sequel, sequels, window_closes
from benchmarks.quality.rules import MarkedRemark, QualityFigures, RemarkFigures

# So many kinds of follow-through count in full.
FULL_FOLLOW_THROUGH = 2
MOST_LISTED = 20


@dataclass(frozen=True)
class RemarkScore(ScoredByParts):
    said: DebateRemark
    parts: list[ScorePart]
    objection: str


@dataclass(frozen=True)
class Quality(ScoredByParts):
    state: str
    review: int | None = None
    may_ask: bool = False
    marks: QualityFigures | None = None
    parts: list[ScorePart] = field(default_factory=list)
    sequels: list[Sequel] = field(default_factory=list)
    # Until then, more can be begun that follows from it.
    provisional_until: datetime | None = None
    remarks: list[RemarkScore] = field(default_factory=list)
    # Whether Crux is about to draw its assessors, or is waiting for enough people.
    is_wanted: bool = False


@dataclass(frozen=True)
class QualityRecord:
    n: int
    mean: str
    strengths: list[tuple[str, int]]
    failings: list[tuple[str, int]]
    latest: list[Marked]


def marks_in(review: Review) -> QualityFigures:
    return next(one for one in review.arena.outcome_figures() if isinstance(one, QualityFigures))


def quality(access: Access) -> Quality | None:
    debate = access.arena
    if not (policy.is_finished_debate(debate) and access.visibility.sees_outcome):
        return None
    review = policy.standing_review(debate)
    if review is None:
        is_wanted = WantedReview.objects.filter(debate=debate).exists()
        may_ask = policy.why_not_ask(access, None) is None
        return Quality("unrated", may_ask=may_ask, is_wanted=is_wanted)
    if not review.is_rated:
        return Quality("being assessed", review.pk)
    marks, turns = marks_in(review), argued(debate)
    came_of_it, closes = sequels(debate), window_closes(debate)
    of_turns = (
        f"The mean of {count(len(marks.turns), 'turn')}. Each failure mode cancels a strength."
    )
    parts = [
        ScorePart("Argument", marks.argument, of_turns),
        ScorePart("Conviction shift", marks.shift, marks.shift_working),
        _follow_through(came_of_it),
        _moderation(access, turns, {review.turns[t.item - 1] for t in marks.turns if t.objection}),
    ]
    return Quality(
        "rated",
        review.pk,
        marks=marks,
        parts=parts,
        sequels=came_of_it,
        provisional_until=closes if clock.now() < closes else None,
        remarks=_remarks(access, review, marks, came_of_it),
    )


def record_of(viewer: Viewer, person: User) -> QualityRecord | None:
    """In the debates that the viewer can see. What is withheld does not count."""
    withheld = models.Tombstone.objects.filter(
        contribution=OuterRef("contribution"), lifted_at=None
    )
    rows = Marked.objects.filter(
        ~Exists(withheld),
        ~policy.left_in_its_lab("review__"),
        contribution__author=person,
        review__debate__in=open_to(viewer),
        review__debate__status=Arena.Status.DECIDED,
    )
    found = list(rows.select_related("contribution", "review__debate").order_by("-pk"))
    if not found:
        return None
    return QualityRecord(
        n=len(found),
        mean=f"{100 * sum(one.score for one in found) / len(found):.0f}",
        strengths=Counter(label for one in found for label in one.strengths).most_common(),
        failings=Counter(label for one in found for label in one.failings).most_common(),
        latest=found[:MOST_LISTED],
    )


def _follow_through(found: list[Sequel]) -> ScorePart:
    """It counts as it stands, so a sequel can only raise the score."""
    kinds = min(len({one.kind for one in found}), FULL_FOLLOW_THROUGH)
    said = (
        f"It takes {FULL_FOLLOW_THROUGH} kinds of thing that followed elsewhere to count in full, "
        f"and it has {'that' if kinds == FULL_FOLLOW_THROUGH else kinds or 'none'}."
    )
    return ScorePart("Follow-through", Fraction(kinds, FULL_FOLLOW_THROUGH), said)


def _moderation(access: Access, turns: list[Contribution], objected: set[str]) -> ScorePart:
    left = sum(not (turn.key in objected or access.state.is_withheld(turn)) for turn in turns)
    said = (
        f"{left} of {count(len(turns), 'turn')} stood. This earns nothing: a turn that a moderator "
        "withholds, or that the assessors would, takes its share of the score away."
    )
    return ScorePart("Surviving moderation", Fraction(left, len(turns)), said, only_lowers=True)


def _remarks(
    access: Access, review: Review, marks: QualityFigures, found: list[Sequel]
) -> list[RemarkScore]:
    """The best first. One that has since been withheld or erased is left out."""
    if not (isinstance(marks, RemarkFigures) and marks.singly):
        return []
    said, keys = remarks_in(access), review.remarks_by_item
    report = crux_report(access) if found else None
    rests_on = {crux.label: crux.about for crux in report.ranked} if report else {}

    def score(marked: MarkedRemark, remark: DebateRemark) -> RemarkScore:
        taken_up = (s for s in found if remark.key in {*s.takes_up, *map(rests_on.get, s.takes_up)})
        first = next(taken_up, None)
        followed = f"“{shorten(first.title)}” took it up." if first else "Nothing has taken it up."
        stands = Fraction(not marked.objection)
        parts = [
            ScorePart(
                "Conviction shift", Fraction(marked.sway), f"Of the assessors, {marked.in_words}."
            ),
            ScorePart("Follow-through", Fraction(first is not None), followed),
            ScorePart("Surviving moderation", stands, "", only_lowers=True),
        ]
        return RemarkScore(remark, parts, marked.objection)

    scored = (score(one, said[keys[one.item]]) for one in marks.singly if keys[one.item] in said)
    return sorted(scored, key=lambda one: -(one.value or 0))
