"""EndNote's XML and PubMed's. Record by record, so that a broken one does not take the rest."""

import re
from collections.abc import Iterator
from xml.etree.ElementTree import ParseError

from defusedxml.ElementTree import fromstring

from arena.base import text
from arena.evidence.references import tagged
from arena.evidence.references.records import Broken, Record, checked
from arena.evidence.services import pubmed

STARTS = re.compile(r"\s*<[?!A-Za-z]")
SETS = re.compile(r"<(?:records|PubmedArticleSet)[\s>]")
RECORD = re.compile(r"<(record|PubmedArticle|PubmedBookArticle)[\s>]")
# EndNote's fields, by the tag that each has in RIS.
PATHS = {
    "TI": "titles/title",
    "AU": "contributors/authors/author",
    "PY": "dates/year",
    "DA": "dates/pub-dates/date",
    "JF": "periodical/full-title",
    "T2": "titles/secondary-title",
    "PB": "publisher",
    "DO": "electronic-resource-num",
    "AN": "accession-num",
    "DB": "remote-database-name",
    "DP": "remote-database-provider",
    "UR": "urls/*/url",
    "C2": "custom2",
    "C3": "custom3",
    "C5": "custom5",
}


def read(written: str) -> Iterator[Record]:
    starts, line, position = list(RECORD.finditer(written)), 1, 0
    ends = [start.start() for start in starts[1:]]
    for number, (start, end) in enumerate(zip(starts, [*ends, len(written)], strict=False), 1):
        line, position = line + written.count("\n", position, start.start()), start.start()
        # EndNote writes the whole file on one line.
        place = f"record {number}, line {line}"
        body, closing, _ = text.plain(written[position:end]).partition(f"</{start[1]}>")
        try:
            record = (_from_endnote if start[1] == "record" else _from_pubmed)(
                body + closing, place
            )
        except (ParseError, ValueError):
            record = Broken(place, "this is not valid XML")
        yield record


def _from_pubmed(written: str, place: str) -> Record:
    [found] = pubmed.read_articles(f"<PubmedArticleSet>{written}</PubmedArticleSet>".encode())
    return checked(found, place)


def _from_endnote(written: str, place: str) -> Record:
    element, record = fromstring(written), tagged.Tagged(0)
    for tag, path in PATHS.items():
        record.values[tag] = [text.one_line("".join(e.itertext())) for e in element.iterfind(path)]
    record.values["TY"] = [kind.get("name", "") for kind in element.iterfind("ref-type")]
    return checked(tagged.from_ris(record), place, record.first("DO"))
