"""Builds panels through the real actions."""

from arena.process.actions.seating import Occupant
from tests.cast import Running, account
from tests.replaying import step


@step
def crowd(label, many):
    return [account(f"Test {label} {number}") for number in range(1, many + 1)]


class Delphi(Running):
    @step
    def __init__(self, people, groups=("",) * 3, **terms):
        self.panel = crowd("Panellist", len(groups))
        seats = [
            Occupant(who, stratum=group) for who, group in zip(self.panel, groups, strict=True)
        ]
        super().__init__(
            people, "delphi", {"panellist": seats}, **{"items": ["Alpha", "Beta"], **terms}
        )

    @step
    def rate(self, person, *ratings, **extra):
        items = [
            n
            for n in self.access(person).turns.asked_items(self.arena.procedure.phase("ratings"))
            if n
        ]
        given = {n: {"rating": rating, **extra} for n, rating in zip(items, ratings, strict=True)}
        return self.submit(person, "ratings", given)[0]

    def screen(self, changes=None, call="again", **once):
        self.submit(
            self.people.chair, "screening", {**(changes or {}), None: {"call": call, **once}}
        )


class Grants(Running):
    """The Synthesizer is the deputy."""

    @step
    def __init__(self, people, amounts=(60, 50, 30), reviewers=4, settings=None, **terms):
        self.reviewers, self.deputy = crowd("Reviewer", reviewers), people.synthesizer
        super().__init__(
            people,
            "grant_panel",
            {"reviewer": self.reviewers, "deputy": [self.deputy]},
            items=[f"Application {n}" for n in range(1, len(amounts) + 1)],
            details=[{"applicant": f"Lab {n}", "amount": a} for n, a in enumerate(amounts, 1)],
            settings={"budget": 100, **(settings or {})},
            **terms,
        )

    def owed(self):
        turns = self.stage.turns.filter(state="open").order_by("item", "pk")
        return [(turn.seat.holder, turn.item) for turn in turns]

    @step
    def declare(self, fits=None):
        """`fits` gives each person's answers by item."""
        while self.phase != "declarations":
            self.advance()
        for person, _ in self.owed():
            given = {n: {"fit": fit} for n, fit in (fits or {}).get(person, {}).items()}
            self.submit(person, "declarations", given)
        return self

    def review(self, score=lambda person, item: 10 - item):
        for person, item in self.owed():
            card = {"feedback": f"Feedback on {item}.", "note": f"Private on {item}."}
            self.submit(
                person, "reviews", {item: {"scores": self.scores(score(person, item)), **card}}
            )
        return self

    @step
    def play_to(self, phase):
        while self.phase != phase:
            self.advance()
        return self

    def line(self):
        return [
            (a["item"], a["status"], a["award"], a["running"])
            for a in self.figures("funding")["awards"]
        ]
