"""A report's own citation, and the metadata with which it can be deposited for a DOI."""

import json
from datetime import UTC, date
from typing import Any

from arena.base.text import one_line, sentence
from arena.evidence.references.writing import latex
from arena.evidence.works import Publication
from arena.reports.document import day, plain
from arena.reports.queries.people import Contributor
from arena.reports.queries.report import CitableReport

# DataCite's names for kinds of identifier.
RELATED = {"doi": "DOI", "pmid": "PMID", "arxiv": "arXiv"}


def issued(report: CitableReport) -> date:
    return report.document.at.astimezone(UTC).date()


def in_words(report: CitableReport) -> str:
    names = ", ".join(one.name for one in report.authors)
    paper = report.document
    parts = [names, paper.title, f"{report.kind}, report {report.number}"]
    return " ".join(
        [
            *map(sentence, filter(None, parts)),
            f"{report.publisher}, {day(paper.at)}.",
            paper.address,
        ]
    )


def as_bibtex(report: CitableReport) -> str:
    # Only in braces can a name with a comma or an "and" not be taken for another's.
    names = (
        f"{{{latex(one.name)}}}"
        if "," in one.name or " and " in one.name.lower()
        else latex(one.name)
        for one in report.authors
    )
    fields = {
        "title": f"{{{latex(one_line(report.document.title))}}}",
        "author": " and ".join(names),
        "institution": latex(report.publisher),
        "type": latex(report.kind),
        "number": report.number,
        "year": issued(report).year,
        "date": issued(report).isoformat(),
        "url": report.document.address,
        "note": latex(_warnings(report)),
    }
    lines = "".join(f"  {name} = {{{value}}},\n" for name, value in fields.items() if value)
    return f"@techreport{{crux{report.arena}v{report.version},\n{lines}}}\n"


def as_ris(report: CitableReport) -> str:
    tags = [
        ("TY", "RPRT"),
        ("TI", report.document.title),
        *(("AU", one.name) for one in report.authors),
        ("PY", str(issued(report).year)),
        ("DA", f"{issued(report):%Y/%m/%d}"),
        ("PB", report.publisher),
        ("M3", report.kind),
        ("SN", report.number),
        ("AB", report.abstract),
        ("N1", _warnings(report)),
        ("UR", report.document.address),
    ]
    return "".join(f"{tag}  - {one_line(value)}\r\n" for tag, value in tags if value) + "ER  - \r\n"


def as_csl(report: CitableReport) -> str:
    on = issued(report)
    item = {
        "id": report.document.address,
        "type": "report",
        "title": report.document.title,
        "author": [{"literal": one.name} for one in report.authors],
        "issued": {"date-parts": [[on.year, on.month, on.day]]},
        "publisher": report.publisher,
        "genre": report.kind,
        "number": str(report.arena),
        "version": str(report.version),
        "abstract": report.abstract,
        "note": _warnings(report),
        "URL": report.document.address,
    }
    return json.dumps([{k: v for k, v in item.items() if v}], indent=2, ensure_ascii=False)


def as_datacite(report: CitableReport) -> str:
    """The attributes of a DOI in DataCite's JSON. Its repository adds the DOI and a licence."""
    cited = filter(None, (_reference(citation.work) for citation in report.references))
    earlier = {"relatedIdentifier": report.replaces, "relatedIdentifierType": "URL"}
    agents = (one for one in report.contributors if one.is_agent)
    notes = [(report.abstract, "Abstract"), (_warnings(report), "Other")]
    attributes = {
        "types": {"resourceTypeGeneral": "Report", "resourceType": report.kind},
        "titles": [{"title": report.document.title}],
        "creators": list(map(_creator, report.authors))
        or [{"name": report.publisher, "nameType": "Organizational"}],
        "contributors": [{"name": one.name, "contributorType": "Other"} for one in agents],
        "publisher": {"name": report.publisher},
        "publicationYear": str(issued(report).year),
        "dates": [{"date": issued(report).isoformat(), "dateType": "Issued"}],
        "version": str(report.version),
        "descriptions": [{"description": d, "descriptionType": kind} for d, kind in notes if d],
        "relatedIdentifiers": [
            *[earlier | {"relationType": "IsNewVersionOf"}] * bool(report.replaces),
            *cited,
        ],
        "url": report.document.address,
        "schemaVersion": "http://datacite.org/schema/kernel-4",
    }
    return json.dumps(attributes, indent=2, ensure_ascii=False)


def _reference(work: Publication) -> dict[str, str]:
    for kind, name in RELATED.items():
        if value := work.value_of(kind):
            known = {"relatedIdentifier": value, "relatedIdentifierType": name}
            return known | {"relationType": "References"}
    return {}


def _creator(one: Contributor) -> dict[str, Any]:
    orcid = {
        "nameIdentifier": f"https://orcid.org/{one.orcid}",
        "nameIdentifierScheme": "ORCID",
        "schemeUri": "https://orcid.org",
    }
    # A DOI's metadata adds the work to that ORCID record, so a typed iD is not enough.
    return {
        "name": one.name,
        "nameType": "Personal",
        "nameIdentifiers": [orcid] * one.is_orcid_proven,
    }


def _warnings(report: CitableReport) -> str:
    return one_line(" ".join(map(plain, report.document.notices)))
