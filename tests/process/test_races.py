"""Simultaneous requests. They need PostgreSQL: SQLite's test database is one connection."""

import time
from collections import Counter
from concurrent.futures import ThreadPoolExecutor
from datetime import timedelta
from itertools import cycle
from threading import Barrier

import pytest
from django.db import connection

from arena.base import clock as crux_clock
from arena.base import periodic_jobs
from arena.base.refusals import Refusal
from arena.ledger import books
from arena.markets import audit
from arena.markets.actions import trading
from arena.people import actions
from arena.process.actions import answering
from arena.process.actions.seating import Occupant
from arena.records.database import findings
from arena.setup.actions import seats
from tests.cast import PASSWORD, Debate, account, cite
from tests.challenges.cast import tokens_of
from tests.markets.cast import Market

pytestmark = [
    pytest.mark.postgres,
    pytest.mark.django_db(transaction=True),
    pytest.mark.skipif(connection.vendor != "postgresql", reason="needs PostgreSQL"),
]


def at_once(calls):
    """The code of each call's refusal, or "done", in alphabetical order."""
    barrier = Barrier(len(calls))

    def attempt(call):
        barrier.wait()
        try:
            call()
        except Refusal as refusal:
            return refusal.code
        finally:
            connection.close()
        return "done"

    with ThreadPoolExecutor(len(calls)) as pool:
        return sorted(pool.map(attempt, calls))


def submission(person, arena, phase, **values):
    return lambda: answering.submit(actor=person, arena=arena, phase=phase, given={None: values})


def test_a_double_click_submits_once(debate, people):
    arena = debate.play_to("theorist").arena
    send = submission(people.theorist, arena, "theorist", argument="Once.", citations=[cite()])
    assert at_once([send] * 6) == ["already-submitted"] * 5 + ["done"]


def test_a_crowd_does_not_fork_the_chain(debate):
    crowd = [account(f"Test Voter {number}") for number in range(20)]
    votes = [submission(p, debate.arena, "first_convictions", conviction=5) for p in crowd]
    assert at_once(votes) == ["done"] * 20
    assert (debate.arena.contributions.count(), findings(debate.arena)) == (20, [])


def test_one_of_two_claims_gets_the_seat(people):
    debate = Debate(people, seats={"expert": Occupant()})
    arena, seat = debate.arena, debate.seat("expert").key
    claims = [
        lambda person=person: seats.take_seat(actor=person, arena=arena, seat=seat)
        for person in (people.spectator, people.outsider)
    ]
    assert at_once(claims) == ["done", "seat-taken"]


def test_a_link_makes_one_account(people):
    secret = actions.invite_member(actor=people.administrator, note="").secret
    details = [actions.NewAccount("Test Guest", f"{n}@example.org", PASSWORD) for n in range(4)]
    uses = [lambda d=d: actions.sign_up_by_link(secret=secret, details=d) for d in details]
    assert at_once(uses) == ["done"] + ["link-used"] * 3


def test_several_workers_fire_a_deadline_once(debate, clock):
    debate.play_to("theorist")
    clock.forward(days=4)
    at_once([periodic_jobs.run_once] * 4)
    assert (debate.kinds().count("missed"), debate.phase) == (1, "skeptic")


@pytest.mark.parametrize("attempt", range(12))
def test_a_submission_that_races_the_deadline_has_one_consistent_result(people, attempt):
    """The submitter's clock is just before the last moment, and the sweep's just after it."""
    debate = Debate(people).play_to("theorist")
    arena, turn = debate.arena, debate.stage.turns.get()
    last = turn.last_moment(arena.procedure.phase("theorist"))

    def at(moment, call, delay):
        def run():
            time.sleep(max(delay, 0))
            with crux_clock.set_to(moment):
                call()

        return run

    send = submission(people.theorist, arena, "theorist", argument="Just.", citations=[cite()])
    lead = (attempt - 6) / 500
    codes = at_once(
        [at(last - timedelta(microseconds=1), send, lead), at(last, periodic_jobs.run_once, -lead)]
    )
    kept = debate.arena.contributions.filter(stage__phase="theorist").count()
    result = (codes, debate.turn_states("theorist"), kept, debate.kinds().count("missed"))
    assert result in [(["done", "done"], ["late"], 1, 0), (["closed", "done"], ["missed"], 0, 1)]
    assert (debate.phase, findings(debate.arena)) == ("skeptic", [])


def test_a_hundred_simultaneous_trades_leave_the_books_balanced(people):
    """Each trader sends five at once, and can afford only some of them."""
    market = Market(people, traders=20, chosen={"depth": 1000})
    arena, issued = market.arena, books.balance("issued")

    def bid(trader, side):
        order = {"action": "buy", "side": side, "shares": 600, "limit": 100}
        return lambda: trading.bid(actor=trader, arena=arena, order=order)

    sides = zip(market.traders, cycle(["yes", "no"]), strict=False)
    done = Counter(at_once([bid(trader, side) for trader, side in sides for _ in range(5)]))

    assert done.keys() == {"done", "invalid"} and done["done"] >= 20
    assert [t.number for t in market.row.trades.all()] == list(range(1, done["done"] + 1))
    assert [*books.findings(), *audit.findings(), *findings(market.arena)] == []
    assert books.balance("issued") == issued and min(tokens_of(*market.traders)) >= 0
