"""A table of studies: effect sizes, 2×2 counts or likelihood ratios."""

import re
from math import exp, log
from random import Random
from typing import Any

from arena.base import tables
from arena.base.faults import Faults
from arena.base.refusals import Refusal
from arena.base.text import count, shorten
from arena.evidence import files
from arena.methods import pooling
from arena.spec.fields.attachments import uploaded
from arena.spec.fields.base import (
    FIELD_TYPES,
    Attachment,
    Field,
    FieldContext,
    FieldError,
    FormData,
    Place,
    said_at,
)

MOST_STUDIES = 300
COUNTS = ["events", "total", "control_events", "control_total"]
RATIOS = ["likelihood_ratio", "ratio_low", "ratio_high"]
# A ratio as papers report it, which is not its logarithm.
REPORTED, LIMITS = ["ratio", "rr", "or", "hr"], ["lower", "upper"]
COLUMNS = ["effect", "variance", "se", *REPORTED, *LIMITS, *COUNTS, *RATIOS, "group", "source"]
SMALLEST, LARGEST = 1e-24, 1e12
BY_RATIOS, BY_ODDS = "likelihood_ratios", "odds_ratio"
FROM_COUNTS = ("risk_ratio", BY_ODDS)
LOGGED = (*FROM_COUNTS, "hazard_ratio")
# The rows that tables of studies end in. Pooled again, they would count every study twice.
SUMMARY = re.compile(
    r"(?:(?:grand |sub-?)?totals?|overall|pooled|summary|combined|[fr]e model"
    r"|(?:fixed|common|random)[- ]effects?)(?: (?:effect|estimate|model))?(?: ?\(.*\))?:?",
    re.IGNORECASE,
)


def read_studies(
    content: bytes, *, odds: bool = False, ratios: bool = False
) -> list[dict[str, Any]]:
    """Each has its name as `text`. One whose counts compare nothing has no `effect`."""
    studies, seen = [], dict[str, int]()
    faults = Faults()
    for row in tables.read(content, ["study"], COLUMNS, faults=faults):
        with faults.noted():
            name = shorten(row.needed("study"), 200)
            if SUMMARY.fullmatch(name):
                raise row.fault(f"“{name}” sums up other rows, and is not a study. Take it out")
            if (earlier := seen.setdefault(name.casefold(), row.line)) != row.line:
                raise row.fault(f"this study is already in row {earlier}")
            words = {
                key: shorten(row.cells[key], 200) for key in ("group", "source") if row.cells[key]
            }
            studies.append(
                {"text": name, **words, **(_ratio(row) if ratios else _effect(row, odds))}
            )
    faults.refuse()
    if not studies:
        raise Refusal("empty", "There is no study under the header.")
    return studies


def _number(row: tables.Row, column: str, least: float = SMALLEST) -> float:
    written = shorten(row.needed(column))
    if (number := row.number(column)) is None:
        raise row.fault(f"the {column} “{written}” is not a number")
    if number <= 0 < least or number < 0 == least:
        raise row.fault(
            f"the {column} is {written}, and must be {'above 0' if least else '0 or more'}"
        )
    if not least <= number <= LARGEST:
        raise row.fault(f"the {column} “{written}” is too far from 1 to compute with")
    return float(number)


def _effect(row: tables.Row, odds: bool) -> dict[str, Any]:
    cells = row.cells
    reported = next((column for column in REPORTED if cells[column]), None)
    limited = any(cells[column] for column in LIMITS) and not (cells["variance"] or cells["se"])
    if reported and not cells["effect"]:
        return _from_limits(row, reported)
    if cells["effect"] and limited:
        return _from_limits(row, "effect")
    if cells["effect"] or not any(cells[column] for column in COUNTS):
        effect = _number(row, "effect", least=-LARGEST)
        if not (cells["variance"] or cells["se"]):
            raise row.fault("there is no variance or se")
        variance = _number(row, "variance") if cells["variance"] else _number(row, "se") ** 2
        if (
            cells["variance"]
            and cells["se"]
            and not 0.8 < _number(row, "se") / variance**0.5 < 1.25
        ):
            raise row.fault("the variance is not the square of the se")
        return {"effect": repr(effect), "variance": repr(variance)}
    numbers = [_number(row, column, least=0) for column in COUNTS]
    if not all(number.is_integer() for number in numbers):
        raise row.fault("counts must be whole numbers")
    events, total, control_events, control_total = counts = list(map(int, numbers))
    if events > total or control_events > control_total or not (total and control_total):
        raise row.fault("an arm has more events than people, or nobody")
    found = pooling.from_counts(*counts, odds=odds)
    derived = (
        {"effect": f"{found.estimate:.12g}", "variance": f"{found.variance:.12g}"} if found else {}
    )
    return {"counts": counts, **derived}


def _from_limits(row: tables.Row, column: str) -> dict[str, Any]:
    """From an estimate and its 95% interval."""
    is_ratio = column in REPORTED
    given = [_number(row, c, SMALLEST if is_ratio else -LARGEST) for c in (column, *LIMITS)]
    effect, lower, upper = map(log, given) if is_ratio else given
    variance = ((upper - lower) / (2 * pooling.Z)) ** 2
    if not lower <= effect <= upper or variance < SMALLEST:
        raise row.fault(f"the {column} is not inside an interval from lower to upper")
    found = {"effect": f"{effect:.12g}", "variance": f"{variance:.12g}"}
    return found | ({"reported": list(map(repr, given))} if is_ratio else {})


def _ratio(row: tables.Row) -> dict[str, Any]:
    best = _number(row, RATIOS[0])
    low, high = (_number(row, column) if row.cells[column] else best for column in RATIOS[1:])
    if not low <= best <= high:
        raise row.fault("the likelihood_ratio is not between ratio_low and ratio_high")
    return {"ratio": list(map(repr, (best, low, high)))}


def study_data(study: Any) -> str:
    if "ratio" in study:
        return "likelihood ratio {:g} ({:g} to {:g})".format(*map(float, study["ratio"]))
    if "counts" in study:
        return "{}/{} against {}/{}".format(*study["counts"])
    if "reported" in study:
        return "ratio {:g} ({:g} to {:g})".format(*map(float, study["reported"]))
    effect, se = float(study["effect"]), float(study["variance"]) ** 0.5
    if study.get("logged") and abs(effect) < 50:
        return f"log ratio {effect:.4g}, which is a ratio of {exp(effect):.3g}, SE {se:.4g}"
    return f"effect {effect:.4g}, SE {se:.4g}"


@FIELD_TYPES.add
class Studies(Field):
    """Answered with the text of a table, or the digest of an uploaded one."""

    type: str = "studies"
    # The choices that say how the studies will be combined, and on which scale.
    method: Place
    measure: Place

    template = "fields/list.html"
    takes_file = True
    draws_on = {"method": "choice", "measure": "choice"}
    if_missing = "Paste a table, or attach one."

    def widget(self, form: FormData, name: str, context: FieldContext) -> Attachment | None:
        return None if form.get(f"{name}-remove") else uploaded(form.get(name), context)

    def read(self, form: FormData, name: str, context: FieldContext) -> Any:
        file, pasted = self.widget(form, name, context), form.get(f"{name}-pasted", "")
        return [file.digest, pasted] if file and pasted.strip() else file.digest if file else pasted

    def clean(self, value: Any, context: FieldContext) -> list[dict[str, Any]] | None:
        if not isinstance(value, str | None):
            raise FieldError("Give one table: either as text, or as a file.")
        if not (value or "").strip():
            return None
        content = str(value).encode(errors="replace")
        if uploaded(value, context):
            with files.fetch(str(value)) as file:
                content = file.read(tables.MOST_BYTES + 1)
        odds = _chose(self.measure, BY_ODDS, context)
        ratios = _chose(self.method, BY_RATIOS, context)
        studies = read_studies(content, odds=odds, ratios=ratios)
        counted = any(_chose(self.measure, option, context) for option in FROM_COUNTS)
        if not counted and any("counts" in study for study in studies):
            raise FieldError("Counts give a risk or odds ratio, which the protocol did not choose.")
        logged = any(_chose(self.measure, option, context) for option in LOGGED)
        if not logged and any("reported" in study for study in studies):
            raise FieldError("This gives ratios, and the protocol chose another measure.")
        for study in studies:
            if logged and not study.keys() & {"counts", "reported", "ratio"}:
                study["logged"] = True
        if len(studies) > MOST_STUDIES:
            raise FieldError(
                f"This lists {len(studies):,} studies, and the limit is {MOST_STUDIES}."
            )
        return studies

    def json_schema(self, context: FieldContext) -> dict[str, Any]:
        columns = f"Columns: study, and any of {', '.join(COLUMNS)}."
        return {"type": "string", "contentMediaType": "text/csv", "$comment": columns}

    def warning(self, value: list[dict[str, Any]]) -> str | None:
        effects = [float(study["effect"]) for study in value if study.get("logged")]
        if not effects or min(effects) <= 0:
            return None
        return (
            "Each effect is read as the logarithm of a ratio, and all are above 0. If they are the "
            "ratios themselves, use the columns ratio, lower and upper."
        )

    def show(self, value: list[dict[str, Any]], context: FieldContext) -> list[str]:
        return [f"{study['text']}: {study_data(study)}" for study in value]

    def describe(self, value: list[dict[str, Any]], context: FieldContext) -> str:
        return f"{count(len(value), 'study', 'studies')}. {'; '.join(self.show(value, context))}"

    def sample(self, random: Random, words: str, context: FieldContext) -> str:
        rows = ([f"Study {n}", random.randint(-9, 3) / 10, 0.2, n] for n in (1, 2, 3))
        return tables.write(["study", "effect", "se", RATIOS[0]], rows)


def _chose(place: str, option: str, context: FieldContext) -> bool:
    return any(value == option for _, value in said_at(place, context))
