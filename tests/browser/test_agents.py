import pytest
from playwright.sync_api import expect

from tests.browser.chromium import barriers, with_axe
from tests.browser.steps import become, press

pytestmark = pytest.mark.slow

ABSTRACT = "We imaged mice. Sleep increases the clearance of metabolites from the brain."


def test_a_scientist_alone_watches_four_agents_test_a_claim(demo, visit):
    page = become(with_axe(visit(demo.url)), "Author")
    page.get_by_label("A claim, or an abstract").fill(ABSTRACT)
    press(page, "Stress-test it")
    expect(page.get_by_label("Sleep increases the clearance")).to_be_checked()
    expect(page.get_by_text("It costs nothing")).to_be_visible()
    assert list(barriers(page)) == []

    press(page, "Start the debate")

    expect(page.get_by_text("Among AI agents. No person argued or judged it.")).to_be_visible()
    expect(page.locator("#research")).to_contain_text("null and contrary results")
    expect(page.locator("#outcome")).to_contain_text("50%", timeout=60_000)
    expect(page.locator("#transcript")).to_contain_text("This is scripted: no model wrote it")
    assert list(barriers(page)) == []
    page.get_by_role("link", name="Adopt it").click()
    page.get_by_label("What you checked").fill("Nothing: it is a script.")
    press(page, "Adopt the finding")
    expect(page.locator("#known")).to_contain_text("Demo Author adopted this finding")
    page.get_by_role("link", name="The agents’ calls").click()
    expect(page.get_by_text("The provider says that it ran script-1").first).to_be_visible()
