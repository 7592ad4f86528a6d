import re
from collections import Counter
from hashlib import sha256

import pytest

from arena.process.actions import answering, deadlines
from arena.process.actions.seating import Occupant
from arena.records.checking import check
from arena.records.database import findings
from arena.records.exporting import export_of
from arena.setup.actions import seats
from tests.cast import Running, refused, words
from tests.panels.cast import crowd
from tests.replaying import step
from tests.web.test_api import Api


class Joint(Running):
    def edit(self, person, edition, **values):
        self.do(answering.submit, person, phase=self.phase, given={None: values}, edition=edition)

    def sign(self, *people):
        edition = self.arena.editions.filter(phase=self.phase).count()
        for person in people:
            self.do(answering.sign, person, phase=self.phase, edition=edition)


@pytest.fixture
@step
def rivals(people, clock):
    seats = {"side": [people.theorist, people.skeptic], "methodologist": [people.expert]}
    rivals = Joint(people, "adversarial_collaboration", seats)
    while rivals.phase != "cruxes":
        rivals.advance()
    return rivals


def test_an_edit_clears_the_signatures_and_only_the_latest_can_be_signed(rivals, people, signed_in):
    rivals.edit(people.theorist, 0, cruxes=["Dose"])
    rivals.sign(people.theorist)
    rivals.edit(people.skeptic, 1, cruxes=["Dose", "Timing"])
    with refused("edited", "version 2"):
        rivals.do(answering.sign, people.theorist, phase="cruxes", edition=1)
    rivals.sign(people.skeptic)
    page = words(signed_in(people.chair).get(rivals.url()))
    assert "Test Theorist has not signed Test Skeptic has signed" in page
    assert "Signed by Test Skeptic." in page and "Signed by Test Theorist." in page
    assert "Timing" not in words(signed_in(people.expert).get(rivals.url()))
    Api(people.theorist).post(f"turns/{rivals.arena.pk}.4/sign", {"edition": 2})
    page = words(signed_in(people.spectator).get(rivals.url()))
    assert (
        rivals.phase == "protocol"
        and "Signed by Test Theorist and Test Skeptic" in page
        and "Timing" in page
    )
    history = "Cruxes: every version, and who signed it"
    assert history in words(signed_in(people.skeptic).get(rivals.url())) and history not in page


def test_two_people_editing_at_once_lose_nothing(rivals, people, signed_in):
    rivals.edit(people.theorist, 0, cruxes=["Dose"], common_ground="It works. It is safe.")
    rivals.edit(
        people.theorist, 1, cruxes=["Dose", "Cost"], common_ground="It may work. It is safe."
    )
    rivals.edit(people.skeptic, 1, cruxes=["Dose"], common_ground="It works. It seems safe.")
    assert rivals.arena.editions.last().values == {
        "cruxes": ["Dose", "Cost"],
        "common_ground": "It may work. It seems safe.",
    }

    skeptic, address = signed_in(people.skeptic), rivals.url("answer/cruxes/")
    clash = skeptic.post(
        address, {"edition": 1, "cruxes": "Dose", "common_ground": "It fails. It is safe."}
    )
    kept = clash.context["form"].data
    assert "changed the same words" in words(clash) and rivals.arena.editions.count() == 3
    assert kept["cruxes"] == "Dose\nCost" and kept["edition"] == "3"
    assert "It fails." in kept["common_ground"] and "It may work." in kept["common_ground"]
    assert "It fails." in words(skeptic.get(rivals.url()))
    assert "still holds two texts" in words(skeptic.post(address, kept))


def test_after_three_failed_attempts_the_arbiter_records_the_impasse(
    rivals, people, clock, signed_in
):
    rivals.edit(people.theorist, 0, cruxes=["Dose"])
    rivals.sign(people.theorist)
    rivals.do(answering.decline, people.skeptic, phase="cruxes", reason="Too narrow.")
    rivals.sign(people.skeptic)
    clock.forward(days=15)
    deadlines.enforce_deadlines()
    assert rivals.phase == "cruxes"
    rivals.sign(people.skeptic)
    rivals.advance()  # Skipping a side is no way to its signature.
    rivals.answer(people.chair, "impasse", account="They differ on dose.")
    page = words(signed_in(people.spectator).get(rivals.url()))
    assert (
        "would not sign. Reason given: Too narrow." in page
        and "attempt 3 of 3 ended unsigned" in page
    )
    assert rivals.outcome.decision == "Impasse" and findings(rivals.arena) == []


@pytest.fixture
@step
def jury(people, clock):
    pool = [
        Occupant(who, stratum="North" if n < 6 else "South")
        for n, who in enumerate(crowd("Citizen", 9))
    ]
    sides = {
        "curator": [people.expert],
        "advocate_for": [people.theorist],
        "advocate_against": [people.skeptic],
    }
    jury = Joint(
        people, "citizen_jury", {**sides, "juror": pool}, settings={"size": 6, "alternates": 1}
    )
    jury.edit(people.expert, 0, brief="The facts.")
    jury.sign(people.expert, people.theorist, people.skeptic)
    jury.seated = list(jury.arena.seats.filter(role="juror", state="accepted", duty="regular"))
    jury.jurors = [seat.holder for seat in jury.seated]
    while jury.phase != "ballot":
        jury.advance()
    return jury


def test_only_an_alternate_takes_a_drawn_seat(jury, people, signed_in):
    seat, spare = jury.seated[0], jury.arena.seats.get(duty="alternate", state="accepted")
    picked = Occupant(people.outsider)
    with refused("drawn"):
        jury.do(seats.swap_seat, people.chair, seat=seat.key, occupant=picked, reason="Ill.")
    with refused("drawn"):
        jury.do(seats.add_seat, people.chair, role="juror", occupant=picked)
    jury.do(seats.leave_seat, seat.holder, seat=seat.key)
    jury.answer(spare.holder, "ballot", vote="yes", reasons="Because.")
    page = words(signed_in(spare.holder).get(jury.url("draw/")))
    assert page.count("Seated, then left") == 1 and re.search(
        r"\(you\) \w+ Alternate, then seated", page
    )
    assert "Deliberation: The Juror" not in words(signed_in(people.spectator).get(jury.url()))


@pytest.mark.parametrize(
    ("yes", "decision"), [(4, "Yes, by 4 to 2"), (3, "Split: 3 yes, 3 no"), (1, "No, by 5 to 1")]
)
def test_a_verdict_takes_two_thirds_and_the_draw_is_repeated_from_its_seed(
    jury, people, clock, signed_in, yes, decision
):
    assert Counter(seat.stratum for seat in jury.seated) == {"North": 4, "South": 2}
    chair, api = signed_in(people.chair), Api(people.spectator)
    assert not any(
        jury.arena.lot_seed.encode() in chair.get(jury.url(rest)).content
        for rest in ("draw/", "export.json")
    )
    for n, juror in enumerate(jury.jurors):
        jury.answer(juror, "ballot", vote="yes" if n < yes else "no", reasons="Because.")
    jury.edit(jury.jurors[0], 0, statement="We met.")
    jury.do(answering.decline, jury.jurors[5], phase="statement", reason="Too bland.")
    jury.sign(*jury.jurors[:4])
    clock.forward(days=6)
    deadlines.enforce_deadlines()
    assert jury.outcome.decision == decision and "We met." in words(chair.get(jury.url()))

    draw = api.get(f"arenas/{jury.arena.pk}/draw")
    assert sha256(draw["seed"].encode()).hexdigest() == draw["commitment"]
    north = [one["number"] for one in draw["entrants"] if one["group"] == "North"]
    lowest = sorted(
        north, key=lambda number: sha256(f"{draw['seed']}:{number}".encode()).hexdigest()
    )
    assert set(lowest[:4]) == {seat.place for seat in jury.seated if seat.stratum == "North"}
    assert check(export_of(jury.arena.pk, people.spectator)).findings == []
