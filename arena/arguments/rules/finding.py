"""Whether the statement under test was shown to hold, for an arena that set out to test one."""

from collections.abc import Mapping

from arena.engine import Field, Figures, Place, Rule, Tally, spec

OPTIONS = {"holds": True, "fails": False}


class FindingFigures(Figures):
    holds: bool | None

    @property
    def settles(self) -> bool | None:
        return self.holds

    @property
    def decision(self) -> str | None:
        return None if self.holds is None else "It holds" if self.holds else "It fails"

    @property
    def working(self) -> list[str]:
        return [f"{self.decision or 'It was not settled'}."]


@spec.RULES.add
class StatementFinding(Rule):
    rule: str = "finding"
    choice: Place

    figures = FindingFigures
    reads = {"choice": "choice"}
    single_answer = True
    decides = False
    is_drawn_apart = True
    shown_with = "rules/working.html"

    @property
    def explanation(self) -> str:
        return "If it tests a debate’s crux, this settles that crux."

    def faults(self, fields: Mapping[str, Field]) -> list[str]:
        choice = fields.get(self.choice)
        lacking = isinstance(choice, spec.Choice) and not OPTIONS.keys() <= choice.labels.keys()
        return [f"{self.choice} needs the options holds and fails"] * lacking

    def compute(self, tally: Tally) -> FindingFigures:
        return FindingFigures(
            holds=next((OPTIONS.get(v) for _, v in tally.given(self.choice)), None)
        )
