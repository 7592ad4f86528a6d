"""Reference files, recognised by their content. Every record comes out, read or reported."""

import re
from collections.abc import Iterator

from arena.base import text
from arena.base.refusals import Refusal
from arena.evidence import identifiers
from arena.evidence.references import bibtex, csl, tagged
from arena.evidence.references.records import Broken, Record
from arena.evidence.works import Work

__all__ = ["MOST_BYTES", "Broken", "Record", "read"]

MOST_BYTES = 50_000_000
READERS = {
    bibtex.STARTS: bibtex.read,
    tagged.RIS_STARTS: tagged.read_ris,
    tagged.MEDLINE_STARTS: tagged.read_medline,
}
NOT_REFERENCES = (
    "This holds no references. Give BibTeX, RIS, PubMed’s MEDLINE text, CSL-JSON, "
    "or plain text with identifiers."
)


def read(content: bytes) -> list[Record]:
    # Files that were joined together have a byte order mark at each seam.
    written = text.decode(content).replace("\ufeff", "")
    if csl.STARTS.match(written):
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
    seen = set()
    for number, line, found in entries:
        for identifier in found if is_a_list else identifiers.find(line):
            if identifier not in seen:
                seen.add(identifier)
                yield Work(refs=(identifier.ref,))
        if is_a_list and not found and re.search(r"\d", line):
            yield Broken(f"line {number}", f"“{text.shorten(line)}” holds no identifier")
