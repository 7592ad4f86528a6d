"""A private report, shown to an outsider by a link."""

from urllib.parse import urlsplit

import pytest

from arena.base.logs import SECRET_IN_PATH
from arena.labs.actions import members as labs
from arena.records.database import findings
from arena.reports import actions
from arena.spec.comparing import differences
from arena.spec.tailoring import Changes, changed
from tests.cast import Debate, refused, words
from tests.labs.cast import join, lab_debate, leave
from tests.reports.cast import at, pdf_words
from tests.web.test_api import Api


@pytest.fixture
def private(people, clock):
    return Debate(people, question="A private claim", audience="invited", may_be_shared=True)


def shared(debate, person):
    [link] = Api(person).post(f"arenas/{debate.arena.pk}/report/links")["links"]
    return link["id"], urlsplit(link["address"]).path


def test_a_link_opens_the_report_alone_until_it_is_revoked(private, people, client, signed_in):
    with refused("not-over"):
        private.do(actions.share, people.chair)
    key, path = shared(private.play_to(None), people.chair)

    page = client.get(path)
    assert "A private claim" in words(page) and page["X-Robots-Tag"] == "noindex"
    assert "A private claim" in pdf_words(client.get(f"{path}report.pdf").content)
    closed = (f"{path}report.zip", f"/shared/{key}/", at(private), at(private, "report.pdf"))
    assert all(client.get(one).status_code in (302, 404) for one in closed)
    assert SECRET_IN_PATH.sub(r"\1", path) == "/shared//"

    assert (
        signed_in(people.theorist).post(private.url("report/links/"), {"revoke": key}).status_code
        == 403
    )
    signed_in(people.chair).post(private.url("report/links/"), {"revoke": key})
    assert [client.get(one).status_code for one in (path, f"{path}report.pdf")] == [404, 404]
    assert (
        private.kinds()[-2:] == ["report-shared", "report-unshared"]
        and findings(private.arena) == []
    )


def test_only_terms_that_were_agreed_allow_it(people, clock, private):
    usual = Debate(people, audience="invited").play_to(None)

    with refused("not-agreed"):
        usual.do(actions.share, people.chair)
    with refused("not-presiding"):
        private.play_to(None).do(actions.share, people.theorist)
    terms = usual.arena.terms
    [change] = differences(terms, changed(terms, Changes(may_be_shared=True)))
    assert "outsiders" in str(change) and "may_be_shared" not in terms.as_json()


def test_a_link_ends_when_its_maker_leaves_the_lab(people, clock, client):
    lab = labs.found(actor=people.outsider, name="Sleep lab")
    join(lab, people.outsider, people.chair)
    _, path = shared(lab_debate(people, lab, may_be_shared=True).play_to(None), people.chair)
    assert client.get(path).status_code == 200
    leave(lab, people.chair)

    assert client.get(path).status_code == 404


def test_a_report_has_only_so_many_links(private, people, monkeypatch):
    monkeypatch.setattr(actions, "MOST_LINKS", 1)
    private.play_to(None).do(actions.share, people.chair)

    with refused("too-many", "Revoke one first"):
        private.do(actions.share, people.chair)
