"""Answering points and sentences, and the audience's questions."""

import pytest
from django.db import connection
from django.db.models.signals import post_init
from django.test.utils import CaptureQueriesContext
from django.utils.html import escape

from arena.arguments import actions
from arena.arguments.access import ReplyPermissions
from arena.arguments.actions import ReplyTarget
from arena.arguments.queries.awaiting import awaiting
from arena.arguments.queries.findings import agreement
from arena.base import caches
from arena.base.refusals import Invalid
from arena.process.actions import chairing, comments
from arena.process.models import Comment
from arena.reading import overview
from arena.reading.waiting import waiting_count, waiting_on
from arena.records.database import findings
from tests.arguments.cast import Argued
from tests.cast import Running, Trial, account, cite, refused, words


def awaits(debate, person):
    return [one.label for one in awaiting(ReplyPermissions(debate.access(person))).all]


def test_replies_are_answered_in_turn_and_the_statuses_follow(argued):
    undercut = argued.say("skeptic", "undercut", "T1")
    assert argued.statuses() == {
        "T1": "contested", "T2": "unanswered", "S1": "unanswered", "T1.1": "unanswered"
    }  # fmt: skip
    argued.say("theorist", "rebut", undercut)
    argued.say("theorist", "concede", "S1", "")
    argued.say("theorist", "withdraw", "T2", "")
    assert argued.statuses() == {
        "T1": "standing",
        "T1.1": "contested",
        "T1.2": "unanswered",
        "T2": "withdrawn",
        "S1": "conceded",
    }
    assert argued.said()["T2"].text == "it holds at every stage"
    assert findings(argued.arena) == []


@pytest.mark.parametrize(
    ("role", "move", "to", "code", "saying"),
    [
        ("theorist", "rebut", "T1", "unfit-move", "your own"),
        ("skeptic", "withdraw", "T1", "unfit-move", "only what you said yourself"),
        ("skeptic", "narrow", "T1", "unfit-move", "only what you said yourself"),
        ("skeptic", "answer", "T1", "unfit-move", "not a question"),
        ("skeptic", "question", "T1", "seated", "ask it as a reply"),
        ("skeptic", "put", "T1", "invalid", "Choose rebut"),
        ("skeptic", "rebut", "T9", "not-found", ""),
        ("synthesizer", "rebut", "T1", "not-a-speaker", "ask a question"),
        ("spectator", "concede", "T1", "not-a-speaker", "ask a question"),
    ],
)
def test_a_move_that_does_not_fit_is_refused_with_the_reason(argued, role, move, to, code, saying):
    with refused(code, saying):
        argued.say(role, move, to)
    assert not argued.arena.comments.exists()


def test_a_reply_needs_words_within_the_limit_and_is_sent_once(argued):
    with refused("invalid", "Say why it is false"):
        argued.say("skeptic", "rebut", "T1", " ")
    with refused("invalid", "the limit is 1,500"):
        argued.say("skeptic", "rebut", "T1", "x" * 1501)
    assert argued.say("skeptic", "rebut", "T1") == argued.say("skeptic", "rebut", "T1") == "T1.1"


def test_the_quota_spares_giving_way_and_is_whole_again_in_the_next_cycle(argued):
    for number in range(6):
        argued.say("skeptic", "ask", "T1", f"Question {number}?")
    with refused("quota", "You can still concede"):
        argued.say("skeptic", "rebut", "T2")
    argued.say("skeptic", "concede", "T1")
    argued.say("theorist", "answer", "T1.1")
    argued.play_to("synthesizer")
    with refused("frozen", "again if there is another cycle"):
        argued.say("theorist", "rebut", "S1")
    argued.play_to("another_cycle").call("again")
    assert argued.say("skeptic", "rebut", "T2") == "T2.1"
    argued.argue("theorist", argument="==A new point==")
    assert argued.said()["T3"].text == "A new point"


def test_nobody_replies_while_it_is_paused(argued, people):
    argued.do(chairing.pause, people.chair, reason="A break.")
    with refused("paused"):
        argued.say("skeptic", "rebut", "T1")


def test_any_sentence_can_be_answered_and_none_of_its_words_is_copied(argued):
    turn = argued.turn("theorist").key
    sentence = ReplyTarget(turn=turn, words="come from rival sponsors")
    assert argued.say("skeptic", "undercut", sentence, "So what?") == "Ta.1"
    assert argued.say("expert", "concede", sentence) == "Ta.2"
    assert argued.said()["Ta"].text == "They come from rival sponsors."
    assert "sponsors" not in str(list(argued.arena.comments.values()))

    selected = ReplyTarget(turn=turn, words="T1 Two antibodies slowed decline unanswered")
    assert argued.say("skeptic", "ask", selected) == "T1.1"
    with refused("invalid", "no such sentence"):
        argued.say("skeptic", "rebut", ReplyTarget(turn=turn, words="The moon is made of cheese"))
    assert findings(argued.play_to(None).arena) == []


def test_a_reply_counts_again_only_the_duties_that_it_can_change(argued, people):
    before = waiting_count(people.theorist)
    objection = argued.say("skeptic", "rebut", "T2")
    with CaptureQueriesContext(connection) as queries:
        owing = waiting_count(people.theorist)
    argued.say("theorist", "concede", objection)

    assert (before, owing, waiting_count(people.theorist)) == (0, 1, 0)
    assert not [query for query in queries if "governance_" in query["sql"]]


def test_what_awaits_a_speaker_is_listed_until_they_answer_it(argued, people, signed_in):
    assert awaits(argued, people.theorist) == ["S1"] and awaits(argued, people.expert) == []
    objection = argued.say("skeptic", "rebut", "T2", "Only early disease was studied.")
    question = argued.say("expert", "ask", "T1")
    assert awaits(argued, people.theorist) == [question, objection, "S1"]
    assert [duty.what for duty in waiting_on(people.theorist)] == [
        "1 question and 1 objection await your answer"
    ]
    assert people.theorist.notices.filter(text="Skeptic rebuts T2").exists()
    page = words(signed_in(people.theorist).get(argued.url()))
    assert "Awaiting your answer Domain Expert asks T1" in page

    argued.say("theorist", "answer", question)
    argued.say("theorist", "narrow", "T2", "It holds in early disease.")
    argued.say("theorist", "concede", objection)
    argued.say("theorist", "undercut", "S1")
    assert awaits(argued, people.theorist) == [] == waiting_on(people.theorist)
    assert argued.statuses()["T2"] == "standing"


def test_the_audience_asks_and_votes_and_the_chair_puts_a_question(argued, people, signed_in):
    first = argued.say("outsider", "question", "S1", "How small?")
    second = argued.say("spectator", "question", "T1", "In whom?")
    for person in (people.outsider, people.spectator, people.spectator):
        argued.do(actions.vote, person, question=second)
    with refused("seated"):
        argued.do(actions.vote, people.skeptic, question=first)
    assert (argued.said()[first].votes, argued.said()[second].votes) == (0, 2)
    page = words(signed_in(people.chair).get(argued.url())).partition("Questions from the aud")[2]
    assert page.index("In whom?") < page.index("How small?")

    with refused("unfit-move", "not put to you"):
        argued.say("expert", "answer", second)
    with refused("not-presiding"):
        argued.do(actions.put, people.spectator, question=second, speaker="E")
    argued.do(actions.put, people.chair, question=second, speaker="E")
    assert awaits(argued, people.expert) == [second]
    assert people.expert.notices.filter(text="A question was put to you").exists()
    argued.say("expert", "answer", second)
    assert awaits(argued, people.expert) == [] and argued.said()[second].standing == "answered"
    assert argued.statuses()["T1"] == "unanswered"


def test_replies_and_their_sources_freeze_with_the_evidence(argued, people):
    argued.say("skeptic", "rebut", "T1", "See PMID:37966285.")
    argued.say("spectator", "question", "T1", "And PMID:16541076?")
    lines = overview.evidence(argued.access(people.spectator))
    assert (lines[-1].citation.ref, lines[-1].cited_by) == ("pmid:37966285", ["Skeptic"])

    snapshot = argued.play_to("synthesizer").arena.snapshots.get()
    assert snapshot.replies == [argued.arena.comments.get(kind="rebut").digest]
    with refused("invalid", "only the frozen evidence"):
        argued.argue("synthesizer", citations=[cite("pmid:16541076")])
    argued.argue("synthesizer", citations=[cite("pmid:37966285")])


def test_the_synthesizer_is_shown_what_was_never_answered_and_links_scores(
    argued, people, signed_in
):
    argued.say("skeptic", "rebut", "T1")
    page = words(signed_in(people.synthesizer).get(argued.play_to("synthesizer").url()))
    assert "Never answered: 3 T1.1 Because." in page and "The rest: 1 T1 Two antibodies" in page
    with refused("invalid", "not a point here"):
        argued.argue("synthesizer", score_links={"Impact": ["S9"]})
    argued.argue("synthesizer", score_links={"Impact": ["S1", "T1"]})
    assert "What the scores rest on Impact: T1 , S1" in words(
        signed_in(people.chair).get(argued.url())
    )


def test_one_person_in_two_seats_speaks_from_the_one_that_fits(people, clock):
    debate = Argued(people, seats={"skeptic": people.theorist})
    labels = [debate.say("theorist", "rebut", point) for point in ("T1", "S1")]
    assert [debate.said()[label].by for label in labels] == ["Skeptic", "Theorist"]


def test_a_point_is_answered_from_its_page_and_a_refusal_keeps_the_words(argued, people, signed_in):
    client, address, typed = signed_in(people.skeptic), argued.url("points/T1/"), "<b>No</b> & no"
    failed = client.post(address, {"move": "narrow", "text": typed})
    assert failed.status_code == 422 and escape(typed) in failed.content.decode()
    page = client.post(address, {"move": "undercut", "text": typed}, follow=True)
    assert f"Skeptic undercuts unanswered Respond to T1.1 {typed}" in words(page)
    assert "5 of your 6 replies left this cycle" in words(page) and b"<b>No" not in page.content


def test_a_sealed_opening_has_no_points_for_anyone_else_and_a_reply_brings_in_no_exhibit(
    people, clock, signed_in
):
    trial = Trial(people)
    trial.answer(people.theorist, "openings", statement="==The data were invented==")
    assert signed_in(people.skeptic).get(trial.url("points/P1/")).status_code == 404
    with refused("unfit-move", "still sealed"):
        trial.do(actions.reply, people.theorist, to=ReplyTarget("P1"), move="withdraw")

    trial.play_to("exhibits")
    trial.do(actions.reply, people.skeptic, to=ReplyTarget("P1"), move="rebut", text="PMID:1234567")
    assert trial.play_to("closings").arena.snapshots.get().sources == []
    assert findings(trial.decide().arena) == []


def test_each_side_of_a_collaboration_has_a_letter_of_its_own(people, clock):
    sides = [people.theorist, people.skeptic, account("Test Third")]
    run = Running(
        people, "adversarial_collaboration", {"side": sides, "methodologist": [people.expert]}
    )
    for side in reversed(sides):
        run.answer(side, "positions", position=f"=={side.name}==", would_change="Data.")
    points = ReplyPermissions(run.access(people.theorist)).argument.points
    assert sorted((point.label, point.by, point.text) for point in points) == [
        ("A1", "Side A", "Test Theorist"),
        ("B1", "Side B", "Test Skeptic"),
        ("D1", "Side D", "Test Third"),
    ]
    assert sorted(awaits(run, people.theorist)) == ["B1", "D1"]


def test_narrowing_puts_no_words_in_the_mouth_of_whoever_had_conceded(argued, people):
    argued.say("skeptic", "concede", "T1", "")
    argued.say("theorist", "narrow", "T1", "Amyloid is the sole cause.")
    assert people.skeptic.notices.filter(text="Theorist narrows T1").exists()
    assert agreement(argued.access(people.spectator)).accepted == ()
    assert argued.say("skeptic", "concede", "T1", "") == "T1.3"
    [line] = agreement(argued.access(people.spectator)).accepted
    assert (line.said.words, line.said.status) == (
        "Amyloid is the sole cause.",
        "conceded, narrowed",
    )


def test_a_question_on_the_whole_joins_the_argument_once_it_is_put(argued, people, signed_in):
    for text in ("Who paid?", "How long?"):
        asked = argued.do(comments.comment, people.spectator, kind="question", text=text)
        argued.do(actions.put, people.chair, question=asked.thread["label"], speaker="T")
    answer = argued.say("theorist", "answer", "Q1", "The makers, PMID:7654321.")
    argued.say("skeptic", "undercut", answer, "That worries me.")

    snapshot = argued.play_to(None).arena.snapshots.get()
    assert len(snapshot.replies) == 2 and snapshot.sources[-1]["ref"] == "pmid:7654321"
    client = signed_in(people.spectator)
    for page in ("", "map/", "map.argdown", "export.md", "report/"):
        assert "That worries me." in client.get(argued.url(page)).content.decode(), page
    never = agreement(argued.access(people.spectator)).unanswered
    assert {"Q2", "Q1.3"} <= {line.said.label for line in never} and findings(argued.arena) == []


def test_an_allys_concession_does_not_hide_that_the_other_side_said_nothing(argued, people):
    argued.say("expert", "concede", "S1", "")
    ignored = agreement(argued.access(people.spectator)).unanswered
    assert ("S1", "conceded by the Domain Expert") in [(i.said.label, i.note) for i in ignored]
    assert "S1" in awaits(argued, people.theorist)


@pytest.mark.parametrize("nothing", ["\u200b", "---"])
def test_a_reply_that_would_show_nothing_is_refused(argued, nothing):
    with pytest.raises(Invalid):
        argued.say("skeptic", "rebut", "T1", nothing)


def test_new_turns_read_no_old_reply_again_and_show_the_same_page(argued, people, signed_in):
    argued.say("theorist", "concede", argued.say("skeptic", "rebut", "T2", "It is too early."))
    reader, read = signed_in(people.skeptic), []
    reader.get(argued.url())
    argued.argue("expert")

    def note(**_):
        read.append(1)

    post_init.connect(note, Comment)
    kept = words(reader.get(argued.url()))
    post_init.disconnect(note, Comment)
    caches.clear_all()

    assert not read and "It is too early." in kept
    assert kept == words(reader.get(argued.url()))
