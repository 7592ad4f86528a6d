"""What makes no difference to a quotation, and what always does."""

import pytest

from arena.evidence.papers import matching, reading
from arena.evidence.papers.checking import QuotationChecker
from tests.evidence.papers import JATS

CHECKER = QuotationChecker(reading.read(JATS.encode()))

TRUE = """
    THE  DIFFERENCE\u00a0WAS -0.42 hours (95%CI 0.1-0.9; P<0.05)
    “The diﬀerence was −0·42 hours.”
    did not signi- ficantly re-duce waking in the "first" week
    The placebo- controlled effect on dre\u00adams
    The placebocontrolled effect
    Earlier trials were small, and were run in 2003 or later. Each cup
    Earlier trials [1, 2] were small, and were run in 2003 or later.4,5 Each cup
    held 10⁵ cells per m2 of leaf, from 12000 plants
    held 10^5 cells
    held 105 cells
    The difference was … over 14 nights
    ... The difference was [...] over 14 nights. . . . Tea did not
    Tea was … coffee kept people awake
    In ER- tumours >=5% of cells grew
    The median stay was 13 [12–15] days in both arms
    Tea 12 3
    he median stay was
    [t]he dose was harmless [sic]
    (p = 0.01). No difference in headaches
"""
ALTERED = """
    The difference was 0.42 hours
    The difference was +0.42 hours
    The difference was −4.2 hours
    The difference was −042 hours
    The difference was −0.4
    The difference was −0.
    The difference was −0. 42 hours
    0.42 hours
    42 hours
    The difference was … 0.42 hours
    (95% CI 0.1
    0.9; p < 0.05
    (95% CI 0.10.9; p < 0.05)
    p > 0.05) over
    p ≤ 0.05) over
    p … 0.05) over
    0.05) over 14 nights
    over 1 4 nights
    over 1⁴ nights
    over 1…4 nights
    4 nights
    Tea did significantly reduce waking
    Tea did … reduce waking
    Tea did … significantly reduce waking
    significantly reduce waking
    difference in headaches was seen
    BMI was not lower
    effect on dreams was significant
    effect on dreams was … significant
    significant, and the dose
    the dose was harm
    Each cup held 10 cells
    Each cup held 10
    cells per m of leaf
    of leaf, from 12
    000 plants
    Earlier trials [1,3] were small
    In ER tumours
    In ER+ tumours
    coffee kept people awake. In ER
    5% of cells grew
    tumours >5% of cells
    The median stay was 13 days
    Tea 123
    Each cup held … 12 000 plants
    over 14 nights … The difference was
    Tea cures everything
"""


def not_marked(status, quotations):
    lines = map(str.strip, quotations.strip().splitlines())
    return [line for line in lines if CHECKER.check(line).status != status]


def test_the_way_it_was_copied_makes_no_difference():
    assert not_marked("found", TRUE) == []


def test_a_changed_number_sign_or_negation_always_does():
    assert not_marked("not_found", ALTERED) == []


@pytest.mark.parametrize(
    ("quotation", "section", "place"),
    [
        ("coffee kept people awake", "Results > Sleep", "paragraph 2"),
        ("Arm Day Night", "Results > Sleep", "Table 1"),
        ("Tea shortened", "Abstract > Results", "paragraph 1"),
    ],
)
def test_a_quotation_is_found_with_its_place(quotation, section, place):
    check = CHECKER.check(quotation)

    assert (check.passage.section, check.passage.place) == (section, place)
    assert CHECKER.paper.text[check.passage.start : check.passage.end] == check.passage.text
    assert check.digest == CHECKER.paper.digest


@pytest.mark.parametrize("quotation", ["differences were seen", "given 10 m", "0.42 in all"])
def test_a_cut_drops_no_negation_unit_or_spaced_sign(quotation):
    text = "No significant differences were seen. They were given 10 mg, and r = - 0.42 in all."

    assert QuotationChecker(reading.read(text.encode())).check(quotation).status == "not_found"


def test_what_an_ellipsis_leaves_out_is_given():
    assert CHECKER.check("BMI was lower … than with water").left_out == ("with tea",)


@pytest.mark.parametrize(
    ("quotation", "differences"),
    [
        ("Tea did significantly reduce waking", [("", "not")]),
        ("Tea did … reduce waking", [("", "not")]),
        ("tea did not significantly increase waking in the", [("increase", "reduce")]),
    ],
)
def test_the_nearest_true_sentence_is_shown_with_the_difference(quotation, differences):
    check = CHECKER.check(quotation)

    assert check.passage.text == "Tea did not significantly reduce waking in the “first” week."
    assert [(one.quoted, one.actual) for one in check.differences] == differences


def test_an_invented_quotation_is_near_to_nothing():
    check = CHECKER.check("Penguins migrate across the Antarctic shelf")

    assert (check.status, check.passage) == ("not_found", None)


def test_an_abstract_can_confirm_and_never_refute():
    abstract = JATS.partition("<body>")[0] + "</article>"
    checker = QuotationChecker(reading.read(abstract.encode()))

    absent = checker.check("Tea lengthened the time to sleep")

    assert checker.check("Tea shortened the time to sleep").status == "found"
    assert (absent.status, "not in the abstract" in absent.reason) == ("unchecked", True)


@pytest.mark.parametrize(
    ("quotation", "reason"),
    [("", "no words"), ("“…”", "no words"), ("tea " * 2000, "the limit is 5,000")],
    ids=["empty", "dots", "long"],
)
def test_what_is_no_quotation_is_unchecked(quotation, reason):
    check = CHECKER.check(quotation)

    assert (check.status, reason in check.reason) == ("unchecked", True)


def test_a_search_that_would_take_too_long_is_given_up(monkeypatch):
    monkeypatch.setattr(matching, "MOST_STEPS", 1000)

    check = QuotationChecker(reading.read(b"a " * 500)).check("a " * 50 + "b")

    assert (check.status, "repeats itself" in check.reason) == ("unchecked", True)
