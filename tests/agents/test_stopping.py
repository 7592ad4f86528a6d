"""An agent never stalls a debate."""

import pytest

from arena.agents import actions, model_setup
from arena.engine import chairing, seating
from arena.setup.actions import proposing, seats
from arena.spec.tailoring import Changes
from tests.agents.cast import ARGUMENT, agent, work
from tests.cast import Debate, refused, words


def argued_by_its_chair(people, provider="openai"):
    skeptic = agent(people, provider=provider).account
    return Debate(people, {"skeptic": skeptic, "theorist": people.chair})


def told(person):
    return [one.text for one in person.notices.all() if "has stopped" in one.text]


def retire(people, debate):
    actions.retire(actor=people.administrator, agent=debate.seat("skeptic").holder_id)


@pytest.mark.parametrize("page", ["?swap", "seats/"])
def test_each_agent_is_an_option_of_its_own(people, providers, signed_in, page):
    debate, other = argued_by_its_chair(people), agent(people, name="Test Other").account
    html = signed_in(people.chair).get(debate.url(page)).text
    assert f'<option value="{other.pk}">Test Other v1 (AI), through openai</option>' in html


@pytest.mark.parametrize("remedy", ["skip", "replace"])
@pytest.mark.parametrize("cause", ["stuck", "retired", "no provider"])
def test_a_chair_who_argues_is_told_and_needs_no_consent(
    people, clock, providers, settings, signed_in, cause, remedy
):
    debate = argued_by_its_chair(people).play_to("skeptic")
    seat, successor = debate.seat("skeptic").key, seating.Occupant(people.skeptic)
    swap = {"seat": seat, "occupant": successor}
    with refused("needs-consent"):
        debate.do(seats.swap_seat, people.chair, **swap)

    providers.replies = [401]
    if cause == "retired":
        retire(people, debate)
    if cause == "no provider":
        settings.PROVIDERS = {}
    work()

    page = words(signed_in(people.chair).get(debate.url()))
    assert "Test Agent v1 (AI) has stopped" in page and "Replace it" in page
    assert ("Have it try again" in page) == (cause == "stuck") == bool(providers.asked)
    assert len(told(people.chair)) == 1 and not told(people.expert)
    assert len(told(people.administrator)) == (cause != "retired")
    if remedy == "skip":
        debate.chair(chairing.skip, seat=seat)
        assert debate.phase == "expert" and "skip-asked" not in debate.kinds()
    else:
        debate.do(seats.swap_seat, people.chair, **swap)
        assert debate.seat("skeptic").holder == people.skeptic
        assert "has stopped." not in words(signed_in(people.spectator).get(debate.url()))


def test_one_that_is_retired_before_its_turn_shows_at_once_and_again_then(
    people, clock, providers, signed_in
):
    debate, watcher = argued_by_its_chair(people).play_to("theorist"), signed_in(people.spectator)
    assert "has stopped" not in words(watcher.get(debate.url()))
    retire(people, debate)
    assert "has stopped. It was retired." in words(watcher.get(debate.url()))

    clock.forward(minutes=20)
    debate.play_to("skeptic")
    work()
    assert "It was retired. Its turn stays open" in words(watcher.get(debate.url()))
    assert len(told(people.chair)) == 2


def test_a_request_to_one_that_is_then_retired_need_not_be_waited_for(
    people, clock, providers, signed_in
):
    debate = argued_by_its_chair(people).play_to("skeptic")
    debate.chair(chairing.advance)
    assert "(asked)" in words(signed_in(people.chair).get(debate.url()))
    retire(people, debate)

    assert "(asked)" not in words(signed_in(people.chair).get(debate.url()))
    debate.chair(chairing.advance)
    assert debate.phase == "expert"


def test_removing_a_provider_stops_its_agents_and_connecting_it_starts_them(
    people, clock, providers, settings, signed_in
):
    settings.STORES_PROVIDERS = True
    lab = model_setup.ProviderChoice(provider="server", url=providers.urls["local"], name="lab")
    model_setup.connect(actor=people.administrator, given=lab)
    debate = argued_by_its_chair(people, "lab").play_to("skeptic")

    signed_in(people.administrator).post("/agents/setup/lab/remove/", {"go": ""})
    assert "lab, is no longer set up" in words(signed_in(people.chair).get(debate.url()))
    assert told(people.chair)
    providers.replies = [ARGUMENT]
    model_setup.connect(actor=people.administrator, given=lab)
    work()
    assert debate.phase == "expert"


@pytest.mark.parametrize("is_retired_first", [True, False])
def test_an_amendment_does_not_wait_for_a_retired_agent(people, clock, providers, is_retired_first):
    debate = argued_by_its_chair(people).play_to("theorist")
    if is_retired_first:
        retire(people, debate)
    changes = Changes(question="Plaque removal slows decline by a fifth")
    debate.do(proposing.amend, people.chair, changes=changes, reason="Sharper.", version=1)
    for person in (people.expert, people.synthesizer):
        debate.do(proposing.accept_amendment, person, version=2)
    assert debate.arena.version == 1 + is_retired_first

    retire(people, debate)

    assert (debate.arena.version, debate.arena.pending_version) == (2, None)


def test_the_proposer_is_told_of_one_that_is_retired_before_the_debate_opens(
    people, clock, providers
):
    retire(people, argued_by_its_chair(people))

    assert len(told(people.chair)) == 1
