"""Paired comparisons, and forecasts, from a table that was made elsewhere."""

from collections import defaultdict
from dataclasses import asdict
from fractions import Fraction
from typing import Any

from arena.base import tables
from arena.base.faults import Faults
from arena.base.refusals import Refusal
from arena.methods import bradley_terry, brier

MOST_NAMES = 1000
MOST_WINS = 10**9
OUTCOMES = {"1": True, "true": True, "yes": True, "0": False, "false": False, "no": False}
TOTALS = {"total", "totals", "sum", "grand total"}


def pairwise(content: bytes) -> dict[str, Any]:
    """A pair may have several rows, which add up. A draw can be half a win each."""
    names, wins = dict[str, tuple[int, str]](), defaultdict[tuple[int, int], float](float)
    faults = Faults()
    for row in tables.read(content, ["a", "b", "a_wins", "b_wins"], faults=faults):
        with faults.noted():
            if row.cells["a"].casefold() in TOTALS and not row.cells["b"]:
                raise row.fault("this is a total, and not a pair. Take it out")
            a, b = (
                names.setdefault(
                    row.needed(side).casefold().rstrip("."), (len(names), row.cells[side])
                )[0]
                for side in "ab"
            )
            if a == b:
                raise row.fault(f"“{row.cells['a']}” is compared with itself")
            wins[a, b] += _wins(row, "a_wins")
            wins[b, a] += _wins(row, "b_wins")
    faults.refuse()
    if not any(wins.values()):
        raise Refusal("empty", "There is no win under the header.")
    if len(names) > MOST_NAMES:
        raise Refusal("too-big", f"There are {len(names):,} names. The limit is {MOST_NAMES:,}.")
    ratings = bradley_terry.fit(len(names), wins)
    order = sorted(names.values(), key=lambda named: -ratings.strengths[named[0]])
    prior = f"normal, with a standard deviation of {bradley_terry.PRIOR_SPREAD}"
    return {
        "strength": {name: ratings.strengths[n] for n, name in order},
        "se": {name: ratings.errors[n] for n, name in order},
        "prior": prior if ratings.has_prior else None,
        "comparisons": sum(wins.values()),
    }


def _wins(row: tables.Row, column: str) -> float:
    row.needed(column)
    if (wins := row.number(column)) is None or not 0 <= wins <= MOST_WINS:
        raise row.fault(f"the {column} “{row.cells[column]}” is not a number from 0 to a billion")
    return float(wins)


def brier_parts(content: bytes) -> dict[str, Any]:
    faults = Faults()
    forecasts = faults.each(_forecast, tables.read(content, ["forecast", "outcome"], faults=faults))
    faults.refuse()
    if not forecasts:
        raise Refusal("empty", "There is no forecast under the header.")
    parts = {name: float(value) for name, value in asdict(brier.parts(forecasts)).items()}
    return {**parts, "forecasts": len(forecasts)}


def _forecast(row: tables.Row) -> tuple[Fraction, bool]:
    if (forecast := row.probability("forecast")) is None:
        raise row.fault(
            f"the forecast “{row.needed('forecast')}” is not from 0 to 1, or a percentage with %"
        )
    number = row.number("outcome")
    happened = OUTCOMES.get(row.needed("outcome").casefold() if number is None else str(number))
    if happened is None:
        raise row.fault(f"the outcome “{row.cells['outcome']}” is not 0 or 1")
    return forecast, happened
