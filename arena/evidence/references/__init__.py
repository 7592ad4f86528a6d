"""Reference files, recognised by their content. Every record comes out, read or reported."""

import re
from collections.abc import Iterator

from arena.base import tables, text
from arena.base.refusals import Refusal
from arena.evidence.references import bibtex, csl, plain, sheets, tagged, xml_files
from arena.evidence.references.records import Record

MOST_BYTES = 50_000_000
FORMATS = (
    "BibTeX, RIS, CSL-JSON, a table as CSV or Excel, "
    "a file from PubMed, EndNote or Web of Science, or plain text with identifiers"
)
READERS = {
    bibtex.STARTS: bibtex.read,
    csl.FOLLOWS: csl.read,
    tagged.RIS_STARTS: tagged.read_ris,
    tagged.MEDLINE_STARTS: tagged.read_medline,
    tagged.ENDNOTE_STARTS: tagged.read_endnote,
    tagged.WOS_STARTS: tagged.read_web_of_science,
}
OTHER_FORMATS = re.compile(r"^RT (?:Journal|Book)|\A\s*<\?xml", re.MULTILINE)
OTHER_FORMAT = (
    "This is RefWorks’ own text, or XML that is not EndNote’s or PubMed’s, which Crux cannot read. "
    "Export it as RIS or BibTeX."
)
OLD_OFFICE = b"\xd0\xcf\x11\xe0"
NOT_TEXT = (
    "This is not a text file or an .xlsx workbook. Save an older .xls as .xlsx, and text as UTF-8."
)


def read(content: bytes) -> list[Record]:
    if content.startswith(OLD_OFFICE):
        raise Refusal("not-text", NOT_TEXT)
    if tables.is_workbook(content):
        records = list(sheets.read_workbook(content))
    else:
        # Files that were joined together have a byte order mark at each seam.
        records = _from_text(text.with_newlines(text.decode(content)).replace("\ufeff", ""))
    if not records:
        raise Refusal("no-references", f"This holds no references. Give {FORMATS}.")
    return records


def _from_text(written: str) -> list[Record]:
    if xml_files.STARTS.match(written) and xml_files.SETS.search(written[:2000]):
        return list(xml_files.read(written))
    if OTHER_FORMATS.search(written[:2000]):
        raise Refusal("other-format", OTHER_FORMAT)
    starts = sorted(
        ((m.start(), pattern) for pattern in READERS for m in pattern.finditer(written)),
        key=lambda start: start[0],
    )
    if csl.STARTS.match(written) and all(pattern is csl.FOLLOWS for _, pattern in starts):
        return list(csl.read(written))
    # A table comes first, since its cells can hold anything.
    rows = sheets.read_text(written, before=starts[0][0] if starts else len(written))
    if rows is not None:
        return rows
    return list(_by_format(written, starts) if starts else plain.read(written))


def _by_format(written: str, starts: list[tuple[int, re.Pattern[str]]]) -> Iterator[Record]:
    """A file may be several exports joined, so each run of one format goes to its own reader."""
    runs = [s for n, s in enumerate(starts) if not n or s[1] is not starts[n - 1][1]]
    edges, line = [0, *(position for position, _ in runs[1:]), len(written)], 1
    for (_, pattern), start, end in zip(runs, edges, edges[1:], strict=False):
        yield from READERS[pattern](written[start:end], line)
        line += written.count("\n", start, end)
