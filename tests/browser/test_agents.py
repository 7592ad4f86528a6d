import pytest
from playwright.sync_api import expect

from tests.browser.chromium import barriers, with_axe
from tests.browser.steps import become, press

pytestmark = pytest.mark.slow

# The demo's library has one paper that can be read, and it is about this.
CLAIM = "A nap improves recall"


def test_a_scientist_alone_watches_four_agents_test_a_claim(demo, visit):
    page = become(with_axe(visit(demo.url)), "Author")
    page.get_by_label("A claim, or an abstract").fill(CLAIM)
    press(page, "Stress-test it")
    expect(page.get_by_label(CLAIM)).to_be_checked()
    expect(page.get_by_text("It costs nothing")).to_be_visible()
    assert list(barriers(page)) == []

    press(page, "Start the debate")

    expect(
        page.get_by_text("Among AI agents. Models take every turn, and judge it.")
    ).to_be_visible()
    expect(page.locator("#research")).to_contain_text("null and contrary results")
    expect(page.locator("#outcome")).to_contain_text("50%", timeout=60_000)
    expect(page.locator("#transcript")).to_contain_text("This is scripted: no model wrote it")
    assert list(barriers(page)) == []
    expect(page.locator("#research").get_by_text("quoted", exact=True).last).to_be_visible()
    expect(page.get_by_text("If this were shown, the Skeptic would go").first).to_be_visible()
    expect(page.get_by_role("link", name="Adopt it")).to_be_visible()
    page.get_by_role("link", name="The agents’ calls").click()
    expect(page.get_by_text("The provider says that it ran script-1").first).to_be_visible()
