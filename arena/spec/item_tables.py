"""The proposer's list of items, read from a table or from plain lines, and written back."""

import csv
import io
import re
from collections.abc import Mapping, Sequence
from functools import partial
from typing import Any

from arena.base import tables, text
from arena.base.faults import Faults
from arena.base.refusals import Invalid, Refusal
from arena.spec.effects import Items
from arena.spec.fields import FieldError, amounts

# What the column of the items themselves may be called, in order of preference.
TITLES = ("statement", "title", "application", "text", "question", "item")
SECTION = "section"
MOST_LINE = 500
MOST_DETAIL = 200
# Short words with no space after the delimiter, which no sentence has.
HEADER = re.compile(r'"?[\w #/-]{1,30}"?([,;])"?[^\W\d][\w /-]{0,30}"?(?:\1.*)?')
MONEY = re.compile(
    r"(?:total_|requested_)?(?:amount|budget|request(?:ed)?|cost)(?:_requested)?(?:_?\(.{1,9}\))?"
)
Details = dict[str, Any]


def read_items(content: bytes, items: Items) -> tuple[list[str], list[Details]]:
    """Without a header, each line is an item, and a line that starts with # opens a section."""
    try:
        return _from_table(content, items) or _from_lines(content, items)
    except Refusal as refusal:
        raise Invalid("items", refusal.message) from None


def _from_table(content: bytes, items: Items) -> tuple[list[str], list[Details]] | None:
    keys = [column.key for column in items.columns]
    for title in TITLES:
        try:
            faults = Faults()
            rows = tables.read(content, [title], keys, naming=partial(_named, items), faults=faults)
        except Refusal as refusal:
            # Plain lines may hold anything, a lone quotation mark included.
            if refusal.code == "no-header" or not (
                refusal.code == "not-text" or _names(content, title)
            ):
                continue
            raise
        details = faults.each(lambda row: checked(row.cells, items, f"Row {row.line}"), rows)
        titles = faults.each(partial(_title, title), rows)
        _note_currencies(rows, items, faults)
        faults.refuse()
        return titles, details
    return None


def _named(items: Items, header: list[str]) -> list[str]:
    """The one column of money may be headed as in "Budget (EUR)"."""
    names = list(map(tables.column_name, header))
    money = [place for place, name in enumerate(names) if MONEY.fullmatch(name)]
    for column in items.columns:
        if column.type == "amount" and column.key not in names and len(money) == 1:
            names[money[0]] = column.key
    return names


def _title(column: str, row: tables.Row) -> str:
    if problem := text.too_long(row.needed(column), MOST_LINE):
        raise Refusal("bad-row", f"Row {row.line}, {column}: {problem}")
    return row.cells[column]


def _note_currencies(rows: list[tables.Row], items: Items, faults: Faults) -> None:
    for key in (column.key for column in items.columns if column.type == "amount"):
        named = [(row, one) for row in rows if (one := amounts.currency_of(row.cells[key]))]
        for row, currency in named:
            if currency != named[0][1]:
                faults.add(row.fault(f"its currency is not that of row {named[0][0].line}"))


def _names(content: bytes, title: str) -> bool:
    first = [] if tables.is_workbook(content) else text.lines(text.decode(content))[:1]
    return all(title in line.casefold() and len(line) < 200 for line in first)


def _from_lines(content: bytes, items: Items) -> tuple[list[str], list[Details]]:
    needed = [column.key for column in items.columns if column.required]
    if tables.is_workbook(content) or (needed and content.strip()):
        columns = text.listing([TITLES[bool(needed)], *needed])
        raise Refusal("no-header", f"No row names the column{'s' * bool(needed)} {columns}.")
    texts, details, section, lines = [], [], dict[str, Any](), text.lines(text.decode(content))
    header = HEADER.fullmatch(lines[0]) if items.columns and lines[1:] else None
    if header and all(header[1] in line for line in lines):
        raise Refusal(
            "no-header", f"This looks like a table, but has no column called {TITLES[0]}."
        )
    for line in lines:
        if opened := section_opened(line, items):
            section = opened
        else:
            texts.append(line)
            details.append(section)
    return texts, details


def section_opened(line: str, items: Items | None) -> Details:
    sectioned = items and any(column.key == SECTION for column in items.columns)
    is_heading = line.startswith("#") and line.lstrip("#").startswith(" ")
    return {SECTION: line.lstrip("# ")} if sectioned and is_heading else {}


def checked(given: Mapping[str, Any], items: Items, where: str) -> Details:
    """Only the columns that are filled in."""
    details: Details = {}
    problems = []
    for column in items.columns:
        value = given.get(column.key)
        written = text.one_line("" if value is None else str(value))
        try:
            if problem := text.too_long(written, MOST_DETAIL):
                raise FieldError(problem)
            if written:
                details[column.key] = amounts.stored(value) if column.type == "amount" else written
            if column.required and not details.get(column.key):
                raise FieldError("This is needed.")
        except FieldError as error:
            problems.append(f"{where}, {column.key}: {error}")
    if problems:
        raise Invalid("items", "\n".join(problems))
    return details


def as_text(texts: Sequence[str], details: Sequence[Details], items: Items) -> str:
    """What `read_items` reads back as the same list."""
    keys = [column.key for column in items.columns if any(column.key in d for d in details)]
    if not (texts and items.columns):
        return "\n".join(texts)
    out = io.StringIO()
    rows = ([title, *map(own.get, keys)] for title, own in zip(texts, details, strict=True))
    title = TITLES[any(column.required for column in items.columns)]
    csv.writer(out, lineterminator="\n").writerows([[title, *keys], *rows])
    return out.getvalue()
