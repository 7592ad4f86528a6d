"""A Delphi's ratings, and studies to pool, from a table that was made elsewhere."""

from collections import defaultdict
from math import sqrt
from typing import Any

from arena.base import tables
from arena.base.faults import Faults
from arena.base.refusals import Refusal
from arena.catalogue.fields.quantities import PARTS
from arena.catalogue.fields.studies import read_studies
from arena.catalogue.rules.consensus import LOST, MERGED, THIN, Criterion, responses
from arena.catalogue.rules.consensus_figures import ItemRatings
from arena.methods import pooling
from arena.methods.averages import trimmed
from arena.methods.consensus import POINTS
from arena.spec.fields.base import UNABLE

CANNOT = {"", "-", "–", "—", ".", "na", "n/a", "#n/a", "nan", "null", "unable", "unable to rate"}
MOST_LEFT_OUT = 300


def delphi(content: bytes, **settings: Any) -> dict[str, Any]:
    """Each item's last round stands. Groups are taken as they are given."""
    criterion = Criterion(**settings)
    optional = ["round", "asked", "group", *PARTS, "unit", THIN, LOST, MERGED]
    given = defaultdict[str, dict[int, list[tuple[str, Any]]]](dict)
    names, seen = dict[str, str](), dict[tuple[int, str, str], int]()
    thin, merged, is_export = set[int](), defaultdict[int, set[str]](set), False
    memberships = dict[tuple[int, str], tuple[str, int]]()
    voices, asked, lost = defaultdict[int, set[str]](set), dict[int, int](), dict[int, int]()
    faults = Faults()
    for row in tables.read(content, ["item", "panellist", "rating"], optional, faults=faults):
        with faults.noted():
            item = names.setdefault(row.needed("item").casefold(), row.cells["item"])
            voice, round = row.needed("panellist").casefold(), _whole(row, "round") or 1
            if (earlier := seen.setdefault((round, item, voice), row.line)) != row.line:
                raise row.fault(f"this panellist already rated this item, in row {earlier}")
            group = names.setdefault(f"\n{row.cells['group'].casefold()}", row.cells["group"])
            first, line = memberships.setdefault((round, voice), (group, row.line))
            if first != group:
                raise row.fault(f"this panellist is in another group in row {line}")
            given[item].setdefault(round, []).append((group, _answer(row)))
            voices[round].add(voice)
            if row.cells[THIN].casefold() == "yes":
                thin.add(round)
            if row.cells[MERGED].casefold() == "yes":
                merged[round].add(group)
            is_export = is_export or bool(row.cells[THIN])
            asked |= {round: many} if (many := _whole(row, "asked")) else {}
            if (gone := _whole(row, LOST, least=0)) is not None:
                lost[round] = gone
    faults.refuse()
    if not given:
        raise Refusal("empty", "There is no rating under the header.")
    # In an arena's own table the groups are blank when none was large enough to report.
    if criterion.method == "groups" and not (is_export or any(g for g, _ in memberships.values())):
        raise Refusal("no-header", "That rule needs a column called group, and none is filled in.")

    def rounds(item: str) -> dict[str, Any]:
        each = [
            _rated(criterion.rated(n, item, said, thin=n in thin, merged=merged[n]))
            for n, said in sorted(given[item].items())
        ]
        return each[-1] | {"rounds": each}

    return {
        "rule": criterion.in_words,
        "items": {item: rounds(item) for item in given},
        "response": [response.model_dump() for response in responses(voices, asked, lost)],
    }


def _whole(row: tables.Row, column: str, least: int = 1) -> int | None:
    """A round may be written as "round_2"."""
    if not (written := row.cells[column].casefold().removeprefix("round").strip(" _")):
        return None
    digits = written.removesuffix(".0")
    if not (digits.isascii() and digits.isdigit() and len(digits) < 7 and int(digits) >= least):
        written = row.cells[column]
        raise row.fault(f"the {column} “{written}” is not a whole number from {least} up")
    return int(digits)


def _answer(row: tables.Row) -> Any:
    if any(row.cells[part] for part in PARTS):
        numbers = [number for part in PARTS if (number := row.number(part)) is not None]
        if len(numbers) < len(PARTS) or numbers != sorted(numbers):
            raise row.fault("an estimate needs three numbers, with lowest ≤ best ≤ highest")
        parts = zip(PARTS, numbers, strict=True)
        return {"unit": row.cells["unit"], **{part: trimmed(n, 6) for part, n in parts}}
    if row.cells["rating"].casefold() in CANNOT:
        return UNABLE
    if (rating := row.number("rating")) is None or rating not in POINTS:
        raise row.fault(f"the rating “{row.cells['rating']}” is not a whole number from 1 to 9")
    return int(rating)


def _rated(rated: ItemRatings) -> dict[str, Any]:
    def spread(one: Any) -> dict[str, Any]:
        median = one.median and float(one.median)
        return {"median": median, "verdict": one.verdict, "counts": list(one.counts)}

    common = {"round": rated.round, "unable": rated.unable}
    if estimate := rated.estimate:
        figures = {
            key: float(getattr(estimate, key)) for key in ("median", "mean", "lowest", "highest")
        }
        return {**figures, "verdict": None, **common}
    groups = {group.group: spread(group) for group in rated.groups}
    return {**spread(rated.panel), "verdict": rated.verdict, **common, "groups": groups}


def pool(content: bytes, measure: str = "risk_ratio") -> dict[str, Any]:
    """`measure` is what 2×2 counts are turned into. Ratios are given as logarithms."""
    studies = read_studies(content, odds=measure == "odds_ratio")
    names = [study["text"] for study in studies if "effect" in study]
    effects = [
        pooling.Effect(float(s["effect"]), float(s["variance"])) for s in studies if "effect" in s
    ]
    if not effects:
        raise Refusal("too-few", "No study’s counts compare anything, so there is nothing to pool.")

    def fitted(fit: pooling.Pooled) -> dict[str, Any]:
        se = sqrt(fit.variance)
        return {"estimate": fit.estimate, "se": se, "tau2": fit.tau2, "interval": fit.interval}

    without = names if 1 < len(names) <= MOST_LEFT_OUT else []
    return {
        **{name: fitted(model(effects)) for name, model in pooling.MODELS.items()},
        "studies": len(effects),
        "no_estimate": [study["text"] for study in studies if "effect" not in study],
        "q": pooling.cochran_q(effects),
        "i2": pooling.i_squared(effects),
        "reml_without": {
            name: fitted(pooling.reml(effects[:n] + effects[n + 1 :]))
            for n, name in enumerate(without)
        },
    }
