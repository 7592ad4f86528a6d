import json
from collections import Counter
from fractions import Fraction
from itertools import combinations, product
from math import sqrt
from random import Random

import pytest

from arena.methods import consensus, funding, lots, odds
from arena.methods.allocation import balanced
from arena.methods.merging import merged
from arena.tools.tabular_panels import delphi, pool
from tests.cast import refused


@pytest.mark.parametrize(
    ("ratings", "verdict"),
    [
        ([9] * 14 + [5] * 4 + [1] * 2, "in"),  # Exactly 70%.
        ([9] * 14 + [5] * 3 + [1] * 3, "no_consensus"),  # Exactly 15% is not under 15%.
        ([7] * 69 + [5] * 31, "no_consensus"),
        ([3] * 7 + [4] * 2 + [7], "out"),
        ([], "no_consensus"),
    ],
)
def test_the_shares_are_exact_at_their_edges(ratings, verdict):
    assert consensus.by_shares(ratings) == verdict


def test_rand_allows_more_spread_towards_the_ends():
    split, lopsided = (
        consensus.rand([1, 2, 3, 7, 7, 8, 9, 9, 9]),
        consensus.rand([4, 5, 6, 8, 8, 9, 9, 9, 9]),
    )
    assert (split.spread, split.allowed) == (Fraction("4.0"), Fraction("4.75"))
    assert (lopsided.verdict, consensus.rand([1, 1, 1, 2, 7, 8, 9, 9, 9]).verdict) == (
        "in",
        "no_consensus",
    )
    assert [consensus.rand(pair).verdict for pair in ([6, 7], [3, 4], [3, 3])] == [
        "in",
        "no_consensus",
        "out",
    ]


@pytest.mark.parametrize(
    ("sizes", "reported"),
    [
        ({"a": 9, "b": 5}, {"a": "a", "b": "b"}),
        ({"a": 9, "b": 3, "c": 2}, {"a": "a", "b": "Others", "c": "Others"}),
        ({"a": 9, "b": 6, "c": 1}, {"a": "a", "b": "b and others", "c": "b and others"}),
        ({"a": 9, "b": 4}, {"a": "", "b": ""}),
        ({"": 9}, {"": ""}),
    ],
)
def test_no_small_group_can_be_had_even_by_subtraction(sizes, reported):
    assert consensus.merged_groups(sizes, 5) == reported


def test_pooling_matches_the_published_results(reference_data):
    expected = json.loads((reference_data / "tally" / "expected.json").read_text())
    for name in (name for name in expected if name.startswith("pool/")):
        found = pool((reference_data / "tally" / name).read_bytes())
        for model, figures in expected[name].items():
            assert {key: found[model][key] for key in figures} == pytest.approx(
                figures, rel=2e-5, abs=2e-6
            )


def test_counts_give_the_published_risk_ratio_for_bcg():
    """Viechtbauer (2010), Journal of Statistical Software 36(3)."""
    from arena.demo.panels.synthesis import TRIALS

    found = pool(TRIALS.encode())
    assert [round(found["reml"][key], 4) for key in ("estimate", "se", "tau2")] == [
        -0.7145,
        0.1798,
        0.3132,
    ]
    assert round(found["q"], 2) == 152.23 and len(found["reml_without"]) == 13


def test_an_empty_cell_gets_a_half_and_no_events_at_all_gives_no_estimate():
    table = b"study,events,total,control_events,control_total\nA,0,10,4,10\nB,0,9,0,9\n"
    found = pool(table, "odds_ratio")
    assert found["no_estimate"] == ["B"] and found["reml"] == found["fixed"]
    assert found["fixed"]["se"] == pytest.approx(sqrt(1 / 0.5 + 1 / 10.5 + 1 / 4.5 + 1 / 6.5))


@pytest.mark.parametrize(
    ("rows", "message"),
    [
        ("A,0.1,0", "Row 2: the se is 0, and must be above 0"),
        ("A,0.1,", "no variance or se"),
        ("A,high,1", "“high” is not a number"),
        ("A,0.1,1\na,0.2,1", "already in row 2"),
        ("Total Health 2004,0.1,1\nTotal (95% CI),0.1,1", "Row 3: “Total (95% CI)” sums up"),
        ("A,0.1,1\nRandom-effects model,0.1,1", "is not a study"),
    ],
)
def test_a_bad_study_is_named_by_its_row(rows, message):
    with refused("bad-row", message):
        pool(f"study,effect,se\n{rows}".encode())


def test_a_panellist_is_in_one_group():
    with refused("bad-row", "Row 3: this panellist is in another group in row 2"):
        delphi(b"item,panellist,group,rating\n1,a,Patients,7\n2,a,Patient,7\n")


def test_dependent_ratios_count_once():
    group = odds.as_one([odds.Ratio(2, 1, 3), odds.Ratio(8, 4, 10)])
    assert (group.best, group.low, group.high) == pytest.approx((4, 1, 10))
    assert odds.updated(0.2, [4, 3]) == pytest.approx(0.75) and odds.updated(0, [1e12]) == 0


def test_tally_delphi_leaves_out_those_unable_to_rate():
    found = delphi(b"item,panellist,rating\nA,1,9\nA,2,8\nA,3,\nB,1,2\nB,2,5\nC,1,\n")["items"]
    assert {name: (one["median"], one["verdict"]) for name, one in found.items()} == {
        "A": (8.5, "in"),
        "B": (3.5, "no_consensus"),
        "C": (None, "no_consensus"),
    }
    for rows, message in (
        ("A,1,10", "from 1 to 9"),
        ("A,1,7.5", "from 1 to 9"),
        ("A,1,3\na,1,4", "row 2"),
    ):
        with refused("bad-row", message):
            delphi(f"item,panellist,rating\n{rows}".encode())


@pytest.mark.parametrize("seed", range(15))
def test_assignment_is_as_even_and_then_as_expert_as_any_can_be(seed):
    random = Random(seed)
    fit = {
        pair: random.choice([0, 0.5, 1])
        for pair in product(range(4), range(4))
        if random.random() < 0.8
    }

    def merit(pairs):
        return -sum(n**2 for n in Counter(r for r, _ in pairs).values()), sum(map(fit.get, pairs))

    offers = [[pair for pair in fit if pair[1] == item] for item in range(4)]
    every = product(*(combinations(pairs, min(2, len(pairs))) for pairs in offers))
    dealt = balanced(dict.fromkeys(range(4), 2), fit, {})
    assert merit(dealt) == max(merit(sum(choice, ())) for choice in every)
    assert Counter(item for _, item in dealt) == Counter(
        {n: min(2, len(o)) for n, o in enumerate(offers)}
    )


def test_a_draw_is_stratified_and_follows_from_its_seed():
    pool_ = {n: "young" if n < 30 else "middle" if n < 50 else "old" for n in range(60)}
    orders = [lots.stratified(str(seed), pool_, equal=False) for seed in range(300)]
    for order in orders:
        assert Counter(map(pool_.get, order[:12])) == {"young": 6, "middle": 4, "old": 2}
    seated = Counter(entrant for order in orders for entrant in order[:12])
    assert len(seated) == 60 and max(seated.values()) < 2 * 60
    assert lots.stratified("0", pool_, equal=False) == orders[0] != orders[1]
    assert set(Counter(map(pool_.get, lots.stratified("0", pool_, equal=True)[:12])).values()) == {
        4
    }


@pytest.mark.parametrize(
    ("misfit", "awards"),
    [("stop", {1: 60}), ("skip", {1: 60, 3: 30}), ("part", {1: 60, 2: 40})],
)
def test_what_does_not_fit_is_treated_as_declared(misfit, awards):
    assert funding.line([(1, 60), (2, 50), (3, 30)], 100, misfit, {}, []) == awards


@pytest.mark.parametrize("seed", range(30))
def test_a_line_never_exceeds_its_budget_and_a_decline_takes_nothing_from_another(seed):
    random = Random(seed)
    requests = [(n, random.randint(1, 50)) for n in range(12)]
    overrides = {n: random.randint(0, 80) for n in random.sample(range(12), 3)}
    line = [requests, random.randint(1, 300), random.choice(["stop", "skip", "part"]), overrides]
    declined, before = [], funding.line(*line, [])
    for item in random.sample(range(12), 6):
        declined.append(item)
        after = funding.line(*line, declined)
        assert sum(after.values()) <= line[1] and not after.keys() & set(declined)
        assert all(after[n] >= award for n, award in before.items() if n != item)
        topped_up = (n for n, award in before.items() if after.get(n, award) != award)
        assert all(
            before[n] < after[n] <= dict(requests)[n] and n not in overrides for n in topped_up
        )
        before = after


def test_edits_of_different_sentences_merge_and_those_of_one_do_not():
    base = "One is first. Two is next.\nThree is last."
    assert (
        merged(base, base.replace("One", "1"), base.replace("Two", "2"))
        == "1 is first. 2 is next.\nThree is last."
    )
    assert merged(base, f"Zero.\n{base}", f"{base}\nFour.") == f"Zero.\n{base}\nFour."
    assert merged(base, base.replace("Two", "2"), base.replace("next", "second")) is None
    assert merged("", "Mine.", "Theirs.") is None
