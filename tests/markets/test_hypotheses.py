"""A market and its hypothesis inform each other, if they are about the same claim."""

import pytest

from arena.base import periodic_jobs
from arena.knowledge.actions import writing
from arena.spec.terms import LinkedSubject
from tests.cast import words
from tests.knowledge.debates import debated
from tests.labs.cast import of, usual_lab
from tests.markets.cast import Market
from tests.web.test_api import Api

SAME, OTHER = "plaque removal slows decline.", "The effect replicates in a second trial"


@pytest.fixture
def claim(people, clock):
    return debated(people).arena.inquiry.hypothesis_id


def market_on(people, claim, question=SAME, **terms):
    link = {"hypothesis": LinkedSubject(ref=f"hypothesis:{claim}")}
    market = Market(people, links=link, question=question, **terms)
    market.bid(market.traders[0], probability=75)
    return market


def heard_by(person, about):
    return list(person.notices.filter(text__contains=about).values_list("text", flat=True))


def settle(market, clock):
    market.report().rule()
    clock.forward(days=4)
    periodic_jobs.run_once()
    assert market.row.answer == "yes"


def test_a_market_on_the_very_claim_opens_at_its_synthesis_and_is_plotted(people, claim, signed_in):
    market = market_on(people, claim)

    page = words(signed_in(people.outsider).get(f"/hypotheses/{claim}/"))

    assert market.row.opening == 6000
    assert "Priced at 75%" in page and "Each ◆ is a synthesis: 60%." in page


def test_a_market_on_another_claim_takes_nothing_from_the_hypothesis_and_gives_it_nothing(
    people, claim, clock, signed_in
):
    market, client = market_on(people, claim, OTHER), signed_in(people.outsider)
    writing.follow(actor=people.outsider, hypothesis=claim)
    clock.forward(hours=1)
    debated(people, probability="30")
    settle(market, clock)

    brief, page = words(client.get(f"/hypotheses/{claim}/")), words(client.get(market.url()))

    assert market.row.opening == 5000 and OTHER in brief
    assert "◆" not in brief + page and "A market on this claim" not in brief
    assert "This bears on Plaque removal slows decline" in page and "30% likely" not in page
    assert heard_by(market.traders[0], "finding") == heard_by(people.outsider, "market") == []


def test_a_new_synthesis_shows_on_the_market_and_its_traders_are_told(
    people, claim, clock, signed_in
):
    market = market_on(people, claim)
    clock.forward(hours=1)
    debated(people, probability="30")

    page = words(signed_in(people.outsider).get(market.url()))

    assert "30% likely since this opened" in page and "Each ◆ is a synthesis: 30%." in page
    trader, idle = market.traders
    assert heard_by(trader, "finding") == [
        f"A new finding: 30% likely. You have traded on “{SAME}”"
    ]
    assert heard_by(idle, "finding") == [] and not trader.notices.filter(
        arena=market.arena, kind="followed"
    )
    shown = Api(trader).get(f"markets/{market.arena.pk}")
    assert (shown["hypothesis"], [one["probability"] for one in shown["syntheses"]]) == (
        claim,
        [60, 30],
    )


def test_a_private_synthesis_shows_only_to_those_who_may_read_it(people, claim, clock, signed_in):
    market = market_on(people, claim)
    clock.forward(hours=1)
    debated(people, terms={"audience": "invited"}, probability="31")

    inside, outside = (
        words(signed_in(who).get(market.url())) for who in (people.expert, market.traders[0])
    )

    assert "31% likely" in inside and "◆" not in inside
    assert "31%" not in outside and heard_by(market.traders[0], "finding") == []


@pytest.mark.parametrize(("is_the_lab_s", "opening"), [(True, 6000), (False, 5000)])
def test_a_lab_s_synthesis_prices_only_the_lab_s_market(people, clock, is_the_lab_s, opening):
    lab = usual_lab(people)
    claim = debated(people, terms=of(lab)).arena.inquiry.hypothesis_id
    link = {"links": {"hypothesis": LinkedSubject(ref=f"hypothesis:{claim}")}, "question": SAME}

    assert Market(people, **link, **(of(lab) if is_the_lab_s else {})).row.opening == opening


def test_a_synthesis_of_a_debate_by_invitation_sets_no_price(people, clock):
    claim = debated(people, terms={"audience": "invited"}).arena.inquiry.hypothesis_id
    assert market_on(people, claim).row.opening == 5000


def test_its_settlement_returns_to_the_brief_and_its_followers(people, claim, clock, signed_in):
    writing.follow(actor=people.outsider, hypothesis=claim)
    settle(market_on(people, claim), clock)

    page = words(signed_in(people.outsider).get(f"/hypotheses/{claim}/"))

    assert "A market on this claim settled as yes" in page and "Its last price was 75%." in page
    assert len(heard_by(people.outsider, "A market on this claim settled as yes")) == 1


def test_it_follows_a_link_that_is_made_or_undone_later(people, claim, signed_in):
    market, client = Market(people, question=SAME), signed_in(people.outsider)
    for change, is_shown in ((writing.link_arena, True), (writing.unlink_arena, False)):
        market.do(change, people.chair, hypothesis=claim)

        assert ("Priced at 50%" in words(client.get(f"/hypotheses/{claim}/"))) == is_shown
        assert ("Syntheses of this claim" in words(client.get(market.url()))) == is_shown


def test_a_private_market_s_settlement_stays_private(people, claim, clock, signed_in):
    writing.follow(actor=people.outsider, hypothesis=claim)
    link = {"hypothesis": LinkedSubject(ref=f"hypothesis:{claim}")}
    settle(Market(people, links=link, question=SAME, audience="invited"), clock)

    inside, outside = (
        words(signed_in(who).get(f"/hypotheses/{claim}/"))
        for who in (people.expert, people.outsider)
    )

    assert "settled as yes" in inside and "settled as" not in outside.lower()
    assert heard_by(people.outsider, "market") == []
