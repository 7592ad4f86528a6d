"""Reads a tournament's answers and an entrant's predictions. Files are only ever read as tables."""

import re
from dataclasses import dataclass

from arena.base import tables
from arena.base.faults import Faults
from arena.base.refusals import Refusal
from arena.base.text import count, listing, shorten
from arena.methods import lots, metrics
from arena.methods.metrics import METRICS, Score

PUBLIC_PERCENT = 30
FEWEST_ROWS = 10
MOST_NAMED = 10
ROWS_A_CLASS = 3
ANSWER_COLUMNS = ("answer", "label", "target")
LARGEST = 10**30
SPLITS = {"public": True, "hidden": False, "private": False}
BINARY = {"1": 1, "true": 1, "yes": 1, "0": 0, "false": 0, "no": 0}
WHOLE = re.compile(r"([0-9]+)(?:[.,]0*)?(?:e[-+]?0+)?")
FRACTION = re.compile(r"0?[.,]0*[1-9][0-9]*")
WANTED = {
    "binary": "0 or 1",
    "number": "a number",
    "probability": "a probability from 0 to 1",
}

Value = str | float


@dataclass(frozen=True)
class Key:
    """The answers by id, in each split."""

    public: dict[str, Value]
    hidden: dict[str, Value]

    @property
    def ids(self) -> list[str]:
        """In an order that says nothing of the answers or the splits."""
        return sorted([*self.public, *self.hidden], key=lambda id: (len(id), id))


@dataclass(frozen=True)
class PredictionScores:
    public: Score
    hidden: Score
    # Why its labels cannot be meant for these answers, if they cannot.
    mismatch: str = ""


def read_key(content: bytes, metric: str, seed: str) -> Key:
    """Without a column that gives each row's split, the public rows are drawn by lot."""
    faults = Faults()
    rows = _with_ids(tables.read(content, ["id", "answer"], ["split"], faults=faults), faults)
    if twice := _twice(rows):
        faults.add(Refusal("bad-ids", f"Some ids are there more than once: {_named(twice)}."))
    answers = _values(rows, "answer", METRICS[metric].answers, faults)
    is_split = any(row.cells["split"] for row in rows)
    faults.each(_is_public, rows if is_split else [])
    faults.refuse()
    if len(rows) < FEWEST_ROWS:
        raise Refusal("too-few", f"It has {count(len(rows), 'answer')}, and takes {FEWEST_ROWS}.")
    if is_split:
        public = {row.cells["id"] for row in rows if _is_public(row)}
    else:
        drawn = sorted(answers, key=lambda id: lots.ticket(seed, id))
        public = set(drawn[: len(drawn) * PUBLIC_PERCENT // 100])
    key = Key(*({k: v for k, v in answers.items() if (k in public) == p} for p in (True, False)))
    for name, split in (("public", key.public), ("hidden", key.hidden)):
        if len(split) < 2:
            raise Refusal("too-few", f"The {name} split needs at least two rows.")
        if metric in ("auroc", "correlation") and len(set(split.values())) < 2:
            raise Refusal("invalid", f"Every {name} answer is the same, so it has no {metric}.")
    return key


def score(key: Key, content: bytes, metric: str, seed: str) -> PredictionScores:
    """No refusal depends on any one answer or its split, so a faulty file learns neither."""
    faults = Faults()
    rows = _with_ids(tables.read(content, ["id", "prediction"], faults=faults), faults)
    ids = key.ids
    known = set(ids)
    for row in rows:  # The blank file keeps an id from running as a formula with an apostrophe.
        if row.cells["id"] not in known:
            row.cells["id"] = row.cells["id"].removeprefix("'")
    given, twice = {row.cells["id"] for row in rows}, _twice(rows)
    wrong = {
        "Missing": [id for id in ids if id not in given],
        "Duplicate": twice,
        "Unknown": sorted(given - known),
    }
    if said := [f"{what} ids: {_named(found)}." for what, found in wrong.items() if found]:
        faults.add(Refusal("bad-ids", " ".join(said)))
    chosen = METRICS[metric]
    predicted = _values(rows, "prediction", chosen.predictions, faults)
    if chosen.predictions == "label":
        _note_fractions(key, rows, faults)
    faults.refuse()
    mismatch = _mismatch(key, rows, predicted) if chosen.predictions == "label" else ""

    def on(split: dict[str, Value]) -> Score:
        answers, draws = list(split.values()), int(lots.ticket(seed, "resamples"), 16)
        return metrics.score(chosen, answers, [predicted[id] for id in split], draws)

    return PredictionScores(on(key.public), on(key.hidden), mismatch)


def _mismatch(key: Key, rows: list[tables.Row], predicted: dict[str, Value]) -> str:
    """Only where the answers are classes. A wrong free answer rightly matches none of them."""
    answers = [*key.public.values(), *key.hidden.values()]
    classes = set(answers)
    if len(classes) * ROWS_A_CLASS > len(answers):
        return ""
    stray = [row.cells["prediction"] for row in rows if predicted[row.cells["id"]] not in classes]
    binary = classes <= {"0", "1"}
    # A test set can lack a rare class, which a model may still predict now and then.
    if not stray or not (binary or len(stray) * 10 > len(rows)):
        return ""
    wanted = "The answers are 0 and 1" if binary else "Write them as the task does"
    return f"Some labels match no answer: {_named(list(dict.fromkeys(stray)))}. {wanted}."


def holds_only_answered_rows(content: bytes) -> bool:
    """Whether a public file could be the table of hidden answers itself."""
    try:
        rows = tables.read(content, ["id", "answer"], ["split"])
    except Refusal:
        return False
    hidden = [row for row in rows if SPLITS.get(row.cells["split"].casefold()) is False]
    return bool(rows) and all(row.cells["answer"] for row in hidden or rows)


def leaking_column(key: Key, content: bytes, metric: str) -> str:
    """The column of a public file that gives hidden answers away, if one does."""
    first = content[:10_000].partition(b"\n")[0].decode("utf-8-sig", "replace")
    headed = (tables.column_name(cell.strip('"\r')) for cell in re.split(r"[,;\t]", first))
    columns = list(dict.fromkeys([*ANSWER_COLUMNS, *(n for n in headed if n not in ("", "id"))]))
    try:
        rows = [r for r in tables.read(content, ["id"], columns) if r.cells["id"] in key.hidden]
    except Refusal:
        return ""

    def is_right(row: tables.Row, column: str) -> bool:
        try:
            return _value(row, column, METRICS[metric].answers) == key.hidden[row.cells["id"]]
        except Refusal:
            return False

    for column in columns:
        given = [row for row in rows if row.cells[column]]
        fewest = 1 if column == "answer" else FEWEST_ROWS
        if len(given) >= fewest and all(is_right(row, column) for row in given):
            return column
    return ""


def _note_fractions(key: Key, rows: list[tables.Row], faults: Faults) -> None:
    """A probability is never the right label, and would score zero without a word."""
    if not any(FRACTION.fullmatch(str(a)) for a in (*key.public.values(), *key.hidden.values())):
        for row in rows:
            if FRACTION.fullmatch(written := row.cells["prediction"]):
                faults.add(
                    row.fault(f"the prediction “{shorten(written)}” is a fraction, and not a label")
                )


def _with_ids(rows: list[tables.Row], faults: Faults) -> list[tables.Row]:
    faults.each(lambda row: row.needed("id"), rows)
    return [row for row in rows if row.cells["id"]]


def _values(rows: list[tables.Row], column: str, kind: str, faults: Faults) -> dict[str, Value]:
    return dict(faults.each(lambda row: (row.cells["id"], _value(row, column, kind)), rows))


def _twice(rows: list[tables.Row]) -> list[str]:
    first: dict[str, int] = {}
    again = (row for row in rows if first.setdefault(row.needed("id"), row.line) != row.line)
    return list(dict.fromkeys(row.cells["id"] for row in again))


def _named(ids: list[str]) -> str:
    more = [f"{len(ids) - MOST_NAMED:,} more"] if len(ids) > MOST_NAMED else []
    return listing([*(f"“{shorten(id, 40)}”" for id in ids[:MOST_NAMED]), *more])


def _is_public(row: tables.Row) -> bool:
    if (written := row.needed("split").casefold()) not in SPLITS:
        raise row.fault(f"the split “{shorten(row.cells['split'])}” is not public or hidden")
    return SPLITS[written]


def _value(row: tables.Row, column: str, kind: str) -> Value:
    """As labels, 1, 1.0 and TRUE are the same, since a spreadsheet turns one into another."""
    written = row.needed(column).casefold()
    if kind in ("label", "binary"):
        whole = WHOLE.fullmatch(written)
        label = whole[1] if whole else written
        if kind == "label":
            return str(BINARY.get(label, label))
        value = BINARY.get(label)
        return value if value is not None else _refuse(row, column, kind)
    number = row.probability(column) if kind == "probability" else row.number(column)
    if number is None or abs(number) > LARGEST:
        return _refuse(row, column, kind)
    return float(number)


def _refuse(row: tables.Row, column: str, kind: str) -> Value:
    raise row.fault(f"the {column} “{shorten(row.cells[column])}” is not {WANTED[kind]}")
