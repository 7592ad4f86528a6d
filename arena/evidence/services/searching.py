"""Searches one service. It takes its turn with the look-ups, and so keeps to the same rate."""

import json
from collections.abc import Callable
from dataclasses import dataclass, field
from typing import Any

from arena.base.text import listing, one_line, shorten
from arena.evidence.services import crossref, europepmc, pubmed
from arena.evidence.services.calling import RequestRefused, body_of, entrez, get, polite
from arena.evidence.services.pacing import ServiceTurn, claim_soon
from arena.evidence.services.queries import LiteratureQuery, SearchKind
from arena.evidence.works import Publication

MOST_RESULTS = 20
# Of a paper's links, so many are tried against the filters.
MOST_LINKS = 100
LINKS = {
    SearchKind.CITING.value: "pubmed_pubmed_citedin",
    SearchKind.SIMILAR.value: "pubmed_pubmed",
}


@dataclass(frozen=True)
class ServiceResults:
    total: int = 0
    # The best first.
    works: list[Publication] = field(default_factory=list)
    # What it searched for, if that is not what was asked.
    note: str = ""


def search(service: str, query: LiteratureQuery, most: int = MOST_RESULTS) -> ServiceResults:
    """Or `ServiceUnavailable`."""
    if not (query.terms or query.pmid):
        return ServiceResults()
    claim_soon(service)
    with ServiceTurn(service) as claim:
        return SEARCHES[service](claim, query, most)


def _pubmed(claim: ServiceTurn, query: LiteratureQuery, most: int) -> ServiceResults:
    if query.pmid:
        total, ids = _linked(claim, query)
        is_cut = total > MOST_LINKS and (query.years or query.design)
        note = f"Only PubMed’s first {MOST_LINKS} were tried against the filter." if is_cut else ""
    else:
        found = _esearch(claim, query.for_pubmed(), most)
        ids, note = _ids(found), _dropped(found)
        total = int(found.get("count", len(ids)))
    if not (ids := ids[:most]):
        return ServiceResults(total, [], note)
    claim.pause()
    works = pubmed.read_articles(body_of(entrez("efetch", id=",".join(ids), retmode="xml")))
    by_id = {work.value_of("pmid"): work for work in works}
    return ServiceResults(total, [by_id[pmid] for pmid in ids if pmid in by_id], note)


def _linked(claim: ServiceTurn, query: LiteratureQuery) -> tuple[int, list[str]]:
    """The first of those that are like a paper is the paper itself."""
    relation = LINKS[query.kind]
    reply = entrez("elink", dbfrom="pubmed", id=query.pmid, linkname=relation)
    ids = [pmid for pmid in pubmed.read_links(body_of(reply), relation) if pmid != query.pmid]
    if not (ids and (query.years or query.design)):
        return len(ids), ids
    claim.pause()
    allowed = _ids(_esearch(claim, query.for_pubmed(ids[:MOST_LINKS]), MOST_LINKS))
    return len(ids), [pmid for pmid in ids if pmid in allowed]


def _esearch(claim: ServiceTurn, term: str, most: int) -> dict[str, Any]:
    reply = entrez("esearch", term=term, retmax=str(most), sort="relevance", retmode="json")
    # Its report of a failure can hold a raw newline.
    found: dict[str, Any] = json.loads(body_of(claim.noted(reply)), strict=False)["esearchresult"]
    if "ERROR" in found:
        raise RequestRefused("its search failed")
    return found


def _ids(found: dict[str, Any]) -> list[str]:
    return [str(int(pmid)) for pmid in found["idlist"]]


def _dropped(found: dict[str, Any]) -> str:
    """It leaves out a word that it does not know, and searches for the rest."""
    words = (found.get("errorlist") or {}).get("phrasesnotfound") or []
    if not (words and found["idlist"]):
        return ""
    named = listing(f"“{shorten(one_line(word))}”" for word in words[:5])
    rest = shorten(one_line(found.get("querytranslation", "")), 300)
    return f"PubMed does not know {named}, and searched for the rest: {rest}"


def _europepmc(claim: ServiceTurn, query: LiteratureQuery, most: int) -> ServiceResults:
    """Its list of citations has no filter, so more are asked for where one is to be applied."""
    if not query.pmid:
        asked = {"query": query.for_europepmc(), "resultType": "core", "pageSize": str(most)}
        reply = get("europepmc", "search", {**asked, "format": "json"})
    else:
        size = MOST_LINKS if query.years else most
        asked = {"format": "json", "pageSize": str(size)}
        if (reply := get("europepmc", f"MED/{query.pmid}/citations", asked)).status == 404:
            return ServiceResults()
    total, works = europepmc.read_list(body_of(claim.noted(reply)))
    return ServiceResults(total, list(filter(query.allows, works) if query.pmid else works)[:most])


def _crossref(claim: ServiceTurn, query: LiteratureQuery, most: int) -> ServiceResults:
    asked = {**query.for_crossref(), "rows": str(most), "select": crossref.SELECTED, **polite()}
    total, works = crossref.read_list(body_of(claim.noted(get("crossref", "works", asked))))
    return ServiceResults(total, works[:most])


SEARCHES: dict[str, Callable[[ServiceTurn, LiteratureQuery, int], ServiceResults]] = {
    "pubmed": _pubmed,
    "europepmc": _europepmc,
    "crossref": _crossref,
}
