"""Without their limits, most of these would hang or kill the process."""

import cProfile
from random import Random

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


def steps_and_size(text):
    """Work is counted as calls, which is what the parser's time goes on."""
    profile = cProfile.Profile()
    html = profile.runcall(render, text)
    return sum(entry.callcount for entry in profile.getstats()), len(html)


def wide_table(n):
    return "|a" * (n // 8) + "\n" + "|-" * (n // 8) + "\n" + "a\n" * (n // 4)


GROWING = {
    "a wide table of short rows": wide_table,
    "a long link, often used": lambda n: f"[a]: http://a.example/{'a' * n}\n\n{'[a] ' * (n // 8)}",
    "a long title, often used": lambda n: f"[a]: b '{'a' * n}'\n\n{'[a] ' * (n // 8)}",
    "formulas left open": lambda n: "$$a\n\n" * (n // 5),
    "a wide row of pasted cells": lambda n: "a\t" * (n // 4) + "\n" + "a\tb\n" * (n // 8),
    "footnotes left open": lambda n: "[^a]: b\n\n" + "[^" * (n // 2),
    "environments left open": lambda n: "\\begin{align}\\[\\(" * (n // 17),
    "quotations that end early": lambda n: "> #\nb\n" * (n // 6),
}
PIECES = [
    *("$$", "$", "\\", "[", "]", "(", ")", "[a]", "[a]: ", "*", "_", "~~", "`", "```", "<", "&"),
    *("\t", "• ", "^", "[^a]", "[^a]: ", "<sup>", "\\(", "\\)", "\\ce{", "}", "5"),
    *("> ", "- ", "1. ", "# ", "|", "-|", "=", '"', "http://", "a", " ", "    ", *["\n"] * 6),
]


def generated(seed):
    """A few stretches, each a short run of marks said over and over."""
    random = Random(seed)
    runs = ["".join(random.choices(PIECES, k=random.randint(1, 5))) for _ in range(1 + seed % 3)]
    return lambda n: "".join(run * (n // len(runs) // len(run)) for run in runs)


def assert_in_proportion(make):
    (work, size), (more_work, more_size) = (steps_and_size(make(n)) for n in (600, 2400))
    length = len(make(2400))
    assert more_work < min(6 * work + 100_000, 400 * length), make(60)
    assert more_size < min(6 * size + 30_000, 100 * length), make(60)


@pytest.mark.parametrize("make", GROWING.values(), ids=GROWING)
def test_work_and_size_follow_the_length_of_the_text(make):
    assert_in_proportion(make)


def test_they_do_for_generated_text_too():
    for seed in range(40):
        assert_in_proportion(generated(seed))


def test_text_that_would_cost_too_much_is_shown_as_typed():
    html = render(wide_table(1440) + "<b>kept")
    assert markup.TOO_COSTLY in html and "&lt;b&gt;kept" in html and len(html) < 3000


def test_emphasis_cannot_nest_without_end():
    assert markup.TOO_DEEP in render("*" * 200 + "a" + "*" * 200)
    assert "<pre>" not in render("*" * 200 + "a" + "*" * 200, inline=True)


@pytest.mark.parametrize(
    "text",
    [
        "|a" * 20 + "|\n" + "|-" * 20 + "|\n" + ("|1" * 20 + "|\n") * 500,
        "|a" * 10 + "|\n" + "|-" * 10 + "|\n" + "|A row|\n" * 50,
        f"[a]: https://a.example/{'a' * 300}\n\n" + "As [a] has it. " * 100,
        "".join(f"{'  ' * (n % 8)}- a\n" for n in range(2000)),
        "> > > a\n" * 2000,
        "- a\n" * 5000,
        "$$ was a typing slip.\n\n" * 20 + "And so on.\n\n" * 500,
    ],
    ids=["table", "ragged table", "references", "outline", "quotations", "list", "slips"],
)
def test_long_real_text_is_laid_out(text):
    assert "<pre>" not in render(text)
