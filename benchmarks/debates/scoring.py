"""What the attempts add up to. Every question that was finished counts, answered or not."""

from collections.abc import Sequence
from dataclasses import dataclass
from math import sqrt
from statistics import mean, stdev
from typing import Any

from arena.methods.pooling import Z
from benchmarks.debates.measuring import Attempted

GROUNDING = ("points", "unsupported", "quotations", "found", "cited_its_paper")


@dataclass(frozen=True)
class BothWays:
    ref: str
    direct: Attempted
    debate: Attempted


def figures(finished: Sequence[BothWays]) -> dict[str, Any]:
    if not finished:
        return {"questions": 0}
    direct, debates = [one.direct for one in finished], [one.debate for one in finished]
    gaps = [_brier(one.debate) - _brier(one.direct) for one in finished]
    return {
        "questions": len(finished),
        "yes": sum(one.answer for one in direct),
        "direct": _summary(direct),
        "debate": _summary(debates) | _grounding(debates),
        "debate_less_direct": {"brier": round(mean(gaps), 3), "brier_error": _error(gaps)},
        "each": [
            {
                "ref": one.ref,
                "answer": "yes" if one.direct.answer else "no",
                "direct": in_words(one.direct),
                "debate": in_words(one.debate),
            }
            for one in finished
        ],
    }


def in_words(one: Attempted) -> str:
    if one.problem:
        return f"failed: {one.problem}"
    return "insufficient evidence" if one.probability is None else f"{one.probability:g}%"


def wilson_interval(right: int, of: int) -> list[float]:
    """Of 95%. It holds for few questions, and where all or none were right."""
    middle = (right + Z**2 / 2) / (of + Z**2)
    margin = Z * sqrt(right * (of - right) / of + Z**2 / 4) / (of + Z**2)
    return [round(max(0.0, middle - margin), 3), round(middle + margin, 3)]


def _chance(one: Attempted) -> float:
    """That it gave to the true answer. With no probability it is a half, which is never right."""
    yes = 0.5 if one.probability is None else one.probability / 100
    return yes if one.answer else 1 - yes


def _brier(one: Attempted) -> float:
    return (1 - _chance(one)) ** 2


def _error(values: Sequence[float]) -> float | None:
    """The standard error of their mean."""
    return round(stdev(values) / sqrt(len(values)), 3) if len(values) > 1 else None


def _summary(attempts: Sequence[Attempted]) -> dict[str, Any]:
    right, briers = sum(_chance(one) > 0.5 for one in attempts), list(map(_brier, attempts))
    return {
        "answered": sum(one.probability is not None for one in attempts),
        "abstained": sum(one.probability is None and not one.problem for one in attempts),
        "failed": sum(bool(one.problem) for one in attempts),
        "accuracy": round(right / len(attempts), 3),
        "accuracy_interval": wilson_interval(right, len(attempts)),
        "brier": round(mean(briers), 3),
        "brier_error": _error(briers),
        "seconds": round(mean(one.seconds for one in attempts), 1),
        "calls": round(mean(one.calls for one in attempts), 1),
        "tokens": round(mean(one.tokens for one in attempts)),
    }


def _grounding(attempts: Sequence[Attempted]) -> dict[str, Any]:
    totals = {name: sum(getattr(one, name) for one in attempts) for name in GROUNDING}
    share = round(totals["found"] / totals["quotations"], 3) if totals["quotations"] else None
    return {**totals, "share_found": share}
