"""Reads tables as people and spreadsheets save them, and writes ones that are safe to open."""

import csv
import io
import re
import unicodedata
import zipfile
from collections.abc import Callable, Iterable, Iterator, Sequence
from dataclasses import dataclass
from fractions import Fraction
from itertools import chain, islice
from typing import Any

from arena.base import text
from arena.base.faults import Faults
from arena.base.refusals import Refusal

MOST_BYTES = 20_000_000
MOST_ROWS = 200_000
# How far down the header may be, under titles and notes.
HEADER_WITHIN = 30
DECIMAL = re.compile(
    r"[-+]?(?:[0-9]{1,18}[.,]?[0-9]{0,20}|[.,][0-9]{1,20})(?:[eE][-+]?[0-9]{1,2})?"
)
THOUSANDS = re.compile(r"[-+]?[1-9][0-9]{0,2},[0-9]{3}")
FULL_WIDTH = re.compile(r"[\uff01-\uff5e]+")
SPELLINGS = {
    **dict.fromkeys(["e_mail", "mail", "emails", "email_address", "e_mail_address"], "email"),
    "full_name": "name",
}
# Private-use characters, which no file holds: a formula with no stored value, and the end of text.
UNCALCULATED, END = "\ue000", "\ue001"
FORMULA_STARTS = ("=", "+", "-", "@", "\t", "\r")

Naming = Callable[[list[str]], list[str]]
Lines = Iterator[tuple[int, list[str]]]


@dataclass(frozen=True)
class Row:
    line: int
    cells: dict[str, str]

    def fault(self, reason: str) -> Refusal:
        return Refusal("bad-row", f"Row {self.line}: {reason}.")

    def needed(self, column: str) -> str:
        if not self.cells[column]:
            raise self.fault(f"there is no {column}")
        return self.cells[column]

    def number(self, column: str) -> Fraction | None:
        """The cell as a number, with a decimal point or comma, or None if it is not one."""
        written = self.cells[column].replace("−", "-")
        if THOUSANDS.fullmatch(written):
            raise self.fault(
                f"the {column} “{written}” could be thousands or a decimal. Use a decimal point, "
                "or no separator"
            )
        return Fraction(written.replace(",", ".")) if DECIMAL.fullmatch(written) else None

    def probability(self, column: str) -> Fraction | None:
        """From 0 to 1, or a percentage with its sign. None if it is neither."""
        written = self.cells[column].replace(",", ".")
        digits = written.removesuffix("%").rstrip()
        if not DECIMAL.fullmatch(digits):
            return None
        value = Fraction(digits) / (1 if digits == written else 100)
        return value if 0 <= value <= 1 else None


def read(
    content: bytes,
    columns: Sequence[str],
    optional: Sequence[str] = (),
    prose: Sequence[str] = (),
    *,
    naming: Naming | None = None,
    faults: Faults | None = None,
) -> list[Row]:
    """The named columns of a CSV, tab-separated or Excel file. Other columns are ignored.

    A cell is made one tidy line, unless its column is named in `prose`. `naming` gives a header's
    columns their names. A caller that passes `faults` finds the unreadable rows there.
    """
    workbook, unread = is_workbook(content), faults or Faults()
    tables = (_table(lines, columns, optional, prose, naming, unread) for lines in grids(content))
    found = (rows for rows in tables if rows is not None)
    if (rows := next(found, None)) is not None:
        if workbook and any(found):
            raise Refusal("bad-header", "More than one sheet has these columns. Keep just one.")
        if not faults:
            unread.refuse()
        return rows
    named = f"the column{'s' * (len(columns) > 1)} {text.listing(columns)}"
    raise Refusal("no-header", f"No row names {named}.")


def grids(content: bytes) -> Iterator[Lines]:
    """Numbered rows of cells, as they were saved: for each sheet, or else for each delimiter."""
    if len(content) > MOST_BYTES:
        raise too_big()
    return (_sheets if is_workbook(content) else _delimited)(content)


def is_workbook(content: bytes) -> bool:
    return content.startswith(b"PK\x03\x04")


def write(header: Sequence[str], rows: Iterable[Sequence[object]]) -> str:
    """CSV in which a cell that a spreadsheet would run as a formula stays text."""
    out = io.StringIO()
    csv.writer(out).writerows([_inert(cell) for cell in row] for row in chain([header], rows))
    return out.getvalue()


def _inert(cell: object) -> str:
    written = "" if cell is None else str(cell)
    runs = written.lstrip(" ").startswith(FORMULA_STARTS) and not DECIMAL.fullmatch(written)
    return f"'{written}" if runs else written


def _tidy(cell: str) -> str:
    """Letters and digits that look alike are made alike. Superscripts keep their meaning."""
    narrow = FULL_WIDTH.sub(lambda wide: unicodedata.normalize("NFKC", wide[0]), cell)
    return text.one_line(unicodedata.normalize("NFC", narrow))


def column_name(cell: str) -> str:
    name = re.sub(r"[\s_-]+", "_", text.visible(_tidy(cell)).casefold())
    return SPELLINGS.get(name, name)


def _table(
    lines: Lines,
    columns: Sequence[str],
    optional: Sequence[str],
    prose: Sequence[str],
    naming: Naming | None,
    faults: Faults,
) -> list[Row] | None:
    filled = (cells for _, cells in islice(lines, MOST_ROWS) if any(map(str.strip, cells)))
    for cells in islice(filled, HEADER_WITHIN):
        names = naming(cells) if naming else [column_name(cell) for cell in cells]
        if set(columns) <= set(names):
            return list(_rows(lines, names, [*columns, *optional], prose, faults))
    return None


def _rows(
    lines: Lines, names: list[str], columns: Sequence[str], prose: Sequence[str], faults: Faults
) -> Iterator[Row]:
    if twice := [column for column in columns if names.count(column) > 1]:
        raise Refusal("bad-header", f"There is more than one column called {twice[0]}.")
    places = {column: names.index(column) for column in columns if column in names}
    named = max(place for place, name in enumerate(names, 1) if name)
    for count, (line, written) in enumerate(lines, 1):
        if count > MOST_ROWS:
            raise too_big()
        cells = [_tidy(cell) for cell in written] + [""] * (len(names) - len(written))
        given = {column: cells[place] for column, place in places.items()}
        given |= {c: text.plain(written[places[c]]).strip() for c in prose if given.get(c)}
        if re.fullmatch(r"```\w*", "".join(cells)):  # A chat program puts these round a table.
            continue
        row = Row(line, dict.fromkeys(columns, "") | given)
        if UNCALCULATED in given.values():
            faults.add(
                row.fault("a formula has no value yet. Open the file in a spreadsheet, and save it")
            )
            continue
        # A number under no heading, just after the last one, is the rest of a decimal.
        if any(cells[len(names) :]) or (
            named < len(names) and cells[named].isdigit() and cells[named - 1].isdigit()
        ):
            faults.add(
                row.fault("it has more cells than the header. Put quotes round any with a comma")
            )
            continue
        is_header = all(column_name(cell) == column for column, cell in given.items())
        if any(row.cells.values()) and not is_header:
            yield row


def _delimited(content: bytes) -> Iterator[Lines]:
    """The file as each delimiter would split it. The right one is that which finds the header."""
    decoded = text.with_newlines(text.decode(content))
    if "\x00" in decoded:
        raise Refusal("not-text", "This is not a text file. Save it as CSV, in UTF-8.")
    if decoded.count("\n") > MOST_ROWS + HEADER_WITHIN:
        raise too_big()

    def lines(delimiter: str) -> Lines:
        reader = csv.reader(
            io.StringIO(f"{decoded}\n{END}"), delimiter=delimiter, skipinitialspace=True
        )
        try:
            start = 1
            for cells in reader:
                if cells[-1:] != [END] and cells and cells[-1].endswith(END):
                    raise Refusal("bad-row", f"Row {start}: a quotation mark is never closed.")
                yield start, [] if cells == [END] else cells
                start = reader.line_num + 1
        except csv.Error as error:
            message = f"Row {reader.line_num}: a cell is too long. Is a quotation mark unclosed?"
            raise Refusal("bad-row", message) from error

    return (lines(delimiter) for delimiter in ",;\t|")


def _sheets(content: bytes) -> Iterator[Lines]:
    from openpyxl import load_workbook  # Slow to import, and seldom needed.

    def lines(values: Any, formulas: Any) -> Lines:
        try:
            for sheet in (values, formulas):
                sheet.reset_dimensions()  # A workbook can understate its own size.
            rows = (sheet.iter_rows(values_only=True) for sheet in (values, formulas))
            for line, pair in enumerate(zip(*rows, strict=True), 1):
                yield line, [_shown(value, formula) for value, formula in zip(*pair, strict=True)]
        except Exception as error:
            raise _not_excel() from error

    try:
        with zipfile.ZipFile(io.BytesIO(content)) as archive:
            unpacked = sum(member.file_size for member in archive.infolist())
        if unpacked <= MOST_BYTES:
            books = [
                load_workbook(io.BytesIO(content), read_only=True, data_only=computed)
                for computed in (True, False)
            ]
    except Exception as error:  # A damaged workbook can fail in any of its parsers.
        raise _not_excel() from error
    if unpacked > MOST_BYTES:
        raise too_big()
    return map(lines, *(book.worksheets for book in books))


def _shown(value: object, formula: object) -> str:
    if value is None:
        # One that gives an empty text has no stored value either.
        return "" if formula is None or '""' in str(formula) else UNCALCULATED
    return str(value)


def _not_excel() -> Refusal:
    return Refusal("not-a-table", "This cannot be read as an Excel workbook. Save it as CSV.")


def too_big() -> Refusal:
    limit = f"{MOST_BYTES // 1_000_000} MB, unpacked, and {MOST_ROWS:,} rows"
    return Refusal("too-big", f"A table can be up to {limit}.")
