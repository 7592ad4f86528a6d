"""Citing, checking and retracting sources, and who may know of them."""

from django.core.files.uploadedfile import SimpleUploadedFile

from arena.evidence import references
from arena.evidence.identifiers import Identifier
from arena.process.actions import answering, remedies
from arena.web.queries.hints import hints
from tests.cast import Debate, cite, refused, words
from tests.governance.senate import findings
from tests.knowledge.debates import bearer, check, debated
from tests.services import article, settle
from tests.web.test_pages import queries

PMID, DOI = "pmid:101", "doi:10.5555/trial"


def page_of(ref):
    return Identifier.from_ref(ref).page


def test_a_pasted_identifier_is_filled_in_and_its_writer_warned(
    debate, people, services, clock, signed_in
):
    services.articles["101"] = article(101, "A withdrawn trial", retracted=True)
    client, address = signed_in(people.theorist), debate.play_to("theorist").url("answer/theorist/")
    form = {"argument": "See PMID 101 and PMID 102."}

    assert "Looking it up" in client.post(f"{address}draft/", form).content.decode()
    settle(clock)

    status = words(client.get("/evidence/status/", {"ref": PMID}))
    assert "A withdrawn trial The Test Group · Test Journal · 2020" in status
    page = words(client.get(address))
    assert "PMID 101 has been retracted." in page and "PMID 102 was not found." in page


def test_a_service_that_is_down_blocks_nothing_and_details_can_be_typed(
    debate, people, services, clock, signed_in
):
    services.replies["/pubmed/efetch.fcgi"] = 503, "", {}
    debate.play_to("theorist").argue("theorist", citations=[cite(PMID)])
    settle(clock)
    client = signed_in(people.theorist)

    typed = {"identifier": "101", "title": "As typed", "authors": "Test, One", "year": 2019}
    page = words(client.post("/evidence/add/", typed, follow=True))

    assert debate.phase == "skeptic" and "As typed Test, One · 2019" in page
    assert "Well formed yes" in page and "Found not yet PubMed: it answered with error 503" in page
    assert "Checked by a person no" in page


def test_one_entry_shows_where_it_was_cited_as_far_as_the_viewer_may_see(
    people, services, clock, signed_in
):
    services.articles["101"] = article(101, doi="10.5555/trial")
    secret = {"question": "A private matter", "audience": "invited"}
    for terms, cited in (
        ({"audience": "public"}, [cite(PMID, title="Quite another paper")]),
        (
            secret,
            [cite(DOI, stance="contradicts"), cite("pmid:999", title="Only cited in private")],
        ),
    ):
        Debate(people, **terms).play_to("theorist").argue("theorist", citations=cited)
    settle(clock)
    insider, outsider = signed_in(people.skeptic), signed_in(people.outsider)

    assert "A private matter contradicts" in words(insider.get(page_of(PMID)))
    assert "2 sources" in words(insider.get("/evidence/"))
    page = words(outsider.get(page_of(DOI)))
    assert "A private matter" not in page and "supports" in page and "title differs" in page
    assert "1 source" in words(outsider.get("/evidence/"))
    assert "0 sources" in words(outsider.get("/evidence/", {"q": "private"}))
    assert outsider.get(page_of("pmid:999")).status_code == 404
    assert outsider.get("/api/v1/evidence", headers=bearer(people.outsider)).json()["count"] == 1


def test_the_library_makes_as_many_queries_for_many_sources(debate, people, signed_in):
    client = signed_in(None)
    Debate(people, audience="public").play_to("skeptic")
    few = queries(client, "/evidence/")

    many = [cite(f"pmid:{n}") for n in range(1, 30)]
    Debate(people, audience="public").play_to("theorist").argue("theorist", citations=many)

    assert queries(client, "/evidence/") == few


def test_a_new_retraction_reaches_the_outcome_the_hypothesis_and_the_chair(
    people, services, clock, signed_in
):
    ref = cite()["ref"]
    services.articles[ref[5:]] = article(ref[5:], "The pivotal trial")
    debate = debated(people, {"argument": f"It works {ref}."})
    settle(clock)
    services.articles[ref[5:]] = article(ref[5:], "The pivotal trial", retracted=True)
    clock.forward(days=7)
    settle(clock)
    settle(clock)

    client = signed_in(people.chair)
    for address in (debate.url(), debate.arena.inquiry.hypothesis.get_absolute_url()):
        assert "Retracted: The pivotal trial" in words(client.get(address))
        assert "Reopen the question" in words(client.get(address))
    assert "The Test Group 2020 (retracted)" in words(client.get(debate.url("report/")))
    assert "Retracted" in client.get(debate.url("export.bib")).content.decode()
    assert people.chair.notices.filter(text__contains="has been retracted").count() == 1
    assert "The pivotal trial”: retracted" in words(client.get(debate.url("follow-up/reopen/")))
    assert debate.arena.snapshots.get().sources[0]["seen"] == [] and findings() == []


def test_who_checks_a_citation_and_what_the_judge_then_sees(debate, people, reviewer, signed_in):
    quoted = cite(PMID, quote="It fell by a quarter", locator="Table 2")
    debate.play_to("theorist").argue("theorist", citations=[quoted, cite(DOI)])
    with refused("own-case"):
        check(debate, people.skeptic, "disputed", PMID)
    with refused("not-reviewer", "@citations"):
        check(debate, people.outsider, "verified", PMID)
    with refused("not-presiding"):
        check(debate, reviewer, "rejected", PMID)

    turn = debate.arena.contributions.last().key
    form = {"verdict": "verified", "text": ""}
    signed_in(reviewer).post(debate.url(f"check/{turn}/?source={PMID}"), form)
    check(debate, reviewer, "reproduced", PMID)
    check(debate, people.chair, "rejected", DOI)
    debate.play_to("synthesizer")
    check(debate, reviewer, "disputed", PMID)

    frozen = {source["ref"]: source["seen"] for source in debate.arena.snapshots.get().sources}
    assert frozen == {PMID: ["verified", "reproduced"], cite()["ref"]: []}
    with refused("invalid", "only the frozen evidence"):
        debate.argue("synthesizer", citations=[cite(DOI)])
    page = words(signed_in(people.outsider).get(debate.url("evidence/")))
    assert "disputed reproduced “It fell by a quarter” Table 2" in page
    assert findings() == []


def test_a_withheld_turn_leaves_the_library(debate, people, signed_in):
    said = debate.play_to("theorist").argue("theorist", citations=[cite(PMID, title="Rude words")])
    client = signed_in(people.outsider)
    assert "Rude words" in words(client.get("/evidence/"))

    remedies.withhold(debate.arena, said, "Rude.", by=people.administrator)

    assert "Rude words" not in words(client.get("/evidence/"))


def test_an_arenas_references_export_and_its_files_go_to_its_audience(people, clock, signed_in):
    debate = Debate(people, audience="invited").play_to("theorist")
    file = debate.do(
        answering.upload, people.theorist, file=SimpleUploadedFile("plot.svg", b"<svg/>")
    )
    said = debate.argue("theorist", data=file.digest, citations=[cite(DOI, title="50% & more")])
    client, address = signed_in(people.skeptic), debate.url(f"files/{said.key}/data/")

    for form in ("bib", "ris"):
        [read] = references.read(client.get(debate.url(f"export.{form}")).content)
        assert (read.title, read.refs) == ("50% & more", (DOI,))
    assert "plot.svg" in words(client.get(debate.url("evidence/")))
    assert client.get(address)["Content-Disposition"].startswith("attachment")
    assert signed_in(people.outsider).get(address).status_code == 404


def test_hints_are_plain_and_never_block(debate, people, signed_in):
    long = " ".join(f"word{n}" for n in range(40))
    debate.play_to("theorist").argue(
        "theorist", argument=long, citations=[cite(PMID, label="Big 2020")]
    )
    access = debate.access(people.skeptic)
    thin = {
        "argument": f"{long} again",
        "citations": [cite(DOI, stance="contradicts", design="animal")],
    }
    sound = {
        "argument": "No.",
        "citations": [cite(DOI, stance="contradicts"), cite(PMID, stance="context")],
    }

    assert hints(access, access.state.phase, thin) == [
        "This rests on one study. Is there another that agrees with it?",
        "This cites only cell or animal work. Say how far you expect it to carry over.",
        "This leaves contrary evidence unanswered: Big 2020.",
        "This largely repeats an earlier turn: Theorist.",
    ]
    assert hints(access, access.state.phase, sound) == []
    saved = signed_in(people.skeptic).post(debate.url("answer/skeptic/draft/"), {"argument": long})
    assert "largely repeats" in saved.content.decode()
    assert debate.argue("skeptic", **thin).pk


def test_a_retraction_is_told_once_its_citation_shows_and_not_to_those_who_knew(
    debate, people, services, clock
):
    said = debate.play_to("theorist").argue("theorist", citations=[cite(PMID)])
    stone = remedies.withhold(debate.arena, said, "Rude.", by=people.administrator)
    services.articles["101"] = article(101, retracted=True)
    settle(clock)
    later = Debate(people).play_to("theorist")
    later.argue("theorist", citations=[cite(PMID)])
    assert not debate.arena.alerts.exists()

    remedies.restore(debate.arena, stone, "It was not.", by=None)
    settle(clock)

    assert (debate.arena.alerts.count(), later.arena.alerts.count()) == (1, 0)


def test_pages_that_show_sources_link_to_the_disclaimer_of_ncbi(debate, people, signed_in):
    client = signed_in(people.outsider)
    for path in ("/evidence/", "/hypotheses/", debate.url()):
        assert 'href="https://www.ncbi.nlm.nih.gov/About/disclaimer.html"' in client.get(path).text
