"""What a panel's scorecards come to."""

from fractions import Fraction

from arena.base.strict import Strict
from arena.base.text import count, listing
from arena.spec.rules import Figures


class JudgeScores(Strict):
    """One judge on one item. `total` is their weighted total, from 0 to 100."""

    judge: str
    total: str | None
    vote: str | None
    confidence: str | None
    reasons: str
    dissent: str
    outvoted: bool

    @property
    def objection(self) -> str:
        """A judge who was outvoted dissents by their reasons, even if they add nothing."""
        return "\n\n".join(filter(None, [self.reasons if self.outvoted else "", self.dissent]))


class JudgedItem(Strict):
    item: int
    text: str
    cards: tuple[JudgeScores, ...]
    valid: int
    finding: str | None
    count: str
    score: str | None
    scoring: str
    spread: str | None
    flagged: bool

    @property
    def rationale(self) -> list[JudgeScores]:
        """The cards whose reasons stand behind the finding."""
        return [card for card in self.cards if card.reasons and card.vote == self.finding]

    @property
    def dissents(self) -> list[JudgeScores]:
        return [card for card in self.cards if card.dissent or card.outvoted]


class ScorecardFigures(Figures):
    items: tuple[JudgedItem, ...]
    summary: str | None
    minimum: int
    spread_limit: int | None
    judges: int
    # The judges without any one of whom some finding would differ.
    pivotal: tuple[str, ...]
    alpha: str | None
    alpha_of: str
    # Whether any item's finding is the first of the vote's options.
    any_first: bool

    @property
    def decision(self) -> str | None:
        return self.summary

    @property
    def reasoning(self) -> str:
        if len(self.items) == 1:
            return self.items[0].count or self.items[0].scoring
        return " ".join(f"“{one.text}”: {one.finding or 'no decision'}." for one in self.items)

    @property
    def dissents(self) -> list[tuple[str, str]]:
        return [(card.judge, card.objection) for judged in self.items for card in judged.dissents]

    @property
    def shortfall(self) -> int:
        return max(0, *(self.minimum - judged.valid for judged in self.items))

    @property
    def favourable(self) -> bool | None:
        return self.any_first if self.summary else None

    @property
    def lowest_score(self) -> Fraction | None:
        scores = [Fraction(judged.score) for judged in self.items if judged.score]
        return min(scores) if len(scores) == len(self.items) else None

    @property
    def disputed(self) -> list[int]:
        return [judged.item for judged in self.items if judged.flagged]

    @property
    def agreement(self) -> str:
        if len(self.items) < 2:
            return ""
        if self.alpha is None:
            return f"Agreement is undefined: too few {self.alpha_of} were given, or all the same."
        return (
            f"Agreement between the judges’ {self.alpha_of} (Krippendorff’s α) is {self.alpha}, "
            "where 1 is complete and 0 is chance."
        )

    @property
    def robustness(self) -> str:
        if self.judges < 2 or self.summary is None:
            return ""
        if not self.pivotal:
            return f"Leaving out any one of the {self.judges} judges would change nothing."
        which = count(len(self.pivotal), "judge")
        return f"It depends on {which} of the {self.judges}: leaving one out would change it."

    @property
    def working(self) -> list[str]:
        def about(judged: JudgedItem) -> str:
            spread = f"Spread: {judged.spread}." if judged.spread else ""
            flag = f"That is past the limit of {self.spread_limit}." if judged.flagged else ""
            said = " ".join(filter(None, [judged.count, judged.scoring, spread, flag]))
            return f"{judged.text}: {judged.finding or 'no decision'}. {said}"

        return list(filter(None, [*map(about, self.items), self.agreement, self.robustness]))


def summary(findings: list[str], texts: list[str], ranked: bool) -> str:
    if len(findings) == 1:
        return findings[0]
    if ranked:
        first = [text for text, finding in zip(texts, findings, strict=True) if finding == "Rank 1"]
        return f"{'Tied first' if first[1:] else 'First'}: {listing(first)}"
    if len(set(findings)) == 1:
        return f"{findings[0]}: all {len(findings)}"
    return " · ".join(f"{found}: {findings.count(found)}" for found in dict.fromkeys(findings))
