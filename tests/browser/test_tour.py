"""A newcomer's first minutes in the demo, without a mouse."""

import pytest
from playwright.sync_api import expect

pytestmark = pytest.mark.slow
MOST_TABS = 250


def reach(target):
    expect(target).to_be_visible()
    target.page.wait_for_load_state()
    for _ in range(MOST_TABS):
        if target.evaluate("element => element === document.activeElement"):
            return target.page.keyboard
        target.page.keyboard.press("Tab")
    raise AssertionError(f"The Tab key never reaches {target}.")


def enter(page, name):
    reach(page.get_by_role("button", name=name, exact=True)).press("Enter")


def test_the_tour_takes_a_turn_a_vote_and_the_docket_by_keyboard_alone(demo, visit):
    page = visit(demo.url)
    enter(page, "Take the tour")
    expect(page.get_by_text("Stop 1 of 7")).to_be_in_viewport()
    expect(page.locator("#transcript")).to_be_in_viewport()
    enter(page, "Next stop")
    expect(page.locator("svg.map")).to_be_in_viewport()
    enter(page, "Next stop")
    expect(page.locator("#crux")).to_be_in_viewport()
    enter(page, "Next stop")
    expect(page.locator("svg.pathway").first).to_be_in_viewport()

    enter(page, "Next stop")
    form = page.locator("#task-expert")
    reach(form.get_by_label("Argument")).type("The intervals are narrow, pmid:30415629.")
    reach(form.get_by_label("Stance")).type("contra")
    reach(form.get_by_label("Study design")).type("random")
    enter(page, "Review and submit")
    enter(page, "Submit for good")
    expect(page.locator("#transcript")).to_contain_text("The intervals are narrow")

    enter(page, "Next stop")
    reach(page.get_by_label("Yes", exact=True)).press("Space")
    enter(page, "Cast my vote")
    expect(page.get_by_text("Approved").first).to_be_visible()

    enter(page, "Next stop")
    expect(page.get_by_role("heading", name="Docket", level=1)).to_be_visible()
    enter(page, "End the tour")
    expect(page.get_by_role("button", name="Take the tour")).to_be_visible()

    reach(page.get_by_label("Search Crux")).type("vitamin\n")
    expect(page.get_by_role("region", name="Hypotheses")).to_contain_text("itamin D")
