"""A group decides among hypotheses, on a real server."""

from datetime import UTC, datetime, timedelta

import pytest
from playwright.sync_api import expect

from tests.browser.steps import press, signed_in, submit
from tests.servers import Server, crux, shell

pytestmark = pytest.mark.slow

GATHER = """
from tests.cast import account
from tests.decisions.cast import written
chair, *_ = [account(f"Test {role}") for role in ("Chair", "Theorist", "Skeptic")]
for statement in ("Tau spreads between neurons", "Sleep clears amyloid"):
    written(chair, statement)
"""


def score(page, *scores):
    page.get_by_role("link", name="Begin").click()
    for option, given in zip(page.locator("fieldset.item").all(), scores, strict=False):
        expect(option.get_by_role("link", name="The whole brief")).to_be_visible()
        option.get_by_role("radio", name=str(given), exact=True).check()
    submit(page, page)


def test_a_group_agrees_scores_and_decides(visit, new_data):
    shell(GATHER, data=new_data)
    with Server("serve", data=new_data) as site:
        everyone = [signed_in(visit, site, f"Test {r}") for r in ("Chair", "Theorist", "Skeptic")]
        chair, *members = everyone
        chair.goto(f"{site.url}/hypotheses/compare/?h=1&h=2")
        chair.get_by_role("link", name="Decide among these").click()
        chair.get_by_label("What is being decided").fill("Which question comes next?")
        for number, name in enumerate(("Test Theorist", "Test Skeptic"), 1):
            chair.get_by_label(f"Member {number}").select_option(label=name)
        press(chair, "Start the decision")
        for member in members:
            member.goto(chair.url)
            press(member, "Accept the Member seat")

        for number in (2, 3, 4):
            chair.get_by_label(f"Criterion {number}", exact=True).fill("")
        submit(chair, chair.locator("#task-criteria"))
        for member in members:
            member.get_by_label("I accept them").check()
            submit(member, member.locator("#task-assent"))
        for page, scores in zip(everyone, ((5, 3), (4, 3), (1, 3)), strict=True):
            score(page, *scores)
        expect(chair.get_by_text("4 apart, worth 4 of its total")).to_be_visible()
        for page in everyone:
            press(page, "I have no more")
        for page in everyone:
            score(page, *[3] * (page is members[1]))

        chair.get_by_label("Tau spreads between neurons").check()
        chair.get_by_label("Why", exact=True).fill("It ranks first.")
        chair.get_by_label("Review it on").fill(str(datetime.now(UTC).date() + timedelta(days=60)))
        submit(chair, chair.locator("#task-deciding"))
        for member, stance in zip(members, ("I support it", "I dissent"), strict=True):
            member.get_by_label(stance).check()
            member.get_by_label("Why, and what").fill("Sleep is cheaper to study.")
            submit(member, member.locator("#task-dissent"))

        outcome = chair.locator("#outcome")
        expect(outcome).to_contain_text("Dissent: Test Skeptic")
        expect(outcome).to_contain_text("(35 × 4) ÷ 35 = 4.00. Before the discussion, 3.33.")
        expect(chair.get_by_text("It comes back for review on")).to_be_visible()
    assert crux("verify", data=new_data).returncode == 0
