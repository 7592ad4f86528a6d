import json
from fractions import Fraction
from itertools import combinations
from math import exp, log
from random import Random

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from scipy import stats

from arena.markets.orders import Position
from arena.methods import bradley_terry, metrics, swiss
from arena.methods.lmsr import Maker
from arena.methods.prizes import in_proportion, ranks, shared
from arena.tools.tabular import TABULAR
from tests.cast import refused

seeded = settings(derandomize=True, deadline=None, max_examples=150)
MAKERS = st.builds(
    Maker, st.integers(1000, 10**9), st.integers(1, 99).map(lambda n: Fraction(n, 100))
)
SIDES = st.sampled_from(["yes", "no"])
SHARES = st.one_of(st.integers(1, 10**4), st.integers(1, 10**12))


def test_a_trade_costs_the_change_in_the_cost_function():
    maker = Maker(100_000, Fraction(1, 2), yes=50_000, no=10_000)
    exact = 100_000 * (log(exp(0.6) + exp(0.1)) - log(exp(0.5) + exp(0.1)))

    assert exact < maker.cost("yes", 10_000) < exact + 1
    assert float(maker.price) == pytest.approx(exp(0.5) / (exp(0.5) + exp(0.1)))


@seeded
@given(MAKERS, SIDES, SHARES, SHARES, SHARES)
def test_rounding_never_favours_the_trader_and_nothing_overflows(maker, side, held, one, other):
    maker = maker.after("yes", held)
    whole, after = maker.cost(side, one + other), maker.after(side, one)

    assert 1 <= maker.cost(side, one) <= one and 0 <= after.price <= 1
    assert maker.cost(side, one) + after.cost(side, other) >= whole
    assert maker.cost(side, one) + after.cost(side, -one) >= 0


@seeded
@given(MAKERS, st.lists(st.tuples(st.integers(0, 2), SIDES, SHARES, st.booleans()), max_size=25))
def test_the_escrow_covers_every_way_that_it_can_settle(maker, orders):
    escrow, held = maker.greatest_loss, [Position()] * 3
    for trader, side, shares, sells in orders:
        own = held[trader]
        if shares := -min(shares, own.held(side)) if sells else shares:
            cost, maker = maker.cost(side, shares), maker.after(side, shares)
            escrow += own.to_pay(cost)
            more = {"yes": own.yes, "no": own.no, side: own.held(side) + shares}
            held[trader] = Position(**more, spent=own.spent + cost)
        for answer in ("yes", "no", "void"):
            assert escrow >= sum(position.due(answer) for position in held)


@pytest.mark.parametrize("entrants", [4, 5, 6, 7, 12, 33, 127, 128])
def test_swiss_rounds_repeat_no_pair_and_no_bye(entrants):
    random, points, met, byes = Random(entrants), dict.fromkeys(range(entrants), 0), [], []
    for _ in range(swiss.usual_rounds(entrants)):
        drawn = swiss.pair(sorted(points, key=points.get, reverse=True), met, byes)
        resting = [drawn.bye] * (entrants % 2)
        assert sorted([*resting, *(one for pair in drawn.pairs for one in pair)]) == list(points)
        met, byes = met + drawn.pairs, byes + resting
        for pair in drawn.pairs:
            points[random.choice(pair)] += 1

    assert len({frozenset(pair) for pair in met}) == len(met) and len(set(byes)) == len(byes)
    assert 2 ** (swiss.usual_rounds(entrants) - 1) < entrants <= 2 ** swiss.usual_rounds(entrants)


def test_swiss_pairing_stops_when_only_rematches_are_left():
    assert swiss.pair([0, 1, 2, 3], [(0, 1), (1, 3)], []).pairs == [(0, 3), (1, 2)]
    assert swiss.pair([0, 1, 2, 3], list(combinations(range(4), 2)), []) is None


def test_a_prior_is_added_only_where_the_likelihood_has_no_maximum():
    finite = bradley_terry.fit(2, {(0, 1): 3, (1, 0): 1})
    unbeaten = bradley_terry.fit(2, {(0, 1): 3})
    apart = bradley_terry.fit(4, {(0, 1): 1, (1, 0): 1, (2, 3): 1, (3, 2): 1})

    assert [one.has_prior for one in (finite, unbeaten, apart)] == [False, True, True]
    assert finite.strengths == pytest.approx([log(3) / 2, -log(3) / 2])
    assert finite.errors == pytest.approx([(1 / 3 + 1) ** 0.5 / 2] * 2)
    assert finite.strengths[0] < unbeaten.strengths[0] < 3
    assert bradley_terry.fit(2, {(0, 1): 10**9, (1, 0): 1}).strengths[0] == pytest.approx(
        log(10**9) / 2
    )


@pytest.mark.parametrize(
    ("metric", "answers", "predictions", "expected"),
    [
        ("accuracy", "abca", "abzb", 1 / 2),
        ("f1", "1110", "1001", 2 / 5),
        ("f1", "aabc", "abbb", (2 / 3 + 1 / 2 + 0) / 3),
        ("rmse", [1, 2, 3], [2, 2, 6], (10 / 3) ** 0.5),
        ("correlation", [1, 2, 4, 8], [2, 1, 5, 6], stats.pearsonr([1, 2, 4, 8], [2, 1, 5, 6])[0]),
        ("correlation", [1, 2, 4], [0.1, 0.1, 0.1], 0),
        ("auroc", [0, 0, 1, 1], [0.1, 0.4, 0.4, 0.8], 7 / 8),
        ("brier", [0, 1], [0.3, 0.6], 1 / 8),
    ],
)
def test_each_metric_gives_its_worked_example(metric, answers, predictions, expected):
    scored = metrics.score(metrics.METRICS[metric], list(answers), list(predictions), seed=1)
    assert scored.value == pytest.approx(expected, abs=1e-9)


def test_a_bootstrap_interval_is_near_the_binomial_one():
    scored = metrics.score(metrics.METRICS["accuracy"], ["1"] * 400, list("1110") * 100, seed=1)
    margin = 1.96 * (0.75 * 0.25 / 400) ** 0.5
    assert metrics.interval(scored.resampled) == pytest.approx(
        (0.75 - margin, 0.75 + margin), abs=0.006
    )


def test_ties_split_the_places_that_they_cover():
    places = [Fraction(1, 2), Fraction(3, 10), Fraction(1, 5)]
    shares = shared(ranks({"a": 9, "b": 7, "c": 7, "d": 7, "e": 1}), places)

    assert shares == {"a": Fraction(1, 2), **dict.fromkeys("bcd", Fraction(1, 6))}
    assert in_proportion(10, {"a": 1, "b": 1, "c": 1, "d": 0}) == {"a": 4, "b": 3, "c": 3}


@pytest.mark.parametrize(
    "name", ["pairwise/citations.csv", "pairwise/football_2008-9.csv", "brier/rain_24h.csv"]
)
def test_the_published_results_are_matched(reference_data, name):
    expected = json.loads((reference_data / "tally/expected.json").read_text())[name]
    found = TABULAR[name.partition("/")[0]]((reference_data / "tally" / name).read_bytes())

    assert found.get("prior") is None
    for key, value in expected.items():
        assert found[key] == pytest.approx(value, abs=1e-5)


@pytest.mark.parametrize(
    ("rule", "rows", "saying"),
    [
        ("pairwise", "a,b,a_wins,b_wins\nX,x,1,0", "Row 2: “X” is compared with itself"),
        ("pairwise", "a,b,a_wins,b_wins\nX,Y,-1,0", "Row 2: the a_wins “-1” is not a number"),
        ("brier", "forecast,outcome\n70,1", "Row 2: the forecast “70” is not from 0 to 1"),
        ("brier", "forecast,outcome\n70%,2", "Row 2: the outcome “2” is not 0 or 1"),
    ],
)
def test_a_faulty_row_is_named(rule, rows, saying):
    with refused("bad-row", saying):
        TABULAR[rule](rows.encode())
