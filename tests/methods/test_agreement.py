import json
from fractions import Fraction
from itertools import permutations

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from arena.methods.agreement import interval_alpha, nominal_alpha, ordinal_alpha
from arena.tools.tabular import agreement
from tests.cast import refused

units = st.lists(st.lists(st.integers(1, 5).map(Fraction), max_size=4), max_size=6)


def by_the_definition(units, distance):
    units = [unit for unit in units if len(unit) > 1]
    values = [value for unit in units for value in unit]
    expected = sum(distance(a, b, values) for a, b in permutations(values, 2))
    observed = sum(
        Fraction(distance(a, b, values), len(unit) - 1)
        for unit in units
        for a, b in permutations(unit, 2)
    )
    return 1 - (len(values) - 1) * observed / expected if expected else None


def ranks_between(a, b, values):
    between = sum(min(a, b) <= value <= max(a, b) for value in values)
    return (between - Fraction(values.count(a) + values.count(b), 2)) ** 2


@settings(derandomize=True)
@given(units)
def test_each_alpha_agrees_with_its_definition(units):
    assert nominal_alpha(units) == by_the_definition(units, lambda a, b, _: int(a != b))
    assert interval_alpha(units) == by_the_definition(units, lambda a, b, _: (a - b) ** 2)
    assert ordinal_alpha(units) == by_the_definition(units, ranks_between)


def test_the_published_example_matches(reference_data):
    expected = json.loads((reference_data / "tally/expected.json").read_text())
    for name in (name for name in expected if name.startswith("agreement/")):
        result = agreement((reference_data / "tally" / name).read_bytes())
        assert result["alpha"] == pytest.approx(expected[name]["alpha"], abs=1e-6)


def test_an_item_that_was_scored_once_is_named():
    assert agreement(b"item,judge,score\na,x,1\na,y,2\na.,z,2")["scored_once"] == ["a."]


def test_words_have_only_a_nominal_alpha_and_missing_scores_are_left_out():
    table = b"item,judge,score\n1,a,yes\n1,b,Yes\n1,c,NA\n2,a,no\n2,b,no\n2,c,\n"
    assert agreement(table)["alpha"] == {"nominal": 1.0, "ordinal": None, "interval": None}


@pytest.mark.parametrize(
    ("rows", "code", "message"),
    [
        ("1,a,1\n1,A,2", "bad-row", "Row 3: this judge already scored this item, in row 2."),
        ("1,a,1\n1,b,good", "bad-row", "Row 3: the score “good” is not a number"),
        ("1,a,1\n,b,2", "bad-row", "Row 3: there is no item."),
        ("1,a,1\n2,b,2", "too-few", "No item was scored by two judges"),
    ],
)
def test_a_faulty_table_names_its_row(rows, code, message):
    with refused(code, message):
        agreement(f"item,judge,score\n{rows}".encode())
