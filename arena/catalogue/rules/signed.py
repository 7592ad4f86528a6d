"""What was jointly signed, or else the impasse that was recorded."""

from arena.spec.rules import RULES, Figures, Place, Rule, Tally


class SignedFigures(Figures):
    title: str
    state: str
    rationale: str

    @property
    def choice(self) -> str | None:
        return {"signed": f"{self.title} signed", "impasse": "Impasse"}.get(self.state)

    @property
    def decision(self) -> str | None:
        return self.choice

    @property
    def favourable(self) -> bool | None:
        return True if self.state == "signed" else None

    @property
    def working(self) -> list[str]:
        return list(filter(None, [f"{self.choice or 'Nothing was signed'}.", self.rationale]))


@RULES.add
class SignedRule(Rule):
    rule: str = "signed"
    text: Place
    impasse: Place | None = None

    figures = SignedFigures
    reads = {"text": "prose", "impasse": "prose"}
    single_answer = True
    in_words = "It stands as it was signed. There is no winner."

    def compute(self, tally: Tally) -> SignedFigures:
        for state, place in (("signed", self.text), ("impasse", self.impasse)):
            for words in tally.values(place):
                return SignedFigures(title=self.label, state=state, rationale=words)
        return SignedFigures(title=self.label, state="", rationale="")
