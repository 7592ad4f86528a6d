"""The site's arithmetic, run on a table that was made elsewhere."""

from collections import Counter, defaultdict
from collections.abc import Callable
from fractions import Fraction
from typing import Any

from arena.base import tables
from arena.base.refusals import Refusal
from arena.methods.agreement import interval_alpha, nominal_alpha, ordinal_alpha

MISSING = {"", "-", "–", "—", ".", "*", "?", "na", "n/a", "#n/a", "nan", "null", "unable"}


def agreement(content: bytes) -> dict[str, Any]:
    """Scores that are all words have only a nominal alpha. An item scored once may be a slip."""
    seen: dict[tuple[str, str], int] = {}
    numbers, words = defaultdict[str, list[Fraction]](list), defaultdict[str, list[str]](list)
    firsts: dict[bool, tables.Row] = {}
    for row in tables.read(content, ["item", "judge", "score"]):
        item, judge = row.needed("item").casefold(), row.needed("judge").casefold()
        if row.cells["score"].casefold() in MISSING:
            continue
        if (earlier := seen.setdefault((item, judge), row.line)) != row.line:
            raise row.fault(f"this judge already scored this item, in row {earlier}")
        number = row.number("score")
        firsts.setdefault(number is None, row)
        if number is None:
            words[item].append(row.cells["score"].casefold())
        else:
            numbers[item].append(number)
    if numbers and words:
        row = firsts[True]
        raise row.fault(f"the score “{row.cells['score']}” is not a number, though others are")
    if len(seen) == len(numbers) + len(words):
        raise Refusal(
            "too-few", "No item was scored by two judges, so there is nothing to compare."
        )
    alphas = {
        "nominal": nominal_alpha(words.values()) if words else nominal_alpha(numbers.values()),
        "ordinal": ordinal_alpha(numbers.values()),
        "interval": interval_alpha(numbers.values()),
    }
    return {
        "alpha": {
            level: None if alpha is None else float(alpha) for level, alpha in alphas.items()
        },
        "items": len({item for item, _ in seen}),
        "judges": len({judge for _, judge in seen}),
        "scores": len(seen),
        "scored_once": [item for item, n in Counter(item for item, _ in seen).items() if n == 1],
    }


TABULAR: dict[str, Callable[[bytes], dict[str, Any]]] = {"agreement": agreement}
