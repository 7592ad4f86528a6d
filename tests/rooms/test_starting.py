"""Setting a room up, and its timetable."""

import pytest

from arena.catalogue.built_in import BUILT_IN, built_in
from arena.rooms import timetable
from arena.rooms.actions import starting
from arena.spec import parse
from tests.cast import PANEL_FILE, refused, words
from tests.rooms.cast import CLAIM, Meeting
from tests.services import crossref_work

JOURNAL_CLUB = built_in()["journal_club"]


def test_every_length_is_laid_out_in_half_minutes_that_add_up():
    for minutes in range(timetable.SHORTEST_MINUTES, timetable.LONGEST_MINUTES + 1):
        seconds = timetable.laid_out(JOURNAL_CLUB, minutes)
        assert sum(seconds.values()) == 60 * minutes
        assert all(one >= 30 and one % 30 == 0 for one in seconds.values())
        assert seconds["case"] >= seconds["objections"] >= seconds["response"]
        assert seconds["first_convictions"] <= 120

    assert timetable.laid_out(JOURNAL_CLUB, 45) == {p.key: p.seconds for p in JOURNAL_CLUB.phases}
    assert timetable.laid_out(JOURNAL_CLUB, 10)["final_convictions"] == 30


@pytest.mark.parametrize(
    ("source", "old", "new"),
    [
        (PANEL_FILE, "hours = 72", "seconds = 600"),
        (PANEL_FILE, "hours = 72", "minutes = 4"),
        (BUILT_IN / "journal_club.toml", "seconds = 90", "seconds = 29"),
        (BUILT_IN / "journal_club.toml", 'floor = ["skeptic"]', 'floor = ["chair"]'),
    ],
)
def test_only_a_room_has_short_phases_and_none_is_under_30_seconds(source, old, new):
    with refused("faulty-mechanism"):
        parse(source.read_text().replace(old, new))


def test_one_form_sets_a_room_up_once_and_its_clock_waits_for_the_chair(people, clock, signed_in):
    chair = signed_in(people.chair)
    form = {"claim": CLAIM, "minutes": 20, "audience": "invited", "request_key": "once"}
    first, again = (chair.post("/rooms/new/", form | {"name-skeptic": "Test Named"}) for _ in "12")
    page = words(chair.get(first.url))
    clock.forward(hours=5)

    assert first.url == again.url
    assert "Presenter The Presenter" in page and "Skeptic Test Named" in page
    assert "19:30 Where do you stand now? 30 seconds" in page
    assert "About to start" in words(chair.get(f"{first.url}remote/"))


@pytest.mark.parametrize(
    ("plan", "says"),
    [
        ({"claim": " "}, "Give a claim"),
        ({"claim": "10.1000/unknown"}, "could not be looked up"),
        ({"paper": "a paper I read"}, "Give one DOI"),
        ({"minutes": 9}, "from 10 to 240 minutes"),
        ({"speakers": {"judge": ["A"]}}, "no speaker called judge"),
        ({"speakers": {"skeptic": ["A", "B"]}}, "no room for another Skeptic"),
        ({"mechanism": "debate"}, "not held in a room"),
    ],
)
def test_a_faulty_plan_names_its_cause_and_starts_nothing(people, plan, says):
    with pytest.raises(Exception, match=says):
        starting.start(actor=people.chair, plan=starting.MeetingPlan(**{"claim": CLAIM, **plan}))
    assert not people.chair.seats.exists()


def test_a_doi_alone_is_enough(people, services):
    services.replies["/crossref/works/10.5555/naps"] = crossref_work(
        "10.5555/naps", "Naps and *recall*"
    )

    terms = Meeting(people.chair, guests=0, claim="https://doi.org/10.5555/naps").arena.terms

    assert terms.question == "The main finding of “Naps and *recall*” holds"
    assert terms.background == "The paper: Naps and \\*recall\\*, doi:10.5555/naps"


def test_the_usual_start_screen_leads_to_the_rooms(people, signed_in):
    response = signed_in(people.chair).get(
        "/arenas/new/journal_club/?question=Naps+help", follow=True
    )
    assert response.request["PATH_INFO"] == "/rooms/new/" and b"Naps help" in response.content
