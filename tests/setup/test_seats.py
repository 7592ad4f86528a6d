import re

import pytest

from arena.people.models import User
from arena.process.actions.seating import Occupant
from arena.process.models import Arena
from arena.setup.actions import seats
from tests.cast import PASSWORD, Debate, refused, words

NEWCOMER = {"name": "Test Newcomer", "email": "new@example.org", "password": PASSWORD}
BY_LINK = Occupant(by_link=True)


def take(debate, person, role):
    seats.take_seat(actor=person, arena=debate.arena, seat=debate.seat(role).key)


def test_a_debate_begins_when_its_last_open_seat_is_claimed(people, clock):
    debate = Debate(people, seats={"expert": Occupant()})
    assert debate.arena.status == "gathering"
    take(debate, people.outsider, "expert")
    assert debate.phase == "first_convictions"
    with refused("seat-taken"):
        take(debate, people.spectator, "expert")


def test_an_invited_seat_is_only_for_its_invitee_who_may_decline(people, clock, signed_in):
    debate = Debate(people, accept=False)
    with refused("seat-taken"):
        take(debate, people.outsider, "skeptic")
    signed_in(people.skeptic).post(debate.url("seats/leave/"), {"seat": debate.seat("skeptic").key})
    assert debate.seat("skeptic").state == "open"


@pytest.mark.parametrize("party", ["theorist", "skeptic"])
def test_the_synthesizer_is_neither_theorist_nor_skeptic(people, clock, party):
    with refused("party-and-judge"):
        Debate(people, seats={"synthesizer": getattr(people, party)})
    assert not Arena.objects.exists()
    debate = Debate(people, seats={"synthesizer": Occupant()})
    with refused("party-and-judge"):
        take(debate, getattr(people, party), "synthesizer")


def test_having_argued_rules_out_judging_even_after_leaving(people, clock):
    debate = Debate(people, seats={"synthesizer": Occupant()})
    debate.advance()
    debate.play_to("skeptic")
    for role in ("theorist", "skeptic"):
        seats.leave_seat(
            actor=getattr(people, role), arena=debate.arena, seat=debate.seat(role).key
        )
    with refused("party-and-judge"):
        take(debate, people.theorist, "synthesizer")
    take(debate, people.skeptic, "synthesizer")


def test_one_person_in_two_seats_has_one_conviction(people, clock):
    debate = Debate(people, audience="invited", seats={"expert": people.synthesizer})
    for person in (people.theorist, people.skeptic, people.synthesizer, people.chair):
        debate.convince(person, 50)
    assert (debate.phase, debate.arena.contributions.count()) == ("theorist", 4)


def test_a_spectator_who_claims_a_seat_is_not_polled_twice(people, clock):
    debate = Debate(people, seats={"expert": Occupant()})
    debate.advance()
    first = debate.convince(people.spectator, 10)
    take(debate, people.spectator, "expert")
    assert debate.convince(people.spectator, 20).replaces == first
    assert debate.turn_states("first_convictions").count("open") == 3


def test_following_a_link_signing_up_and_accepting_is_one_form(people, clock, client):
    debate = Debate(people, audience="invited", seats={"skeptic": BY_LINK})
    path = debate.links[0].path
    assert "Your seat: Skeptic" in words(client.get(path))
    assert client.get(debate.url()).status_code == 404
    page = client.post(path, NEWCOMER, follow=True)
    assert "Your turn: First convictions" in words(page)
    assert debate.seat("skeptic").holder.email == "new@example.org"
    assert client.get(path).status_code == 410


def test_a_link_that_a_member_cannot_accept_is_not_used_up(people, clock, signed_in):
    debate = Debate(people, seats={"synthesizer": BY_LINK})
    path = debate.links[0].path
    assert "cannot also be the Synthesizer" in words(signed_in(people.skeptic).post(path))
    assert signed_in(people.outsider).post(path).url == debate.url()


def test_a_new_link_replaces_the_old_and_only_the_chair_sees_it(people, clock, signed_in, client):
    debate = Debate(people, seats={"skeptic": BY_LINK})
    form = {"seat": debate.seat("skeptic").key, "occupant": "link"}
    page = signed_in(people.chair).post(debate.url("seats/swap/"), form, follow=True)
    fresh = re.search(r"/join/[^\"]+", page.content.decode())[0]
    assert b"/join/" not in signed_in(people.expert).get(debate.url("seats/")).content
    assert "revoked" in words(client.post(debate.links[0].path, NEWCOMER))
    assert not User.objects.filter(email="new@example.org").exists()
    assert client.post(fresh, NEWCOMER).url == debate.url()


def test_the_invitation_page_warns_of_links_that_work_only_here(
    debate, people, signed_in, settings
):
    client, local = signed_in(people.chair), {"host": "127.0.0.1:8000"}
    assert "only on this machine" in words(client.get(debate.url("seats/"), headers=local))
    settings.BASE_URL = "http://192.0.2.7:8000"
    assert "only on this machine" not in words(client.get(debate.url("seats/"), headers=local))


def test_a_guest_sees_a_private_debate_until_the_chair_revokes_it(people, clock, signed_in):
    debate = Debate(people, audience="invited")
    chair, guest = signed_in(people.chair), signed_in(people.spectator)
    chair.post(debate.url("seats/add/"), {"role": "audience", "occupant": people.spectator.pk})
    debate.convince(people.spectator, 5)
    assert debate.arena.question in words(guest.get(debate.url()))
    chair.post(debate.url("seats/swap/"), {"seat": debate.seat("audience").key, "occupant": "open"})
    assert guest.get(debate.url()).status_code == 404


def test_a_role_cannot_be_overfilled(debate, people):
    with refused("full"):
        seats.add_seat(actor=people.chair, arena=debate.arena, role="skeptic", occupant=Occupant())
