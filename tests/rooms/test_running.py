"""The remote, the notes, the questions and the big screen."""

from datetime import timedelta

import pytest
from django.db import connection
from django.db.models.signals import post_init
from django.test.utils import CaptureQueriesContext

from arena.arguments.queries.reading import argument_of
from arena.base import clock as time
from arena.people.sessions import stored_key
from arena.records.database import findings
from arena.rooms.actions import chairing, noting, questions
from arena.rooms.queries.lines import heard
from arena.rooms.queries.phones import card_for
from arena.web.live.shared_views import ViewWatcher, news_for
from arena.web.live.updates import SocketLogin
from tests.cast import refused, words
from tests.rooms.cast import CLAIM


def left(meeting):
    return (meeting.stage.phase, meeting.stage.due_at - time.now())


def test_back_gives_the_last_speaker_the_time_that_they_had_left(meeting, clock):
    meeting.go_to("case")
    with refused("no-speaker"):
        meeting.press("back")
    clock.forward(minutes=9)
    meeting.go_to("objections").note(meeting.skeptic, "It was small")

    meeting.press("back")
    assert left(meeting) == ("case", timedelta(minutes=3))
    meeting.press("add-minute"), meeting.press("pause")
    clock.forward(minutes=30)
    meeting.press("resume")
    assert left(meeting) == ("case", timedelta(minutes=4))

    meeting.go_to("persuaded").press("back")
    assert meeting.stage.phase == "discussion"
    meeting.go_to("persuaded").poll(["S1"])
    with refused("answered"):
        meeting.press("back")
    assert findings(meeting.go_to(None).arena) == []


def test_a_second_tap_skips_nothing_and_only_the_chair_presses(meeting):
    seen = meeting.go_to("case").stage.number
    meeting.press("next")
    for stage in (seen, 0):
        with refused("moved-on"):
            chairing.press(actor=meeting.chair, arena=meeting.arena, button="next", stage=stage)
    for person in (meeting.guests[0], meeting.presenter, meeting.scribe):
        for button in chairing.BUTTONS:
            with refused("not-presiding"):
                meeting.press(button, by=person)
    assert meeting.stage.phase == "objections"


def test_a_noted_line_is_the_speakers_only_once_they_confirm_it(meeting):
    meeting.go_to("case")
    point = meeting.note(meeting.scribe, "Recall rose", speaker="P")
    reply = meeting.note(meeting.chair, "Only at once", speaker="S", to=point, move="undercut")
    assert not meeting.arena.contributions.exists()
    assert [card_for(meeting.access(one)).kind for one in (meeting.presenter, meeting.skeptic)] == [
        "confirm",
        "notes",
    ]
    for person, line, code in (
        (meeting.scribe, point, "not-yours"),
        (meeting.chair, point, "not-yours"),
        (meeting.skeptic, reply, "waits"),
    ):
        with refused(code):
            noting.confirm(actor=person, arena=meeting.arena, line=line)

    meeting.go_to("confirming")
    noting.confirm(
        actor=meeting.presenter, arena=meeting.arena, line=point, words="Recall rose a lot"
    )
    noting.confirm(actor=meeting.skeptic, arena=meeting.arena, line=reply)

    said = argument_of(meeting.access(meeting.chair)).statements
    assert [(n, one.move, one.words) for n, one in said.items()] == [
        ("P1", "point", "Recall rose a lot"),
        ("P1.1", "undercut", "Only at once"),
    ]
    assert meeting.arena.contributions.get().author == meeting.presenter
    assert findings(meeting.arena) == []


def test_a_reply_to_a_dropped_line_is_kept_as_a_point(meeting):
    point = meeting.go_to("case").note(meeting.scribe, "Misheard", speaker="P")
    meeting.note(meeting.scribe, "It was small", speaker="S", to=point)
    with refused("not-yours"):
        noting.drop(actor=meeting.skeptic, arena=meeting.arena, line=point)
    noting.drop(actor=meeting.presenter, arena=meeting.arena, line=point)

    assert [(one.point.words, one.replies) for one in heard(meeting.access(None))] == [
        ("It was small", ())
    ]


@pytest.mark.parametrize(
    "typed",
    [
        "x == y, or ==z== {boundary}",
        "2*3*4 costs $5 and $10",
        "<b>a</b> & [b](c) \\",
        "# 1. See 10.1000/a_b_c",
        "p = .05 =",
    ],
)
def test_a_line_stays_as_it_was_typed_and_is_taken_once(meeting, typed):
    meeting.go_to("case")
    for _ in range(2):
        meeting.note(meeting.presenter, typed)
        questions.ask(actor=meeting.guests[0], arena=meeting.arena, words=typed)

    said = argument_of(meeting.access(meeting.chair)).statements
    assert {label: one.words for label, one in said.items()} == {"P1": typed, "Q1": typed}


def test_nobody_notes_a_line_for_someone_else_but_the_scribe_and_the_chair(meeting):
    meeting.go_to("case")
    for person in (meeting.guests[0], meeting.skeptic):
        with refused("not-a-speaker"):
            meeting.note(person, "I was wrong", speaker="P")


def test_a_screened_question_is_nowhere_until_it_is_let_through(meeting, signed_in):
    meeting.go_to("case").press("screen")
    for asked in ("Was it blind?", "Rubbish"):
        assert questions.ask(actor=meeting.guests[0], arena=meeting.arena, words=asked)
    chair, other = signed_in(meeting.chair), signed_in(meeting.guests[1])
    pages = [(chair, "screen"), (other, "phone"), (other, "summary")]

    def shown():
        return [
            [one in words(who.get(meeting.at(page))) for one in ("Was it blind?", "Rubbish")]
            for who, page in pages
        ]

    assert shown() == [[False, False]] * 3 and "Rubbish" in words(chair.get(meeting.at("remote")))
    good, bad = meeting.room.held_questions.all()
    meeting.press("let-through", good.key), meeting.press("turn-down", bad.key)
    assert shown() == [[True, False]] * 3
    meeting.press("show", "Q1")
    assert "From the room, with 0 votes" in words(chair.get(meeting.at("screen")))
    meeting.press("put-away", "Q1")
    assert shown()[:2] == [[False, False]] * 2


def test_the_big_screen_is_the_same_whoever_drives_it_and_waits_for_the_reveal(meeting, signed_in):
    def screens():
        each = (signed_in(one).get(meeting.at("screen")) for one in (meeting.chair, meeting.scribe))
        [same] = {response.content for response in each}
        return same.decode()

    meeting.go_to("first_convictions").poll(50, 60, 70, 80)
    meeting.answer(meeting.chair, 37)
    assert "<b>5</b> of 5 have answered" in screens() and meeting.chair.name not in screens()
    meeting.go_to("case")
    assert "Test Presenter" in screens() and CLAIM in screens()
    meeting.go_to("final_convictions").poll(20, 30, 40, 80)
    meeting.press("next")
    assert "The answers are in." in screens() and "median" not in screens()
    meeting.press("reveal")
    assert "More convinced: 0. Less: 3. Unmoved: 1." in screens()


def test_an_answer_tells_only_the_front_and_a_removed_guest_is_shut_out(meeting, signed_in):
    def watcher(view, person):
        key = stored_key(signed_in(person).session.session_key)
        return ViewWatcher(view, SocketLogin(person.pk, key, person.password), "")

    def told():
        news = news_for(meeting.arena.pk, set(watchers), check_all=False)
        result = ["nothing" if one not in news else news[one] and "news" for one in watchers]
        watchers[:] = [
            ViewWatcher(one.view, one.sign_in, news[one][0]) if news.get(one) else one
            for one in watchers
        ]
        return result

    guest = meeting.go_to("first_convictions").guests[0]
    watchers = [
        watcher("audience", guest),
        watcher("front", meeting.chair),
        watcher("front", guest),
    ]
    assert told() == ["news", "news", None]
    meeting.poll(50)
    assert told() == ["nothing", "news", None]
    meeting.press("remove", guest.seats.get().key), meeting.press("next")
    assert told() == [None, "news", None]


def test_an_answer_costs_the_same_in_a_room_of_any_size(meeting, signed_in):
    def cost():
        phone, loaded = signed_in(meeting.join()), []

        def count(**_):
            loaded.append(1)

        post_init.connect(count)
        with CaptureQueriesContext(connection) as queries:
            sent = {"do": "answer", "phase": "first_convictions", "value": 50}
            response = phone.post(meeting.at("phone"), sent, headers={"Accept": "application/json"})
        post_init.disconnect(count)
        assert response.status_code == 200
        return len(queries), len(loaded)

    meeting.go_to("first_convictions")
    cost()
    small = cost()
    for _ in range(10):
        meeting.answer(meeting.join(), 50)
    assert cost() == small
