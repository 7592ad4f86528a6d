"""What a panel decided is what every table says, whatever is merged, reworded or erased."""

import csv
import io

import pytest

from arena.methods import funding
from arena.panels import actions
from arena.records.database import findings
from arena.tools.tabular_panels import delphi as tally
from governance.actions import moderation
from tests.cast import officer, words
from tests.governance.test_moderation import whole_database
from tests.panels.cast import Delphi, Grants
from tests.panels.test_delphi import verdicts


def rows(response):
    return list(csv.DictReader(io.StringIO(response.content.decode("utf-8-sig"))))


def test_erasing_added_statements_renumbers_nothing(people, clerk, signed_in):
    moderator = officer(people, "moderator")
    panel = Delphi(people, items=["Alpha"])

    def rate(*ratings):
        for person in panel.panel:
            panel.rate(person, *ratings)

    rate(5)
    panel.screen(additions=["Names a patient", "So does this"])
    rate(5, 1, 5)
    panel.screen({2: {"next": "retire"}}, additions=["Delta"])
    said = panel.arena.contributions.filter(stage__phase="screening").first()
    asking = {"said": said.key, "names": ["additions"], "reason": "Private."}
    erasure = panel.do(moderation.ask_to_erase, moderator, **asking)
    moderation.answer_erasure(actor=clerk, erasure=erasure, agree=True)
    rate(5, 5, 9)

    assert verdicts(panel) == {
        1: ("Alpha", "no_consensus"),
        2: ("[erased]", "out"),
        3: ("[erased]", "no_consensus"),
        4: ("Delta", "in"),
    }
    assert "a patient" not in whole_database() and findings(panel.arena) == []
    table = rows(signed_in(people.chair).get(panel.url("answers.csv")))
    assert {(r["item"], r["rating"]) for r in table if r["statement"] == "Delta"} == {("4", "9")}


def test_each_rating_is_listed_under_the_wording_that_was_rated(people, signed_in):
    panel = Delphi(people, items=["Alpha"])
    for person in panel.panel:
        panel.rate(person, 2)
    panel.screen({1: {"wording": ["Alpha, clearly"]}})
    for person in panel.panel:
        panel.rate(person, 8)

    table = rows(signed_in(people.chair).get(panel.url("export.csv")))

    rated = {(r["item"], r["score"]) for r in table if r["dimension"] == "Rating"}
    assert rated == {("Alpha", "2"), ("Alpha, clearly", "8")}


@pytest.mark.parametrize(
    ("groups", "ratings", "verdict"),
    [
        # One of seven is under the 15% that would block it, but is the whole of a group.
        (["Doctors"] * 6 + ["Nurses"] * 7 + ["Patients"], [9] * 13 + [1], "no_consensus"),
        (["Doctors"] * 6 + ["Nurses"] * 7 + ["Patients"], [9] * 12 + [5, 8], "in"),
        (["Doctors"] * 3 + ["Patients"] * 2, [9] * 4 + [1], "no_consensus"),
    ],
)
def test_a_merged_group_never_carries_one_that_disagrees_and_the_command_agrees(
    people, signed_in, groups, ratings, verdict
):
    panel = Delphi(people, groups, items=["Alpha"], settings={"method": "groups"})
    for person, rating in zip(panel.panel, ratings, strict=True):
        panel.rate(person, rating)

    again = tally(signed_in(people.chair).get(panel.url("answers.csv")).content, method="groups")
    assert verdicts(panel)[1][1] == again["items"]["1"]["verdict"] == verdict


def test_a_declined_award_first_completes_the_partial_one(people, signed_in):
    grants = Grants(people, amounts=(60, 50, 30), settings={"misfit": "part"})
    grants.declare().review().play_to(None)
    assert [line[1:3] for line in grants.line()] == [("funded", 60), ("part", 40), ("reserve", 0)]

    grants.do(actions.withdraw_item, people.chair, item=1, reason="By letter.")

    assert [line[1:3] for line in grants.line()] == [
        ("declined", 0),
        ("funded", 50),
        ("funded", 30),
    ]
    assert "2 of 3 funded, with 80" in words(signed_in(people.chair).get(grants.url()))
    assert findings(grants.arena) == []


def test_a_decline_that_was_recorded_without_a_top_up_is_recomputed_without_one():
    requests = [(1, 60), (2, 50), (3, 30)]
    assert funding.line(requests, 100, "part", {}, [1]) == {2: 50, 3: 30}
    assert funding.line(requests, 100, "part", {}, [1], topping_up=()) == {2: 40, 3: 30}
