"""Reference files, recognised by their content. Every record comes out, read or reported."""

import re
from collections.abc import Iterator

from arena.base import text
from arena.base.refusals import Refusal
from arena.evidence import identifiers
from arena.evidence.references import bibtex, csl, tagged
from arena.evidence.references.records import Broken, Record
from arena.evidence.works import Publication

MOST_BYTES = 50_000_000
READERS = {
    bibtex.STARTS: bibtex.read,
    csl.FOLLOWS: csl.read,
    tagged.RIS_STARTS: tagged.read_ris,
    tagged.MEDLINE_STARTS: tagged.read_medline,
}
NUMBERED = re.compile(r"\[?\d{1,4}[.)\]]\s")
OTHER_FORMATS = re.compile(r"^(?:%0 [A-Z]|PT [JBS]$|RT (?:Journal|Book))|\A\s*<\?xml", re.MULTILINE)
OTHER_FORMAT = (
    "This is XML, or EndNote’s, RefWorks’ or Web of Science’s own text, which Crux cannot read. "
    "Export it as RIS or BibTeX."
)
NOT_REFERENCES = (
    "This holds no references. Give BibTeX, RIS, PubMed’s MEDLINE text, CSL-JSON, "
    "or plain text with identifiers."
)


def read(content: bytes) -> list[Record]:
    # Files that were joined together have a byte order mark at each seam.
    written = text.with_newlines(text.decode(content)).replace("\ufeff", "")
    if OTHER_FORMATS.search(written[:2000]):
        raise Refusal("other-format", OTHER_FORMAT)
    if csl.STARTS.match(written) and not any(
        s.search(written) for s in READERS if s is not csl.FOLLOWS
    ):
        records = list(csl.read(written))
    elif any(starts.search(written) for starts in READERS):
        records = list(_by_format(written))
    else:
        records = list(_identifiers(written))
    if not records:
        raise Refusal("no-references", NOT_REFERENCES)
    return records


def _by_format(written: str) -> Iterator[Record]:
    """A file may be several exports joined, so each run of one format goes to its own reader."""
    starts = sorted(
        ((m.start(), pattern) for pattern in READERS for m in pattern.finditer(written)),
        key=lambda start: start[0],
    )
    runs = [s for n, s in enumerate(starts) if not n or s[1] is not starts[n - 1][1]]
    edges, line = [0, *(position for position, _ in runs[1:]), len(written)], 1
    for (_, pattern), start, end in zip(runs, edges, edges[1:], strict=False):
        yield from READERS[pattern](written[start:end], line)
        line += written.count("\n", start, end)


def _identifiers(written: str) -> Iterator[Record]:
    """A bare number is a PMID only in a list of identifiers. In prose it could be anything."""
    lines = [(n, line.strip()) for n, line in enumerate(written.split("\n"), 1) if line.strip()]
    entries = [(n, line, identifiers.find_in_entry(line)) for n, line in lines]
    is_a_list = 2 * sum(bool(found) for *_, found in entries) >= len(entries)
    is_a_bibliography = any(found and NUMBERED.match(line) for _, line, found in entries)
    seen = set()
    for number, line, found in entries:
        for identifier in found if is_a_list else identifiers.find(line):
            if identifier not in seen:
                seen.add(identifier)
                yield Publication(refs=(identifier.ref,))
        is_a_slip = is_a_list and re.fullmatch(r"\S*\d\S*", line)
        if not found and (is_a_slip or (is_a_bibliography and NUMBERED.match(line))):
            yield Broken(f"line {number}", f"“{text.shorten(line)}” holds no identifier")
