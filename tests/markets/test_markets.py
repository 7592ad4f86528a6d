import re
from datetime import UTC, datetime

import pytest
from hypothesis import HealthCheck, given
from hypothesis import settings as trying
from hypothesis import strategies as st

from arena.base import clock as crux_clock
from arena.base import periodic_jobs
from arena.base.refusals import Refusal
from arena.ledger import books
from arena.ledger.models import Account
from arena.markets import audit
from arena.markets.models import Jury, Trade
from arena.markets.queries import value
from arena.people.actions import create_agent
from arena.process.actions import answering, chairing, outcomes
from arena.process.actions.seating import Occupant
from arena.setup.actions import seats
from governance.actions import treasury
from tests.cast import cite, officer, refused, words
from tests.challenges.cast import give, tokens_of
from tests.governance.senate import Senate, file_appeal, findings, hear
from tests.journeys.tampering import tampering
from tests.markets.cast import Market, settings
from tests.web.test_api import Api


@pytest.fixture
def market(people, clock):
    return Market(people)


def wait(clock, **length):
    clock.forward(**length or {"hours": 73})
    periodic_jobs.run_once()


@pytest.mark.postgres
def test_a_market_goes_from_its_reserve_to_its_settlement(market, people, clock, signed_in):
    bull, bear = market.traders
    assert tokens_of(people.chair) == [930.685]
    assert market.stage.due_at == datetime(2031, 3, 13, 23, 59, tzinfo=UTC)

    # 100 ln(7/3) shares, for 100 ln(0.5/0.3) tokens.
    bought = market.bid(bull, probability=70)
    assert [bought[key] for key in ("shares", "cost", "price")] == [84_730, 51_083, 7000]
    assert market.bid(bear, probability=60)["cost"] == 15_415
    market.report().rule()
    page = words(signed_in(people.outsider).get(market.url()))
    assert "The author 80% (0.8 − 1)² = 0.04 The closing price 60% (0.6 − 1)² = 0.16" in page
    assert tokens_of(bull) == [948.917]
    wait(clock)
    assert tokens_of(bull, bear, people.chair) == [1033.647, 984.585, 981.768]
    assert [*findings(), *audit.findings()] == []


def test_it_cannot_open_without_its_greatest_loss(people, clock):
    with refused("gate", "must hold 230.259 tokens"):
        Market(people, chosen={"opening": 10}, maker_has=230)


def test_an_order_is_refused_whole_and_says_why(market):
    trader = market.traders[0]
    market.bid(trader, shares=10, after="0")

    for order, saying in (
        ({"shares": 10, "after": "0"}, "You have traded since this quote"),
        ({"shares": 10, "limit": 53}, "now at 53.75%, past your limit of 53%"),
        ({"action": "sell", "shares": 10, "limit": 52}, "past your limit"),
        ({"action": "sell", "shares": 11}, "You hold 10 Yes shares"),
        ({"shares": 10**9}, "your wallet holds 994.875"),
        ({"probability": 30, "side": "yes"}, "not both"),
        ({"probability": 100}, "certainty"),
        ({"probability": 52.5}, "already"),
        ({"shares": "NaN"}, "Give a number"),
        ({"side": "maybe", "shares": 1}, "Choose yes or no"),
    ):
        with refused("invalid", saying):
            market.bid(trader, **order)
    assert market.bid(trader, probability=51, limit=0)["shares"] == -5999
    assert Trade.objects.count() == 2


def test_those_who_decide_it_cannot_trade_and_a_trader_cannot_decide_it(market, people):
    trader = market.traders[0]
    insiders = [people.theorist, people.expert, people.skeptic, people.chair]
    insiders.append(create_agent(actor=people.expert, name="Test Agent"))
    give(insiders)

    for insider in insiders:
        with refused("blind", "cannot also be the Forecaster"):
            market.bid(insider, shares=1)
    market.bid(trader, shares=1)
    with refused("seated"):
        market.bid(create_agent(actor=trader, name="Test Other Agent"), shares=1)
    market.do(seats.leave_seat, people.expert, seat=market.seat("oracle").key)
    oracle = market.seat("oracle").key
    market.do(seats.swap_seat, people.chair, seat=oracle, occupant=Occupant(trader), reason="So.")
    with refused("blind", "cannot also be the Oracle"):
        market.accept(market.seat("oracle"))


def test_a_position_is_its_traders_alone(market, people, signed_in, clock):
    trader, other = market.traders
    market.bid(trader, shares="12.345")
    market.bid(trader, shares="1")
    market.bid(other, side="no", shares=5)
    clerk = officer(people, "clerk")

    assert "only you see: 13.345 Yes" in words(signed_in(trader).get(market.url()))
    market.report().rule()
    wait(clock)
    pages = ["", "seats/", "record/", "export.md", "export.json"]
    for viewer in (other, people.chair, clerk):
        for path in [*map(market.url, pages), market.admin(), market.admin("history/")]:
            # A menu of people to invite lists every member.
            page = re.sub(r"<option.*?</option>", "", signed_in(viewer).get(path).text)
            assert "Test Trader 1" not in page and "13.345" not in page, (viewer, path)
    voices = market.arena.contributions.filter(stage__phase="trading").values_list("voice")
    assert len(set(voices)) == 3


@pytest.mark.postgres
def test_a_void_market_refunds_even_after_someone_has_sold_at_a_gain(market, people, clock):
    early, late = market.traders
    market.bid(early, shares=100)
    market.bid(late, shares=500)
    market.bid(early, action="sell", shares=100)

    assert tokens_of(early) == [1000]
    market.report("no").rule("void")
    wait(clock)
    assert tokens_of(early, late, people.chair) == [1000, 1000, 1000]
    assert market.row.jury_due_at is None


def test_its_maker_cannot_escape_a_loss_and_an_administrators_voiding_refunds(market, people):
    market.bid(market.traders[0], shares=100)
    market.report()

    for action in (chairing.withdraw, outcomes.void):
        with refused("own-case"):
            market.do(action, people.chair, reason="I would lose.")
    with refused("own-case", "runs its whole time"):
        market.advance()
    with refused("needs-consent"):
        judge = market.seat("judge").key
        market.do(seats.swap_seat, people.chair, seat=judge, occupant=Occupant(people.outsider))
    market.end_the_disputes()
    assert market.advance() == [market.seat("judge")] and market.phase == "ruling"
    market.do(outcomes.void, people.administrator, reason="It was ill posed.")
    assert tokens_of(*market.traders, people.chair) == [1000] * 3


def test_trading_closes_on_its_day_whatever_happens_to_the_clock(market, people, clock):
    with refused("fixed"):
        market.chair(chairing.add_time, minutes=60)
    market.do(chairing.pause, people.chair, reason="A holiday.")
    clock.forward(days=20)
    market.do(chairing.resume, people.chair)
    assert market.phase == "report"


def test_a_trader_keeps_their_seat_and_can_appeal(market, people, clock):
    Senate(people)
    trader = market.traders[0]
    market.bid(trader, shares=100)
    with refused("joined"):
        market.do(seats.leave_seat, trader, seat=market.seat_of(trader).key)
    with refused("not-judging"):
        market.disclose(trader, steps_aside=True)

    hear(file_appeal(market.report("yes").rule("no"), trader), "remand", "remand", "remand")
    market.answer(people.skeptic, "ruling", answer="yes", reason="On a second look.")
    wait(clock)
    assert (market.row.answer, tokens_of(trader)) == ("yes", [1037.988])


def test_the_oracle_needs_evidence_and_only_traders_dispute(market, people):
    trader, idle = market.traders
    market.bid(trader, shares=5)

    with refused("invalid", "Attach a file. Or else fill in “Evidence”."):
        market.report(citations=[])
    evidence = {"evidence_kind": "experiment", "reason": "It did.", "citations": [cite()]}
    market.answer(people.expert, "report", answer="no", **evidence)
    told = [[(n.arena, n.text) for n in one.notices.all()] for one in market.traders]
    assert told == [[(None, f"Open to you in arena {market.arena.pk}: Disputes")], []]
    with refused("out-of-turn"):
        market.answer(idle, "disputes", answer="yes", reason="Wrong.")
    market.answer(trader, "disputes", answer="yes", reason="The wrong arm was read.")
    market.rule("yes")
    assert market.figures("settlement")["why"] == (
        "The oracle reported no, and there was 1 dispute. The settlement judge ruled yes."
    )


@pytest.mark.parametrize(("disputed", "decision"), [(False, "no"), (True, "void")])
def test_without_a_ruling_the_report_stands_unless_disputed(
    market, people, clock, disputed, decision
):
    market.report("no")
    if disputed:
        market.answer(people.theorist, "disputes", answer="yes", reason="Wrong.")
    for _ in range(2):
        wait(clock, days=8)
    assert market.outcome.decision == f"Settled as {decision}"


def test_trades_after_the_cut_off_move_no_score(market, clock):
    honest, late = market.traders
    market.bid(honest, probability=60)
    known_at = crux_clock.now().isoformat()
    clock.forward(hours=1)
    market.bid(late, probability=99)
    market.bid(honest, probability="99.5")
    market.report(known_at=known_at).rule()
    wait(clock)

    figures = market.figures("settlement")
    assert (figures["closing"], figures["too_late"]) == (6000, 2)
    assert (value.calibration(honest).brier, value.calibration(late).brier) == ("0.16", None)


@pytest.mark.postgres
def test_ninety_days_later_a_jury_rates_it_and_credit_is_proposed(people, clock, signed_in):
    market = Market(people, chosen={"rate": 4})
    steward = officer(people, "wallet-steward")
    treasury.fund(actor=people.administrator, tokens=1000, reason="To begin.")
    bull, bear = market.traders
    market.bid(bull, probability=70)
    market.bid(bear, probability=60)
    market.report().rule()
    wait(clock)
    wait(clock, days=89)
    assert not Jury.objects.exists()
    wait(clock, days=1)

    jury = Jury.objects.get().arena
    jurors = [seat.holder for seat in jury.seats.all()]
    assert set(jurors) == {
        people.synthesizer,
        people.spectator,
        people.outsider,
        people.administrator,
        steward,
    }
    for juror, utility in zip(jurors, [30, 40, 50, 90, "unable"], strict=True):
        said = {None: {"utility": utility, "reason": "As I see it."}}
        answering.submit(actor=juror, arena=jury, phase="rating", given=said)

    # (45 − 20) × 4 = 100 tokens.
    payout = market.arena.payouts.get()
    assert dict(payout.shares) == {people.theorist.pk: 95_000, people.chair.pk: 2500, bull.pk: 2500}
    page = words(signed_in(steward).get("/senate/treasury/"))
    assert "2.5 to forecasters, who are not named" in page and "Test Trader" not in page
    treasury.release(actor=steward, payout=payout)
    assert tokens_of(people.theorist) == [95]
    assert "Not yet" in words(signed_in(bear).get("/markets/value/"))
    wait(clock, days=31)
    assert "Mar 2031 1 70 45 25" in words(signed_in(bear).get("/markets/value/"))
    assert Api(bear).get("markets/value")["items"] == [
        {"month": "2031-03-01", "n": 1, "unrated": 0, "gap": 25}
    ]
    assert "Mar 2031" not in words(signed_in(None).get("/markets/value/"))
    assert "0.04 is your Brier score" in words(
        signed_in(people.theorist).get("/markets/calibration/")
    )
    assert [*findings(), *audit.findings()] == []


@pytest.mark.postgres
def test_verify_finds_a_trade_that_was_altered(market):
    market.bid(market.traders[0], shares=10)
    with tampering():
        Trade.objects.update(cost=1)
        assert len(audit.findings()) == 3


@pytest.mark.postgres
def test_a_market_runs_through_the_api(people, clock):
    maker, trader, oracle = map(Api, (people.chair, people.outsider, people.expert))
    give([people.chair, people.outsider])
    cast = {"author": "theorist", "oracle": "expert", "judge": "skeptic"}
    roles = [{"actor_ref": f"user:test-{name}", "role_ref": role} for role, name in cast.items()]
    terms = {"question": "The effect replicates", "audience": "members", "settings": settings()}
    made = maker.post("markets", {**terms, "role_assignments": roles})
    market, at = Market.found(people, made["id"]).accept_all().open(), f"markets/{made['id']}"
    market.answer(people.theorist, "forecast", probability=80)

    quoted = trader.get(f"{at}/quote?probability=70")
    assert (quoted["side"], quoted["shares"], quoted["tokens"]) == ("yes", 84_730, 51_083)
    assert (
        "past your limit"
        in trader.post(f"{at}/bid", {"probability": 70, "limit": 60}, 422)["message"]
    )
    for _ in range(2):
        done = trader.post(f"{at}/bid", {"side": "yes", "shares": 84.73, "limit": 61}, key="once")
    assert done.items() >= quoted.items()
    assert trader.get(at)["position"] == {"yes": 84_730, "no": 0, "spent": 51_083}
    assert (maker.get(at)["price"], maker.get(at)["position"]["yes"]) == (70, 0)
    market.advance()
    evidence = {"evidence_kind": "replication_review", "citations": [cite()]}
    oracle.post(f"{at}/resolve", {"answer": "no", "reason": "It did not.", **evidence})
    trader.post(f"{at}/dispute", {"answer": "yes", "reason": "It did."})
    market.end_the_disputes()
    Api(people.skeptic).post(f"{at}/resolve", {"answer": "no", "reason": "It did not."})
    assert market.outcome.decision == "Settled as no"


def test_an_administrator_can_give_each_person_an_allowance(people):
    agent = create_agent(actor=people.chair, name="Test Agent")
    treasury.fund(actor=people.administrator, tokens=50, reason="To trade.", to_each_member=True)
    assert tokens_of(people.chair, people.outsider, agent) == [50, 50, 0]


ORDERS = st.tuples(
    st.integers(0, 1),
    st.sampled_from(["buy", "buy", "sell"]),
    st.sampled_from(["yes", "no"]),
    st.sampled_from(["0.001", "0.5", "7", "60", "400", "990", "1000000000"]),
)


@trying(max_examples=12, derandomize=True, deadline=None, suppress_health_check=list(HealthCheck))
@given(st.lists(ORDERS, min_size=6, max_size=12), st.sampled_from(["yes", "no", "void"]))
@pytest.mark.slow
def test_trading_creates_no_tokens_and_overdraws_no_wallet(market, clock, orders, answer):
    issued = books.balance("issued")
    with tampering():
        for trader, action, side, shares in orders:
            try:
                market.bid(market.traders[trader], action=action, side=side, shares=shares)
            except Refusal as refusal:
                assert "You hold" in refusal.message or "wallet holds" in refusal.message
        assert audit.findings() == []
        market.report().rule(answer)
        wait(clock)

        wallets = Account.objects.filter(name__startswith="wallet:").values_list(
            "balance", flat=True
        )
        assert min(wallets) >= 0 and sum(wallets) == -issued == -books.balance("issued")
        assert books.findings() == []
    clock.forward(hours=-73)
