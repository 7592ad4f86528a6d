"""An experiment with its commitments and result, and how much it is expected to teach."""

from collections import defaultdict
from collections.abc import Collection, Iterator
from dataclasses import dataclass
from fractions import Fraction
from functools import cached_property
from statistics import mean

from django.db.models import Q, QuerySet
from django.urls import reverse

from arena.arguments.models import Crux
from arena.arguments.queries.consequences import OpenCrux, cruxes_of
from arena.base import fulltext
from arena.base.refusals import or_not_found
from arena.base.text import count, listing, plain
from arena.experiments.access import visible_commitments, visible_experiments
from arena.experiments.models import Commitment, Experiment, ExperimentResult, LaterBelief
from arena.knowledge.access import open_to
from arena.knowledge.queries.hypotheses import HypothesisView, standings
from arena.methods import cruxes
from arena.methods.averages import rounded
from arena.people.access import Viewer
from arena.people.models import User
from arena.reading.history import open_arena
from arena.reading.waiting import Duty

Finding = ExperimentResult.Finding
# Someone who ends further than this many points from what they said must say why.
MOST_UNEXPLAINED = 10


@dataclass(frozen=True)
class Learning:
    """How far its result is expected to move belief in the claim, in points of 100."""

    points: Fraction
    working: str

    @property
    def rounded(self) -> str:
        return rounded(self.points, 0)


@dataclass(frozen=True)
class CommitmentView:
    row: Commitment
    # What has been found, if anything, and their answer to that.
    finding: str
    answer: LaterBelief | None

    @property
    def belief(self) -> str:
        return rounded(100 * self.row.rating.belief, 0)

    @property
    def now(self) -> str:
        return str(self.answer.belief) if self.answer else self.belief

    @property
    def rises(self) -> bool:
        return self.row.if_positive >= self.row.if_negative

    @property
    def is_close(self) -> bool:
        """Whether the labels of its two beliefs would overlap, if each were centred."""
        return abs(self.row.if_positive - self.row.if_negative) < 25

    @property
    def promised(self) -> int | None:
        """Where they said that this result would leave them."""
        said: dict[str, int] = {
            Finding.POSITIVE: self.row.if_positive,
            Finding.NEGATIVE: self.row.if_negative,
        }
        return said.get(self.finding)

    @property
    def is_owed(self) -> bool:
        return self.promised is not None and self.answer is None

    @property
    def is_kept(self) -> bool:
        if self.answer is None or self.promised is None:
            return False
        return abs(self.answer.belief - self.promised) <= MOST_UNEXPLAINED

    @property
    def in_words(self) -> str:
        row = self.row
        if self.promised is None:
            return (
                f"is at {self.belief}%, and would go to {row.if_positive}% on a positive result "
                f"or {row.if_negative}% on a negative one"
            )
        now = f"is now at {self.answer.belief}%" if self.answer else "has not answered yet"
        return f"said that they would go from {self.belief}% to {self.promised}%, and {now}"


@dataclass(frozen=True)
class ExperimentView:
    row: Experiment
    viewer: Viewer
    # What it would settle, as far as the viewer may see that.
    question: HypothesisView | None
    results: list[ExperimentResult]
    # Those that were replaced too.
    every_commitment: list[Commitment]

    @property
    def id(self) -> int:
        return self.row.pk

    @property
    def address(self) -> str:
        return self.row.get_absolute_url()

    @property
    def result(self) -> ExperimentResult | None:
        return self.results[-1] if self.results else None

    @property
    def stance(self) -> str:
        """What its result says of the claim, as a citation would."""
        if self.result is None or self.result.finding == Finding.INCONCLUSIVE:
            return "null_result" if self.result else ""
        is_for = (self.result.finding == Finding.POSITIVE) == self.row.favours
        return "supports" if is_for else "contradicts"

    @property
    def outcome(self) -> str:
        """Such as "negative, which counts against the claim"."""
        ways = {"supports": "for", "contradicts": "against"}
        counts = f", which counts {ways[self.stance]} the claim" if self.stance in ways else ""
        return f"{self.result.finding}{counts}" if self.result else ""

    @cached_property
    def crux(self) -> OpenCrux | None:
        return crux_numbered(self.viewer, self.row.crux_id) if self.row.crux_id else None

    @cached_property
    def commitments(self) -> list[CommitmentView]:
        finding = self.result.finding if self.result else ""
        return [
            CommitmentView(row, finding, _answer_to(row, finding))
            for row in self.every_commitment
            if row.replaced_at is None
        ]

    @property
    def replaced(self) -> list[Commitment]:
        return [row for row in self.every_commitment if row.replaced_at]

    @property
    def own(self) -> CommitmentView | None:
        return next((c for c in self.commitments if c.row.person_id == self.viewer.pk), None)

    @cached_property
    def learning(self) -> Learning | None:
        """From the commitments, or until there are any, from how the sides rated its crux."""
        ratings = [commitment.row.rating for commitment in self.commitments]
        basis = count(len(ratings), "commitment")
        if not ratings and self.crux:
            ratings = [rater.rating for rater in self.crux.crux.figures.raters if rater.is_side]
            basis = "the sides’ ratings of its crux, as if it would settle that"
        if not ratings:
            return None
        moves = {side: 100 * amount for side, amount in cruxes.value_of(ratings).moves.items()}
        each = listing(f"{rounded(amount, 1)} ({side})" for side, amount in moves.items())
        sums = f"the mean of {each}" if len(moves) > 1 else each
        return Learning(mean(moves.values()), f"From {basis}: {sums}.")


def _answer_to(commitment: Commitment, finding: str) -> LaterBelief | None:
    answers = [answer for answer in commitment.answers.all() if answer.finding == finding]
    return answers[-1] if answers else None


def crux_numbered(viewer: Viewer, pk: int) -> OpenCrux | None:
    row = Crux.objects.filter(pk=pk, arena__in=open_to(viewer)).first()
    ranked = cruxes_of(open_arena(viewer, row.arena_id)) if row else []
    return next((crux for crux in ranked if crux.id == pk), None)


def experiments(viewer: Viewer, ids: Collection[int] | None = None) -> list[ExperimentView]:
    rows = visible_experiments(viewer)
    if ids is not None:
        rows = rows.filter(pk__in=[pk for pk in ids if 0 < pk < 2**63])
    return described(viewer, rows)


def experiment(viewer: Viewer, pk: int) -> ExperimentView:
    return or_not_found(next(iter(experiments(viewer, [pk])), None))


def on_question(viewer: Viewer, found: HypothesisView) -> list[ExperimentView]:
    return described(viewer, visible_experiments(viewer).filter(hypothesis__in=found.ids))


def search(viewer: Viewer, words: str = "", state: str = "") -> QuerySet[Experiment]:
    found = visible_experiments(viewer)
    if words.strip():
        found = found.filter(pk__in=fulltext.among(found, words, "title", "design"))
    return found.filter(state=plain(state)) if state else found


def described(viewer: Viewer, found: QuerySet[Experiment]) -> list[ExperimentView]:
    if not (rows := list(found.select_related("owner", "lab"))):
        return []
    asked = standings(viewer, {row.hypothesis_id for row in rows if row.hypothesis_id})
    questions = {pk: one for one in asked for pk in one.ids}
    results, commitments = defaultdict(list), defaultdict(list)
    for result in ExperimentResult.objects.filter(experiment__in=rows).select_related("by"):
        results[result.experiment_id].append(result)
    made = visible_commitments(viewer).filter(experiment__in=rows).select_related("person")
    for commitment in made.prefetch_related("answers"):
        commitments[commitment.experiment_id].append(commitment)
    return [
        ExperimentView(
            row, viewer, questions.get(row.hypothesis_id or 0), results[row.pk], commitments[row.pk]
        )
        for row in rows
    ]


def duties(person: User) -> Iterator[Duty]:
    """The commitments that a result has called in."""
    called = Q(replaced_at=None, experiment__state=Experiment.State.REPORTED)
    ids = list(person.commitments.filter(called).values_list("experiment", flat=True))
    for found in experiments(person, ids) if ids else []:
        if found.own and found.own.is_owed:
            address = reverse("answer_commitment", args=[found.id])
            yield Duty("Say where the result leaves you", found.row.title, address)
