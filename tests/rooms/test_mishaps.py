"""A meeting that does not go to plan."""

from django.test import Client

from arena.people.models import User
from arena.process.actions import remedies
from arena.records.database import findings
from arena.rooms import links
from arena.rooms.actions import questions
from arena.rooms.queries import screens
from arena.rooms.queries.phones import card_for
from arena.rooms.queries.results import findings_of
from tests.cast import refused, words


def test_a_poll_takes_answers_while_its_clock_is_stopped(meeting, clock):
    meeting.go_to("first_convictions").press("pause")
    clock.forward(minutes=5)
    meeting.poll(50, 60, 70)
    meeting.answer(late := meeting.join(), 80)
    meeting.press("resume")
    assert meeting.stage.phase == "first_convictions"
    meeting.go_to("final_convictions").poll(20, 30, 40, 90)
    meeting.answer(late, 80)
    meeting.press("reveal")

    pairs = findings_of(meeting.access(meeting.chair)).movement.figures.pairs
    assert sorted(pairs) == [(50, 20), (60, 30), (70, 40), (80, 80)]
    assert findings(meeting.arena) == []


def test_the_chair_is_told_who_has_no_phone_and_what_waits_for_them(meeting, signed_in):
    chair = signed_in(meeting.chair)
    Client().post(links.TO_A_SEAT.path(meeting.arena.pk, meeting.presenter))
    meeting.go_to("case").note(meeting.scribe, "Too few took part", speaker="S")

    remote = words(chair.get(meeting.at("remote")))
    assert "To be confirmed: 1 by Test Objector." in remote
    assert "No phone yet: Test Objector." in remote
    meeting.go_to("persuaded")
    assert card_for(meeting.access(meeting.guests[0])).kind == "waiting"
    assert "there is nothing to mark" in words(chair.get(meeting.at("screen")))


def test_the_front_sees_the_cruxes_being_rated_and_which_speaker_has_yet_to(meeting, signed_in):
    meeting.go_to("nominations").answer(meeting.presenter, [{"text": "The gain lasts a week"}])
    assert card_for(meeting.access(meeting.presenter)).kind == "waiting"
    meeting.go_to("crux_ratings")
    meeting.answer(meeting.presenter, {"C1": {"likely": 90, "if_true": 90, "if_false": 10}})

    screen = words(signed_in(meeting.chair).get(meeting.at("screen")))
    assert "The gain lasts a week 0 of 4 have answered Waiting for Test Objector" in screen


def test_a_chair_who_also_presents_does_both_from_the_paired_phone(meeting):
    phone, arena = Client(), meeting.arena.pk
    phone.post(links.TO_THE_REMOTE.path(arena, User.objects.get(pk=meeting.chair.pk)))
    phone.post(links.TO_A_SEAT.path(arena, meeting.presenter))
    meeting.go_to("case").note(meeting.scribe, "Recall rose", speaker="P")

    assert "Answer as a speaker" in words(phone.get(meeting.at("remote")))
    assert "Is this what you said?" in words(phone.get(meeting.at("phone")))


def test_a_member_in_the_audience_can_still_become_a_speaker(meeting, people, signed_in):
    member = signed_in(people.theorist)
    member.post(f"/r/{meeting.room.code}/")
    member.post(links.TO_A_SEAT.path(meeting.arena.pk, meeting.presenter))

    assert "Your point, in a line" in words(member.get(meeting.go_to("case").at("phone")))


def test_phones_do_not_wait_for_ever_for_a_reveal(meeting, signed_in, clock):
    meeting.go_to("first_convictions").poll(50, 60, 70)
    meeting.go_to("final_convictions").poll(20, 30, 40)
    guest = signed_in(meeting.go_to(None).guests[0])
    assert "More convinced" not in words(guest.get(meeting.at("phone")))
    clock.forward(minutes=10)

    for page in ("phone", "summary"):
        shown = words(guest.get(meeting.at(page)))
        assert "More convinced: 0. Less: 3." in shown and "Keep your part" in shown


def test_what_a_moderator_withholds_leaves_every_page_and_takes_no_reply(
    meeting, people, signed_in
):
    meeting.go_to("case").note(meeting.presenter, "A slur")
    questions.ask(actor=meeting.guests[0], arena=meeting.arena, words="Another slur")
    meeting.press("show", "Q1")
    chair, pages = signed_in(meeting.chair), ("screen", "remote", "phone", "summary")
    assert all("slur" in words(chair.get(meeting.at(page))) for page in pages)
    for said in (meeting.arena.contributions.get(), meeting.arena.comments.get()):
        remedies.withhold(meeting.arena, said, "Abuse.", by=people.chair)

    assert not any("slur" in words(chair.get(meeting.at(page))) for page in pages)
    with refused("invalid", "no longer there"):
        meeting.note(meeting.scribe, "That is wrong", speaker="S", to="P1")


def test_a_full_screen_and_a_full_page_say_what_they_leave_out(meeting, signed_in, clock):
    meeting.go_to("case")
    for number in range(15):
        meeting.note(meeting.presenter, f"{number} {'word ' * 47}")
        clock.forward(seconds=1)
    meeting.note(meeting.skeptic, "Too few took part", to="P1")
    side, _ = screens.sides(meeting.access(None))
    assert (side.total, side.giving_way) == (16, ["P15", "P1.1", "P1"])
    meeting.go_to("persuaded").poll(["P15"], ["P15"], [])

    page = signed_in(meeting.go_to(None).chair).get(meeting.at("summary"))
    assert page.context["sheet"].left_out == {"P13", "P14"}
    assert "2 more lines are at" in words(page)
