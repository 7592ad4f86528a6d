"""One officer's decision, with their reasons."""

from arena.base.markdown_plain import plain_words
from arena.spec.rules import RULES, Figures, Place, Rule, Tally


class RulingFigures(Figures):
    choice: str | None = None
    rationale: str = ""
    earlier: tuple[str, ...] = ()
    is_first_option: bool = False

    @property
    def decision(self) -> str | None:
        return self.choice

    @property
    def reasoning(self) -> str:
        return plain_words(self.rationale)

    @property
    def favourable(self) -> bool | None:
        return self.is_first_option if self.choice else None

    @property
    def working(self) -> list[str]:
        before = [f"Before this: {', then '.join(self.earlier).lower()}."] if self.earlier else []
        last = f"{self.choice}." if self.choice else "No decision was made in the last round."
        return [last, *before]


@RULES.add
class Ruling(Rule):
    rule: str = "ruling"
    choice: Place
    rationale: Place

    figures = RulingFigures
    reads = {"choice": "choice", "rationale": "prose"}
    single_answer = True
    in_words = "The decision in the last round stands, with its reasons."

    def compute(self, tally: Tally) -> RulingFigures:
        """Only the last round decides: an earlier ruling was about an earlier version."""
        phase, key = self.choice.split(".")
        choices = {
            answer.round: tally.describe(self.choice, answer.values[key])
            for answer in tally.answers
            if answer.phase == phase and key in answer.values
        }
        last = choices.pop(tally.round, None)
        reasons = [
            why for answer, why in tally.given(self.rationale) if answer.round == tally.round
        ]
        return RulingFigures(
            choice=last,
            is_first_option=last == next(iter(tally.options(self.choice).values())),
            rationale="".join(reasons),
            earlier=tuple(choices[round] for round in sorted(choices)),
        )
