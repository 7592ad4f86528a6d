"""From terms and answers to results. The site and `crux verify` both come through here."""

from collections.abc import Sequence

from arena.spec.current_items import ItemEdits, current_items_of, itemised
from arena.spec.rules import Answer, Figures, RuleInputs, Tally
from arena.spec.terms import Terms

NO_DECISION = "No decision"
NOTHING_MORE = RuleInputs()


def tally_of(
    terms: Terms,
    answers: Sequence[Answer],
    round: int,
    signals: Sequence[Sequence[int]] = (),
    roll: int = 0,
    rule_inputs: RuleInputs = NOTHING_MORE,
    stored: ItemEdits | None = None,
) -> Tally:
    procedure = terms.procedure
    answers = list(itemised(procedure, answers))
    return Tally(
        answers=answers,
        items=terms.numbered_items,
        rubric=procedure.rubric,
        fields=procedure.places,
        round=round,
        roll=roll,
        stake=terms.stakes.payout_tokens,
        sanction=terms.stakes.sanction,
        spread_limit=terms.spread_limit,
        signals={item: counts for item, *counts in signals},
        signal_weight=procedure.signal_weight,
        current_items=current_items_of(terms, answers, stored),
        rule_inputs=rule_inputs,
    )


def decision_of(results: Sequence[Figures]) -> str:
    """The first result gives the decision, unless one that it rests on had too few scorecards."""
    enough = not any(result.shortfall for result in results[1:])
    return (enough and results[0].decision) or NO_DECISION
