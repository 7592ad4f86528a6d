import statistics
from fractions import Fraction

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from arena.methods.averages import median, rounded, trimmed, weighted_mean

scores = st.lists(st.tuples(st.fractions(0, 1), st.integers(1, 100)), min_size=1)


def test_an_unscored_dimension_takes_its_weight_out():
    result = weighted_mean([(Fraction(1, 2), 10), (None, 80), (Fraction(1), 10)])
    assert (result.total, result.weight, result.mean) == (15, 20, Fraction(3, 4))


def test_nothing_scored_has_no_mean():
    assert weighted_mean([(None, 5)]).mean is None
    assert median([]) is None


@settings(derandomize=True)
@given(scores)
def test_a_mean_lies_between_its_scores_and_ignores_the_unscored(pairs):
    mean = weighted_mean(pairs).mean
    assert min(score for score, _ in pairs) <= mean <= max(score for score, _ in pairs)
    assert weighted_mean([*pairs, (None, 7)]).mean == mean


@settings(derandomize=True)
@given(st.lists(st.integers(0, 100), min_size=1))
def test_the_median_agrees_with_the_standard_library(values):
    assert median(values) == statistics.median(values)


@pytest.mark.parametrize(
    ("value", "shown"),
    [("0.625", "0.63"), ("0.005", "0.01"), ("59/94", "0.63"), ("0", "0.00"), ("-0.125", "-0.13")],
)
def test_a_half_rounds_away_from_zero(value, shown):
    assert rounded(Fraction(value), 2) == shown


def test_trimming_keeps_the_zeros_that_matter():
    assert [trimmed(Fraction(n)) for n in ("100", "12.5", "0")] == ["100", "12.5", "0"]
