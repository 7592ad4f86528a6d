"""The site's arithmetic, run on a table that was made elsewhere."""

from collections import Counter, defaultdict
from collections.abc import Callable
from fractions import Fraction
from typing import Any

from arena.base import tables
from arena.base.faults import Faults
from arena.base.refusals import Refusal
from arena.methods import schulze
from arena.methods.agreement import interval_alpha, nominal_alpha, ordinal_alpha
from arena.methods.votes import HALF, Division
from arena.tools.tabular_contests import brier_parts, pairwise
from arena.tools.tabular_cruxes import cruxes
from arena.tools.tabular_panels import delphi, pool

MOST_OPTIONS = 100
CHOICES = {
    **dict.fromkeys(["yes", "y", "aye"], "yes"),
    **dict.fromkeys(["no", "n", "nay"], "no"),
    **dict.fromkeys(["abstain", "abstained", "abstention"], "abstain"),
    **dict.fromkeys(["recused", "recuse"], "recused"),
}
MISSING = {"", "-", "–", "—", ".", "*", "?", "na", "n/a", "#n/a", "nan", "null", "unable"}


def agreement(content: bytes) -> dict[str, Any]:
    """Scores that are all words have only a nominal alpha. An item scored once may be a slip."""
    seen: dict[tuple[str, str], int] = {}
    numbers, words = defaultdict[str, list[Fraction]](list), defaultdict[str, list[str]](list)
    worded: list[tables.Row] = []
    faults = Faults()
    for row in tables.read(content, ["item", "judge", "score"], faults=faults):
        with faults.noted():
            item, judge = row.needed("item").casefold(), row.needed("judge").casefold()
            if row.cells["score"].casefold() in MISSING:
                continue
            if (earlier := seen.setdefault((item, judge), row.line)) != row.line:
                raise row.fault(f"this judge already scored this item, in row {earlier}")
            number = row.number("score")
            if number is None:
                worded.append(row)
                words[item].append(row.cells["score"].casefold())
            else:
                numbers[item].append(number)
    for row in worded if numbers else []:
        faults.add(
            row.fault(f"the score “{row.cells['score']}” is not a number, though others are")
        )
    faults.refuse()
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


def vote(content: bytes, roll: int, threshold: Fraction = HALF) -> dict[str, Any]:
    """`roll` counts recused members too. A row with no choice is someone who did not vote."""
    seen: dict[str, int] = {}
    votes = Counter[str]()
    faults = Faults()
    for row in tables.read(content, ["voter", "choice"], faults=faults):
        with faults.noted():
            if (earlier := seen.setdefault(row.needed("voter").casefold(), row.line)) != row.line:
                raise row.fault(f"this voter is already in row {earlier}")
            written = row.cells["choice"].casefold()
            if written and written not in CHOICES:
                raise row.fault(
                    f"the choice “{row.cells['choice']}” is not yes, no, abstain or recused"
                )
            votes[CHOICES.get(written, "absent")] += 1
    faults.refuse()
    if len(seen) > roll:
        raise Refusal("invalid", f"There are {len(seen)} voters, and a roll of only {roll}.")
    division = Division(
        votes["yes"], votes["no"], votes["abstain"], roll - votes["recused"], threshold=threshold
    )
    return {
        "result": division.verdict,
        **{choice: votes[choice] for choice in ("yes", "no", "abstain", "recused")},
        "roll_after_recusals": division.roll,
        "quorum": division.cast_needed,
        "yes_needed": division.yes_needed,
    }


def ranked(content: bytes) -> dict[str, Any]:
    """The options are those that any ballot names, as they are first spelled."""
    names: dict[str, str] = {}
    ballots = []
    faults = Faults()
    for row in tables.read(content, ["count", "ranking"], faults=faults):
        with faults.noted():
            voters = row.number("count")
            if voters is None or voters < 0 or voters.denominator != 1:
                raise row.fault(f"the count “{row.cells['count']}” is not a whole number of voters")
            ballots.append((int(voters), _ranks(row, names)))
    faults.refuse()
    options = sorted(names.values())
    if not 1 <= len(options) <= MOST_OPTIONS:
        message = f"The ballots name {len(options):,} options. Give from 1 to {MOST_OPTIONS}."
        raise Refusal("invalid", message)
    groups = schulze.ranking(options, schulze.preferences(options, ballots))
    return {"ranking": groups, "winners": groups[0], "ballots": sum(n for n, _ in ballots)}


def _ranks(row: tables.Row, names: dict[str, str]) -> dict[str, int]:
    written, ranks = row.cells["ranking"], {}
    if "<" in written:
        raise row.fault("write the ranking best first, with > and =")
    for rank, group in enumerate(written.split(">") if written else []):
        for option in map(str.strip, group.split("=")):
            name = names.setdefault(option.casefold(), option)
            if not name or name in ranks:
                raise row.fault(
                    f"“{name}” is ranked twice" if name else "an option is missing beside > or ="
                )
            ranks[name] = rank
    return ranks


TABULAR: dict[str, Callable[..., dict[str, Any]]] = {
    "agreement": agreement,
    "brier": brier_parts,
    "cruxes": cruxes,
    "delphi": delphi,
    "pairwise": pairwise,
    "pool": pool,
    "ranked": ranked,
    "vote": vote,
}
