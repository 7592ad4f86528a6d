"""Joining, what a guest can see, and what the chair can do about them."""

import pytest
from django.test import Client

from arena.people.models import User
from arena.people.queries import members
from arena.records.database import findings
from arena.rooms import links
from arena.rooms.actions import joining, questions
from arena.rooms.queries import now
from arena.rooms.queries.results import findings_of
from tests.cast import refused, words
from tests.rooms.cast import CLAIM, Meeting

pytestmark = pytest.mark.postgres
AS_A_SCRIPT = {"headers": {"Accept": "application/json"}}


def test_opening_the_link_joins_nobody_and_no_retry_joins_twice(meeting):
    phone, address = Client(), f"/r/{meeting.room.code.lower()}/"
    assert CLAIM not in words(phone.get(address))
    assert now.turnout(meeting.access(None)).present == 4

    phone.post(address)
    del phone.cookies["crux_session"]  # The reply was lost.
    phone.post(address), phone.post(address)

    assert now.turnout(meeting.access(None)) == now.Turnout(present=5, guests=5, answered=None)
    assert "You are Guest 5." in words(phone.get(meeting.at("phone")))
    assert not members().filter(name__startswith="Guest").exists()


def test_a_code_is_read_however_it_is_typed(meeting, client):
    code = meeting.room.code
    for typed in (f" {meeting.room.spaced_code.lower()} ", f"{code[:3]}-{code[3:]}"):
        assert client.get("/r/", {"code": typed}).url == f"/r/{code}/"
    assert "No room has that code" in words(client.get("/r/", {"code": "AAAAAA"}))


def test_an_answer_that_is_sent_again_or_changed_counts_once(meeting):
    phone = meeting.scan()
    meeting.go_to("first_convictions")
    for value in (30, 30, 70):
        sent = {"do": "answer", "phase": "first_convictions", "value": value}
        assert phone.post(meeting.at("phone"), sent, **AS_A_SCRIPT).status_code == 200
    meeting.press("next")
    late = phone.post(meeting.at("phone"), sent, **AS_A_SCRIPT)

    assert [one.values for one in meeting.arena.contributions.counted()] == [{"conviction": 70}]
    assert late.json() == {"said": "“Where do you stand?” closed before your answer came."}


def test_a_poll_runs_its_time_however_many_have_answered(meeting, clock):
    meeting.go_to("first_convictions").poll(10, 20, 30, 40)
    for person in (meeting.chair, meeting.presenter, meeting.skeptic, meeting.scribe):
        meeting.answer(person, 50)
    assert meeting.stage.phase == "first_convictions"

    clock.forward(seconds=120)
    meeting.join()
    assert meeting.stage.phase == "case"


def test_a_guest_sees_nothing_beyond_their_room(meeting, people, debate):
    phone, other = meeting.scan(), Meeting(people.chair, guests=0, audience="members")
    beyond = [other.at("phone"), other.at("summary"), debate.arena.get_absolute_url()]

    assert [phone.get(path).status_code for path in beyond] == [404] * 3
    assert [phone.get(meeting.at(page)).status_code for page in ("screen", "remote")] == [403] * 2
    assert all("/accounts/login/" in phone.get(path).url for path in ("/people/", "/rooms/new/"))
    assert meeting.room.code not in phone.get(meeting.at("phone")).content.decode()
    phone.post(f"/arenas/{meeting.arena.pk}/discussion/", {"kind": "discussion", "text": "Spam"})
    assert not meeting.arena.comments.exists()


def test_a_locked_room_and_an_old_code_let_in_nobody_new(meeting):
    inside, old = meeting.join("known"), meeting.room.code
    meeting.press("lock")
    with refused("locked"):
        meeting.join()
    assert meeting.join("known") == inside

    meeting.press("unlock"), meeting.press("new-code")
    with refused("not-found"):
        joining.join_as_guest(code=old, phone="new")
    assert meeting.join() != inside and meeting.access(inside).visibility.sees_arena


def test_a_full_room_says_so(meeting, monkeypatch):
    monkeypatch.setattr(joining, "MOST_PRESENT", 4)
    with refused("full"):
        meeting.join()


def test_a_removed_guest_is_out_with_their_answers_questions_and_votes(meeting, signed_in):
    troll = meeting.join("troll")
    meeting.go_to("first_convictions").poll(50, 60, 70)
    meeting.answer(troll, 0)
    meeting.go_to("case")
    questions.ask(actor=meeting.guests[0], arena=meeting.arena, words="Was it blind?")
    questions.ask(actor=troll, arena=meeting.arena, words="Rubbish")
    signed_in(troll).post(meeting.at("phone"), {"do": "vote", "question": "Q1"})
    meeting.go_to("final_convictions").poll(50, 60, 70)
    meeting.answer(troll, 0)

    meeting.press("remove", troll.seats.get().key)
    meeting.press("reveal")

    access = meeting.access(meeting.chair)
    assert findings_of(access).movement.figures.pairs == ((50, 50), (60, 60), (70, 70))
    assert now.questions_in(access, meeting.room) == [now.RoomQuestion("Q1", "Was it blind?", 0)]
    assert signed_in(troll).get(meeting.at("phone")).status_code == 404
    assert findings(meeting.arena) == []
    with refused("removed"):
        meeting.join("troll")


def test_a_member_joins_as_themself_and_results_say_who_were_guests(meeting, people, signed_in):
    member = signed_in(people.outsider)
    assert member.post(f"/r/{meeting.room.code}/").url == meeting.at("phone")
    meeting.play()

    assert (
        "These are guests’ answers, and nobody verified them. 5 people joined, 4 with no account."
        in words(member.get(meeting.at("summary")))
    )
    for form in ("", "export.md"):
        assert "those of guests, who were not verified" in words(
            member.get(meeting.arena.get_absolute_url() + form)
        )


def test_a_guest_claims_their_part_by_signing_up_and_still_counts_as_a_guest(
    meeting, settings, signed_in, people
):
    settings.OPEN_SIGN_UP = True
    phone = signed_in(meeting.play().guests[0])
    keep = phone.get(meeting.at("phone")).context["keep"]
    assert "Sign up" in words(phone.get(keep))

    details = {
        "name": "Test Keeper",
        "email": "keeper@example.org",
        "password": "a long pass phrase",
    }
    assert phone.post(f"/accounts/signup/?next={keep}", details).url == keep
    summary = words(phone.post(keep, follow=True))

    assert "as a guest: Where do you stand? 50 · Where do you stand now? 20" in summary
    assert "4 people joined, all with no account" in summary
    assert signed_in(people.outsider).post(keep).status_code == 403


def test_a_speakers_code_works_once_and_a_new_one_signs_the_old_phone_out(meeting, signed_in):
    def code():
        seat = meeting.presenter.seats.get().key
        return signed_in(meeting.chair).post(meeting.at("hand-over"), {"seat": seat}).context["url"]

    first, second, link = Client(), Client(), code()
    assert "Presenter: Test Presenter" in words(first.get(link))
    first.post(link)
    assert second.post(link).status_code == 404
    first.get(f"/r/{meeting.room.code}/"), first.post(f"/r/{meeting.room.code}/")
    assert "You are Test Presenter" in words(first.get(meeting.at("phone")))

    second.post(code())
    assert [one.get(meeting.at("phone")).status_code for one in (first, second)] == [404, 200]


def test_a_member_takes_a_named_seat_over_with_its_points(meeting, people, signed_in):
    meeting.go_to("case").note(meeting.presenter, "Recall rose")
    link = links.TO_A_SEAT.path(meeting.arena.pk, meeting.presenter)
    signed_in(people.theorist).post(link)
    meeting.note(people.theorist, "It lasted a week")

    assert [*meeting.arena.contributions.last().values] == ["argument", "argument.P2"]
    assert Client().post(link).status_code == 404


def test_a_paired_remote_opens_that_room_alone_once_and_not_for_long(
    meeting, signed_in, clock, debate
):
    def code():
        return links.TO_THE_REMOTE.path(meeting.arena.pk, User.objects.get(pk=meeting.chair.pk))

    stale, phone = code(), Client()
    clock.forward(minutes=6)
    assert phone.post(stale).status_code == 404
    assert phone.post(link := code()).url == meeting.at("remote")
    assert Client().post(link).status_code == 404

    phone.post(meeting.at("remote"), {"button": "next"})
    assert meeting.stage.phase == "first_convictions"
    elsewhere = [debate.arena.get_absolute_url(), meeting.arena.get_absolute_url()]
    assert [phone.get(path).status_code for path in elsewhere] == [404, 404]
    assert "/accounts/login/" in phone.get("/accounts/tokens/").url
    assert phone.post(meeting.at("hand-over")).status_code == 404
