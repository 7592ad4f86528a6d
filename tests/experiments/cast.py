"""An experiment, from its plan to its result."""

from decimal import Decimal

from arena.experiments.actions import planning, results
from arena.experiments.queries.origins import ExperimentOrigin
from tests.replaying import step

PLAN = {
    "title": "A blinded trial",
    "design": "Against an active placebo.",
    "positive": "Decline is a fifth slower.",
    "audience": "members",
    "cost": Decimal(5000),
    "currency": "eur",
    "weeks": 12,
}


def plan(**changes):
    return planning.Plan(**PLAN | changes)


@step
def planned(person, hypothesis, **changes):
    origin = ExperimentOrigin(hypothesis=hypothesis)
    return planning.propose(actor=person, origin=origin, plan=plan(**changes)).pk


@step
def commit(person, experiment, side, *ratings, version=1):
    made = results.NewCommitment(side, f"Words of the {side} side.", *ratings)
    results.commit(actor=person, experiment=experiment, version=version, commitment=made)


@step
def report(person, experiment, finding="negative", **more):
    given = {"summary": "No gap.", "data_at": "https://data.example/1", **more}
    results.report(
        actor=person, experiment=experiment, result=results.ReportedResult(finding, **given)
    )
