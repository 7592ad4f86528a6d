"""Reads gold tasks from a table or from JSON Lines. Columns that it does not know are dropped."""

import re
from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from fractions import Fraction
from math import ceil
from typing import Any

from arena.base import json_files, tables, text
from arena.base.digests import digest
from arena.base.faults import Faults
from arena.base.refusals import Refusal, refuse_over

MOST_BYTES = 10_000_000
FEWEST, MOST = 5, 5000
MOST_PROMPT, MOST_ANSWER, MOST_KEY = 20_000, 5000, 100
ADVERSARIAL_SHARE = Fraction(1, 5)
# What each column may be called. A file uses just one of its names.
NAMES = {
    "id": ("id", "task_id", "pmid"),
    "task": ("task", "prompt", "question", "claim"),
    "context": ("context", "evidence"),
    "answer": ("answer", "label"),
    "adversarial": ("adversarial",),
}
# A stray first line is a fault in JSON, and no reason to take it for a table.
JSON = re.compile(r"\s*+(?:(?:#|//|```)[^\n]*+\s++)?[{\[]")
YES, NO = ("true", "yes", "y", "1", "1.0", "x"), ("false", "no", "n", "0", "0.0", "")


@dataclass(frozen=True)
class Gold:
    # Where it is in its file.
    place: str
    key: str
    prompt: str
    answer: str
    adversarial: bool

    def fault(self, reason: str) -> Refusal:
        return _fault(self.place, reason)


def fewest_adversarial(tasks: int) -> int:
    return ceil(tasks * ADVERSARIAL_SHARE)


def fingerprint(prompt: str) -> str:
    return digest(prompt.casefold().split())[:32]


def read(content: bytes) -> list[Gold]:
    refuse_over(content, MOST_BYTES)
    if not tables.is_workbook(content) and JSON.match(text.decode(content)):
        return checked(json_files.placed_objects(content, MOST_BYTES, "Task"))
    faults = Faults()
    return checked({f"Row {row.line}": row.cells for row in _rows(content, faults)}, faults)


def checked(given: Mapping[str, Mapping[str, Any]], faults: Faults | None = None) -> list[Gold]:
    """By where each is. The whole is one batch."""
    faults = faults or Faults()
    tasks = faults.each(lambda placed: _task(*placed), given.items())
    first: dict[tuple[str, str], Gold] = {}
    for task in tasks:
        for what, value in (("id", task.key), ("task", fingerprint(task.prompt))):
            if value and (other := first.setdefault((what, value), task)) is not task:
                faults.add(task.fault(f"it has the same {what} as {other.place.lower()}"))
    faults.refuse()
    if not FEWEST <= len(tasks) <= MOST:
        raise Refusal(
            "faulty-tasks",
            f"It has {text.count(len(tasks), 'task')}. Give from {FEWEST} to {MOST:,}.",
        )
    hard, needed = sum(task.adversarial for task in tasks), fewest_adversarial(len(tasks))
    if hard < needed:
        raise Refusal(
            "faulty-tasks",
            f"At least 20% of a batch must be adversarial: {needed:,} of these {len(tasks):,}. "
            f"It has {hard:,} with “true” under “adversarial”.",
        )
    return tasks


def _rows(content: bytes, faults: Faults) -> list[tables.Row]:
    known = [name for names in NAMES.values() for name in names]
    prose = [*NAMES["task"], *NAMES["context"], *NAMES["answer"]]
    for answer in NAMES["answer"]:
        try:
            return tables.read(content, [answer], known, prose, faults=faults)
        except Refusal as refusal:
            if refusal.code != "no-header":
                raise
    raise Refusal("faulty-tasks", "No row names the columns task, answer and adversarial.")


def _task(place: str, given: Mapping[str, Any]) -> Gold:
    cells = {tables.column_name(name): value for name, value in given.items()}
    key, task, context, answer, hard = (_value(place, cells, names) for names in NAMES.values())
    prompt = f"{task}\n\n{context}".strip()
    for name, value in (("task", task), ("answer", answer)):
        if not value:
            raise _fault(place, f"there is no {text.listing(NAMES[name], 'or')}")
    for name, value, most in (
        ("id", key, MOST_KEY),
        ("task", prompt, MOST_PROMPT),
        ("answer", answer, MOST_ANSWER),
    ):
        if len(value) > most:
            raise _fault(
                place, f"the {name} has {len(value):,} characters, and the limit is {most:,}"
            )
    if hard.casefold() not in (*YES, *NO):
        raise _fault(place, f"“adversarial” is true or false, and not “{text.shorten(hard)}”")
    return Gold(place, text.one_line(key), prompt, answer, hard.casefold() in YES)


def _value(place: str, cells: Mapping[str, Any], names: Sequence[str]) -> str:
    filled = [name for name in names if cells.get(name) not in (None, "")]
    if filled[1:] and names != NAMES["id"]:
        raise _fault(place, f"it has both “{filled[0]}” and “{filled[1]}”. Keep just one")
    value = cells[filled[0]] if filled else ""
    parts = value if isinstance(value, list) else [value]
    if any(isinstance(part, dict | list | None) for part in parts):
        raise _fault(place, f"“{filled[0]}” must be text, or a list of texts")
    written = (str(part).lower() if isinstance(part, bool) else str(part) for part in parts)
    return text.plain("\n\n".join(written)).strip()


def _fault(place: str, reason: str) -> Refusal:
    return Refusal("faulty-tasks", f"{place}: {reason}.")
