"""Whatever a member does with an identifier, they cannot tell that it was typed elsewhere."""

import re

import pytest
from django.core.files.uploadedfile import SimpleUploadedFile
from django.urls import reverse

from arena.evidence import imports
from arena.evidence.source_cache import SourceCache
from arena.knowledge.actions import artifacts
from arena.process.actions import comments
from tests.cast import Debate, cite, words
from tests.services import article, crossref_work, settle
from tests.web.test_api import Api

TYPED, FRESH = "pmid:70000101", "pmid:70000202"
TITLE = "A secret lead"


@pytest.fixture(autouse=True)
def _typed_in_private(people, clock, services):
    for ref in (TYPED, FRESH):
        services.articles[ref[5:]] = article(ref[5:], TITLE, retracted=True)
    private = Debate(people, audience="invited").play_to("theorist")
    private.argue("theorist", citations=[cite(TYPED)])
    settle(clock)
    services.asked.clear()


@pytest.fixture
def own(people, clock):
    """A debate in which the outsider argues."""
    return Debate(people, seats={"theorist": people.outsider}).play_to("theorist")


def test_a_draft_waits_for_a_look_up_of_its_own(own, people, clock, services, signed_in):
    client = signed_in(people.outsider)

    def status(ref):
        return words(client.get("/evidence/status/", {"ref": ref}))

    def drafted(ref):
        form = {"argument": f"See {ref}.", "_do": "preview"}
        return words(client.post(own.url("answer/theorist/"), form))

    def checked(ref):
        answer = {"answer": {"argument": "==A.==", "citations": [cite(ref)]}}
        turn = f"turns/{own.arena.pk}.{own.stage.number}/validate"
        return Api(people.outsider).post(turn, answer)["warnings"]

    assert (status(TYPED), checked(TYPED)) == (status(FRESH), [])
    assert drafted(TYPED).replace(TYPED[5:], FRESH[5:]) == drafted(FRESH)
    assert status(TYPED) == status(FRESH) == "Looking it up…"
    settle(clock)
    assert {*services.asked[0][1]["id"].split(",")} == {TYPED[5:], FRESH[5:]}
    assert TITLE in status(TYPED) and checked(TYPED) == [f"PMID {TYPED[5:]} has been retracted."]


def by_adding(own, people, ref):
    Api(people.outsider).post("evidence", {"identifier": ref})


def by_importing(own, people, ref):
    imports.start(actor=people.outsider, file=SimpleUploadedFile("a.txt", ref.encode()))
    imports.run_imports()


def by_citing(own, people, ref):
    if own.phase == "theorist":
        own.argue("theorist", citations=[cite(TYPED), cite(FRESH)])


def by_proposing(own, people, ref):
    Debate(people, proposer=people.outsider, accept=False, background=f"See {ref}.")


@pytest.mark.parametrize("bring_in", [by_adding, by_importing, by_citing, by_proposing])
def test_the_library_shows_nothing_sooner(bring_in, own, people, clock, signed_in):
    api = Api(people.outsider)

    def shown(ref):
        [source] = api.get(f"evidence?q={ref}")["items"]
        page = words(signed_in(people.outsider).get(f"/evidence/{source['key']}/"))
        told = [source[key] for key in ("lookup", "standing", "year", "authors", "flags")]
        return told, page.replace(ref[5:], "")

    def searched():
        return [
            len(api.get(f"evidence?{query}")["items"]) for query in ("q=secret", "only=flagged")
        ]

    for ref in (TYPED, FRESH):
        bring_in(own, people, ref)
    assert shown(TYPED) == shown(FRESH) and searched() == [0, 0]
    settle(clock)
    assert TITLE in shown(TYPED)[1] and searched() == [2, 2]


def test_a_mention_is_not_flagged_on_the_strength_of_a_private_arena(own, people, clock, signed_in):
    content = artifacts.Content("A note", f"See {TYPED}.", "members")
    note = artifacts.create(actor=people.outsider, kind="analysis", content=content)
    client, page = signed_in(people.outsider), reverse("artifact", args=[note.pk])
    assert "(retracted)" not in words(client.get(page))
    settle(clock)
    assert "(retracted)" in words(client.get(page))
    assert SourceCache(own.arena.pk).flagged_sources == {}
    own.argue("theorist", citations=[cite(TYPED)])
    assert SourceCache(own.arena.pk).flagged_sources == {TYPED: "retracted"}


def test_a_doi_finds_its_pmid_whether_or_not_anyone_has_typed_that(people, clock, services):
    services.replies["/crossref/works/10.5555/trial"] = crossref_work("10.5555/trial", "A trial")
    services.replies["/pubmed/esearch.fcgi"] = '{"esearchresult": {"idlist": ["303"]}}'
    services.articles["303"] = article(303, "A trial", doi="10.5555/trial")
    api = Api(people.outsider)
    key = api.post("evidence", {"identifier": "10.5555/trial"})["key"]
    settle(clock)
    assert api.get(f"evidence/{key}")["refs"] == ["pmid:303", "doi:10.5555/trial"]


def test_an_arena_shows_nothing_sooner(own, people, clock, signed_in):
    own.argue("theorist", argument=f"See {TYPED}.", citations=[cite(TYPED)])
    client = signed_in(people.outsider)

    def shown():
        return "".join(words(client.get(own.url(page))) for page in ("", "evidence/", "export.bib"))

    assert TITLE not in shown() and "retracted" not in shown()
    settle(clock)
    assert TITLE in shown() and "retracted" in shown()


@pytest.mark.parametrize("kind", ["correction", "question"])
def test_what_a_comment_cites_is_looked_up_afresh_and_flagged(kind, own, people, clock, signed_in):
    said, text = own.argue("theorist"), f"See PMIDs {TYPED[5:]} and {FRESH[5:]}."
    if kind == "correction":
        own.do(comments.correct, people.outsider, contribution=said.key, text=text)
    else:
        own.do(comments.comment, people.outsider, kind=kind, text=text)

    def flagged():
        page = signed_in(people.outsider).get(own.url("")).text
        return [ref for ref in (TYPED, FRESH) if re.search(rf'"{ref}">[^<]*\(retracted\)', page)]

    assert flagged() == []
    settle(clock)
    assert flagged() == [TYPED, FRESH]
    assert own.arena.cited.filter(ref=FRESH).exists() == (kind == "correction")
