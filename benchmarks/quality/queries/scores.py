"""A debate's score with its working, and a person's assessed contributions."""

from collections import Counter
from dataclasses import dataclass, field
from datetime import datetime
from fractions import Fraction

from django.db.models import Exists, OuterRef

from arena.base import clock
from arena.base.text import count
from arena.engine import Access, Arena, Contribution, models
from arena.knowledge.access import open_to
from arena.methods.averages import mean, trimmed
from arena.people.access import Viewer
from arena.people.models import User
from benchmarks.quality import access as policy
from benchmarks.quality.models import Marked, Review
from benchmarks.quality.queries.material import argued
from benchmarks.quality.queries.sequels import Sequel, sequels, window_closes
from benchmarks.quality.rules import QualityFigures

# So many kinds of follow-through count in full.
FULL_FOLLOW_THROUGH = 2
MOST_LISTED = 20


@dataclass(frozen=True)
class ScorePart:
    label: str
    value: Fraction | None
    working: str

    @property
    def percent(self) -> str | None:
        return None if self.value is None else trimmed(100 * self.value, 1)


@dataclass(frozen=True)
class Quality:
    state: str
    review: int | None = None
    may_ask: bool = False
    marks: QualityFigures | None = None
    parts: list[ScorePart] = field(default_factory=list)
    sequels: list[Sequel] = field(default_factory=list)
    # Until then, more can come of it.
    provisional_until: datetime | None = None

    @property
    def score(self) -> str | None:
        found = mean(part.value for part in self.parts if part.value is not None)
        return None if found is None else trimmed(100 * found, 0)

    @property
    def working(self) -> str:
        counted = [part.percent for part in self.parts if part.percent is not None]
        return f"({' + '.join(counted)}) ÷ {len(counted)} = {self.score}" if counted else ""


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
        return Quality("unrated", may_ask=policy.why_not_ask(access, None) is None)
    if not review.is_rated:
        return Quality("being assessed", review.pk)
    marks, turns = marks_in(review), argued(debate)
    came_of_it, closes = sequels(debate, turns), window_closes(debate)
    is_open = clock.now() < closes
    of_turns = (
        f"The mean of {count(len(marks.turns), 'turn')}. Each failure mode cancels a strength."
    )
    parts = [
        ScorePart("Argument", marks.argument, of_turns),
        ScorePart("Conviction shift", marks.shift, marks.shift_working),
        _follow_through(came_of_it, is_open),
        _moderation(access, turns, {review.turns[t.item - 1] for t in marks.turns if t.objection}),
    ]
    return Quality("rated", review.pk, False, marks, parts, came_of_it, closes if is_open else None)


def record_of(viewer: Viewer, person: User) -> QualityRecord | None:
    """In the debates that the viewer can see. What is withheld does not count."""
    withheld = models.Tombstone.objects.filter(
        contribution=OuterRef("contribution"), lifted_at=None
    )
    rows = Marked.objects.filter(
        ~Exists(withheld),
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


def _follow_through(found: list[Sequel], is_open: bool) -> ScorePart:
    """It waits until nothing can change it, so that a first sequel never lowers the score."""
    kinds = min(len({one.kind for one in found}), FULL_FOLLOW_THROUGH)
    needed = f"It takes {FULL_FOLLOW_THROUGH} kinds of thing within 30 days to count in full"
    if is_open and kinds < FULL_FOLLOW_THROUGH:
        return ScorePart("Follow-through", None, f"{needed}, and it has {kinds} so far.")
    has = "that" if kinds == FULL_FOLLOW_THROUGH else kinds
    return ScorePart(
        "Follow-through", Fraction(kinds, FULL_FOLLOW_THROUGH), f"{needed}, and it has {has}."
    )


def _moderation(access: Access, turns: list[Contribution], objected: set[str]) -> ScorePart:
    left = sum(not (turn.key in objected or access.state.is_withheld(turn)) for turn in turns)
    said = (
        f"{left} of {count(len(turns), 'turn')} stood: no moderator withheld them, and the "
        "assessors found no noise, restatement or abuse of a role tag."
    )
    return ScorePart("Surviving moderation", Fraction(left, len(turns)), said)
