"""Words that belong in the outcome, such as its rationale and what comes next."""

import pydantic

from arena.spec.rules import RULES, Figures, Place, Rule, Tally


class StatementsFigures(Figures):
    # The label of each, and what was said.
    texts: tuple[tuple[str, str], ...]

    @property
    def decision(self) -> str | None:
        return next((text for _, text in self.texts if text), None)

    @property
    def working(self) -> list[str]:
        return [f"{label}: {text or 'none was given in time.'}" for label, text in self.texts]


@RULES.add
class Statements(Rule):
    rule: str = "statements"
    texts: tuple[Place, ...] = pydantic.Field(min_length=1)

    figures = StatementsFigures
    reads = {"texts": "prose"}
    single_answer = True
    in_words = "These are recorded with the outcome, as they were written."

    def compute(self, tally: Tally) -> StatementsFigures:
        def said(place: str) -> tuple[str, str]:
            return tally.fields[place].label, "".join(tally.values(place))

        return StatementsFigures(texts=tuple(map(said, self.texts)))
