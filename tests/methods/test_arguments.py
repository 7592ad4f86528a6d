"""How points stand, and which crux would close most."""

from fractions import Fraction
from random import Random

import pytest

from arena.methods import cruxes
from arena.methods.arguments import OBJECTIONS, ReplyLink, Threads
from arena.methods.cruxes import CruxRating


def threads(*replies):
    """Each is "speaker move target". They are labelled T1.1, T1.2 and so on."""
    said = (reply.split() for reply in replies)
    return Threads([ReplyLink(f"T1.{n}", to, by, move) for n, (by, move, to) in enumerate(said, 1)])


@pytest.mark.parametrize(
    ("replies", "status"),
    [
        ([], "unanswered"),
        (["T narrow T1"], "unanswered"),
        (["A question T1"], "unanswered"),
        (["S ask T1"], "standing"),
        (["S rebut T1"], "contested"),
        (["S undercut T1", "T ask T1.1"], "contested"),
        (["S rebut T1", "T rebut T1.1"], "standing"),
        (["S rebut T1", "T rebut T1.1", "S undercut T1.2"], "contested"),
        (["S rebut T1", "T rebut T1.1", "S concede T1.2"], "standing"),
        (["S rebut T1", "E undercut T1", "T rebut T1.1"], "contested"),
        (["S rebut T1", "S withdraw T1.1"], "standing"),
        (["S concede T1"], "conceded"),
        (["S concede T1", "T narrow T1"], "standing"),
        (["S rebut T1", "S concede T1"], "conceded"),
        (["S rebut T1", "E concede T1"], "contested"),
        (["S rebut T1", "T withdraw T1"], "withdrawn"),
        (["S rebut T1", "T concede T1.1"], "withdrawn"),
        (["S rebut T1", "E concede T1.1"], "contested"),
        (["S undercut T1", "T concede T1.1"], "contested"),
        (["S rebut T1", "T narrow T1"], "contested"),
        (["S rebut T1", "T concede T1.1", "T narrow T1"], "standing"),
        (["S rebut T1", "T narrow T1", "T concede T1.1"], "standing"),
        (["T narrow T1", "S rebut T1", "T concede T1.2"], "withdrawn"),
    ],
)
def test_a_points_status_follows_from_its_replies(replies, status):
    assert threads(*replies).status("T1") == status


def test_among_objections_alone_it_is_the_grounded_extension():
    """Dung's least fixed point, found by iterating from nothing."""
    random = Random(1995)
    for _ in range(200):
        links = []
        for n in range(1, random.randint(2, 14)):
            to = random.choice(["T1", *(link.label for link in links)])
            links.append(ReplyLink(f"T1.{n}", to, random.choice("TSE"), random.choice(OBJECTIONS)))
        labels = ["T1", *(link.label for link in links)]
        attackers = {n: {link.label for link in links if link.to == n} for n in labels}
        held = set()
        for _ in labels:
            held = {n for n in labels if all(attackers[a] & held for a in attackers[n])}
        found = Threads(links)
        assert {n for n in labels if found.status(n) != "contested"} == held


def test_a_very_long_thread_needs_no_deep_recursion():
    chain = ["S rebut T1", *(f"{'ST'[n % 2]} rebut T1.{n}" for n in range(1, 3000))]
    assert threads(*chain).status("T1") == "standing"


def rating(side, *percentages):
    return CruxRating(side, *(Fraction(percent, 100) for percent in percentages))


def test_a_crux_closes_the_gap_less_what_is_expected_to_be_left():
    theorist, skeptic = rating("for", 70, 90, 30), rating("against", 20, 70, 10)
    assert (theorist.belief, skeptic.belief) == (Fraction("0.72"), Fraction("0.22"))
    assert cruxes.value_of([theorist, skeptic]) == cruxes.CruxValue(
        gap=Fraction("0.5"),
        closes=Fraction("0.3"),
        moves={"for": Fraction("0.252"), "against": Fraction("0.192")},
    )


def test_one_that_would_drive_the_sides_apart_ranks_below_one_that_moves_nobody():
    found = cruxes.ranked(
        {
            "one side only": [rating("for", 50, 90, 10)],
            "apart": [rating("for", 50, 90, 10), rating("against", 50, 10, 90)],
            "idle": [rating("for", 50, 80, 80), rating("against", 50, 20, 20)],
        }
    )
    assert [(name, value.closes) for name, value in found.items()] == [
        ("idle", 0),
        ("apart", Fraction("-0.8")),
        ("one side only", None),
    ]


def test_no_crux_closes_more_than_the_gap_and_the_order_of_people_is_nothing():
    random = Random(2024)
    for _ in range(200):
        given = [rating(side, *random.choices(range(101), k=3)) for side in "aabbc"]
        value = cruxes.value_of(given)
        assert value.closes <= value.gap and value == cruxes.value_of(given[::-1])
