"""The summary, later citations, going on in writing, a lab's series, and the API."""

import json

from arena.labs.actions import members as labs
from arena.process.models import Arena
from arena.records.database import findings
from arena.rooms.actions import joining, noting
from arena.setup.actions import seats
from tests.cast import Debate, refused, words
from tests.rooms.cast import CLAIM, Meeting
from tests.web.test_api import Api


def test_the_summary_says_how_the_room_moved_what_persuaded_it_and_its_crux(meeting, signed_in):
    meeting.note(meeting.scribe, "Never confirmed", speaker="P")
    page = words(signed_in(meeting.play().guests[0]).get(meeting.at("summary")))

    assert "65 →" in page and "The median went from 65 to 35" in page
    assert "The crux Quiet rest does less than a nap" in page
    assert "Test Objector rebuts persuaded 3 of 4 The controls were kept busy" in page
    assert "noted, but not confirmed Never confirmed" in page
    assert findings(meeting.arena) == []


def test_with_fewer_than_three_answers_nobodys_marks_are_shown(meeting, signed_in):
    meeting.go_to("case").note(meeting.presenter, "Recall rose")
    meeting.go_to("persuaded").poll(["P1"], ["P1"])
    chair = signed_in(meeting.go_to(None).chair)
    exported = chair.get(f"{meeting.arena.get_absolute_url()}export.json").content.decode()

    assert "persuaded 2" not in words(chair.get(meeting.at("summary")))
    assert "Recall rose" in exported
    assert not [row for row in json.loads(exported)["contributions"] if '["P1"]' in json.dumps(row)]


def test_a_citation_can_follow_and_is_marked_as_added_later(meeting, signed_in, clock):
    meeting.play()
    clock.forward(days=1)
    for person, point, sources in (
        (meeting.skeptic, "P1", "PMID 1234567"),
        (meeting.guests[0], "P1", "PMID 1234567"),
        (meeting.presenter, "P1", "my thesis"),
    ):
        with refused("invalid"):
            noting.cite(actor=person, arena=meeting.arena, point=point, sources=sources)
    presenter = signed_in(meeting.presenter)
    for _ in range(2):
        page = words(
            presenter.post(
                meeting.at("summary"), {"point": "P1", "sources": "PMID 1234567"}, follow=True
            )
        )

    assert page.count("Added later by Test Presenter, 4 Mar 2031") == 1
    meeting.arena.refresh_from_db()
    assert findings(meeting.arena) == []


def test_carrying_on_opens_a_debate_whose_first_turns_are_drafted(meeting, people, signed_in):
    meeting.play()
    noting.cite(actor=meeting.chair, arena=meeting.arena, point="P1", sources="PMID 1234567")
    joining.claim(actor=people.theorist, guest=meeting.presenter)
    chair = signed_in(meeting.chair)
    form = chair.get(meeting.at("carry-on")).context["form"]
    sent = {one.html_name: one.value() for one in form if one.value() is not None}

    debate = Arena.objects.get(pk=chair.post(meeting.at("carry-on"), sent).url.split("/")[2])
    seats.take_seat(actor=people.theorist, arena=debate, seat=debate.seats.get(role="theorist").key)

    assert (debate.question, debate.audience) == (CLAIM, "invited")
    assert "**Skeptic rebuts:** The controls were kept busy" in debate.terms.background
    assert "Its crux: Quiet rest does less than a nap" in debate.terms.background
    assert debate.drafts.get().form == {"argument": "==Recall rose by a tenth== PMID 1234567"}
    assert signed_in(people.outsider).get(meeting.at("carry-on")).status_code == 404
    with refused("invalid", "no meeting"):
        Debate(people, subjects=[f"room:{meeting.arena.pk + 99}"])


def test_a_lab_sees_its_meetings_and_the_cruxes_still_open(people, clock, signed_in):
    lab = labs.found(actor=people.chair, name="Sleep lab")
    Meeting(people.chair, audience="lab", lab=lab.pk).play()
    Meeting(people.chair, guests=0, claim="Caffeine does as well as a nap")
    address, outsider = f"/labs/{lab.pk}/meetings/", signed_in(people.outsider)

    page = words(signed_in(people.chair).get(address))
    assert "The median went from 65 to 35, by guests’ answers" in page and "Caffeine" not in page
    assert "Cruxes still open Quiet rest does less than a nap" in page
    assert outsider.get(address).status_code == 404 and CLAIM not in words(outsider.get("/rooms/"))


def test_a_person_s_own_data_holds_their_notes_and_the_part_that_they_claimed(
    meeting, people, signed_in
):
    meeting.go_to("first_convictions").poll(50, 60, 70)
    meeting.go_to("case").note(meeting.chair, "Recall rose", speaker="P")
    joining.claim(actor=people.outsider, guest=meeting.go_to(None).guests[1])

    chairs, claimers = (
        signed_in(one).get("/accounts/data/").json() for one in (meeting.chair, people.outsider)
    )
    assert [row["text"] for row in chairs["noted_lines"]] == ["Recall rose"]
    assert [[*row["values"].values()] for row in claimers["contributions_as_a_guest"]] == [[60]]
    assert chairs["contributions_as_a_guest"] == claimers["noted_lines"] == []


def test_a_program_runs_a_room(people, clock):
    chair, member = Api(people.chair), Api(people.outsider)
    room = chair.post(
        "rooms", {"claim": CLAIM, "minutes": 20, "speakers": {"presenter": ["Named"]}}
    )
    at = f"rooms/{room['id']}"
    assert member.post("rooms/join", {"code": room["code"]})["code"] is None
    for stage in (0, 1):
        chair.post(f"{at}/remote", {"button": "next", "stage": stage})
    member.post(f"{at}/questions", {"text": "Was it blind?"})
    [line] = chair.post(f"{at}/lines", {"text": "Recall rose", "speaker": "P"})["lines"]
    after = chair.post(f"{at}/lines/answer", {"line": line["id"], "confirms": False})

    assert (line["is_confirmed"], after["lines"], after["phase"]) == (False, [], "case")
    assert after["questions"] == [{"label": "Q1", "words": "Was it blind?", "votes": 0}]
    assert (after["present"], after["guests"], sum(after["seconds"].values())) == (1, 0, 1200)
    assert [one["question"] for one in member.get("rooms")["items"]] == [CLAIM]
