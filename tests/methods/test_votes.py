import json
from fractions import Fraction

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from arena.methods import schulze
from arena.methods.votes import Division
from arena.tools import tabular
from tests.cast import refused

TWO_THIRDS = Fraction(2, 3)


@pytest.mark.parametrize(
    ("division", "verdict"),
    [
        (Division(2, 0, 1, 4), "approved"),
        (Division(2, 2, 0, 4), "rejected"),
        (Division(0, 0, 4, 4), "rejected"),
        (Division(2, 0, 0, 4), "no_quorum"),
        (Division(0, 0, 0, 0), "no_quorum"),
        (Division(6, 3, 0, 9, threshold=TWO_THIRDS), "approved"),
        (Division(5, 3, 1, 9, threshold=TWO_THIRDS), "rejected"),
    ],
)
def test_quorum_and_threshold(division, verdict):
    assert division.verdict == verdict


def test_the_published_elections_and_examples_match(reference_data):
    expected = json.loads((reference_data / "tally/expected.json").read_text())
    files = {name: wanted for name, wanted in expected.items() if name.startswith("ranked/")}

    for name, wanted in files.items():
        found = tabular.ranked((reference_data / "tally" / name).read_bytes())
        assert {key: found[key] for key in wanted} == wanted, name
    assert len(files) >= 6


@settings(derandomize=True, deadline=None)
@given(
    st.lists(
        st.tuples(st.integers(1, 9), st.dictionaries(st.sampled_from("ABCDE"), st.integers(1, 5)))
    )
)
def test_whatever_beats_every_other_option_wins_alone(ballots):
    preferred = schulze.preferences("ABCDE", ballots)
    ranking = schulze.ranking("ABCDE", preferred)

    assert sorted(option for group in ranking for option in group) == list("ABCDE")
    for a in "ABCDE":
        if all(preferred[a, b] > preferred[b, a] for b in "ABCDE" if b != a):
            assert ranking[0] == [a]


def test_a_table_s_recused_come_off_the_roll():
    table = b"Voter;Choice\na;Yes\nb;yes\nc;recused\nd;\n"

    assert [tabular.vote(table, roll)["result"] for roll in (4, 5)] == ["approved", "no_quorum"]


@pytest.mark.parametrize(
    ("rule", "table", "cause"),
    [
        (
            lambda t: tabular.vote(t, 3),
            b"voter,choice\na,yes\nA,no\n",
            "Row 3: this voter is already in row 2",
        ),
        (lambda t: tabular.vote(t, 3), b"voter,choice\na,maybe\n", "Row 2: the choice “maybe”"),
        (tabular.ranked, b"count,ranking\n1.5,A > B\n", "Row 2: the count"),
        (tabular.ranked, b"count,ranking\n1,A > B = a\n", "“A” is ranked twice"),
    ],
)
def test_a_faulty_ballot_is_named(rule, table, cause):
    with refused("bad-row", cause):
        rule(table)
