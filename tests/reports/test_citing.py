"""Citations, the tags that Zotero reads, the bundle to deposit, and a statement of service."""

import json
from io import BytesIO
from zipfile import ZipFile

import bibtexparser
from bs4 import BeautifulSoup
from django.core.management import call_command

from arena.base import rates
from arena.base.clock import now
from tests.cast import Debate, Review, words
from tests.reports.cast import at, pdf_words
from tests.web.test_api import Api

AUTHORS = ["Test Chair", "Test Theorist", "Test Skeptic", "Test Expert", "Test Synthesizer"]


def test_every_format_cites_the_same_work(people, clock, reader):
    people.expert.name = "Test and Co, {Expert}"
    people.expert.save()
    debate = Debate(people, question="Is 50% of R&D {wasted}?").play_to(None)
    address, year = f"http://testserver{at(debate)}", now().year
    authors = [name.replace("Test Expert", people.expert.name) for name in AUTHORS]
    bib, ris, csl = (reader.get(at(debate, f"report.{one}")) for one in ("bib", "ris", "json"))
    page = BeautifulSoup(reader.get(at(debate)).content, "lxml")

    def tags(name):
        return [tag["content"] for tag in page.find_all("meta", attrs={"name": name})]

    [entry], [item] = bibtexparser.parse_string(bib.text).entries, json.loads(csl.text)
    assert (entry.entry_type, entry["url"], entry["year"]) == ("techreport", address, str(year))
    assert entry["title"] == r"{Is 50\% of R\&D \textbraceleft{}wasted\textbraceright{}?}"
    assert "Test Skeptic and {Test and Co, " in entry["author"]
    lines = ris.text.split("\r\n")
    assert (lines[0], lines[-2]) == ("TY  - RPRT", "ER  - ") and f"UR  - {address}" in lines
    assert [line[6:] for line in lines if line.startswith("AU")] == authors
    assert (item["type"], item["title"], item["URL"]) == ("report", debate.arena.question, address)
    assert [one["literal"] for one in item["author"]] == tags("citation_author") == authors
    assert tags("citation_title") == [debate.arena.question]
    assert tags("citation_pdf_url") == [f"{address}report.pdf"]
    assert page.find("meta", property="og:image")["content"] == f"{address}report.png"
    found = Api(people.outsider).get(f"arenas/{debate.arena.pk}/report")
    assert (found["address"], [one["name"] for one in found["contributors"]]) == (address, authors)


def test_the_bundle_has_datacite_s_required_fields_and_a_record_that_verifies(
    concluded, reader, clock, tmp_path
):
    bundle = ZipFile(BytesIO(reader.get(at(concluded, "report.zip")).content))
    bundle.extractall(tmp_path)
    about = json.loads(bundle.read("datacite.json"))

    assert bundle.namelist() == [
        *("report.pdf", "report.docx", "record.json", "references.bib", "datacite.json")
    ]
    assert [one["name"] for one in about["creators"]] == AUTHORS
    assert about["titles"] == [{"title": concluded.arena.question}]
    assert (
        about["publisher"],
        about["publicationYear"],
        about["types"]["resourceTypeGeneral"],
    ) == (
        {"name": "Crux, testserver"},
        str(now().year),
        "Report",
    )
    assert [one["relatedIdentifier"] for one in about["relatedIdentifiers"]] == [
        *("36449413", "37459141")
    ]
    digest = concluded.outcome.results.first().digest
    assert digest in pdf_words(bundle.read("report.pdf")) and digest.encode() in bundle.read(
        "record.json"
    )
    call_command("verify", str(tmp_path / "record.json"))


def test_one_address_cannot_keep_the_server_typesetting(concluded, reader, settings, monkeypatch):
    settings.COUNTS_REQUESTS = True
    monkeypatch.setattr(rates, "MOST_TYPESET", 1)
    asked = (reader.get(at(concluded, "report.png"), REMOTE_ADDR="192.0.2.7") for _ in range(2))

    assert [response.status_code for response in asked] == [200, 429]


def test_a_statement_of_service_names_only_what_was_public(people, clock, signed_in):
    Debate(people, question="An open claim", audience="public").play_to(None)
    Debate(people, question="A private claim", audience="invited").play_to(None)
    Debate(people, question="An unfinished claim").play_to("expert")
    Review(people, question="A reviewed paper").play_to("decision").rule("accept")
    own, year = signed_in(people.skeptic), now().year

    for text in (words(own.get("/service/")), pdf_words(own.get("/service/statement.pdf").content)):
        assert "Test Skeptic has served in 3 proceedings" in text and "An open claim" in text
        assert f"{year} Peer review Reviewer 1 {year} Four-persona debate Skeptic 1" in text
        assert not any(said in text for said in ("A private claim", "unfinished", "A reviewed"))
    rows = Api(people.skeptic).get("service")["rows"]
    assert [row["role"] for row in rows] == ["Skeptic", "Reviewer", "Skeptic"]
    assert "served in 0 proceedings" in words(signed_in(people.outsider).get("/service/"))
