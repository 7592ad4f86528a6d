"""The masthead fits, and its menus need neither a script nor a mouse."""

import pytest
from playwright.sync_api import expect

from tests.browser.chromium import barriers, with_axe
from tests.browser.steps import become, from_menu, press

pytestmark = pytest.mark.slow


def test_it_takes_one_line_or_two_on_a_phone_and_its_menus_work_without_scripts(demo, visit):
    page = become(visit(demo.url, java_script_enabled=False), "Conflict Officer")
    masthead = page.get_by_role("navigation", name="Site")
    for width, tallest in ((1280, 60), (820, 60), (360, 90)):
        page.set_viewport_size({"width": width, "height": 740})
        assert masthead.bounding_box()["height"] <= tallest

    masthead.get_by_role("button", name="More").press("Enter")
    page.keyboard.press("Tab")
    expect(masthead.get_by_role("link", name="Challenges")).to_be_focused()
    page.keyboard.press("Escape")
    expect(masthead.get_by_role("button", name="More")).to_be_focused()
    from_menu(page, "Your menu", "Inbox")
    expect(page.get_by_role("heading", level=1)).to_have_text("Inbox")
    masthead.get_by_role("button", name="Your menu").click()
    press(page, "Sign out")
    expect(masthead.get_by_role("link", name="Sign in")).to_be_visible()


def test_its_open_menus_have_no_barriers(demo, visit):
    page = with_axe(visit(demo.url))
    page.goto(f"{demo.url}/search/")
    become(page, "Clerk")
    for menu in ("More", "Your menu"):
        page.get_by_role("button", name=menu).click()
        assert list(barriers(page)) == []
        page.keyboard.press("Escape")
