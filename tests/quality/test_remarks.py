import pytest

from arena.arguments import actions as replying
from arena.knowledge.actions import artifacts
from arena.process.actions import comments, remedies
from arena.process.actions.acting import ruling_on
from arena.process.queries import installed
from benchmarks.quality.queries import remarks
from tests.cast import PERSONAS, Debate, account, words
from tests.governance.senate import findings
from tests.quality.test_quality import SIX, Assessment
from tests.web.test_api import Api

TITLES = ["Point T1", "Reply T1.1", "Comment 1"]


@pytest.fixture
def argued(people, clock):
    debate = Debate(people).play_to("theorist")
    debate.argue("theorist", argument="==Plaque fell by half==, as all agree.")
    objection = {"to": replying.ReplyTarget("T1"), "move": "rebut", "text": "Only in mice."}
    debate.do(replying.reply, people.skeptic, **objection)
    debate.play_to(None)
    debate.said = debate.do(comments.comment, account("Test Fan"), kind="discussion", text="Bravo!")
    return debate


def mark(review):
    plain = {"strengths": SIX, "failings": [], "moderation": "stands"}
    usual = dict.fromkeys(range(1, len(PERSONAS) + 1), plain)
    usual |= {5: {"cruxes": "narrowing"}, 6: {"evidence": 50}}
    for number, assessor in enumerate(review.assessors):
        noise = {"objection": "noise"} if number else {}
        point = {"sway": "moved" if number else "nothing"}
        given = {7: point, 8: {"sway": "sharpened"}, 9: {"sway": "moved", **noise}}
        review.submit(assessor, "marks", usual | given)


def workings(review):
    return {one.said.title: one.working for one in review.quality.remarks}


def test_each_point_and_comment_is_scored_by_the_three_signals(argued, people, signed_in):
    review = Assessment.of(argued)
    form = words(signed_in(review.assessors[0]).get(review.url("answer/marks/")))
    assert "In answer to: Plaque fell by half Only in mice." in form and "Bravo!" in form
    assert list(review.arena.terms.items[6:]) == TITLES

    mark(review)
    content = artifacts.Content("Mice", f"See [this]({argued.url('points/T1.1/')}).", "members")
    made = artifacts.create(actor=people.outsider, kind="dataset", content=content)
    to = f"hypothesis:{argued.arena.inquiry.hypothesis_id}"
    artifacts.link(actor=people.outsider, artifact=made.pk, relation="supports", to=to)

    assert list(workings(review).items()) == [
        ("Reply T1.1", "(50 + 100) ÷ 2 × 100% = 75"),
        ("Point T1", "(66.7 + 0) ÷ 2 × 100% = 33"),
        ("Comment 1", "(100 + 0) ÷ 2 × 0% = 0"),
    ]
    assert "Reply T1.1 75 of 100 Only in mice." in words(signed_in(people.chair).get(argued.url()))
    best = Api(people.chair).get(f"arenas/{argued.arena.pk}/quality")["remarks"][0]
    assert (best["address"], best["score"]) == (argued.url("points/T1.1/"), "75")
    assert findings() == []


def test_what_is_withheld_afterwards_is_shown_nowhere(argued, people, signed_in):
    review = Assessment.of(argued)
    mark(review)

    with ruling_on(argued.arena) as arena:
        remedies.withhold(arena, argued.said, "Abuse.", by=people.administrator)

    assert list(workings(review)) == TITLES[:2]
    for page in (argued.url(), review.url(), review.url("export.json")):
        assert "Bravo" not in words(signed_in(people.chair).get(page))


def test_of_too_many_the_same_ones_are_drawn_from_the_same_seed(argued, monkeypatch):
    monkeypatch.setattr(remarks, "MOST_REMARKS", 2)

    drawn = [{one.title for one in remarks.to_assess(argued.arena, s)} for s in "aabcdefgh"]

    assert drawn[0] == drawn[1] and {len(titles) for titles in drawn} == {2}
    assert set().union(*drawn) == set(TITLES)


def test_an_assessment_under_the_first_version_still_gives_its_marks(argued, monkeypatch):
    monkeypatch.setattr(installed, "with_rule", lambda _: installed.mechanism("debate_review", 1))

    review = Assessment.of(argued).mark_all()

    assert (review.parts["Argument"], review.quality.remarks) == ("50", [])
    assert "singly" not in review.figures("quality") and findings() == []
