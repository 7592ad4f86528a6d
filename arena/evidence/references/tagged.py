"""RIS, MEDLINE, and the text of EndNote and Web of Science, which are all lines of tags and values.

They are read here, since the libraries for them drop a record that has no end, and give no lines.
"""

import re
from collections import defaultdict
from collections.abc import Iterator
from dataclasses import dataclass, field

from arena.evidence.references.records import Record, checked
from arena.evidence.services.pubmed import standing_of
from arena.evidence.works import YEAR, Publication, ref_in, work

# A word processor turns the hyphen into a dash.
RIS_STARTS = re.compile(r"^[^\S\n]*TY[^\S\n]{1,3}[-–—][^\S\n]+[A-Za-z]", re.MULTILINE)
RIS_LINE = re.compile(r"\s*([A-Z][A-Z0-9])\s{1,3}[-–—](?:\s+(.*)|$)")
MEDLINE_STARTS = re.compile(r"^[^\S\n]*PMID[-–—][^\S\n]", re.MULTILINE)
MEDLINE_LINE = re.compile(r"\s{0,4}([A-Z]{2,4})\s{0,3}[-–—](?:\s+(.*)|$)")
ENDNOTE_STARTS = re.compile(r"^[^\S\n]*%0[^\S\n]++[A-Za-z].*+\s++%\S\s", re.MULTILINE)
ENDNOTE_LINE = re.compile(r"\s*(%\S)(?:\s+(.*)|$)")
# EndNote's tags, by the one that each field has in RIS.
ENDNOTE_TAGS = {
    **{"TY": "%0", "TI": "%T", "AU": "%A", "PY": "%D", "DA": "%8", "JF": "%J", "T2": "%B"},
    **{"PB": "%I", "DO": "%R", "AN": "%M", "DB": "%~", "DP": "%W", "UR": "%U", "C2": "%2"},
    "C3": "%3",
}
WOS_STARTS = re.compile(r"^PT [A-Z]\s*\n[A-Z][A-Z0-9] ", re.MULTILINE)
WOS_LINE = re.compile(r"([A-Z][A-Z0-9])(?:\s+(.*)|$)")
# A second one of these, further down, belongs to a record that has lost its first line.
ONCE = {"TI", "T1", "STAT"}
RIS_HEADER = {"ER", "EF", "FN", "VR"}
ARTICLES = {"JOUR", "EJOUR", "Journal Article", "Electronic Article", ""}
IN_PUBMED = re.compile(r"\b(?:PUBMED|MEDLINE):?\s?(\d+)", re.IGNORECASE)


@dataclass
class Tagged:
    line: int
    values: dict[str, list[str]] = field(default_factory=lambda: defaultdict(list))

    def all(self, *tags: str) -> list[str]:
        return [value for tag in tags for value in self.values.get(tag, []) if value]

    def first(self, *tags: str) -> str:
        return next(iter(self.all(*tags)), "")


def read_ris(written: str, first_line: int) -> Iterator[Record]:
    for record in _records(written, first_line, RIS_LINE, "TY", "ER"):
        lacks = [tag for tag in ("TY", "ER") if tag not in record.values]
        fault = f"the record has no {' or '.join(lacks)} line" if lacks else ""
        yield checked(from_ris(record), f"line {record.line}", record.first("DO"), fault)


def read_medline(written: str, first_line: int) -> Iterator[Record]:
    for record in _records(written, first_line, MEDLINE_LINE, "PMID", None):
        found = _from_medline(record)
        fault = "" if found.value_of("pmid") else "the record has no PMID"
        fault = fault or ("" if found.title else "the record has no title")
        yield checked(found, f"line {record.line}", fault=fault)


def read_endnote(written: str, first_line: int) -> Iterator[Record]:
    for record in _records(written, first_line, ENDNOTE_LINE, "%0", None):
        as_ris = Tagged(record.line, {tag: record.all(own) for tag, own in ENDNOTE_TAGS.items()})
        fault = "" if "%0" in record.values else "the record has no %0 line"
        yield checked(from_ris(as_ris), f"line {record.line}", as_ris.first("DO"), fault)


def read_web_of_science(written: str, first_line: int) -> Iterator[Record]:
    for record in _records(written, first_line, WOS_LINE, "PT", "ER"):
        lacks = [tag for tag in ("PT", "ER") if tag not in record.values]
        fault = f"the record has no {' or '.join(lacks)} line" if lacks else ""
        in_medline = IN_PUBMED.match(record.first("UT"))
        found = work(
            title=record.first("TI"),
            authors=record.first("AF", "AU", "CA").split("\n"),
            date=record.first("PY", "EA", "PD"),
            venue=record.first("SO"),
            refs=[
                ref_in(record.first("PM") or (in_medline and in_medline[1]), "pmid"),
                ref_in(record.first("DI").replace("\n", ""), "doi"),
            ],
        )
        yield checked(found, f"line {record.line}", record.first("DI"), fault)


def _records(
    written: str, first_line: int, pattern: re.Pattern[str], begins: str, ends: str | None
) -> Iterator[Tagged]:
    record, last = None, [""]
    for number, line in enumerate(written.split("\n"), first_line):
        if not (match := pattern.match(line)):
            if record and line.strip():
                last[-1] = f"{last[-1]}\n{line.strip()}"
            continue
        tag = match[1]
        again = record and tag in ONCE and record.values.get(tag, last) is not last
        # Some programs give a title two lines of RIS. EndNote never does.
        again = again or (record and tag == "%T" and tag in record.values)
        if record and (tag == begins or again):
            yield record
            record = None
        if record is None and tag in RIS_HEADER:
            continue
        record = record or Tagged(number)
        last = record.values[tag]
        last.append((match[2] or "").strip())
        if tag == ends:
            yield record
            record = None
    if record:
        yield record


def from_ris(record: Tagged) -> Publication:
    links = record.all("UR", "L3", "L2", "M3")
    database = " ".join(record.all("DB", "DP")).casefold()
    in_medline = "medline" in database and "embase" not in database
    from_pubmed = "pubmed" in database or "nlm" in database or in_medline
    # Scopus puts an article's PMID in C2. Elsewhere that holds a year or a PMC number.
    is_article = record.first("TY") in ARTICLES and not from_pubmed
    pmids = [
        *record.all("PM", *["AN"] * from_pubmed),
        *(value for value in record.all("C2") if is_article and not YEAR.fullmatch(value)),
        # Embase puts it in C5, which others leave for the user.
        *(value for value in record.all("C5") if re.fullmatch(r"\d{5,8}", value)),
        *record.all("C5") * ("embase" in database),
        *(m[1] for value in record.all("C3", "AN") if (m := IN_PUBMED.search(value))),
    ]
    return work(
        title=record.first("TI", "T1", "CT", "BT"),
        authors=[name for names in record.all("AU", "A1") for name in names.split("\n")],
        date=record.first("PY", "Y1", "DA"),
        venue=record.first("JF", "T2", "JO", "JA", "J2", "PB"),
        refs=[
            *(ref_in(value.split("\n")[0], "pmid") for value in pmids),
            *(ref_in(link, "pmid") for link in links if "pubmed" in link),
            *(ref_in(value, "doi") for value in (*record.all("DO", "DI"), *links)),
            ref_in(record.first("C2"), "pmc"),
            *(ref_in(link, kind) for link in links for kind in ("arxiv", "nct", "dataset")),
        ],
    )


def _from_medline(record: Tagged) -> Publication:
    dois = (value for value in record.all("AID", "LID") if value.endswith("[doi]"))
    retractions, concerns = record.all("RIN", "RRI"), record.all("ECI")
    partly = record.all("PRIN")
    short_names = (re.sub(r" (?=[A-Z]{1,4}$)", ", ", name) for name in record.all("AU"))
    return work(
        title=record.first("TI", "BTI"),
        authors=record.all("FAU") or list(short_names) or record.all("CN"),
        date=record.first("DP"),
        venue=record.first("JT", "TA", "BTI"),
        refs=[
            ref_in(record.first("PMID").split("\n")[0], "pmid"),
            *(ref_in(doi.replace("\n", " ").removesuffix("[doi]"), "doi") for doi in dois),
            ref_in(record.first("PMC"), "pmc"),
        ],
        standing=standing_of(
            record.all("PT"),
            title=record.first("TI", "BTI"),
            retracted=bool(retractions),
            partly=bool(partly),
            concern=bool(concerns),
            retracts=bool(record.all("ROF")),
            corrected=bool(record.all("EIN", "CRI")),
        ),
        notices=(ref_in(notice, "pmid") for notice in (*retractions, *partly, *concerns)),
        types=record.all("PT"),
    )
