"""One judge's assessment: a probability, a scored rubric and what to do next."""

from fractions import Fraction

from arena.base.markdown_plain import plain_words
from arena.base.strict import Strict
from arena.base.text import listing, sentence
from arena.methods.averages import rounded
from arena.spec.fields.base import UNABLE, Dimension
from arena.spec.fields.rubric import RubricScore, Scores
from arena.spec.rules import RULES, Answer, Figures, Place, Rule, Tally


class AssessmentPoints(Strict):
    label: str
    points: tuple[str, ...]


class AssessmentFigures(Figures):
    round: int | None = None
    probability: str | None = None
    scores: Scores | None = None
    composite: str | None = None
    remarks: tuple[AssessmentPoints, ...] = ()
    action: str | None = None
    verdict: str | None = None
    # The keys of those two choices.
    action_key: str | None = None
    verdict_key: str | None = None

    @property
    def decision(self) -> str | None:
        if self.round is None:
            return None
        finding = f"{self.probability}% likely" if self.probability else "Insufficient evidence"
        return " · ".join(filter(None, [self.verdict, finding, self.action]))

    @property
    def reasoning(self) -> str:
        scored = [line for line in self.scores.lines if line.score] if self.scores else []
        heaviest = sorted(scored, key=lambda line: -line.dimension.weight)[:2]
        scores = listing(
            f"{line.score} for {line.dimension.label.lower()} ({line.dimension.scale})"
            for line in heaviest
        )
        said = [f"Where it weighs most, it scored {scores}."] if scores else self.working
        return " ".join([*said, *self._first_of(self.remarks[:1])])

    @property
    def next_step(self) -> str:
        if not (advice := self._first_of(self.remarks[1:2])):
            return ""
        return " ".join([sentence(self.action or ""), *advice]).strip()

    @staticmethod
    def _first_of(remarks: tuple[AssessmentPoints, ...]) -> list[str]:
        given = (one for one in remarks if one.points)
        return [sentence(f"{one.label}: {plain_words(one.points[0])}") for one in given]

    @property
    def favourable(self) -> bool | None:
        return None if self.round is None else True

    @property
    def affirms(self) -> bool | None:
        return None if self.probability is None else Fraction(self.probability) > 50

    @property
    def settles(self) -> bool | None:
        return {"supported": True, "falsified": False}.get(self.verdict_key or "")

    @property
    def lowest_score(self) -> Fraction | None:
        mean = self.scores.sums.mean if self.scores else self.composite
        return None if mean is None else Fraction(mean) * 100

    @property
    def working(self) -> list[str]:
        if self.round is None:
            return ["No assessment was submitted, so there is nothing to score."]
        return [self.scores.working] if self.scores else []


@RULES.add
class Assessment(Rule):
    rule: str = "assessment"
    probability: Place
    rubric: Place
    action: Place
    verdict: Place | None = None
    remarks: tuple[Place, ...] = ()

    figures = AssessmentFigures
    reads = {
        "probability": "probability",
        "rubric": "rubric",
        "action": "choice",
        "verdict": "choice",
        "remarks": "list",
    }
    assesses = True
    single_answer = True
    in_words = "The last assessment stands. Its composite is the weighted mean of what was scored."

    def without_answer(self, figures: AssessmentFigures, erased: Answer) -> AssessmentFigures:
        places = {f"{erased.phase}.{key}" for key in erased.values}
        is_theirs = self.rubric in places and figures.round == erased.round
        return figures.model_copy(update={"scores": None}) if is_theirs else figures

    def compute(self, tally: Tally) -> AssessmentFigures:
        latest = tally.given(self.probability)
        if not latest:
            return AssessmentFigures()
        answer, probability = latest[0]
        values = {
            place: value
            for place in self.inputs()
            for other, value in tally.given(place)
            if other.round == answer.round
        }
        scores = Scores.of(values[self.rubric], tally.rubric) if self.rubric in values else None
        if scores and (share := tally.audience_share(1)) is not None:
            audience = Dimension(label="Audience in favour", weight=tally.signal_weight)
            line = RubricScore(dimension=audience, score=rounded(share, 2))
            scores = Scores(lines=(*scores.lines, line))
        action, verdict = values.get(self.action), values.get(self.verdict or "")
        return AssessmentFigures(
            round=answer.round,
            probability=None if probability == UNABLE else probability,
            scores=scores,
            composite=scores.composite if scores else None,
            remarks=tuple(
                AssessmentPoints(label=tally.fields[place].label, points=values[place])
                for place in self.remarks
                if place in values
            ),
            action=action and tally.describe(self.action, action),
            verdict=verdict and tally.describe(self.verdict or "", verdict),
            action_key=action,
            verdict_key=verdict,
        )
