"""Tables of references, as CSV, tab-separated text or an Excel workbook. A row is one work."""

import re
from collections import Counter
from collections.abc import Callable, Iterable, Iterator
from contextlib import suppress
from itertools import chain, islice

from arena.base import tables, text
from arena.base.refusals import Refusal
from arena.evidence import identifiers
from arena.evidence.references import columns
from arena.evidence.references.records import Broken, Record, work_of
from arena.evidence.works import work

# How much of a file is looked at, to tell a table from prose.
FIRST_CHARACTERS, FIRST_ROWS = 200_000, 2 * tables.HEADER_WITHIN
EMBASE_FIELDS = set(map(columns.heading, ["Author Names", "Source", "DOI", "Medline PMID"]))
NO_HEADER = "no row names a column such as DOI or PMID, or Title beside Authors or Year"

Cells = tuple[int, list[str]]
Layout = Callable[[Iterable[Cells]], Iterator[Record]]


def read_workbook(content: bytes) -> Iterator[Record]:
    sheets, any_read = list(tables.grids(content)), False
    for number, lines in enumerate(sheets, 1):
        rows = _filled(lines)
        top = list(islice(rows, FIRST_ROWS))
        if layout := _layout(top, None):
            any_read = True
            for record in layout(chain(top, rows)):
                if isinstance(record, Broken) and len(sheets) > 1:
                    record = Broken(f"sheet {number}, {record.place}", record.why, record.salvaged)
                yield record
        elif any(identifiers.find(cell) for _, cells in top for cell in cells):
            yield Broken(f"sheet {number}", NO_HEADER)
    if not any_read:
        raise Refusal("no-header", f"In this workbook, {NO_HEADER}.")


def read_text(written: str, before: int) -> list[Record] | None:
    """None unless a table starts before that position."""
    start = written[: min(before, FIRST_CHARACTERS)]
    if not start:
        return None
    as_typed, is_a_table = start.split("\n"), False
    for delimiter, lines in enumerate(tables.grids(start.encode())):
        top: list[Cells] = []
        with suppress(Refusal):  # The start may end inside a cell, and prose has stray quotes.
            for row in islice(_filled(lines), FIRST_ROWS):
                top.append(row)
        if layout := _layout(top, as_typed):
            whole = list(tables.grids(written.encode()))[delimiter]
            return list(layout(_filled(whole)))
        is_a_table = is_a_table or _has_other_headings(top, as_typed)
    if is_a_table and before == len(written):
        raise Refusal("no-references", f"This is a table, but {NO_HEADER}.")
    return None


def _has_other_headings(top: list[Cells], as_typed: list[str]) -> bool:
    """Its first row is a few short names, and every row is as wide. The last may be cut short."""
    if len(top) < 2 or len({len(cells) for _, cells in top[:-1] + top[1:2]}) > 1:
        return False
    line, cells = top[0]
    names = [cell for cell in cells if cell.strip()]
    is_prose = re.search(r"[,;] ", as_typed[line - 1])
    return len(names) > 1 and not is_prose and all(re.fullmatch(r"\D{1,40}", n) for n in names)


def _filled(lines: tables.Lines) -> Iterator[Cells]:
    """Without the empty rows, or the rules and fences of a table from Markdown."""
    for line, cells in lines:
        if line > tables.MOST_ROWS + tables.HEADER_WITHIN:
            raise tables.too_big()
        if not re.fullmatch(r"[\s:-]*+(?:```\w*)?", "".join(cells)):
            yield line, cells


def _layout(top: list[Cells], as_typed: list[str] | None) -> Layout | None:
    """`as_typed` has the lines of a text file, which may well be prose with commas in it."""
    firsts = [columns.heading(cells[0]) for _, cells in top if len(cells) > 1]
    if "title" in firsts and len(EMBASE_FIELDS.intersection(firsts)) > 1:
        return _by_field
    for at, (line, cells) in enumerate(top[: tables.HEADER_WITHIN]):
        names = list(map(columns.heading, cells))
        if not columns.name_references(names) or _own_refs(cells):
            continue
        widths = [len(below) == len(cells) for _, below in top[at + 1 :]]
        if as_typed is None or (
            len(cells) > 1
            and (
                2 * sum(widths) > len(widths)
                or (_is_header(cells) and ", " not in as_typed[line - 1])
            )
        ):
            return lambda rows: _under_header(rows, line)
    return _without_header if _has_a_column_of_identifiers(top, as_typed) else None


def _is_header(cells: list[str]) -> bool:
    known = [name for name in map(columns.heading, cells) if name in columns.PARTS]
    return len(known) > 1 and columns.name_references(known)


def _own_refs(cells: list[str]) -> dict[int, identifiers.Identifier]:
    """By column, for each cell that is an identifier and nothing else."""
    return {
        column: mention.identifier
        for column, cell in enumerate(map(str.strip, cells))
        for mention in islice(identifiers.mentions(cell[:600]), 1)
        if (mention.start, mention.end) == (0, len(cell))
    }


def _has_a_column_of_identifiers(top: list[Cells], as_typed: list[str] | None) -> bool:
    found = [(line, cells, _own_refs(cells)) for line, cells in top]
    if any(len({one.kind for one in own.values()}) < len(own) for *_, own in found):
        return False  # A list, with several to a line.
    places = Counter(
        column
        for line, cells, own in found
        for column in own
        if as_typed is None or f" {cells[column]}" not in as_typed[line - 1]
    )
    widths = {len(cells) for _, cells in top}
    is_even = as_typed is None or (len(top) > 1 and len(widths) == 1 and widths != {1})
    return is_even and 2 * max(places.values(), default=-1) >= len(top)


def _under_header(rows: Iterable[Cells], header: int) -> Iterator[Record]:
    names: list[str] = []
    for line, cells in rows:
        place = f"row {line}"
        if line < header:
            if _own_refs(cells):
                yield Broken(place, "it is above the header")
            continue
        if any("\n" in cell and cell.count("\t") >= max(len(names) - 1, 1) for cell in cells):
            raise Refusal("bad-row", f"Row {line}: a quotation mark is never closed.")
        record = columns.record_of(zip(names, cells, strict=False), place)
        found = work_of(record)
        is_vague = not (found and (found.refs or found.year))
        # Exports that were joined together each have a header.
        if line == header or (is_vague and _is_header(cells)):
            names = list(map(columns.heading, cells))
        elif any(map(str.strip, cells[len(names) :])):
            yield Broken(
                place, "it has more cells than the header. Put quotes round any with a comma"
            )
        elif is_vague and len(cells) == 1 < len(names):
            yield Broken(
                place, f"“{text.shorten(text.one_line(cells[0]))}” is all that the row has"
            )
        else:
            yield record


def _without_header(rows: Iterable[Cells]) -> Iterator[Record]:
    """Only a cell that is wholly an identifier can be trusted to be the row's own."""
    for count, (line, cells) in enumerate(rows):
        own = _own_refs(cells).values()
        if len({one.kind for one in own}) < len(set(own)):
            yield Broken(f"row {line}", f"it has two identifiers of one kind, and {NO_HEADER}")
        elif own:
            yield work(refs=(one.ref for one in own))
        elif count or re.search(r"\d", "".join(cells)):  # Otherwise it is a header.
            yield Broken(f"row {line}", f"no cell is an identifier, and {NO_HEADER}")


def _by_field(rows: Iterable[Cells]) -> Iterator[Record]:
    """Embase can give each field a row, with its name first. A work starts at its title."""
    start, fields = 0, dict[str, str]()
    for line, (first, *values) in rows:
        name = columns.heading(first)
        if name not in columns.PARTS:
            continue
        if fields and (name == "title" or name in fields):
            yield columns.record_of(fields.items(), f"row {start}")
            fields = {}
        start = start if fields else line
        fields[name] = "; ".join(values if columns.PARTS[name] == "authors" else values[:1])
    if fields:
        yield columns.record_of(fields.items(), f"row {start}")
