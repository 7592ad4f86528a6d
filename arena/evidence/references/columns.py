"""What reference managers and databases call their columns, and the work that a row describes."""

import re
import unicodedata
from collections.abc import Iterable

from arena.base import tables, text
from arena.evidence import identifiers
from arena.evidence.references import authors
from arena.evidence.references.records import Record, checked
from arena.evidence.works import ref_in, work

# The best first. Those of two letters are Web of Science's and Ovid's.
HEADINGS = {
    "title": "title article_title document_title item_title paper_title study_title "
    "primary_title ti display_name",
    "authors": "authors author author_names author_full_names af au creators editor",
    "year": "publication_year year published_year pub_year py yr publication_date "
    "date_of_publication date",
    "venue": "source_title publication_title journal journal_book journal_title journal_name "
    "publication secondary_title so jn source publisher",
    "doi": "doi dois item_doi article_doi digital_object_identifier di do",
    "pmid": "pmid pmids pubmed_id pubmed medline_pmid pubmed_identifier ids_pmid pm",
    "pmc": "pmcid pmc pubmed_central_id",
    "link": "url link doi_link doi_url full_text_link article_url identifier nct_number",
    "extra": "extra",
}
NAMES = {part: headings.replace("_", "").split() for part, headings in HEADINGS.items()}
PARTS = {name: part for part, names in NAMES.items() for name in names}
IDENTIFYING = {"doi", "pmid", "pmc", "link"}
NOTHING = re.compile(r"(?:n/?a|#n/a|nan|none|null|0|\W)?", re.IGNORECASE)
# A spreadsheet may group a number's digits, give it decimals, or guard it as text.
NUMBER = re.compile(
    r"""(?:'|=")?(?:([1-9]\d{0,8})(?:[.,]00?)?|([1-9]\d{0,2}(?:[,. '’]\d{3}){1,2})(?:[.,]00)?)"?""",
    re.ASCII,
)
# Zotero keeps whatever it has no field for as lines of its Extra.
NOTED = re.compile(r"^(?:PMID|PMCID|DOI|arXiv):.*", re.MULTILINE | re.IGNORECASE)


def heading(cell: str) -> str:
    return re.sub(r"[\W_]+", "", tables.column_name(cell[:60]))


def name_references(headings: Iterable[str]) -> bool:
    """A title alone could be anything's."""
    parts = {PARTS[name] for name in headings if name in PARTS}
    return bool(parts & IDENTIFYING) or ("title" in parts and len(parts) > 1)


def record_of(cells: Iterable[tuple[str, str]], place: str) -> Record:
    """From each of a row's cells, with its heading."""
    filled = {name: cell for name, cell in reversed(list(cells)) if name in PARTS and cell.strip()}

    def every(part: str) -> list[str]:
        given = (filled[name] for name in NAMES[part] if name in filled)
        tidied = (text.visible(cell, tables.UNCALCULATED).strip() for cell in given)
        if part not in ("title", "venue"):  # In those, a raised digit has a meaning.
            tidied = (unicodedata.normalize("NFKC", cell) for cell in tidied)
        return [cell for cell in tidied if not NOTHING.fullmatch(cell)]

    def first(part: str) -> str:
        return next(iter(every(part)), "")

    noted = "\n".join([*every("link"), *NOTED.findall(first("extra"))])
    pmid, pmc = first("pmid"), first("pmc")
    found = work(
        title=first("title"),
        authors=authors.split(first("authors")),
        date=[_whole_number(cell) or cell for cell in every("year")],
        venue=first("venue"),
        refs=[
            _pmid(pmid),
            ref_in(first("doi"), "doi"),
            ref_in(f"PMC{pmc}" if pmc.isdigit() else pmc, "pmc"),
            *(identifier.ref for identifier in identifiers.find(noted[:2000])),
        ],
    )
    needed = (cell for name, cell in filled.items() if PARTS[name] in ("title", "doi", "pmid"))
    fault = ""
    if tables.UNCALCULATED in needed:
        fault = "a formula has no value yet. Open the file in a spreadsheet, and save it"
    elif pmid and not _pmid(pmid):
        fault = f"“{text.shorten(pmid)}” is not a PMID"
    elif sum(one.kind == "doi" for one in identifiers.find(first("doi")[:2000])) > 1:
        fault = "the row has more than one DOI"
    return checked(found, place, first("doi"), fault)


def _whole_number(cell: str) -> str:
    number = NUMBER.fullmatch(cell)
    return re.sub(r"\D", "", number[1] or number[2]) if number else ""


def _pmid(cell: str) -> str | None:
    if number := _whole_number(cell):
        return f"pmid:{number}"
    # Cochrane writes "PUBMED 123".
    named = identifiers.find(re.sub(r"(?i)^pubmed (?=\d)", "PMID ", cell[:2000]))
    return next((one.ref for one in named if one.kind == "pmid"), None)
