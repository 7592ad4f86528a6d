"""A made-up literature, as the services would give it."""

import json
import re

from django.core.files.uploadedfile import SimpleUploadedFile

from arena.evidence import texts
from arena.evidence.services.searching import SEARCHES
from arena.literature.actions import attaching, rechecking, searching
from tests.cast import cite
from tests.evidence.papers import JATS, pdf
from tests.services import article, settle

# An open paper, one whose licence bars commercial use, and one that has only its abstract.
OPEN, RESTRICTED, CLOSED = "pmid:70000201", "pmid:70000202", "pmid:70000203"
TITLES = {
    OPEN: "Tea for sleep",
    RESTRICTED: "Cocoa for sleep",
    CLOSED: "Coffee and waking at night",
}
TRUE = "Tea did not significantly reduce waking in the first week"
ALTERED = "Tea did significantly reduce waking in the first week"
ABSTRACT = "Of 120 adults, those who drank it slept 14 minutes longer."
IN_THE_PDF = "Waking rose by 12% in the second week of the trial."
DESCRIBED = f"""<Abstract><AbstractText>{ABSTRACT}</AbstractText></Abstract>
    <DataBankList><DataBank><AccessionNumberList><AccessionNumber>NCT00000042</AccessionNumber>
    </AccessionNumberList></DataBank></DataBankList></Article>"""
LICENCE = """<permissions><copyright-statement>© 2020 The Test Group</copyright-statement>
    <license xmlns:xlink="http://www.w3.org/1999/xlink"
    xlink:href="https://creativecommons.org/licenses/{}/4.0/"/></permissions></article-meta>"""


def trial(ref, title=None, **more):
    written = article(ref[5:], title or TITLES[ref], **more).replace("</Article>", DESCRIBED)
    return written.replace("Journal Article", "Randomized Controlled Trial")


def record(ref, **more):
    """Europe PMC's."""
    about = {
        "title": TITLES.get(ref, "A study"),
        "authorString": "The Test Group.",
        "pubYear": "2020",
    }
    return {"source": "MED", "id": ref[5:], "pmid": ref[5:], **about, **more}


def listing(*records):
    return json.dumps({"hitCount": len(records), "resultList": {"result": records}})


def esearch(*refs, **more):
    found = {"count": str(len(refs)), "idlist": [ref[5:] for ref in refs], **more}
    return json.dumps({"esearchresult": found})


def crossref_list(*items):
    return json.dumps({"message": {"total-results": len(items), "items": items}})


def stock(services):
    """Every search finds all three. Europe PMC names no licence, as it often does not."""
    records = {ref: record(ref) for ref in TITLES}
    for ref, pmc, licence in ((OPEN, "PMC7000201", "by"), (RESTRICTED, "PMC7000202", "by-nc")):
        records[ref] |= {"pmcid": pmc, "isOpenAccess": "Y"}
        text = JATS.replace("</article-meta>", LICENCE.format(licence))
        services.replies[f"/europepmc/{pmc}/fullTextXML"] = text.replace(
            "Tea for sleep", TITLES[ref]
        )

    def search(query):
        named = re.match(r"EXT_ID:(\d+)", query["query"])
        return listing(*(one for one in records.values() if not named or one["id"] == named[1]))

    services.articles |= {ref[5:]: trial(ref) for ref in TITLES}
    services.replies["/europepmc/search"] = search
    services.replies["/pubmed/esearch.fcgi"] = esearch(*TITLES)
    services.replies["/crossref/works"] = crossref_list()
    return services


def work(clock):
    """Let the worker do all that is waiting."""
    for service in SEARCHES:
        clock.forward(seconds=1)
        while searching.answer_next(service):
            clock.forward(seconds=1)
    settle(clock)
    for _ in range(10):
        if not texts.fetch_what_is_due():
            break
        clock.forward(seconds=1)
    rechecking.check_where_texts_came()


def fetched(clock, person, *refs):
    for ref in refs:
        searching.fetch(actor=person, ref=ref)
    work(clock)


def whole_pdf(*lines, title=TITLES[CLOSED]):
    rest = [
        f"Volunteer {n} drank what they were given, and went to bed as usual." for n in range(150)
    ]
    return pdf([title, "Results", *(lines or [IN_THE_PDF])], rest[:50], rest[50:100], rest[100:])


def own_pdf(*lines, **more):
    return SimpleUploadedFile("mine.pdf", whole_pdf(*lines, **more))


def attach(debate, person, ref=CLOSED, file=None):
    return attaching.attach(actor=person, arena=debate.arena, ref=ref, file=file or own_pdf())


def quoting(debate, role, ref, quote, **more):
    return debate.argue(role, citations=[cite(ref, quote=quote)], **more)


def sealed_checks(turn):
    return [check for cited in turn.values["citations"] for check in cited.get("checks", [])]
