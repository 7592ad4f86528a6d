from datetime import date

from django.test import Client
from icalendar import Calendar

from arena.process.actions import chairing
from tests.cast import Debate, Trial


def follow(client):
    address = client.get("/accounts/notices/").context["address"]
    return lambda: Calendar.from_ical(Client().get(address).content).walk("VEVENT")


def test_an_entry_keeps_its_id_and_rises_in_sequence_only_as_it_changes(people, clock, signed_in):
    trial, events = Trial(people), follow(signed_in(people.theorist))
    [first] = events()
    clock.forward(minutes=5)
    assert events()[0].to_ical() == first.to_ical()

    trial.chair(chairing.add_time, minutes=60)
    [moved] = events()
    trial.do(chairing.pause, people.chair, reason="A break.")
    assert events() == []
    clock.forward(minutes=5)
    trial.do(chairing.resume, people.chair)
    [resumed] = events()

    assert first["uid"] == moved["uid"] == resumed["uid"]
    assert first["sequence"] < moved["sequence"] < resumed["sequence"]


def test_two_actions_with_one_title_are_two_entries(people, clock, signed_in):
    debate = Debate(people).play_to(None)
    for day in (1, 2):
        due = {"owner": people.expert, "due_on": date(2031, 5, day), "irreversible": False}
        debate.arena.actions.create(title="Write", **due)

    assert len({event["uid"] for event in follow(signed_in(people.expert))()}) == 2
