"""Reads Europe PMC's replies. Every key of a record is optional."""

import json
import re
from dataclasses import dataclass, replace
from typing import Any

from arena.evidence.designs import suggested_design
from arena.evidence.services.abstracts import from_markup, trials_in
from arena.evidence.services.pubmed import standing_of
from arena.evidence.works import Publication, named, ref_in, tidy, work


@dataclass(frozen=True)
class Availability:
    pmc: str = ""
    # Whether Europe PMC gives out its JATS.
    is_open: bool = False
    # Such as "cc by-nc". An open paper may have none here, and one in its text.
    licence: str = ""


def read_list(reply: bytes) -> tuple[int, list[Publication]]:
    """How many match a search or cite a paper, and those of them that can be cited."""
    total, records = _records(reply)
    return total, [found for found in map(_work, records) if found.refs and found.title]


def read_availability(reply: bytes, ref: str) -> Availability:
    for record in _records(reply)[1]:
        found = _work(record)
        if ref in found.refs and (pmc := found.value_of("pmc")):
            licence = tidy(str(record.get("license", "")))[:40]
            return Availability(pmc, found.access == "open", licence)
    return Availability()


def _records(reply: bytes) -> tuple[int, list[dict[str, Any]]]:
    """An error can come with the status 200, and then has no count."""
    message = json.loads(reply)
    records = _listed(message, "resultList", "result") or _listed(
        message, "citationList", "citation"
    )
    return int(message["hitCount"]), records


def _listed(record: dict[str, Any], outer: str, inner: str) -> list[Any]:
    return list((record.get(outer) or {}).get(inner) or [])


def _work(record: dict[str, Any]) -> Publication:
    in_a_line = str(record.get("pubType") or record.get("citationType") or "").split(";")
    kinds = filter(None, map(str.strip, _listed(record, "pubTypeList", "pubType") or in_a_line))
    types = [kind.title().replace(" Of ", " of ") for kind in kinds]
    notes = _listed(record, "commentCorrectionList", "commentCorrection")
    linked = {str(note.get("type")).casefold() for note in notes}
    title, pmid = str(record.get("title", "")), record.get("source") == "MED" and record.get("id")
    found = work(
        title=title,
        authors=_authors(record),
        date=record.get("pubYear"),
        venue=((record.get("journalInfo") or {}).get("journal") or {}).get("title")
        or record.get("journalTitle")
        or record.get("journalAbbreviation")
        or (record.get("bookOrReportDetails") or {}).get("publisher", ""),
        refs=[
            ref_in(record.get("pmid") or pmid, "pmid"),
            ref_in(record.get("doi"), "doi"),
            ref_in(record.get("pmcid"), "pmc"),
        ],
        standing=standing_of(
            types,
            title=title,
            retracted=bool(linked & {"retraction in", "retracted and republished in"}),
            partly="partial retraction in" in linked,
            concern="expression of concern in" in linked,
            retracts="retraction of" in linked,
            corrected="erratum in" in linked,
        ),
        types=types,
    )
    headings = _listed(record, "meshHeadingList", "meshHeading")
    abstract, is_here = from_markup(record.get("abstractText")), record.get("inEPMC") == "Y"
    return replace(
        found,
        abstract=abstract,
        design=suggested_design(types, (str(one.get("descriptorName")) for one in headings)),
        preprint=record.get("source") == "PPR" or "Preprint" in types,
        trials=trials_in(abstract),
        access="open" if record.get("isOpenAccess") == "Y" else "free" * is_here,
    )


def _authors(record: dict[str, Any]) -> list[str]:
    if listed := _listed(record, "authorList", "author"):
        return [
            named(one.get("lastName"), one.get("firstName") or one.get("initials"))
            or one.get("collectiveName")
            or one.get("fullName", "")
            for one in listed
        ]
    written = str(record.get("authorString", "")).removesuffix(".").split(", ")
    return [re.sub(r" ([A-Z]{1,4})$", r", \1", name) for name in written]
