"""What was taken on, why, who dissented, and when it comes back."""

from datetime import date

from arena.base.strict import Strict
from arena.base.text import count, listing, shorten
from arena.decisions.fields import day_in_words
from arena.decisions.rules.ranking import ScoresRule
from arena.engine import Figures, Place, Tally, spec
from arena.methods import weighing


class TakenOption(Strict):
    item: int
    option: str
    rank: int | None


class MemberStance(Strict):
    voice: str
    supports: bool
    dissent: str


class RecordedDecision(Figures):
    # None if no decision was made in time, and empty if it was to take none on.
    taken: tuple[TakenOption, ...] | None
    # Those that were left, though they rank above one that was taken.
    passed_over: tuple[TakenOption, ...]
    rationale: str
    review_on: date | None
    supporting: int
    dissenting: int
    stances: tuple[MemberStance, ...]

    @property
    def decision(self) -> str | None:
        if self.taken is None:
            return None
        if len(self.taken) > 3:
            return f"Take on {len(self.taken)} of the options"
        named = listing(f"“{shorten(one.option, 90)}”" for one in self.taken)
        return f"Take on {named or 'none of them'}"

    @property
    def against_the_ranking(self) -> str:
        if self.passed_over:
            above = listing(f"“{shorten(one.option)}”" for one in self.passed_over)
            return f"This departs from the ranking, which puts {above} higher."
        ranked = self.taken and all(one.rank for one in self.taken)
        return "This follows the ranking." if ranked else ""

    @property
    def backing(self) -> str:
        if not (self.supporting or self.dissenting):
            return "No member said whether they support it."
        dissenting = f"{self.dissenting} dissented" if self.dissenting else "none dissented"
        return f"{count(self.supporting, 'member')} supported it, and {dissenting}."

    @property
    def working(self) -> list[str]:
        if self.taken is None:
            return ["No decision was made in time."]
        review = self.review_on and f"It was set for review on {day_in_words(self.review_on)}."
        said = (f"{self.decision}.", self.against_the_ranking, self.backing, review)
        return [sentence for sentence in said if sentence]

    @property
    def dissents(self) -> list[tuple[str, str]]:
        return [(one.voice, one.dissent) for one in self.stances if not one.supports]


@spec.RULES.add
class DecisionRule(ScoresRule):
    rule: str = "decision"
    taken: Place
    rationale: Place
    review_on: Place
    # A choice whose first option supports the decision.
    stance: Place
    dissent: Place

    figures = RecordedDecision
    reads = {
        "criteria": "criteria",
        "scores": "criterion_scores",
        "rescores": "criterion_scores",
        "taken": "options_taken",
        "rationale": "prose",
        "review_on": "future_date",
        "stance": "choice",
        "dissent": "prose",
    }
    in_words = (
        "The ranking advises, and the decision may depart from it. It is recorded with its "
        "reasons, each dissent and a date for review."
    )

    def compute(self, tally: Tally) -> RecordedDecision:
        ranks = weighing.ranks(self.sheet(tally, self.scores, self.rescores).totals)
        options = [TakenOption(item=n, option=o, rank=ranks.get(n)) for n, o in tally.items.items()]
        decided = next(iter(tally.values(self.taken)), None)
        taken = [one for one in options if decided and one.item in decided["items"]]
        lowest = max((one.rank or len(options) + 1 for one in taken), default=0)
        supports = next(iter(tally.options(self.stance)))
        words = {answer.voice: said for answer, said in tally.given(self.dissent)}
        given = sorted(
            (answer.voice, said == supports) for answer, said in tally.given(self.stance)
        )
        return RecordedDecision(
            taken=tuple(taken) if decided else None,
            passed_over=tuple(
                one for one in options if one not in taken and one.rank and one.rank < lowest
            ),
            rationale="".join(tally.values(self.rationale)),
            review_on=next(iter(tally.values(self.review_on)), None),
            supporting=sum(is_for for _, is_for in given),
            dissenting=sum(not is_for for _, is_for in given),
            stances=tuple(
                MemberStance(voice=voice, supports=is_for, dissent=words.get(voice, ""))
                for voice, is_for in given
            ),
        )

    def without_answer(self, figures: RecordedDecision, erased: spec.Answer) -> RecordedDecision:
        if self.stance not in {f"{erased.phase}.{key}" for key in erased.values}:
            return figures
        kept = tuple(one for one in figures.stances if one.voice != erased.voice)
        return figures.model_copy(update={"stances": kept})

    def faults_in(self, procedure: spec.Procedure) -> list[str]:
        phases = (p for p in procedure.phases if self.taken.startswith(f"{p.key}."))
        seats = sum(r.seats.max for p in phases for r in procedure.roles if r.key in p.who)
        alone = [f"{self.taken} must be answered by one seat"] if seats > 1 else []
        return [*super().faults_in(procedure), *alone]
