"""One point can be corrected, withheld or erased, and the rest stays."""

import pytest

from arena.process.actions import comments
from arena.records.checking import check
from arena.records.database import findings
from arena.records.exporting import export_of
from governance.actions import moderation
from tests.cast import officer, refused, words

PAGES = ["", "map/", "map.argdown", "points/T2/", "report/", "export.md", "export.json"]
POINT, OTHER = "it holds at every stage", "Two antibodies slowed decline"


@pytest.fixture
def moderator(people):
    return officer(people, "moderator")


def showing(client, debate, text):
    found = [
        page for page in PAGES if text in client.get(debate.url(page)).content.decode().lower()
    ]
    return found + ["search"] * (
        debate.arena.question in words(client.get("/search/", {"q": text}))
    )


def test_a_correction_stands_with_its_point(argued, people, signed_in):
    said = {"contribution": argued.turn("theorist").key, "text": "I meant three."}
    with refused("invalid", "no such point"):
        argued.do(comments.correct, people.theorist, point="S1", **said)
    argued.do(comments.correct, people.theorist, point="T1", **said)
    client = signed_in(people.spectator)
    assert "Correction I meant three." in words(client.get(argued.url("points/T1/")))
    assert "I meant three." not in words(client.get(argued.url("points/T2/")))


def test_a_withheld_point_shows_only_to_its_author_until_it_is_restored(
    argued, people, signed_in, moderator
):
    argued.say("theorist", "narrow", "T2", f"In mice, {POINT}.")
    concluded = argued.find_a_crux()
    client, said = signed_in(people.spectator), concluded.turn("theorist").key
    assert showing(client, concluded, POINT) == [*PAGES, "search"]
    report = concluded.do(moderation.report, people.skeptic, said=said, point="T2", reason="Rude.")
    moderation.decide(actor=moderator, report=report, action="withholding", reason="It is rude.")

    assert showing(client, concluded, POINT) == []
    assert len(showing(client, concluded, OTHER.lower())) == len(PAGES)
    assert POINT in words(signed_in(people.theorist).get(concluded.url()))
    assert check(export_of(concluded.arena.pk, people.spectator)).findings == []

    moderation.lift(actor=moderator, sanction=people.theorist.sanctions.get(), reason="It is not.")
    assert showing(client, concluded, POINT) == [*PAGES, "search"]


@pytest.mark.parametrize(("name", "other_stays"), [("argument.T2", True), ("argument", False)])
def test_an_erased_point_is_gone_with_its_narrowing_and_its_replies_keep_their_place(
    argued, people, signed_in, moderator, clerk, name, other_stays
):
    argued.say("theorist", "narrow", "T2", f"In mice, {POINT}.")
    argued.say("skeptic", "rebut", "T2", "It does not.")
    about = {"said": argued.turn("theorist").key, "names": [name], "reason": "Personal data."}
    erasure = argued.do(moderation.ask_to_erase, moderator, **about)
    moderation.answer_erasure(actor=clerk, erasure=erasure, agree=True)

    client = signed_in(people.theorist)
    assert showing(client, argued.play_to(None), POINT) == []
    assert bool(showing(client, argued, OTHER.lower())) == other_stays
    assert POINT not in str(list(argued.arena.contributions.values("values")))
    said = argued.said()
    assert [said[n].text for n in ("T2", "T2.1", "T2.2")] == ["Erased", "Erased", "It does not."]
    assert said["T2"].status == "contested" and findings(argued.arena) == []


def test_a_withheld_reply_or_nomination_shows_nowhere(concluded, people, signed_in, moderator):
    nomination = concluded.arena.contributions.get(stage__phase="nominations", role="skeptic")
    client = signed_in(people.spectator)
    for said, text in (
        (concluded.arena.comments.get(), "they were unblinded"),
        (nomination, "properly blinded"),
    ):
        assert "search" in showing(client, concluded, text)
        report = concluded.do(moderation.report, people.theorist, said=said.key, reason="Rude.")
        moderation.decide(actor=moderator, report=report, action="withholding", reason="It is.")
        assert showing(client, concluded, text) == []
        assert text not in words(client.get("/senate/backlog/")).lower()
    assert concluded.statuses()["T1"] == "contested"
    assert client.get(concluded.url("cruxes/C1/debate/")).status_code == 404
