"""Builds decisions through the real actions."""

from datetime import timedelta
from decimal import Decimal

from arena.base import clock
from arena.experiments.actions import Plan, propose, results
from arena.experiments.queries.origins import ExperimentOrigin
from arena.knowledge.actions.writing import Wording, write_down
from arena.process.actions import answering
from tests.cast import Running
from tests.replaying import step

CRITERIA = [{"name": "Importance", "weight": 60}, {"name": "Ease", "weight": 40}]
# The chair's, the Theorist's and the Skeptic's: by option, its importance and its ease.
SCORES = [
    [(5, 2), (3, 5), (2, 2)],
    [(5, 3), (3, 4), (2, 3)],
    [(2, 4), (3, 3), (2, 1)],
]


@step
def written(owner, statement, audience="members"):
    return write_down(actor=owner, wording=Wording(statement, audience=audience)).pk


@step
def planned(owner, hypothesis, title="A trial", audience="members", cost=None, currency="EUR"):
    plan = Plan(
        title, "Randomise.", "It rises.", audience, cost=cost and Decimal(cost), currency=currency
    )
    return propose(actor=owner, origin=ExperimentOrigin(hypothesis), plan=plan).pk


@step
def commit(person, experiment, if_positive, if_negative):
    """With even odds, it moves them by half the distance between the two."""
    made = results.NewCommitment("for", "A clear rise.", 50, if_positive, if_negative)
    results.commit(actor=person, experiment=experiment, version=1, commitment=made)


@step
def report(owner, experiment, summary="It rose."):
    result = results.ReportedResult("positive", summary, "https://data.example/1")
    results.report(actor=owner, experiment=experiment, result=result)


def as_it_stands(form):
    """What a browser would send of a form that nobody has touched."""
    values = {field.name: field.value() for field in form}
    return {name: one for name, one in values.items() if one is not None and one is not False}


def in_days(days):
    return str(clock.now().date() + timedelta(days=days))


class Choosing(Running):
    """The Chair scores too. `refs` are what the first of its three options stand for."""

    @step
    def __init__(self, people, refs=(), **terms):
        self.members = [people.theorist, people.skeptic]
        self.scorers = [people.chair, *self.members]
        details = [{"subject": ref} for ref in refs] + [{}] * (3 - len(refs))
        usual = {"question": "Which comes next?", "items": ["Alpha", "Beta", "Gamma"]}
        super().__init__(
            people, "choose", {"member": self.members}, details=details, **usual | terms
        )

    @step
    def agree(self, criteria=CRITERIA):
        self.answer(self.people.chair, "criteria", criteria=criteria)
        for member in self.members:
            self.answer(member, "assent", assent="accept")
        return self

    @step
    def score(self, person, pairs):
        given = {
            item: {"scores": {"Importance": importance, "Ease": ease}}
            for item, (importance, ease) in enumerate(pairs, 1)
        }
        self.submit(person, self.phase, given)

    @step
    def score_all(self, sheets=SCORES):
        for person, pairs in zip(self.scorers, sheets, strict=True):
            self.score(person, pairs)
        return self

    @step
    def skip_the_discussion(self):
        for person in self.scorers:
            self.do(answering.finish, person, phase="discussion")
        return self

    @step
    def decide(self, taken=(1,), dissent="Beta is quicker."):
        said = {"taken": list(taken), "rationale": "It matters most.", "review_on": in_days(90)}
        self.answer(self.people.chair, "deciding", **said)
        self.answer(self.people.theorist, "dissent", stance="support")
        self.answer(self.people.skeptic, "dissent", stance="dissent", reason=dissent)
        return self

    @step
    def play(self, **decision):
        return self.agree().score_all().skip_the_discussion().score_all().decide(**decision)
