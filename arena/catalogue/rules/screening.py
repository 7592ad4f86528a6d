"""Where independent answers about each item agree, and where they must be reconciled."""

from collections import defaultdict

import pydantic

from arena.base.strict import Strict
from arena.base.text import listing
from arena.methods.agreement import nominal_alpha
from arena.methods.averages import rounded
from arena.spec.rules import RULES, Figures, Place, Rule, Tally


class ComparedItem(Strict):
    item: int
    text: str
    answers: tuple[str, ...]

    @property
    def agreed(self) -> bool:
        return len(self.answers) > 1 and len(set(self.answers)) == 1

    @property
    def working(self) -> str:
        if self.agreed:
            return f"Agreed: {self.answers[0]}."
        if len(self.answers) < 2:
            return f"It lacks two answers. It has: {listing(self.answers) or 'none'}."
        return f"They differ: {' / '.join(self.answers)}."


class AgreementFigures(Figures):
    items: tuple[ComparedItem, ...]
    alpha: str | None

    item_rows = "items"

    @property
    def still_open(self) -> list[int]:
        return [compared.item for compared in self.items if not compared.agreed]

    @property
    def decision(self) -> str | None:
        return f"Agreed on {len(self.items) - len(self.still_open)} of {len(self.items)}"

    @property
    def working(self) -> list[str]:
        alpha = f" Krippendorff’s α on the first question is {self.alpha}." if self.alpha else ""
        differing = (f"{c.text}: {c.working}" for c in self.items if not c.agreed)
        return [f"{self.decision}.{alpha}", *differing]


@RULES.add
class Duplicate(Rule):
    rule: str = "duplicate"
    choices: tuple[Place, ...] = pydantic.Field(min_length=1)

    figures = AgreementFigures
    reads = {"choices": "choice"}
    over = ("each_item", "all_items")
    wants = ("current_items",)
    shown_with = "rules/working.html"
    in_words = "An item is agreed if two or more answered, all alike. The rest are reconciled."

    def compute(self, tally: Tally) -> AgreementFigures:
        said = defaultdict[int | None, dict[str, list[str]]](dict)
        for place in self.choices:
            for answer, value in tally.given(place):
                words = tally.describe(place, value).lower()
                said[answer.item].setdefault(answer.voice, []).append(words)

        def compared(item: int) -> ComparedItem:
            answers = list(said[item].values())
            # What is agreed to be left out needs no agreement on anything else.
            dropped = tally.current_items[item].dropped_in == self.choices[0].partition(".")[0]
            words = sorted(", ".join(own[:1] if dropped else own) for own in answers)
            return ComparedItem(
                item=item, text=tally.current_items[item].text, answers=tuple(words)
            )

        alpha = nominal_alpha([own[0] for own in each.values()] for each in said.values())
        return AgreementFigures(
            items=tuple(map(compared, tally.current_items)),
            alpha=None if alpha is None else rounded(alpha, 2),
        )
