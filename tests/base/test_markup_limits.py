"""Without their limits, most of these would hang or kill the process."""

import pytest

from arena.base import markup, maths
from arena.base.markup import render

OPENERS = ["(", "[", r"\{", r"\langle ", "⟨", r"\lvert ", r"\ulcorner ", r"\bigl|", r"\Biggl)"]
NOT_CLOSED = [
    "(^)",
    r"\not(",
    r"(\overset)",
    "{(}",
    "(^2",
    "(x^)",
    r"(\hat)",
    r"(\text{)}",
    "({a)}",
    r"(\middle)",
    "(）",
]
CLOSED = ["(a)^2", "[0,1)", r"\left(a\right)", r"\bigl(a\bigr)", r"(\sqrt[3]{x})", r"\{a\}_1"]


@pytest.mark.parametrize("piece", OPENERS + NOT_CLOSED)
def test_a_formula_that_leaves_many_brackets_open_is_shown_as_typed(piece):
    assert "can leave up to 8 brackets open" in render(f"${piece * 20}x$")


@pytest.mark.parametrize(
    "piece", [*CLOSED, r"\langle a\rangle ", r"\big(a\big)", r"\lvert a\rvert "]
)
def test_any_number_of_closed_brackets_is_maths(piece):
    assert "<math>" in render(f"${piece * 100}x$")


def test_a_few_brackets_may_stay_open():
    assert "<math>" in render(f"${'(' * maths.MOST_UNCLOSED}(x)$")


@pytest.mark.parametrize("piece", [r"\sqrt", "{", "x^{"])
def test_the_longest_formula_cannot_nest_deeply_enough_to_do_harm(piece):
    times = (maths.MOST_CHARACTERS - 2) // len(piece)

    assert "can have up to" not in render(f"${piece * times} x$")
    assert "can have up to 4,000 characters" in render(f"${piece * 30_000} x$")


@pytest.mark.parametrize("latex", [r"\def\a#1{#1#1}\a x", r"\newcommand{\a}{(}\a", r"\let\a(\a"])
def test_a_formula_cannot_define_commands(latex):
    assert "cannot define commands" in render(f"${latex}$")


@pytest.mark.parametrize(("mark", "levels"), [("> ", 1), ("- ", 2)])
def test_words_that_are_nested_too_deeply_are_not_lost(mark, levels):
    deepest = mark * (markup.MOST_DEPTH // levels) + "<b>kept"

    assert "&lt;b&gt;kept" in render(deepest) and markup.TOO_DEEP not in render(deepest)
    assert "&lt;b&gt;kept" in render(mark + deepest) and markup.TOO_DEEP in render(mark + deepest)
