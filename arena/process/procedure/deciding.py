"""From terms and answers to results. The site and `crux verify` both come through here."""

from collections.abc import Sequence

from arena.process.procedure.terms import Terms
from arena.process.rules import Answer, Figures, Tally

NO_DECISION = "No decision"


def result_of(
    terms: Terms,
    key: str,
    answers: Sequence[Answer],
    round: int,
    signals: Sequence[Sequence[int]],
    roll: int,
) -> Figures:
    procedure = terms.procedure
    tally = Tally(
        answers=answers,
        items=terms.numbered_items,
        rubric=procedure.rubric,
        fields=procedure.places,
        round=round,
        roll=roll,
        sanction=terms.stakes.sanction,
        spread_limit=terms.spread_limit,
        signals={item: counts for item, *counts in signals},
        signal_weight=procedure.signal_weight,
    )
    return procedure.rule(key).compute(tally)


def decision_of(results: Sequence[Figures]) -> str:
    """The first result gives the decision, unless one that it rests on had too few scorecards."""
    enough = not any(result.shortfall for result in results[1:])
    return (enough and results[0].decision) or NO_DECISION
