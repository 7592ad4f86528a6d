"""A market's books follow its standing outcome, and its jury is not awaited for ever."""

from datetime import timedelta

import pytest

from arena.ledger import books
from arena.ledger.models import Transfer
from arena.markets import audit
from arena.markets.models import Jury
from arena.process.actions import outcomes, progress
from arena.process.actions.acting import ruling_on
from arena.process.actions.seating import Occupant
from arena.setup.actions import seats
from governance.actions import debts
from tests.cast import cite, refused, words
from tests.challenges.cast import give, tokens_of
from tests.governance.senate import findings
from tests.markets.cast import Market
from tests.markets.test_markets import wait
from tests.replaying import step


@pytest.fixture
@step
def paid(people, clock):
    market = Market(people)
    market.bid(market.traders[0], probability=70)
    market.bid(market.traders[1], probability=60)
    market.report().rule()
    wait(clock)
    assert tokens_of(*market.traders, people.chair) == [1033.647, 984.585, 981.768]
    return market


def test_the_answer_cannot_have_been_known_before_it_opened(people, clock):
    market = Market(people)
    early = {"known_at": (market.row.opened_at - timedelta(minutes=2)).isoformat()}

    with refused("invalid", "known before it opened"):
        market.report(**early)
    evidence = {"evidence_kind": "experiment", "reason": "It did.", "citations": [cite()]}
    market.answer(people.expert, "report", answer="yes", **evidence)
    market.end_the_disputes()
    with refused("invalid", "known before it opened"):
        market.answer(people.skeptic, "ruling", answer="yes", reason="So.", **early)


def test_voiding_a_paid_market_refunds_and_what_was_spent_is_owed(paid, people, clock):
    bull, bear = paid.traders
    spent = {books.wallet(people.outsider.pk): 1_023_647}
    books.move("spent", Transfer.Kind.DEPOSIT, books.wallet(bull.pk), spent, "Spent", None)

    paid.do(outcomes.void, people.administrator, reason="The oracle lied.")

    assert tokens_of(bull, bear, people.chair) == [0, 994.585, 981.768]
    assert debts.owed_by(bull.pk) == 23_647 and audit.findings() == []
    assert bull.notices.filter(text__endswith="You still owe 23.647 tokens.").exists()
    give([bull], 100)
    wait(clock, minutes=5)
    assert tokens_of(bull, bear, people.chair) == [76.353, 1000, 1000]
    assert (paid.row.answer, paid.row.jury_due_at) == ("void", None)
    assert [*findings(), *audit.findings()] == []


def test_a_paid_market_that_is_judged_again_pays_as_the_new_outcome_says(paid, people, clock):
    with ruling_on(paid.arena) as arena:
        progress.remand(arena, "Look again.")
    assert tokens_of(*paid.traders, people.chair) == [948.917, 984.585, 930.685]
    assert audit.findings() == []

    paid.answer(people.skeptic, "ruling", answer="no", reason="On a second look.")
    wait(clock)

    assert tokens_of(*paid.traders, people.chair) == [948.917, 1028.768, 1022.315]
    assert [*findings(), *audit.findings()] == []


@pytest.mark.parametrize("invites", [True, False])
def test_an_invited_market_says_that_it_lacks_jurors_and_stops_waiting(
    people, clock, signed_in, invites
):
    market = Market(people, audience="invited").report().rule()
    wait(clock)
    wait(clock, days=90)

    needed = "The market maker or a clerk must invite more to its audience by 2031-09-02"
    assert needed in people.theorist.notices.latest("pk").text
    assert needed in words(signed_in(people.chair).get(market.url()))
    for guest in [people.outsider, *market.traders] if invites else []:
        market.do(seats.add_seat, people.chair, role="audience", occupant=Occupant(guest))
    wait(clock, days=90)

    assert (Jury.objects.exists(), market.row.jury_due_at) == (invites, None)
    assert people.theorist.notices.filter(text__startswith="No jury").exists() != invites
    assert needed not in words(signed_in(people.chair).get(market.url()))
