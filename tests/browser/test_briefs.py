"""A question is written down, tested by an experiment, and briefed, on a real server."""

import pytest
from playwright.sync_api import expect

from tests.browser.steps import press, signed_in
from tests.servers import Server, shell

pytestmark = pytest.mark.slow

GATHER = """
from types import SimpleNamespace
from tests.arguments.cast import Argued
from tests.cast import account
roles = ["chair", "theorist", "skeptic", "expert", "synthesizer"]
people = SimpleNamespace(**{role: account(f"Test {role.capitalize()}") for role in roles})
Argued(people).find_a_crux()
"""


def test_from_a_brief_to_an_experiment_and_back(visit, new_data, tmp_path):
    shell(GATHER, data=new_data)
    with Server("serve", data=new_data) as site:
        chair = signed_in(visit, site, "Test Chair")
        chair.goto(f"{site.url}/arenas/new/peer_review/")
        chair.locator("#id_question").fill("A protocol for plaque removal")
        chair.get_by_role("button", name="Link it to: Plaque removal slows decline").click()
        expect(chair.get_by_label("The question that it belongs to")).to_have_value("1")

        chair.goto(f"{site.url}/hypotheses/1/")
        press(chair, "Follow")
        chair.get_by_role("link", name="Test it: The benefit survives").click()
        chair.get_by_label("The experiment, in a line").fill("A blinded trial")
        chair.get_by_label("Design").fill("Against an active placebo.")
        chair.get_by_label("Cost").fill("5000")
        press(chair, "Plan an experiment")
        expect(chair.locator("#plan")).to_contain_text("USD 5,000")

        skeptic = signed_in(visit, site, "Test Skeptic", viewport={"width": 360, "height": 740})
        skeptic.goto(chair.url)
        skeptic.get_by_role("link", name="Say what would change your mind").click()
        skeptic.get_by_label("Against it").check()
        skeptic.get_by_label("What result would change your mind").fill("The same gap, blind.")
        for label, number in (("chance", "20"), ("if it is positive", "70"), ("negative", "10")):
            skeptic.get_by_label(label).fill(number)
        press(skeptic, "Commit myself")
        expect(skeptic.locator("#commitments")).to_contain_text("Is at 22%")

        chair.get_by_role("link", name="Report the result").click()
        chair.get_by_label("Positive", exact=True).check()
        chair.get_by_label("What was found").fill("The gap held.")
        (data := tmp_path / "arms.csv").write_text("arm,decline")
        chair.get_by_label("The data", exact=True).set_input_files(data)
        press(chair, "Report the result")

        skeptic.goto(site.url)
        skeptic.get_by_role("link", name="Say where the result leaves you").click()
        press(skeptic, "Record it")
        expect(skeptic.locator("#commitments")).to_contain_text("as they said")
        skeptic.get_by_role("link", name="Plaque removal slows decline").click()
        expect(skeptic.locator("#standing")).to_contain_text("has come out positive")
        expect(skeptic.locator("#evidence")).to_contain_text("The gap held.")
